#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 3, -8> look_at 0 angle 50 }
light_source { <-6, 9, -8> rgb 1 }
plane { y, -2.2 pigment { rgb 0.6 } }
#default { pigment { rgb <0.9, 0.5, 0.2> } finish { ambient 0.1 phong 0.5 } }
quartic { <1, 0, 0, 0, 0, 0, 0, 0, 0, -1.2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1.2, 0, 0, 0, 0, 1, 0, -1.2, 0, 0.65> scale 0.9 rotate 25 * y translate <-2.1, 0, 0> }
cubic { <1, 0, 0, 0, 0, 0, 0, -3, 0, 0, 0, 0, 0, 0, 0, -1, 0, 0, 0, 0> clipped_by { sphere { 0, 1 } } translate <0.4, 1, 0> }
polynomial { 6, xyz(6, 0, 0): 1, xyz(0, 6, 0): 1, xyz(0, 0, 6): 1, xyz(1, 1, 1): 1, xyz(0, 0, 0): -0.4 sturm scale 0.8 translate <2.2, -0.8, 0> }
