// Normals.
#include "swatches.inc"
object { Ball normal { bumps 0.8 scale 0.3 } Place() }
object { Ball normal { dents 2 scale 0.3 } Place() }
object { Ball normal { wrinkles 0.6 } Place() }
object { Ball normal { ripples 0.8 scale 0.5 } Place() }
object { Ball normal { waves 0.5 scale 0.2 } Place() }
object { Ball normal { quilted 0.6 scale 0.6 } Place() }
object { Ball normal { facets size 0.3 } Place() }
object { Ball normal { crackle 0.8 scale 0.8 } Place() }
object { Ball normal { gradient x 0.5 scale 0.7 slope_map { [0 <0, 1>] [0.5 <1, 0>] [1 <0, -1>] } } Place() }
object { Ball normal { gradient y normal_map { [0.3 bumps 1 scale 0.2] [0.7 marble 0.4 scale 0.5] } } Place() }
object { Ball normal { bumps 0.3 no_bump_scale scale <0.2, 0.6, 0.4> } Place() }
object { Ball normal { bump_map { tga "alpha.tga" interpolate 2 bump_size 3 } } Place() }
