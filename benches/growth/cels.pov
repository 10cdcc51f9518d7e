// Size cels, each with its own keys.
#version 3.7;
#include "size.inc"
global_settings { assumed_gamma 1 }
#declare Dice = seed(3);
#for (Leaf, 1, Size)
  cel {
    outline { smooth <0, 0>, <30, 10>, <40, 40>, <10, 30> } fill rgb <rand(Dice), 0.6, 0.2> stroke rgb 0 width 2
    translate From (0, <1000*rand(Dice), 1000>) To (1, 1000*<rand(Dice), rand(Dice)>)
  }
#end
