// Image maps: palettes, alpha, interpolation and projections.
#include "swatches.inc"
object { Ball pigment { image_map { gif "palette.gif" } } Place() }
object { Ball pigment { image_map { gif "palette.gif" filter 0, 0.8 transmit 2, 1 } } Place() }
object { Ball pigment { image_map { gif "palette.gif" once } } Place() }
object { Ball pigment { image_map { tga "alpha.tga" } } Place() }
object { Ball pigment { image_map { tga "alpha.tga" premultiplied on interpolate 2 } } Place() }
object { Ball pigment { image_map { tga "alpha.tga" gamma 1 interpolate 3 } } Place() }
object { Ball pigment { image_map { tga "alpha.tga" interpolate 4 transmit all 0.2 } } Place() }
object { Ball pigment { image_map { gif "palette.gif" map_type 1 } } Place() }
object { Ball pigment { image_map { gif "palette.gif" map_type 2 } } Place() }
object { Ball pigment { image_map { gif "palette.gif" map_type 5 } } Place() }
object { Ball pigment { image_map { function 9, 9 { pigment { agate } } } } Place() }
object { Ball pigment { image_pattern { tga "alpha.tga" use_alpha } color_map { Heat } } Place() }
