// Textures of faces, blob components, cut faces and inner sides.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 4, -7> look_at <0, 0.5, 0> angle 55 }
light_source { <-6, 9, -7> rgb 1 }
plane { y, 0 pigment { rgb 1 } finish { ambient 0.02 diffuse 0.9 } }
#declare Mirror = texture { pigment { rgb 0.1 } finish { reflection 0.8 } }
#declare Rough = texture { pigment { rgb <1, 0.5, 0.1> } normal { bumps 0.8 scale 0.15 } finish { phong 1 } }
#declare Clear = texture { pigment { rgbf <0.4, 1, 0.5, 0.9> } }
#macro Paint(Colour) texture { pigment { rgb Colour } } #end
mesh2 {
  vertex_vectors { 4, <-3.4, 0.1, 1>, <-1.4, 0.1, 1>, <-1.4, 2, 2>, <-3.4, 2, 2> }
  texture_list { 3, Paint(x) texture { Clear } texture { Mirror } }
  face_indices { 2, <0, 1, 2>, 0, 1, 2, <0, 2, 3> }
  Paint(z)
}
mesh2 {
  vertex_vectors { 3, <-0.8, 0.1, -2.5>, <0.8, 0.1, -2.5>, <0, 1, -1> }
  texture_list { 3, Paint(x) Paint(y) Paint(z) }
  face_indices { 1, <0, 1, 2>, 0, 1, 2 }
}
blob { threshold 0.4 sphere { -0.5*x, 1, 1 texture { Rough } } sphere { 0.5*x, 1, 1 } Paint(y) translate <0, 1, 1.5> }
difference {
  union { sphere { -0.3*x, 0.7 Paint(x) } sphere { 0.3*x, 0.7 Paint(z) } }
  plane { <0, -1, 1>, 0 }
  cutaway_textures
  translate <2.3, 1, 1>
}
cylinder { <-1.5, 0.1, -1.5>, <-1.5, 0.8, -1.5>, 0.7 open Paint(x) interior_texture { Clear } }
cylinder { <1.5, 0.1, -1.5>, <1.5, 0.8, -1.5>, 0.7 open Paint(x) interior_texture { pigment { rgb y } } inverse }
