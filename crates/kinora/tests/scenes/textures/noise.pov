// Patterns made of noise.
#include "swatches.inc"
object { Tile pigment { bozo scale 0.4 color_map { Heat } } Place() }
object { Tile pigment { bozo noise_generator 1 scale 0.4 color_map { Heat } } Place() }
object { Tile pigment { bozo noise_generator 3 scale 0.4 color_map { Heat } } Place() }
object { Tile pigment { granite scale 3 color_map { Heat } } Place() }
object { Tile pigment { wrinkles color_map { Heat } } Place() }
object { Tile pigment { dents scale 0.4 frequency 3 color_map { Heat } } Place() }
object { Tile pigment { agate scale 3 color_map { Heat } } Place() }
object { Tile pigment { marble turbulence 0.6 color_map { Heat } } Place() }
object { Tile pigment { wood turbulence 0.1 color_map { Heat } } Place() }
object { Tile pigment { crackle scale 0.7 color_map { Heat } } Place() }
object { Tile pigment { crackle solid scale 0.4 color_map { Heat } } Place() }
object { Tile pigment { crackle metric 1 form <-1, 0, 1> scale 0.8 color_map { Heat } } Place() }
