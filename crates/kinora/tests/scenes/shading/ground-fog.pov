// Turbulent fog that thins with height.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 2, -7> look_at <0, 2, 0> angle 70 }
light_source { <-6, 9, -7> rgb 1 }
sky_sphere { pigment { gradient y color_map { [0 rgb <1, 0.8, 0.6>] [1 rgb <0.1, 0.3, 0.9>] } } }
plane { y, 0 pigment { checker rgb 0.9, rgb <0.2, 0.3, 0.5> translate 0.5*y } }
#for (I, 0, 7) cylinder { 0, 4*y, 0.4 translate <I*1.6 - 3, 0, I*I*0.7> pigment { rgb <0.8, 0.3, 0.1> } } #end
fog { fog_type 2 rgb 0.8 distance 6 fog_offset 0.7 fog_alt 0.5 up <0.1, 1, 0> turbulence <1.5, 3, 1> turb_depth 0.9 octaves 3 }
