// tolerance: sampled
// Method 1 adds samples while they vary.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 4, -7> look_at <0, 0.5, 0> angle 55 }
light_source { <-6, 9, -7> rgb 1 }
plane { y, 0 pigment { checker rgb 0.9, rgb <0.2, 0.3, 0.5> translate 0.5*y } }
#macro Ball(Place) sphere { 0, 0.75 translate <1.7*(mod(Place, 4) - 1.5), 0.76, 1.4 - 2.6*div(Place, 4)> } #end
object { Ball(0) pigment { rgbt 1 } hollow interior { media { method 1 intervals 5 samples 3, 20 emission <0.8, 0.4, 0> density { bozo scale 0.5 } } } }
object { Ball(1) pigment { rgbt 1 } hollow interior { media { method 2 jitter 1 samples 8 scattering { 1, 0.6 } } } }
object { Ball(2) pigment { rgbt 1 } hollow interior { media { jitter 0.8 emission 0.5 density { gradient y } } } }
