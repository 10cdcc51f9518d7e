// Meshes with normals, uvs, textures and an inside.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0.3, 4, -8> look_at 0.1*y angle 50 }
light_source { <-6, 9, -7> rgb 1 }
background { rgb <0.2, 0.25, 0.35> }
plane { y, -1.01 pigment { rgb 0.6 } }
#default { pigment { rgb <0.9, 0.5, 0.2> } finish { ambient 0.15 specular 0.3 } }
#declare Gem = mesh2 {
  vertex_vectors { 6, x, z, -x, -z, y, -y }
  face_indices { 8, <0, 1, 4>, <1, 2, 4>, <2, 3, 4>, <3, 0, 4>, <1, 0, 5>, <2, 1, 5>, <3, 2, 5>, <0, 3, 5> }
  inside_vector y
}
difference { object { Gem } sphere { <0, 0.5, -0.5>, 0.5 pigment { rgb <0.2, 0.5, 1> } } rotate 20*y translate <-2.3, 0, 1> }
mesh2 {
  vertex_vectors { 5, x, z, -x, -z, 1.4*y }
  normal_vectors { 5, x, z, -x, -z, y }
  texture_list { 3, texture { pigment { rgb x } } texture { pigment { rgb y } } texture { pigment { rgb z } } }
  face_indices { 4, <0, 1, 4>, 0, <1, 2, 4>, <2, 3, 4>, 0, 1, 2, <3, 0, 4>, 1 }
  scale <1.2, 1, 0.8> translate <0, -0.6, 1>
}
mesh {
  triangle { 0, x, x + y uv_vectors <0, 0>, <3, 0>, <3, 3> }
  smooth_triangle { 0, -z, x + y, <1, 0, -1>, y, <0, 1, -1> uv_vectors <0, 0>, <3, 3>, <0, 5> }
  texture { uv_mapping pigment { checker rgb 1 rgb <0.8, 0, 0> translate 0.5*z } }
  scale 1.5 rotate 30*x translate <1.5, -0.8, 0>
}
#for (I, 0, 1)
  bicubic_patch {
    type 1 u_steps 3 v_steps 1 + 2*I flatness 0.08*I
    #for (Row, 0, 3) #for (Column, 0, 3) <Column, sin(2*Column + Row), Row> #end #end
    texture { uv_mapping pigment { gradient x color_map { [0 rgb <1, 1, 0>] [1 rgb <0, 0.5, 1>] } scale 1.01 } }
    scale 0.55 translate <2.1*I - 1.8, -0.4, -3>
  }
#end
