// A discarded bounded_by still leaves its box.
camera { location <0, 3, -7> look_at 0.5*y }
light_source { <8, 12, -10> rgb 1 shadowless }
plane { y, -1 pigment { rgb 0.8 } }
sphere { 0, 1.4 bounded_by { sphere { 0, 0.8 } } translate -3*x pigment { rgb x } }
quadric { 1, 0, 0, -2 bounded_by { sphere { 0, 1 } } pigment { rgb y } }
quadric { <1, -1, 1>, 0, 0, -0.6 bounded_by { sphere { 0, 1 } } translate 3*x pigment { rgb z } }
plane { z, 0 bounded_by { sphere { 2.5*y, 0.8 } } pigment { rgb 1 } }
