// Patterned textures blend finished colours.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 4, -7> look_at <0, 0.5, 0> angle 55 }
light_source { <-6, 9, -7> rgb 1 }
plane { y, 0 pigment { checker rgb 0.9, rgb <0.2, 0.3, 0.5> translate 0.5*y } }
#declare Mirror = texture { pigment { rgb 0.1 } finish { reflection 0.8 } }
#declare Rough = texture { pigment { rgb <1, 0.5, 0.1> } normal { bumps 0.8 scale 0.15 } finish { phong 1 } }
#declare Clear = texture { pigment { rgbf <0.4, 1, 0.5, 0.9> } }
#macro Ball(Place) sphere { 0, 0.75 translate <1.7*(mod(Place, 4) - 1.5), 0.76, 1.4 - 2.6*div(Place, 4)> } #end
object { Ball(0) texture { gradient y texture_map { [0 Mirror] [1 Rough] } scale 1.6 } }
object { Ball(1) texture { checker texture { Rough } texture { Clear } scale <0.6, 1.3, 0.6> rotate 20 } }
object { Ball(2) texture { average texture_map { [1 Mirror] [2 Rough] [1 Clear] } } }
object { Ball(3) texture { bozo texture_map { [0.3 Clear] [0.7 gradient x texture_map { [0 Rough] [1 Mirror] }] } } }
object { Ball(4) texture { slope y texture_map { [0.5 Rough] [0.8 Clear] } } }
object { Ball(5) pigment { aoi color_map { [0.5 rgb x] [1 rgb y] } } normal { bumps 0.5 scale 0.3 } }
object { Ball(6) texture { gradient x texture_map { [0 Rough] [1 Rough scale 2] } scale <3, 1, 0.5> } rotate 5*y }
object { Ball(7) texture { uv_mapping pigment { checker rgb 1, rgb z scale <0.125, 0.25, 1> translate 0.5*z } } }
box { <-1, 0, -3.2>, <1, 0.1, -2.4> texture { tiles { texture { Rough } tile2 texture { Mirror } } } }
