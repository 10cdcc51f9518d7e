// Size numbers from a file.
#version 3.7;
#include "size.inc"
global_settings { assumed_gamma 1 }
camera { location <0, 3, -7> look_at y }
light_source { <-4, 9, -6> rgb 1 }
#declare Sum = 0;
#fopen Table "numbers.txt" read
#while (defined(Table)) #read (Table, Number) #declare Sum = Sum + Number*clock; #end
sphere { <Sum/Size, 1, 0>, 1 pigment { rgb 1 } }
