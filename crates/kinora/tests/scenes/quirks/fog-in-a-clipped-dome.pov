// switches: +A0.3 -J
// Clipping opens the sphere, but its rays still start inside it and meet no fog.
camera { orthographic location <0, 4, -8> look_at y }
light_source { <3, 9, -12> rgb 1 }
fog { rgb <0.7, 0.8, 1> distance 12 }
plane { y, 0 pigment { rgb 0.6 } }
sphere { <0, 4, -8>, 3 clipped_by { plane { y, 2 } } pigment { rgb x } }
cone { <3, 0, 0>, -1, <3, 3, 0>, -0.4 pigment { rgb y } }
