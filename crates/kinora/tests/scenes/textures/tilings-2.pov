// Tilings 13 to 24.
#include "swatches.inc"
#for (Number, 13, 24)
  object { Tile pigment { tiling Number color_map { Heat } rotate -90 * x scale 0.5 } Place() }
#end
