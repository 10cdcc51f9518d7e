// List patterns and default colours.
#include "swatches.inc"
object { Tile pigment { checker scale 0.5 } Place() }
object { Tile pigment { brick scale 0.15 } Place() }
object { Tile pigment { hexagon scale 0.3 rotate 90 * x } Place() }
object { Tile pigment { square scale 0.4 rotate 90 * x } Place() }
object { Tile pigment { triangular scale 0.5 rotate 90 * x } Place() }
object { Tile pigment { cubic rotate <30, 40, 0> translate 0.5 * z } Place() }
object { Tile pigment { object { sphere { 0, 0.7 } } } Place() }
object { Tile pigment { cells scale 0.4 } Place() }
object { Tile pigment { bozo scale 0.4 } Place() }
object { Tile pigment { wood } Place() }
object { Tile pigment { marble } Place() }
object { Tile pigment { agate scale 3 } Place() }
