// tolerance: sampled
#version 3.7;
global_settings { assumed_gamma 1 }
light_source { <-8, 9, -6> rgb 1.2 }
plane { y, 0 pigment { checker rgb 0.05 rgb 1 } }
#for (I, 0, 4) sphere { <I - 2, 0.5, 2*I - 2>, 0.5 pigment { rgb <1, I/4, 0.1> } finish { phong 1 } } #end
camera { location <0.03, 1.5, -5> look_at <0, 0.5, 0> angle 55 aperture 0.8 blur_samples 100 variance 0 focal_point <-2, 0.5, -2>
  bokeh { pigment { gradient x color_map { [0.6 rgb 0] [0.6 rgb 1] } } } }
