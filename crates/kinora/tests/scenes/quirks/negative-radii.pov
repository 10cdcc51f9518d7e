// Negative radii give boxes that are too small, or no shape at all.
camera { location <0, 3, -7> look_at 0.5*y }
light_source { <8, 12, -10> rgb 1 shadowless }
plane { y, -1 pigment { rgb 0.8 } }
cone { <-3, 0, 0>, 0.2, <-3, 2, 0>, -1.5 pigment { rgb x } }
cone { <-1, 0, 0>, 0, <-1, 2, 0>, -1 pigment { rgb y } }
cone { <1, 0, 0>, -1.2, <1, 2, 0>, 0.4 pigment { rgb z } }
torus { 1, -0.4 translate 3*x pigment { rgb 1 } }
