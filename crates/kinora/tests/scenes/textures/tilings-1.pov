// Tilings 1 to 12.
#include "swatches.inc"
#for (Number, 1, 12)
  object { Tile pigment { tiling Number color_map { Heat } rotate -90 * x scale 0.5 } Place() }
#end
