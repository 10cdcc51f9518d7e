// A max_gradient that is too small, and a coarse accuracy.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 3.5, -7> look_at 0 angle 50 }
light_source { <-6, 10, -8> rgb 1 }
background { rgb <0.1, 0.15, 0.25> }
plane { y, -1.3 pigment { rgb 0.6 } }
#default { pigment { rgb <0.9, 0.6, 0.3> } finish { phong 0.4 } }

isosurface { function { x*x + y*y + z*z - 0.8 } max_gradient 1.3 scale 1.4 translate -1.5*x }
isosurface { function { sqrt(x*x + y*y + z*z) - 0.8 } accuracy 0.1 scale 1.4 translate 1.5*x }
