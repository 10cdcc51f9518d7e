// A camera, a light and a chequered wall.

#include "colors.inc"
#include "textures.inc"
#include "shapes.inc"

camera { location -60 * z direction 10 * z right 1.33 * x }
light_source { <1000, 1000, -2000>, rgb 1 }
plane { z, 1.01 hollow pigment { checker rgb 1, rgb <1, 0.8, 0.8> } }
