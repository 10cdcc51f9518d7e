// Rays keep a list of the interiors that they are in.
#version 3.7;
global_settings { assumed_gamma 1 max_trace_level 12 }
camera { location <0, 3, -6> look_at y angle 60 }
light_source { <-6, 9, -7> rgb 1 }
sky_sphere { pigment { gradient y color_map { [0 rgb <1, 0.8, 0.6>] [1 rgb <0.1, 0.3, 0.9>] } } }
plane { y, 0 pigment { checker rgb 0.9, rgb <0.2, 0.3, 0.5> translate 0.5*y } }
#macro Glass(Ior)
  pigment { rgbf <0.97, 0.97, 0.97, 1> } finish { reflection { 0, 1 fresnel } conserve_energy } interior { ior Ior }
#end
sphere { <-1.8, 1.2, 0>, 1.1 Glass(1.2) }
sphere { <-1.8, 1.2, 0>, 0.7 Glass(2.4) }
sphere { <0.5, 1, 0>, 0.9 Glass(1.5) }
sphere { <1.4, 1, -0.5>, 0.8 Glass(1.1) }
union { sphere { <-0.6, 0.5, -2>, 0.45 } sphere { <-0.1, 0.5, -2.2>, 0.45 } Glass(1.4) }
