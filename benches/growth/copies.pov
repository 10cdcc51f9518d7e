// Size moved copies of a union of Size pebbles, each asked once by `trace`.
#version 3.7;
#include "size.inc"
global_settings { assumed_gamma 1 }
camera { location <0, 3, -7> look_at y }
light_source { <-4, 9, -6> rgb 1 }
#declare Dice = seed(3);
#declare Gravel = union { #for (Pebble, 1, Size) sphere { <2*rand(Dice) - 1, 0, 2*rand(Dice) - 1>, 1/sqrt(Size) } #end }
#declare Sum = 0;
#for (Copy, 1, Size)
  #declare Moved = object { Gravel rotate 360*rand(Dice)*y translate clock*y }
  #declare Sum = Sum + trace(Moved, <0.5, 5, 0>, -y).y;
#end
sphere { <Sum/Size, 1, 0>, 1 pigment { rgb 1 } }
