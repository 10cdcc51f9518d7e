// tolerance: sampled
// A lens's focus from a point light, and a mirror ring's cusp from a parallel one.
#version 3.7;
global_settings { assumed_gamma 1 max_trace_level 8 photons { spacing 0.02 } }
camera { location <0, 6, -4> look_at 0 angle 50 }
light_source { <-6, 7, 2> rgb <0.6, 0.5, 0.4> }
light_source { <8, 5, 6> rgb <0.3, 0.4, 0.5> parallel point_at 0 }
plane { y, 0 pigment { rgb 1 } }
sphere { <-1.6, 1, 0>, 0.8 pigment { rgbf <1, 0.9, 0.7, 1> } interior { ior 1.5 } photons { target refraction on } }
cylinder { <1.3, 0, 0>, <1.3, 0.6, 0>, 1.1 open pigment { rgb 0 } finish { reflection 0.9 } photons { target reflection on } }
