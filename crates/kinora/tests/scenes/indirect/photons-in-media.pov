// tolerance: sampled
// A beam that a lens draws together, seen in haze.
#version 3.7;
global_settings { assumed_gamma 1 max_trace_level 8 photons { count 20000 media 60 } }
camera { location -8*z look_at 0 angle 50 }
light_source { <-20, 0, 0> rgb 1 spotlight point_at 0 radius 2.2 falloff 2.5 }
sphere { -1.5*x, 1 pigment { rgbt 1 } interior { ior 1.3 } photons { target refraction on } }
box {
  <-3.5, -2, -1.2>, <3, 2, 1.2> hollow pigment { rgbt 1 }
  interior { media { scattering { 1, 0.15 extinction 0 } samples 20 } }
  photons { pass_through }
}
plane { x, 5 inverse pigment { rgb 1 } }
