// A camera, a light and a floor. It needs colors.inc before it.

camera { location <-2, 1.75, -5> right 4 / 3 * x angle 70 look_at <-1, -0.05, -1> }
light_source { <20, 20, -25>, rgb 1 }
plane { y, 0 pigment { Plum } }
