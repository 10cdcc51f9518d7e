// Rounding decides a pattern whose step lies in a box's face.
camera { location <0, 3, -7> look_at 0.5*y }
light_source { <8, 12, -10> rgb 1 }
box { <-3, -1, -3>, <3, 0, 3> pigment { gradient y color_map { [0 rgb x] [1 rgb y] } } }
