// The camera is in the inside of each of these, but not in its box, so the fog shows.
camera { location <0, 2, -8> look_at y }
light_source { <3, 9, -12> rgb 1 }
fog { rgb <0.7, 0.8, 1> distance 12 }
plane { y, 0 pigment { checker rgb 1, rgb 0.2 } }
disc { <-3, 1.5, 2>, z, 1.5 pigment { rgb x } }
sphere { y, 1 inverse pigment { rgb y } }
plane { z, 2 bounded_by { box { <2, 0, 1>, <4, 2, 3> } } pigment { rgb z } }
