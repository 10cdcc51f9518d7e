// A string of Size characters, not all ASCII, that is built and then taken apart.
#version 3.7;
#include "size.inc"
global_settings { assumed_gamma 1 }
camera { location <0, 3, -7> look_at y }
light_source { <-4, 9, -6> rgb 1 }
#declare Letters = "";
#while (strlen(Letters) < Size) #declare Letters = concat(Letters, "a", chr(233)); #end
#declare Sum = 0;
#for (Place, 1, Size) #declare Sum = Sum + asc(substr(Letters, Place, 1)); #end
sphere { <clock*Sum/Size/100, 1, 0>, 1 pigment { rgb 1 } }
