// Haze is sampled more finely within beams.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 2, -7> look_at <0, 2, 0> angle 70 }
box { <-6, -0.01, -9>, <6, 7, 4> pigment { rgb 0.3 } hollow }
sphere { <-0.7, 2.5, 0>, 0.5 pigment { rgb x } }
media { scattering { 1, 0.12 extinction 0.3 } intervals 4 samples 6 }
light_source { <-3, 6, 0> rgb 2 spotlight point_at <1, 0, 0> radius 10 falloff 16 media_attenuation on }
light_source { <5.2, 6.5, -1> rgb <0, 1, 2> cylinder point_at <0, 0, -1> radius 0.4 falloff 0.7 }
