// A camera that starts inside an interior, and so sees no fog.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 1, -5> look_at <0, 1.5, 0> angle 100 }
light_source { <-6, 9, -7> rgb 1 }
sky_sphere { pigment { gradient y color_map { [0 rgb <1, 0.8, 0.6>] [1 rgb <0.1, 0.3, 0.9>] } } }
plane { y, 0 pigment { checker rgb 0.9, rgb <0.2, 0.3, 0.5> translate 0.5*y } }
fog { rgb <1, 0, 0> distance 20 }
box { <-20, -1, -20>, <20, 2, 20>
  pigment { rgbf <0.8, 0.9, 1, 1> }
  interior { ior 1.33 fade_distance 6 fade_power 1 fade_color <0, 0.4, 0.5> }
}
sphere { <0, 4, -2>, 1 pigment { rgb y } }
