// Size files that are written, and as many that are looked for in vain.
#version 3.7;
#include "size.inc"
global_settings { assumed_gamma 1 }
camera { location <0, 3, -7> look_at y }
light_source { <-4, 9, -6> rgb 1 }
#for (Note, 1, Size) #fopen Out concat("note", str(Note, 0, 0), ".txt") write #write (Out, clock) #fclose Out #end
#for (Note, 1, Size) #if (file_exists(concat("reply", str(Note, 0, 0), ".txt"))) sphere { 0, 1 } #end #end
