// tolerance: sampled
// Haze under an area light.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 2, -7> look_at <0, 2, 0> angle 70 }
box { <-6, -0.01, -9>, <6, 7, 4> pigment { rgb 0.3 } hollow }
sphere { <-0.7, 2.5, 0>, 0.5 pigment { rgb x } }
media { scattering { 2, 0.03 } samples 20 }
light_source { <-2, 5, 0> rgb 1 area_light 1.5*x, 1.5*z, 4, 4 jitter }
box { <-3, 3.5, -2>, <-1.6, 3.6, 2> }
