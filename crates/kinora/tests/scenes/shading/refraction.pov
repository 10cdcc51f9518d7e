// Bending, fading and faked caustics.
#version 3.7;
global_settings { assumed_gamma 1 max_trace_level 8 }
camera { location <0, 4, -7> look_at <0, 0.5, 0> angle 55 }
light_source { <-6, 9, -7> rgb 1 }
sky_sphere { pigment { gradient y color_map { [0 rgb <1, 0.8, 0.6>] [1 rgb <0.1, 0.3, 0.9>] } } }
plane { y, 0 pigment { checker rgb 0.9, rgb <0.2, 0.3, 0.5> translate 0.5*y } }
#macro Ball(Place) sphere { 0, 0.75 translate <1.7*(mod(Place, 4) - 1.5), 0.76, 1.4 - 2.6*div(Place, 4)> } #end
object { Ball(0) pigment { rgbf <0.95, 0.95, 0.95, 1> } interior { ior 1.5 } }
object { Ball(1) pigment { rgbf <0.95, 0.95, 0.95, 1> } interior { ior 0.8 } }
object { Ball(2) pigment { rgbf <0.95, 0.95, 0.95, 1> } interior { ior 1.2 fade_distance 1 fade_power 2 fade_color <0.1, 0.7, 0.3> } }
object { Ball(3) pigment { rgbf <0.95, 0.95, 0.95, 1> } interior { fade_distance 1 fade_power 1001 fade_color <0.9, 0.3, 0.1> } }
object { Ball(4) pigment { rgbf <0.95, 0.95, 0.95, 1> } interior { fade_distance 1 } }
object { Ball(5) pigment { rgbf <0.95, 0.95, 0.95, 1> } interior { ior 1.3 caustics 0.3 } normal { bumps 0.3 scale 0.5 } }
object { Ball(6) pigment { rgbf 0.9 } finish { ior 1.4 refraction 0.6 caustics 3 } }
box { -0.5, 0.5 rotate 30*y translate <2.4, 0.51, -1.2> pigment { rgbf <1, 0.6, 0.6, 1> } finish { reflection 0.2 } interior { ior 1.6 } }
