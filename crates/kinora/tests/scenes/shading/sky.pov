// Layers of sky over a background.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 2, -7> look_at <0, 2, 0> angle 70 }
light_source { <-6, 9, -7> rgb 1 }
background { rgbft <0.9, 0.3, 0.1, 0.2, 0.3> }
sky_sphere {
  pigment { gradient y color_map { [0 rgbt <0.2, 0.4, 1, 0.2>] [1 rgbf <0.5, 1, 0.5, 1>] } scale 0.5 }
  pigment { bozo color_map { [0.4 rgbt 1] [0.7 rgbft <1, 1, 0.8, 0.2, 0.1>] } scale 0.2 }
  emission <1, 0.9, 0.7>
  rotate 20*z
}
sphere { <-1.5, 2, -2>, 1 pigment { rgb 0 } finish { reflection 0.8 } }
sphere { <1.5, 2, -2>, 1 pigment { rgbft <1, 0.5, 0.5, 0.5, 0.3> } interior { ior 1.3 fade_distance 3 fade_power 1 } }
