// A cloud of Count copies of one declared object, each turned and moved.
#version 3.7;
camera { location <1.6, 1.4, -1> look_at 0.5 }
light_source { <9, 12, -7> rgb 1.3 }
#declare Chance = seed(2);
#declare Half = 0.3/pow(Count, 1/3);
#declare Crate = box { -Half, Half pigment { rgb <1, 0.7, 0.4> } }
#for (I, 1, Count)
  object { Crate rotate 360*<rand(Chance), rand(Chance), 0> translate <rand(Chance), rand(Chance), rand(Chance)> }
#end
