// Size include files.
#version 3.7;
#include "size.inc"
global_settings { assumed_gamma 1 }
camera { location <0, 3, -7> look_at y }
light_source { <-4, 9, -6> rgb 1 }
#for (Part, 1, Size) #include concat("parts/", str(Part, 0, 0), ".inc") #end
sphere { clock*y, 1 pigment { rgb 1 } }
