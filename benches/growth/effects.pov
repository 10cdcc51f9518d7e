// Effects on one drawing of Size parts.
#version 3.7;
#include "size.inc"
global_settings { assumed_gamma 1 }
#declare Dice = seed(3);
#declare Spots = drawing {
  #for (Spot, 1, Size) drawing { circle { 1000*<rand(Dice), rand(Dice)>, 8 } fill rgb <1, rand(Dice), 0> } #end
}
cel { Spots fx wobble { clock } fx taper { clock } fx offset { 3*clock } fx spin { 40*clock } }
