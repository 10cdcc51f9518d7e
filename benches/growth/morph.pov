// An inbetween of two drawings of Size parts each.
#version 3.7;
#include "size.inc"
global_settings { assumed_gamma 1 }
#declare Dice = seed(3);
#macro Scatter(Radius)
  drawing { #for (Spot, 1, Size) drawing { circle { 1000*<rand(Dice), rand(Dice)>, Radius } fill rgb rand(Dice) } #end }
#end
#declare Before = Scatter(6)
#declare After = Scatter(10)
cel { inbetween { Before, After, clock } }
