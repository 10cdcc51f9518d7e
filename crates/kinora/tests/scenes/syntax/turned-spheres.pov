// A sphere's uv mapping turns with it, and its extent stays tight.
camera { location <0, 1.5, -7> look_at 0 angle 55 }
light_source { <-4, 6, -8> rgb 1 }
plane { y, -2.2 pigment { checker rgb 0.4, rgb 0.8 } }
#declare Grid = pigment { checker rgb x, rgb 1 scale 0.125 }
#declare Globe = sphere { 0, 1 uv_mapping pigment { Grid } rotate 30 }
object { Globe translate <-2.2, 1, 0> }
object { Globe scale <1, 0.7, 1> rotate 20 * z translate y }
sphere { 0, 1 rotate 50 * x texture { uv_mapping pigment { Grid } } translate <2.2, 1, 0> }
sphere { 0, 1 uv_mapping pigment { gradient x } scale -1 translate <-2.2, -1, 0> }
union { sphere { -y, 1 pigment { Grid } } uv_mapping }
box { min_extent(Globe), max_extent(Globe) scale 0.7 translate <2.2, -1, 0> pigment { rgb y } }
