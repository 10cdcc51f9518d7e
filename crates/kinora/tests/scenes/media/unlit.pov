// Even media that no light reaches are summed as one interval.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 4, -7> look_at <0, 0.5, 0> angle 55 }
light_source { <0, 9, 0> rgb 1 spotlight point_at <2.5, 0, 1.4> radius 4 falloff 6 tightness -20 }
plane { y, 0 pigment { checker rgb 0.9, rgb <0.2, 0.3, 0.5> translate 0.5*y } }
#macro Ball(Place) sphere { 0, 0.75 translate <1.7*(mod(Place, 4) - 1.5), 0.76, 1.4 - 2.6*div(Place, 4)> } #end
object { Ball(0) pigment { rgbt 1 } hollow interior { media { emission 1 absorption 3 intervals 4 samples 2 } } }
object { Ball(1) pigment { rgbt 1 } hollow interior { media { emission 1 absorption 3 intervals 4 samples 2 density { rgb 1 } } } }
object { Ball(2) pigment { rgbt 1 } hollow interior { media { emission 1 absorption 3 intervals 4 samples 2 method 2 } } }
object { Ball(3) pigment { rgbt 1 } hollow interior { media { emission 1 absorption 3 intervals 4 samples 2 } } }
