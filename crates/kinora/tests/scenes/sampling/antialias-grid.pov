// switches: +A0.3 -J
#version 3.7;
global_settings { assumed_gamma 1 }
light_source { <-8, 9, -6> rgb 1.2 }
plane { y, 0 pigment { checker rgb 0.05 rgb 1 } }
#for (I, 0, 4) sphere { <I - 2, 0.5, 2*I - 2>, 0.5 pigment { rgb <1, I/4, 0.1> } finish { phong 1 } } #end
camera { location <0.03, 1.5, -5> look_at <0, 0.5, 0> angle 55 }
