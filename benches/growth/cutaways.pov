// A block that is cut Size times, one difference around another, each with `cutaway_textures`.
#version 3.7;
#include "size.inc"
global_settings { assumed_gamma 1 }
camera { location <0, 3, -7> look_at y }
light_source { <-4, 9, -6> rgb 1 }
#declare Dice = seed(3);
#declare Block = box { <-2, -1, -2>, 2 pigment { checker rgb x rgb 1 } }
#for (Cut, 1, Size)
  #declare Hole = sphere { <4*rand(Dice) - 2, 3*rand(Dice) - 1, -2>, 1/sqrt(Size) }
  #declare Block = difference { object { Block } object { Hole } cutaway_textures }
#end
object { Block rotate 20*clock*y }
