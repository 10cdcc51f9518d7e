#version 3.7;
#include "consts.inc"
#include "finish.inc"
global_settings { assumed_gamma 1 }
camera { location <0, 1.5, -7> look_at 0 angle 55 }
light_source { <-4, 6, -8> rgb 1 }
plane { y, -2.2 pigment { checker rgb 0.4, rgb 0.8 } }
#declare Finishes = array[8] { Dull, Shiny, Glossy, Phong_Dull, Phong_Shiny, Phong_Glossy, Luminous, Mirror }
#for (I, 0, 7)
  sphere { o, 0.75 pigment { rgb <0.7, 0.1, 0.1> } finish { Finishes[I] } translate <mod(I, 4) - 1.5, div(I, 4), 0> * 1.6 }
#end
sphere { -1.5 * xy, 0.7 pigment { rgbt 1 } interior { ior Water_Ior } }
sphere { -1.5 * y, 0.7 pigment { rgbt 1 } interior { ior Diamond_Ior } }
fog { fog_type Ground_Fog fog_offset -2 fog_alt 0.3 distance 20 rgb yz }
