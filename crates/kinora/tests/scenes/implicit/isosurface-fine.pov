// Noise has single precision, which a huge scale or a tiny accuracy must not show as speckles.
#version 3.7;
global_settings { assumed_gamma 1 }
#include "functions.inc"
camera { location <0, 0, -40000> look_at 0 angle 50 }
light_source { <1e6, 2e6, -2e6> rgb 1 }
#macro Rock(Accuracy)
  isosurface {
    function { sqrt(x*x + y*y + z*z) - 15 - 10*f_noise3d(x/8, y/8, z/8) }
    contained_by { box { -26, 26 } } max_gradient 3 accuracy Accuracy pigment { rgb 0.9 }
  }
#end
object { Rock(0.001) scale 5000 translate <-110000, 0, 450000> }
object { Rock(1e-6) scale 400 translate 9000*x }
