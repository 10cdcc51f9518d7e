// The five phase functions, with light dimmed on its way in.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 4, -7> look_at <0, 0.5, 0> angle 55 }
light_source { <-3, 4, 7> rgb 1.5 }
light_source { <5, 5, -5> rgb x media_interaction off }
plane { y, 0 pigment { rgb 0.2 } }
#macro Ball(Place) sphere { 0, 0.75 translate <1.7*(mod(Place, 4) - 1.5), 0.76, 1.4 - 2.6*div(Place, 4)> } #end
object { Ball(0) pigment { rgbt 1 } hollow interior { media { scattering { 1, 0.6 } } } }
object { Ball(1) pigment { rgbt 1 } hollow interior { media { scattering { 2, <0.2, 0.4, 0.8> } } } }
object { Ball(2) pigment { rgbt 1 } hollow interior { media { scattering { 3, 0.5 extinction 0.3 } } } }
object { Ball(3) pigment { rgbt 1 } hollow interior { media { scattering { 4, 0.5 } } } }
object { Ball(4) pigment { rgbt 1 } hollow interior { media { scattering { 5, 0.5 eccentricity 0.5 } } } }
object { Ball(5) pigment { rgbt 1 } hollow interior { media { scattering { 1, 3 } density { bozo scale 0.4 color_map { [0.4 rgb 0] [0.8 rgb 1] } } } } }
object { Ball(6) pigment { rgbt 1 } hollow interior { media { scattering { 2, 0.4 } } media { emission <0, 0.1, 0> scattering { 1, 0 } } } }
