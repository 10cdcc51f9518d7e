// Emission and absorption, by each method.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 4, -7> look_at <0, 0.5, 0> angle 55 }
light_source { <-6, 9, -7> rgb 1 }
plane { y, 0 pigment { checker rgb 0.9, rgb <0.2, 0.3, 0.5> translate 0.5*y } }
#macro Ball(Place) sphere { 0, 0.75 translate <1.7*(mod(Place, 4) - 1.5), 0.76, 1.4 - 2.6*div(Place, 4)> } #end
object { Ball(0) pigment { rgbt 1 } hollow interior { media { emission <0.6, 0.2, 0> } } }
object { Ball(1) pigment { rgbt 1 } hollow interior { media { absorption <0.2, 1, 2> } } }
object { Ball(2) pigment { rgbt 1 } hollow interior { media { emission 0.5 absorption 2 samples 2 } } }
object { Ball(3) pigment { rgbt 1 } hollow interior { media { emission 2 absorption 1 method 2 intervals 3 samples 4 density { gradient y scale 1.6 } } } }
object { Ball(4) pigment { rgbt 1 } hollow interior { media { emission 3 density { bozo scale 0.4 } density { gradient x } } } }
object { Ball(5) pigment { rgbt 1 } hollow interior { media { emission 6 aa_level 4 aa_threshold 0.05 samples 4 density { gradient x color_map { [0.5 rgb 0] [0.5 rgb <0.2, 0.1, 0>] } } } } }
object { Ball(6) pigment { rgbt 1 } hollow interior { media { emission x } media { absorption y intervals 2 } } }
object { Ball(7) pigment { rgbt 1 } interior { media { emission 1 } } }
