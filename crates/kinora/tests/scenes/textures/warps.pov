// Warps of a checker.
#include "swatches.inc"
object { Ball pigment { checker rgb 1, rgb <0, 0.2, 0.6> scale 0.4 warp { turbulence 0.4 } } Place() }
object { Ball pigment { checker rgb 1, rgb <0, 0.2, 0.6> scale 0.4 warp { repeat 0.6 * x offset 0.2 * y } } Place() }
object { Ball pigment { checker rgb 1, rgb <0, 0.2, 0.6> scale 0.4 warp { repeat 0.7 * y flip y } } Place() }
object { Ball pigment { checker rgb 1, rgb <0, 0.2, 0.6> scale 0.3 warp { black_hole 0, 0.9 strength 2 } } Place() }
object { Ball pigment { checker rgb 1, rgb <0, 0.2, 0.6> scale 0.3 warp { black_hole 0, 0.9 inverse } } Place() }
object { Ball pigment { checker rgb 1, rgb <0, 0.2, 0.6> scale 0.3 warp { black_hole 0.5, 0.5 repeat <1, 1, 0> } } Place() }
object { Ball pigment { checker rgb 1, rgb <0, 0.2, 0.6> scale 0.15 warp { cylindrical } } Place() }
object { Ball pigment { checker rgb 1, rgb <0, 0.2, 0.6> scale 0.15 warp { spherical } } Place() }
object { Ball pigment { checker rgb 1, rgb <0, 0.2, 0.6> scale 0.15 warp { spherical orientation y dist_exp 1 } } Place() }
object { Ball pigment { checker rgb 1, rgb <0, 0.2, 0.6> scale 0.2 warp { toroidal major_radius 0.6 } } Place() }
object { Ball pigment { checker rgb 1, rgb <0, 0.2, 0.6> scale 0.4 warp { planar <0, 1, 1>, 0.1 } } Place() }
object { Ball pigment { checker rgb 1, rgb <0, 0.2, 0.6> scale 0.1 warp { cubic } } Place() }
