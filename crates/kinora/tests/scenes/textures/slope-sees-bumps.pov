// Where two slope textures are blended, the earlier one reads the normal that the later one has tilted.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location -2.4 * z }
light_source { <-30, 40, -60> rgb 1 }
#declare Hillside = texture {
  slope y
  texture_map { [0.3 pigment { rgb <0.8, 0.6, 0.3> }] [0.7 pigment { rgb <0, 0.4, 0> } normal { bumps 1.5 scale 0.1 }] }
}
sphere { 0, 1 texture { gradient x texture_map { [0 Hillside] [1 Hillside] } } }
