// A cloud of Count spheres, each with a colour of its own.
#version 3.7;
camera { location <1.6, 1.4, -1> look_at 0.5 }
light_source { <9, 12, -7> rgb 1.3 }
#declare Chance = seed(2);
#for (I, 1, Count)
  #local At = <rand(Chance), rand(Chance), rand(Chance)>;
  sphere { At, 0.3/pow(Count, 1/3) pigment { rgb At } }
#end
