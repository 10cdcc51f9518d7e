// With a plane and few other objects, the second of two copies is seen.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 2.5, -5> look_at y }
light_source { <-6, 12, -9> rgb 1 }
#declare Bitten = difference { box { -0.8, 0.8 } sphere { <0, 0.8, -0.8>, 0.7 } translate <1.2, 1, 0> }
sphere { <-1.2, 1, 0>, 1 pigment { rgb x } }
object { Bitten pigment { rgb x } }
sphere { <-1.2, 1, 0>, 1 pigment { rgb z } }
object { Bitten pigment { rgb y } }
plane { y, 0 pigment { rgb 0.7 } }
