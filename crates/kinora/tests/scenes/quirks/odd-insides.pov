// Solids whose insides are not what they seem, and what CSG makes of them.
camera { location <0, 5, -6> look_at 0 }
light_source { <3, 9, -12> rgb 1.3 }
fog { rgb <0.3, 0.4, 0.6> distance 30 }
intersection { }

// Its normals leave both sides, so it is dropped, though the stretch would mend that.
smooth_triangle {
  <-1, -1, 0>, <-0.55, -0.22, -0.01>, <1, -1, 0>, <-0.8, -0.7, -0.3>, <0, 1, 0.3>, <-0.7, -0.2, -0.9>
  scale <1, 2.7, 1.2>
  pigment { rgb x }
}

// A lathe that stops short of its axis has a hole through it.
difference {
  lathe { linear_spline 3, <0.8, -1>, <1.6, 0>, <1.2, 1> }
  box { <-2, 0.3, -2>, <2, 2, 2> }
  pigment { rgb <1, 0.5, 0> }
  translate -2.2*x
}

// The inside of a disc is half of space, but the cut shows only to the rays that meet the disc's box.
difference {
  disc { 0, y, 1.3 }
  cylinder { -9*y, y, 0.7 }
  pigment { rgb <0.3, 1, 0.3> }
  translate <2.2, 0.5, 0>
}
