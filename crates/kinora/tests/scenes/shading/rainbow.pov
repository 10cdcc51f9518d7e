// A whole bow, and a fading arc that crosses it.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 2, -7> look_at <0, 2, 0> angle 70 }
light_source { <-6, 9, -7> rgb 1 }
background { rgb <0.1, 0.2, 0.4> }
plane { y, 0 pigment { checker rgb 0.9, rgb <0.2, 0.3, 0.5> translate 0.5*y } }
#for (I, 0, 7) cylinder { 0, 4*y, 0.4 translate <I*1.6 - 3, 0, I*I*0.7> pigment { rgb <0.8, 0.3, 0.1> } } #end
#declare Bands = color_map { [0 rgbt <0.5, 0, 1, 0.9>] [0.5 rgbft <0, 1, 0, 0.5, 0.3>] [1 rgbt <1, 0, 0, 0.6>] }
rainbow { direction z angle 25 width 8 distance 20 color_map { Bands } }
rainbow { direction <0.3, -0.1, 1> up <-0.5, 1, 0> angle 20 width 9 distance 100 arc_angle 160 falloff_angle 60
  color_map { Bands }
}
