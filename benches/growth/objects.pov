// Size pebbles, of which every tenth moves.
#version 3.7;
#include "size.inc"
global_settings { assumed_gamma 1 }
camera { location <0, 3, -7> look_at y }
light_source { <-4, 9, -6> rgb 1 }
#declare Dice = seed(3);
#for (Pebble, 1, Size)
  sphere {
    <8*rand(Dice) - 4, (mod(Pebble, 10) = 0 ? clock : 0), 8*rand(Dice) - 4>, 2/sqrt(Size)
    pigment { rgb <rand(Dice), 0.5, 0.3> }
  }
#end
