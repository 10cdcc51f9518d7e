// Patterns with closed forms, and fractals.
#include "swatches.inc"
object { Tile pigment { gradient <1, 2, 0> sine_wave color_map { Heat } } Place() }
object { Tile pigment { leopard scale 0.2 color_map { Heat } } Place() }
object { Tile pigment { onion poly_wave 2 color_map { Heat } } Place() }
object { Tile pigment { quilted control0 0.3 color_map { Heat } } Place() }
object { Tile pigment { radial frequency 3 rotate 90 * x color_map { Heat } } Place() }
object { Tile pigment { spiral1 3 color_map { Heat } } Place() }
object { Tile pigment { spiral2 2 scale 2 color_map { Heat } } Place() }
object { Tile pigment { ripples color_map { Heat } } Place() }
object { Tile pigment { waves frequency 3 color_map { Heat } } Place() }
object { Tile pigment { mandel 20 interior 1, 2 scale 0.7 color_map { Heat } } Place() }
object { Tile pigment { julia <0.35, 0.3>, 20 color_map { Heat } } Place() }
object { Tile pigment { magnet 1 mandel 20 scale 0.3 color_map { Heat } } Place() }
