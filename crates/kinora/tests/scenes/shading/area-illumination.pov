// Each point of the light gives its own diffuse light and highlight.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 4, -7> look_at <0, 0.5, 0> angle 55 }
light_source { <0, 2.5, -1> rgb 1 area_light 5*x, 2*z, 4, 3 area_illumination on fade_distance 3 fade_power 2 }
plane { y, 0 pigment { rgb 1 } finish { ambient 0.02 diffuse 0.9 } }
#macro Ball(Place) sphere { 0, 0.75 translate <1.7*(mod(Place, 4) - 1.5), 0.76, 1.4 - 2.6*div(Place, 4)> } #end
object { Ball(0) pigment { rgb <0.9, 0.4, 0.15> } finish { specular 1 roughness 0.02 } }
object { Ball(1) pigment { rgb <0.9, 0.4, 0.15> }  }
object { Ball(2) pigment { rgb <0.9, 0.4, 0.15> } finish { phong 1 } }
