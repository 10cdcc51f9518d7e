// tolerance: sampled
// Gather rays share shadow rays among like lights. Those behind the wall must neither leak nor tint the room.
#version 3.7;
global_settings { assumed_gamma 1 radiosity { count 150 error_bound 0.6 recursion_limit 1 } }
camera { location <1.5, 1.6, -4.8> look_at <1, 1.2, 0> }
#for (Row, 0, 3)
  light_source { <-2, 2.5, Row - 2> rgb <0.6, 0, 0> }
  light_source { <2, 2.5, Row - 2> rgb <0.08, 0.16, 0.2> }
#end
#for (Row, 0, 2)
  light_source { <Row / 3, 2.8, 1> rgb <0.1, 0.06, 0.02> }
#end
#for (Row, 0, 2)
  light_source { <-1.8 + Row / 4, 2, 1> rgb <0, 0.8, 0> }
#end
union {
  box { <-4, 0, -5>, <4, 3, 3> hollow }
  box { <-1.1, 0, -5>, <-1, 3, 3> }
  sphere { <1.5, 0.7, 0>, 0.7 }
  pigment { rgb 0.9 }
  finish { diffuse 0.8 }
}
