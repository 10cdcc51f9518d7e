#version 3.7;
#include "functions.inc"
global_settings { assumed_gamma 1 }
camera { orthographic location <4, 3, -5> right 8 * x up 6 * y }
#default { finish { emission 1 ambient 0 } }
#declare Count = 0;
#macro Tile(Field)
  box {
    <-1, -1, 0.3>, 1 pigment { function { Field(x, y, z) } color_map { [0 rgb z] [1 rgb <1, 1, 0>] } }
    scale 0.5 translate <mod(Count, 8), div(Count, 8), 0> + 0.5
  }
  #declare Count = Count + 1;
#end
Tile(f_agate) Tile(f_boxed) Tile(f_bozo) Tile(f_brick) Tile(f_bumps) Tile(f_checker) Tile(f_crackle)
Tile(f_cylindrical) Tile(f_dents) Tile(f_gradientX) Tile(f_gradientY) Tile(f_gradientZ) Tile(f_granite)
Tile(function { f_hexagon(x, y, z).gray })
Tile(f_leopard) Tile(f_mandel) Tile(f_marble) Tile(f_onion) Tile(f_planar) Tile(f_radial) Tile(f_ripples)
Tile(f_spherical) Tile(f_spiral1) Tile(f_spiral2) Tile(f_spotted) Tile(f_waves) Tile(f_wood) Tile(f_wrinkles)
Tile(f_noise3d) Tile(f_snoise3d) Tile(f_ph) Tile(f_r) Tile(f_th)
Tile(function { f_sine_wave(x, 0.8, 1.5) })
Tile(function { f_scallop_wave(x, 0.8, 1.5) })
Tile(function { f_torus(x, y, z, 0.6, 0.2) })
Tile(function { f_heart(x, y, z, 0.3) })
Tile(function { f_rounded_box(x, y, z, 0.2, 0.5, 0.4, 0.5) })
Tile(function { f_helix1(x, y, z, 1, 4, 0.2, 0.5, 1, 1, 0) })
Tile(function { f_hex_x(x, y, z, 0) })
#for (I, 0, 7) box { <I, 5, 0>, <I + 1, 6, 1> pigment { color eval_pigment(pigment { radial }, vrotate(x, y * I * 45)) } } #end
