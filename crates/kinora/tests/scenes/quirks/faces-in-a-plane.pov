// A plane hides the faces that lie in it. An ior of 0 bends nothing.
camera { location <0, 3, -7> look_at 0.5*y }
light_source { <8, 12, -10> rgb 1 }
box { <-3, -1, -3>, <0, 0, 1> pigment { rgb z } }
plane { y, 0 pigment { checker rgb 1 rgb 0.4 } }
box { 0, 1 scale 2 rotate 20*y translate <1, 0, -3> pigment { rgbt <1, 0, 0, 0.6> } }
sphere { <-2, 1.5, 0>, 1.2 pigment { rgbt 0.9 } interior { ior 0 } }
