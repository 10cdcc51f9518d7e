#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 3, -8> look_at 0 angle 50 }
light_source { <-6, 9, -8> rgb 1 }
plane { y, -2.2 pigment { rgb 0.6 } }
#default { pigment { rgb <0.9, 0.5, 0.2> } finish { ambient 0.1 phong 0.5 } }
#declare Kinds = array[6] { <0.2, 0.2>, <1, 0.25>, <0.3, 1.4>, <2, 2>, <3, 2.5>, <0.6, 3> }
#for (I, 0, 5)
  superellipsoid { Kinds[I] scale 0.8 rotate <20, 30, 0> translate <2.2 * mod(I, 3) - 2.2, 1.2 - 2.3 * div(I, 3), 0> }
#end
