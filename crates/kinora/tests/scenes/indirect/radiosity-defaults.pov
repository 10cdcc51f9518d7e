// tolerance: sampled
// The default error bound blurs contact shadows, and probes that land within a ball must not blacken its foot.
#version 3.7;
global_settings { assumed_gamma 1 radiosity {} }
camera { location <0, 2.5, -6> look_at 0.6*y }
sky_sphere { pigment { rgb 1 } }
plane { y, 0 pigment { rgb 0.9 } }
sphere { <-1.2, 1, 0>, 1 pigment { rgb <1, 0.4, 0.3> } }
sphere { <1.3, 0.8, -0.3>, 0.8 pigment { rgb <0.3, 0.6, 1> } }
