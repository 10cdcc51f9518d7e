// ANIMATION 3000
// CLOCK seconds
#version 3.7;
#include "AutoClck.mcr"
global_settings { assumed_gamma 1 }
background { rgb <0.45, 0.58, 0.75> }
#default { finish { ambient 0.2 } }

camera {
  location <3, 2.6, -10>
  look_at <0, 1.4, 0>
  right x*image_width/image_height
  angle 50
}

light_source { // Sun
  <-4, 7, -5> rgb <1.1, 1.05, 0.95>
}
light_source { // Fill
  <6, 4, -8> rgb <0.2, 0.23, 0.3> shadowless
}

plane { // Floor
  y, 0
  pigment { checker rgb 0.62 rgb 0.52 }
}

sphere { // Ball
  0, 0.7
  pigment { rgb <0.85, 0.2, 0.08> }
  finish { specular 0.5 roughness 0.01 }
  translate <0, 0.7, 0>
}
