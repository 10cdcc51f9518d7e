// tolerance: sampled
// Wax that glows where it is thin, on a floor that blurs the shadows.
#version 3.7;
global_settings { assumed_gamma 1 mm_per_unit 20 subsurface { samples 400, 40 } }
camera { location <0, 3, -5> look_at <0, 0.5, 0> angle 55 }
light_source { <-8, 9, 3> rgb 0.9 }
plane { y, 0 pigment { rgb 0.9 } finish { diffuse 0.4 subsurface { translucency <1, 0.7, 0.5> } } interior { ior 1.4 } }
sphere { <-1.1, 1, 0>, 0.9 pigment { rgb <1, 0.7, 0.4> } finish { diffuse 0.8 subsurface { translucency <4, 2, 1> } } interior { ior 1.3 } }
box { <0.4, 0.1, -0.3>, <1.8, 1.5, 0.3> pigment { rgb <0.4, 0.9, 0.5> } finish { subsurface { translucency 2 } } interior { ior 1.5 } }
