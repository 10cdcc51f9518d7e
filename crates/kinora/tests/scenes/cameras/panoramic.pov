// A half turn across, whatever the angle.
camera { panoramic location <0, 1, -3> look_at 0 angle 100 }
light_source { <-4, 6, -8> rgb 1 }
background { rgb <0.2, 0.3, 0.5> }
plane { y, -1 pigment { checker rgb 0.4, rgb 0.8 scale 2 } }
sphere { 0, 1 pigment { rgb x } }
box { <1.2, -1, -1>, <2.2, 1.5, 0> pigment { rgb y } }
cone { <-2, -1, 0>, 0.8, <-2, 1.5, 0>, 0 pigment { rgb z } }
