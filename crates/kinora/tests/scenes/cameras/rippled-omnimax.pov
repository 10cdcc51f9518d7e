// The normal of this camera is looked up at the angles round and from its axis.
camera { omnimax location <0, 2, -4> look_at 0 normal { bumps 0.2 scale 0.3 } }
light_source { <3, 9, -6> rgb 1.3 }
plane { y, -1 pigment { checker rgb 1, rgb <0.2, 0.3, 0.6> scale 2 } }
sphere { 0, 1 pigment { rgb x } }
