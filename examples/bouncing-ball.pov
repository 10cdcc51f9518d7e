// ANIMATION 3000
// A ball bounces across a stage, squashing as it lands, while the camera drifts. Every motion is a key to drag.
// Poster: 1.35
#version 3.7;
#include "AutoClck.mcr"
global_settings { assumed_gamma 1 }
#default { finish { ambient 0.16 diffuse 0.75 } }

camera {
  location <0, 3.4, -11.5>
  look_at <0, 1.55, 0>
  right x*image_width/image_height
  angle 52
  rotate From (0, <0, 12, 0>) Using ("smooth", 1, 1, "") To (1, <0, -8, 0>)
}

light_source { // Sun
  <-4, 16, -5> rgb <1.15, 1.02, 0.85>
  area_light 2*x, 2*z, 9, 9 adaptive 1 circular orient
}
light_source { // Fill
  <3, 4, -12> rgb <0.3, 0.33, 0.4> shadowless
}

union { // Backdrop
  plane { y, -0.35 }
  plane { -z, -9 }
  difference { box { <-99, -1, 4>, <99, 4.65, 10> } cylinder { <-100, 4.65, 4>, <100, 4.65, 4>, 5 } }
  pigment { rgb <0.1, 0.3, 0.38> }
}

superellipsoid { // Stage
  <0.3, 0.08>
  rotate 90*x scale <5, 0.35, 1.9> translate -0.35*y
  pigment { rgb <0.85, 0.78, 0.66> }
}

sphere { // Ball
  0, 0.6
  pigment {
    radial frequency 3
    color_map { [0.5 rgb <0.9, 0.12, 0.04>] [0.5 rgb <0.95, 0.9, 0.8>] }
    rotate <60, 20, 0>
  }
  finish { specular 0.6 roughness 0.008 reflection 0.04 }
  rotate From (0, <0, 0, 0>) Using ("D", 0.6, 1, "") To (1, <0, 0, -560>)
  translate <0, 0.6, 0>
  scale From (0.19, <1, 1, 1>) Using ("J", 1, 1, "") To (0.245, <1.3, 0.62, 1.3>)
  scale From (0.555, <1, 1, 1>) Using ("J", 1, 1, "") To (0.595, <1.18, 0.76, 1.18>)
  translate From (0, <0, 3.2, 0>) Using ("A", 1, 1, "") To (0.2, <0, 0, 0>)
  translate From (0.235, <0, 0, 0>) Using ("J", 1, 1, "") To (0.56, <0, 2.1, 0>)
  translate From (0.59, <0, 0, 0>) Using ("J", 1, 1, "") To (0.8, <0, 0.9, 0>)
  translate From (0.8, <0, 0, 0>) Using ("J", 1, 1, "") To (0.91, <0, 0.25, 0>)
  translate From (0, <-4, 0, 0>) Using ("D", 0.6, 1, "") To (1, <3.4, 0, 0>)
}
