// tolerance: sampled
// Colour bleeding over three bounces, with light shut out of a corner by a thin wall.
#version 3.7;
global_settings { assumed_gamma 1 radiosity { count 300 error_bound 0.3 recursion_limit 3 pretrace_end 0.01 } }
camera { location <0, 1.5, -3.9> look_at <0, 1.2, 0> angle 75 }
light_source { <-0.5, 2.7, -1> rgb 0.6 }
box { <-2, 0, -4>, <2, 3, 2> inverse pigment { rgb 0.9 } }
box { <-2, 0, -4>, <-1.95, 3, 2> pigment { rgb <0.9, 0.1, 0.1> } }
box { <1, 0, 0>, <1.02, 3, 2> pigment { rgb <0.1, 0.8, 0.1> } }
sphere { <-0.6, 0.6, 0.5>, 0.6 pigment { rgb 1 } }
