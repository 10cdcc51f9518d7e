// A chart of twelve swatches, four by three, each showing the square from -1 to 1.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { orthographic location <4.003, -2.996, -9> right 8 * x up 6 * y }
light_source { <-30, 40, -60> rgb 1 }
background { rgb <0.2, 0.1, 0.3> }
#default { pigment { rgb 0.9 } finish { ambient 0.1 diffuse 0.9 } }
#declare Count = 0;
#declare Heat = color_map { [0 rgb <0, 0, 0.4>] [0.4 rgb <0.9, 0.1, 0>] [0.7 rgb <1, 0.9, 0>] [1 rgb 1] }
#macro Place() translate <2 * mod(Count, 4) + 1, -2 * div(Count, 4) - 1, 0> #declare Count = Count + 1; #end
#declare Tile = box { <-0.97, -0.97, 0.1>, <0.97, 0.97, 0.2> }
#declare Ball = sphere { 0, 0.97 }
