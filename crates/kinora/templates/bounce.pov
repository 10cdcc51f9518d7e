// ANIMATION 3000
// CLOCK seconds
// A ball drops onto a plinth. The lines above make this a film of 3000 ms, in which `clock` counts seconds.
#version 3.7;
global_settings { assumed_gamma 1 }

// From (seconds, value) To (seconds, value) is a key track. It can stand for any number, vector or colour.
camera {
  location <0, 2.4, -8>
  right x*image_width/image_height
  look_at <0, 1.3, 0>
  rotate y*From (0, -12) Using ("smooth", 1, 1, "") To (3, 12)
  angle 42
}

light_source { <-6, 9, -6> rgb <1.15, 1.05, 0.9> area_light 3*x, 3*z, 9, 9 adaptive 1 circular orient }
light_source { <8, 4, -6> rgb <0.15, 0.2, 0.3> shadowless }

#declare Backdrop = srgb <0.72, 0.86, 0.92>;
plane { z, 12 pigment { Backdrop } finish { diffuse 0.6 ambient 0.4 } }
plane { y, 0 pigment { Backdrop } finish { diffuse 0.6 ambient 0.4 } }

cylinder { 0, 0.3*y, 1.4 pigment { srgb <0.13, 0.35, 0.45> } finish { diffuse 0.8 ambient 0.15 reflection 0.15 } }

sphere {
  0.7*y, 0.7
  pigment { srgb From (2.1, <0.95, 0.3, 0.2>) To (3, <1, 0.7, 0.15>) }
  finish { diffuse 0.8 ambient 0.15 specular 0.7 roughness 0.005 reflection 0.06 }
  // Using names the curve that leads to the next key. Try "out-elastic" or "in-out-cubic".
  translate y*From (0, 4) Using ("out-bounce", 1, 1, "") To (2.1, 0.3)
}
