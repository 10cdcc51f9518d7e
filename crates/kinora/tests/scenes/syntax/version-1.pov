// The oldest syntax: no commas, loose texture items, wrapped shapes and lights.
#version 1.0
#declare Ball = sphere { <0 0 0> 1 }
#declare Brass = texture { color red 0.8 green 0.6 blue 0.2 metallic phong 1 phong_size 20 reflection 0.2 }
#max_trace_level 4
camera { location <0 1.5 -7> direction <0 0 1.3> look_at <0 0 0> }
object { light_source { <-4 6 -8> color red 1 green 1 blue 1 } }
fog { color red 0.2 blue 0.3 60 }
object { plane { <0 1 0> -2.2 } texture { checker color red 0.4 green 0.4 color blue 0.8 ripples 0.4 frequency 2 } }
composite {
  object { sphere { Ball translate <-2.2 1 0> } texture { Brass } color red 1 }
  object {
    sphere { Ball translate <0 1 0> }
    texture {
      marble turbulence 0.5 scale <0.6 0.6 0.6> bumps 0.4
      color_map { [0 0.5 color red 1 color blue 1] [0.5 1 color blue 1 color green 1] }
    }
  }
  object { sphere { Ball translate <2.2 1 0> } texture { wood scale <0.3 0.3 0.3> } }
  rotate <0 10 0>
}
object { sphere { Ball translate <-1.1 -1 0> } texture { color red 1 green 1 blue 1 alpha 0.9 refraction 1 ior 1.4 } }
object {
  sphere { Ball translate <1.1 -1 0> }
  texture { tiles { texture { Brass } tile2 texture { color green 1 } } scale <0.4 0.4 0.4> }
}
