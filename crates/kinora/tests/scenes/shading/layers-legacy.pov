// Before version 3.7, filter makes a dark layer less clear.
#version 3.6;
camera { location <0, 4, -7> look_at <0, 0.5, 0> angle 55 }
light_source { <-6, 9, -7> rgb 1 }
plane { y, 0 pigment { checker rgb 0.9, rgb <0.2, 0.3, 0.5> translate 0.5*y } }
#macro Ball(Place) sphere { 0, 0.75 translate <1.7*(mod(Place, 4) - 1.5), 0.76, 1.4 - 2.6*div(Place, 4)> } #end
object { Ball(0) texture { pigment { rgb x } } texture { pigment { rgbt <0, 1, 0, 0.5> } } }
object { Ball(1) texture { pigment { rgb 1 } } texture { pigment { rgbf <0.2, 0.6, 1, 0.8> } finish { phong 1 } } }
object { Ball(2) texture { pigment { rgb 0 } finish { reflection 0.7 } } texture { pigment { gradient y color_map { [0 rgbt <1, 0, 0, 1>] [1 rgb x] } } } }
object { Ball(3) texture { pigment { rgbf <1, 0.6, 0.2, 0.9> } } texture { pigment { checker rgbt 1, rgbf <0.3, 0.3, 1, 0.5> scale 0.7 } } }
object { Ball(4) texture { pigment { rgb y } normal { bumps 1 scale 0.2 } } texture { pigment { rgbt 0.8 } finish { reflection 0.3 specular 0.6 } } }
object { Ball(5) pigment { rgbft <0.5, 0.9, 0.3, 0.4, 0.3> } }
object { Ball(6) pigment { rgbt <0.5, 0.5, 0.5, 1.6> } }
object { Ball(7) texture { pigment { rgb 1 } } texture { pigment { rgbf <0, 0, 1, 0.03> } } }
