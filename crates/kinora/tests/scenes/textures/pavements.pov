// Penrose's tilings, and pavements with each style of corner.
#include "swatches.inc"
object { Tile pigment { tiling 25 translate <40, 0, -17> color_map { Heat } rotate -90 * x scale 0.5 } Place() }
object { Tile pigment { tiling 26 translate <40, 0, -17> color_map { Heat } rotate -90 * x scale 0.5 } Place() }
object { Tile pigment { tiling 27 translate <40, 0, -17> color_map { Heat } rotate -90 * x scale 0.5 } Place() }
object { Tile pigment { pavement number_of_sides 3 number_of_tiles 4 pattern 2 exterior 1 interior 0 form 2 color_map { Heat } rotate -90 * x scale 0.5 } Place() }
object { Tile pigment { pavement number_of_sides 3 number_of_tiles 6 pattern 5 exterior 2 interior 1 form 0 color_map { Heat } rotate -90 * x scale 0.5 } Place() }
object { Tile pigment { pavement number_of_sides 3 number_of_tiles 5 pattern 3 exterior 0 interior 2 form 1 color_map { Heat } rotate -90 * x scale 0.5 } Place() }
object { Tile pigment { pavement number_of_sides 4 number_of_tiles 5 pattern 7 exterior 2 interior 2 form 2 color_map { Heat } rotate -90 * x scale 0.5 } Place() }
object { Tile pigment { pavement number_of_sides 4 number_of_tiles 6 pattern 20 exterior 1 interior 1 form 1 color_map { Heat } rotate -90 * x scale 0.5 } Place() }
object { Tile pigment { pavement number_of_sides 4 number_of_tiles 4 pattern 2 exterior 2 interior 1 form 3 color_map { Heat } rotate -90 * x scale 0.5 } Place() }
object { Tile pigment { pavement number_of_sides 6 number_of_tiles 1 pattern 1 exterior 0 interior 0 form 2 color_map { Heat } rotate -90 * x scale 0.5 } Place() }
object { Tile pigment { pavement number_of_sides 6 number_of_tiles 3 pattern 2 exterior 0 interior 1 form 1 color_map { Heat } rotate -90 * x scale 0.5 } Place() }
object { Tile pigment { pavement number_of_sides 6 number_of_tiles 5 pattern 8 exterior 0 interior 2 form 0 color_map { Heat } rotate -90 * x scale 0.5 } Place() }
