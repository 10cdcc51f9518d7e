// Variable, metallic and Fresnel reflection.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 4, -7> look_at <0, 0.5, 0> angle 55 }
light_source { <-6, 9, -7> rgb 1 }
sky_sphere { pigment { gradient y color_map { [0 rgb <1, 0.8, 0.6>] [1 rgb <0.1, 0.3, 0.9>] } } }
plane { y, 0 pigment { checker rgb 0.9, rgb <0.2, 0.3, 0.5> translate 0.5*y } }
#macro Ball(Place) sphere { 0, 0.75 translate <1.7*(mod(Place, 4) - 1.5), 0.76, 1.4 - 2.6*div(Place, 4)> } #end
object { Ball(0) pigment { rgb <0.9, 0.6, 0.1> } finish { diffuse 0.1 reflection { rgb <0.2, 0.9, 0.5> } } }
object { Ball(1) pigment { rgb <0.9, 0.6, 0.1> } finish { diffuse 0.1 reflection { 0.05, 1 falloff 2.5 } } }
object { Ball(2) pigment { rgb <0.9, 0.6, 0.1> } finish { diffuse 0.1 reflection { 0.9 metallic } } }
object { Ball(3) pigment { rgb <0.9, 0.6, 0.1> } finish { diffuse 0.1 reflection { 0, 1 fresnel } } interior { ior 2.5 } }
object { Ball(4) pigment { rgb <0.9, 0.6, 0.1> } finish { diffuse 0.1 reflection { 0.7 exponent 0.5 } } }
object { Ball(5) pigment { rgb <0.9, 0.6, 0.1> } finish { diffuse 0.1 reflection 0.8 } normal { bumps 1.2 scale 0.6 } }
object { Ball(6) pigment { rgbt 1 } finish { reflection { 0.3, 0.9 } conserve_energy } }
object { Ball(7) pigment { rgb <0.9, 0.4, 0.15> } no_image }
sphere { <0, 0.3, -2.6>, 0.3 pigment { rgb y } no_reflection }
