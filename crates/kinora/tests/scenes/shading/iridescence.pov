// Thin films, on lit and on reflected light.
#version 3.7;
global_settings { assumed_gamma 1 irid_wavelength <0.65, 0.5, 0.42> }
camera { location <0, 4, -7> look_at <0, 0.5, 0> angle 55 }
light_source { <-6, 9, -7> rgb 1 }
background { rgb 0.6 }
plane { y, 0 pigment { checker rgb 0.9, rgb <0.2, 0.3, 0.5> translate 0.5*y } }
#macro Ball(Place) sphere { 0, 0.75 translate <1.7*(mod(Place, 4) - 1.5), 0.76, 1.4 - 2.6*div(Place, 4)> } #end
object { Ball(0) pigment { rgb 0.8 } finish { irid { 0.4 thickness 0.5 } } }
object { Ball(1) pigment { rgb 0.8 } finish { irid { 0.6 thickness 0.9 turbulence 0.4 } } }
object { Ball(2) pigment { rgb 0.8 } finish { diffuse 0 reflection 0.8 irid { 0.5 thickness 0.6 } } }
object { Ball(3) pigment { rgb 0.8 } finish { diffuse 0.1 specular 1 roughness 0.3 irid { 0.7 thickness 0.3 turbulence 1 } } }
sphere { <0, 0.9, -1.5>, 0.8 pigment { rgbf 1 } finish { irid { 0.8 thickness 0.9 } } interior { ior 0.5 } }
