// Two fogs, one with filter and transmit, which also dim a light.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 2, -7> look_at <0, 2, 0> angle 70 }
light_source { <-6, 9, -7> rgb 2 media_attenuation on }
sky_sphere { pigment { gradient y color_map { [0 rgb <1, 0.8, 0.6>] [1 rgb <0.1, 0.3, 0.9>] } } }
plane { y, 0 pigment { checker rgb 0.9, rgb <0.2, 0.3, 0.5> translate 0.5*y } }
#for (I, 0, 7) cylinder { 0, 4*y, 0.4 translate <I*1.6 - 3, 0, I*I*0.7> pigment { rgb <0.8, 0.3, 0.1> } } #end
fog { rgbft <0.4, 0.6, 0.9, 0.3, 0.2> distance 25 }
fog { rgb <0.3, 0.2, 0.1> distance 60 }
sphere { <2, 1, -2>, 1 pigment { rgbt 1 } }
sphere { <-0.5, 1, -2>, 0.8 pigment { rgbt 1 } hollow }
