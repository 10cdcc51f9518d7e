// A film of `Size` shots, which always lasts 400 frames. Its time should not grow with them.
#version 3.7;
#include "size.inc"
global_settings { assumed_gamma 1 }
camera { location <0, 2, -6> look_at 0 }
light_source { <4, 6, -5> rgb 1 }
plane { y, -1 pigment { checker rgb 1 rgb 0.3 } }

#for (Take, 1, Size)
  #shot (concat("Take ", str(Take, 0, 0)), 16/Size)
    sphere { 0, 1 pigment { rgb <0.9, 0.3, 0.1> } translate x*((Take - 1)/Size + clock/16 - 0.5) }
  #end
#end
