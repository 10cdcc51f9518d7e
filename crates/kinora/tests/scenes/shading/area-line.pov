// A parallel light that is a line.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 4, -7> look_at <0, 0.5, 0> angle 55 }
light_source { <-2, 6, 3> rgb 1 area_light 4*x, z, 7, 1 parallel point_at 0 }
plane { y, 0 pigment { rgb 1 } finish { ambient 0.02 diffuse 0.9 } }
sphere { <-1.5, 1.5, 0>, 0.6 pigment { rgb x } }
box { <0.5, 1, -1>, <2, 1.1, 0.5> pigment { rgbf <0.2, 0.9, 0.3, 0.7> } }
cylinder { <-0.3, 0, -1.5>, <-0.3, 2, -1.5>, 0.12 pigment { rgb z } }
