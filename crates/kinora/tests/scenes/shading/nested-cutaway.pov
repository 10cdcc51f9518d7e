// A cut face shows a piece only where the differences and intersections around that piece leave it.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 0, -5> look_at 0 angle 50 }
light_source { <-2, 3, -9> rgb 1 }
#declare Beads = union { #for (I, 0, 5) sphere { x, 0.7 rotate 60 * I * z pigment { rgb <I / 5, 1 - I / 5, 0> } } #end }
#for (I, 0, 29) #declare Beads = difference { object { Beads } sphere { 1.2 * x, 0.09 rotate 12 * I * z } } #end
difference {
  union {
    intersection { object { Beads } box { <-2, -0.9, -1>, 2 } }
    sphere { 0, 1.5 pigment { rgb z } }
  }
  plane { z, 0 }
  cutaway_textures
}
