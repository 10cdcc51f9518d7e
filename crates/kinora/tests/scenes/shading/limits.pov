// Rays past the level or weight limit are black; clear sheets cost no level.
#version 3.7;
global_settings { assumed_gamma 1 max_trace_level 2 adc_bailout 0.1 }
camera { location <0, 4, -7> look_at <0, 0.5, 0> angle 55 }
light_source { <-6, 9, -7> rgb 1 }
sky_sphere { pigment { gradient y color_map { [0 rgb <1, 0.8, 0.6>] [1 rgb <0.1, 0.3, 0.9>] } } }
plane { y, 0 pigment { checker rgb 0.9, rgb <0.2, 0.3, 0.5> translate 0.5*y } }
#macro Ball(Place) sphere { 0, 0.75 translate <1.7*(mod(Place, 4) - 1.5), 0.76, 1.4 - 2.6*div(Place, 4)> } #end
object { Ball(0) pigment { rgbf <0.95, 0.95, 0.95, 1> } interior { ior 1.2 } }
object { Ball(1) pigment { rgb 0 } finish { reflection 1 } }
object { Ball(2) pigment { rgb 0 } finish { reflection 1 } }
object { Ball(3) pigment { rgb 0 } finish { reflection 0.09 } }
object { Ball(4) pigment { rgbt <0, 0, 0, 0.3> } }
object { Ball(5) pigment { rgbt <0, 0, 0, 0.35> } }
#for (I, 1, 12) disc { <1.8, 0.8, -2 + I/10>, z, 0.7 pigment { rgbf <1, 0.95, 0.9, 1> } } #end
