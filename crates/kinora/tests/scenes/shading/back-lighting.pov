// Sheets lit from behind.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 4, -7> look_at <0, 0.5, 0> angle 55 }
light_source { <1, 2, 6> rgb 1.2 }
plane { y, 0 pigment { rgb 1 } finish { ambient 0.02 diffuse 0.9 } }
#macro Sheet(X) disc { <X, 1, 0>, z, 0.9 pigment { rgb <0.9, 0.7, 0.3> } } #end
object { Sheet(-2) finish { diffuse 0.2, 0.8 specular 1 } }
object { Sheet(0) finish { specular 1 roughness 0.5 phong 0.4 phong_size 1 } double_illuminate }
object { Sheet(2) normal { bumps 4 scale 0.3 } }
sphere { <1, 1.2, 1.5>, 0.4 pigment { rgb 1 } }
sphere { <0, 0.5, -2>, 0.5 pigment { rgb 1 } finish { diffuse 0.3, 0.6 } no_shadow }
