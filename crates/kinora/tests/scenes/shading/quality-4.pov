// switches: +Q4
// What quality 4 leaves out.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 4, -7> look_at <0, 0.5, 0> angle 55 }
light_source { <-6, 9, -7> rgb 1 area_light 5*x, 5*z, 3, 3 }
fog { rgb 1 distance 15 }
background { rgb 0.3 }
plane { y, 0 pigment { checker rgb 0.9, rgb <0.2, 0.3, 0.5> translate 0.5*y } }
#macro Ball(Place) sphere { 0, 0.75 translate <1.7*(mod(Place, 4) - 1.5), 0.76, 1.4 - 2.6*div(Place, 4)> } #end
object { Ball(0) pigment { bozo scale 0.3 quick_color rgb z } }
object { Ball(1) pigment { rgbf <0.95, 0.95, 0.95, 1> } interior { ior 1.4 } }
object { Ball(2) pigment { rgb <0.9, 0.4, 0.15> } finish { reflection 0.5 phong 1 } }
object { Ball(3) pigment { rgb <0.9, 0.4, 0.15> } normal { bumps 1 scale 0.2 } }
object { Ball(4) texture { pigment { rgb x } } texture { pigment { rgbt <0, 1, 0, 0.5> } } }
object { Ball(5) texture { gradient y texture_map { [0 pigment { rgb x }] [1 pigment { rgb y }] } } }
