// tolerance: sampled
// Light from the sky and from a glowing ball alone, on bumps, a two-sided sheet and under a no_radiosity roof.
#version 3.7;
global_settings {
  assumed_gamma 1
  radiosity { count 300 error_bound 0.3 recursion_limit 1 brightness 1.2 gray_threshold 0.3 normal on pretrace_end 0.01 }
}
camera { location <0, 3, -5> look_at <0, 0.5, 0> angle 60 }
sky_sphere { pigment { gradient y color_map { [0 rgb <1, 0.6, 0.3>] [0.7 rgb <0.2, 0.4, 1>] } } }
plane { y, 0 pigment { rgb 1 } }
sphere { <-1.5, 0.8, 0>, 0.8 pigment { rgb 1 } normal { bumps 0.5 scale 0.4 } }
sphere { <0, 0.5, -0.5>, 0.5 pigment { rgb <0.2, 1, 0.2> } finish { emission 1.5 diffuse 0 } }
box { <1, 0.6, -1>, <2.2, 0.7, 0> pigment { rgb 1 } no_radiosity }
triangle { <0, 0, 1.5>, <2.5, 0, 1.5>, <1.2, 2.2, 1.5> pigment { rgb <1, 0.8, 0.8> } finish { diffuse 0.2, 0.6 } }
