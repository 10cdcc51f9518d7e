// Diffuse light and highlights.
#version 3.7;
global_settings { assumed_gamma 1 ambient_light <1, 0.5, 2> }
camera { location <0, 4, -7> look_at <0, 0.5, 0> angle 55 }
light_source { <-6, 9, -7> rgb 1 }
light_source { <8, 3, -4> rgb <0.1, 0.3, 0.4> shadowless }
plane { y, 0 pigment { checker rgb 0.9, rgb <0.2, 0.3, 0.5> translate 0.5*y } }
#macro Ball(Place) sphere { 0, 0.75 translate <1.7*(mod(Place, 4) - 1.5), 0.76, 1.4 - 2.6*div(Place, 4)> } #end
object { Ball(0) pigment { rgb <0.9, 0.4, 0.15> } finish { brilliance 4 diffuse albedo 0.4 } }
object { Ball(1) pigment { rgb <0.9, 0.4, 0.15> } finish { phong 0.9 phong_size 6 } }
object { Ball(2) pigment { rgb <0.9, 0.4, 0.15> } finish { specular 0.8 roughness 0.1 } }
object { Ball(3) pigment { rgb <0.9, 0.4, 0.15> } finish { specular 1 phong 0.5 metallic diffuse 0.1 } }
object { Ball(4) pigment { rgb <0.9, 0.4, 0.15> } finish { specular albedo 0.3 roughness 0.03 metallic 0.5 } }
object { Ball(5) pigment { rgb <0.9, 0.4, 0.15> } finish { phong albedo 0.2 phong_size 9 } }
object { Ball(6) pigment { rgb <0.9, 0.4, 0.15> } finish { emission <0, 0.5, 0.5> ambient 0.3 diffuse 0 } }
object { Ball(7) pigment { rgb <0.9, 0.4, 0.15> } finish { brilliance 0 } }
