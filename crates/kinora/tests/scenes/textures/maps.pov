// Maps of pigments and textures, and patterns that read the surface.
#include "swatches.inc"
#declare Stripes = pigment { marble scale 0.5 }
#declare Rough = texture { pigment { rgb <1, 0.5, 0> } normal { bumps 1 scale 0.2 } }
#declare Shiny = texture { pigment { rgb <0, 0.4, 1> } finish { phong 1 } }
object { Ball pigment { gradient y pigment_map { [0.3 Stripes] [0.7 bozo scale 0.3] } } Place() }
object { Ball pigment { checker pigment { Stripes } pigment { rgb y } scale 0.8 } Place() }
object { Ball pigment { average pigment_map { [1 Stripes] [2 rgb z] } } Place() }
object { Ball pigment { pigment_pattern { Stripes } color_map { Heat } } Place() }
object { Ball pigment { slope y color_map { Heat } } Place() }
object { Ball pigment { slope { y, 0.2, 0.9 altitude x, -1, 1 } color_map { Heat } } Place() }
object { Ball pigment { slope { point_at <4, 0, -3> } color_map { Heat } } Place() }
object { Ball pigment { aoi frequency 2 color_map { Heat } } Place() }
object { Ball pigment { uv_mapping Stripes } Place() }
object { Ball texture { gradient x texture_map { [0.2 Rough] [0.5 Rough] [0.8 Shiny] } scale <1.5, 0.5, 1> rotate 30 * z } Place() }
object { Ball texture { average texture_map { [1 Rough] [1 Shiny] } } Place() }
object { Ball texture { material_map { gif "palette.gif" texture { Rough } texture { Shiny } texture { pigment { Stripes } } } scale 1.5 } Place() }
