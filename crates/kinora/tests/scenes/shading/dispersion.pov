// White light splits once into bands.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 4, -7> look_at <0, 0.5, 0> angle 55 }
light_source { <-6, 9, -7> rgb 1 }
plane { y, 0 pigment { checker rgb 0.9, rgb <0.2, 0.3, 0.5> translate 0.5*y } }
#macro Ball(Place) sphere { 0, 0.75 translate <1.7*(mod(Place, 4) - 1.5), 0.76, 1.4 - 2.6*div(Place, 4)> } #end
object { Ball(0) pigment { rgbf <0.95, 0.95, 0.95, 1> } interior { ior 1.5 dispersion 1.1 } }
object { Ball(1) pigment { rgbf <0.95, 0.95, 0.95, 1> } interior { ior 1.5 dispersion 1.2 dispersion_samples 3 } }
object { Ball(2) pigment { rgbf <0.95, 0.95, 0.95, 1> } interior { dispersion 1.5 } }
object { Ball(3) pigment { rgbf <0.95, 0.95, 0.95, 1> } interior { ior 1 dispersion 1.2 dispersion_samples 16 } }
box { -0.7, 0.7 rotate 35*y translate <0, 0.71, -1.5> pigment { rgbf <0.95, 0.95, 0.95, 1> } interior { ior 1.5 dispersion 1.15 } }
