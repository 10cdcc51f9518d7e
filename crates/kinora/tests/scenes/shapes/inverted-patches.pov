// An inverted intersection with a patch or a clipped shape is seen only by the rays that meet its old box.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <1.5, 2, -7> look_at 0 }
light_source { <-4, 9, -9> rgb 1 shadowless }
#declare Block = box { <-0.5, -0.7, -1.5>, <1.4, 0.8, 0.5> pigment { rgb y } }
#declare Sail = triangle { <-2, -1, 0>, <2, -1, 0>, <0, 2, 0> pigment { rgb x } }
intersection { sphere { 0, 1 clipped_by { plane { y, 0.5 } } pigment { rgb x } } object { Block } inverse translate -3*x }
difference { object { Block } object { Sail } inverse translate -x }
difference { object { Sail } object { Block } inverse translate 2*x }
