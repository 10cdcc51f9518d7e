// switches: +UA
// Media and fog make a clear background less so.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 4, -7> look_at <0, 0.5, 0> angle 55 }
light_source { <-6, 9, -7> rgb 1 }
fog { rgbt <0.2, 0.4, 0.8, 0.8> distance 30 }
#macro Ball(Place) sphere { 0, 0.75 translate <1.7*(mod(Place, 4) - 1.5), 0.76, 1.4 - 2.6*div(Place, 4)> } #end
object { Ball(0) pigment { rgbt 1 } hollow interior { media { absorption <0.2, 1, 2> } } }
object { Ball(1) pigment { rgbt 1 } hollow interior { media { emission <0.6, 0.2, 0> absorption 0.5 } } }
object { Ball(2) pigment { rgbt 1 } hollow interior { media { scattering { 1, 1 } } } }
