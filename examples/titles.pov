// ANIMATION 5000
// A title over a 3D picture, a sunset drawn behind it, a drawing extruded within it, and a fade to the end card.
// Poster: 1.4
#version 3.7;
global_settings { assumed_gamma 1 }

camera { location <0, 1.1, -3.6> look_at <0, 0.75, 0> right x * image_width / image_height angle 48 }
light_source { <-4, 6, -6> rgb <1.1, 1, 0.9> }
light_source { <5, 2, -3> rgb <0.2, 0.25, 0.4> shadowless }

cylinder { -0.1 * y, 0, 1.05 pigment { srgb <0.16, 0.36, 0.5> } finish { reflection 0.25 specular 0.3 } }
extrude {
  drawing { "duck.svg" }, 0.16
  translate <-0.5, -0.19, -0.08> scale 1.7 rotate y * From (0, -50) To (1, 60)
  pigment { srgb <1, 0.8, 0.2> } finish { emission 0.25 diffuse 0.8 specular 0.5 }
}

#declare Everything = drawing { outline { <-1000, 0>, <2000, 0>, <2000, 1000>, <-1000, 1000> } }
cel { Everything fill linear { <0, 0>, <0, 1> [0 srgb <1, 0.62, 0.36>] [0.5 srgb <0.62, 0.26, 0.42>] [1 srgb <0.1, 0.1, 0.28>] } under }

cel {
  text "A Duck's Tale" size 110 at <500, 860> fill srgb <1, 0.96, 0.88>
  translate From (0, <0, 260>) Using ("out-bounce", 1, 1, "") To (0.22, <0, 0>)
  opacity From (0.45, 1) To (0.55, 0)
}
cel { Everything fill rgb 0 opacity From (0.72, 0) Using ("out-cubic", 1, 1, "") To (0.86, 1) }
cel { text "The End" fill rgb 1 opacity From (0.84, 0) To (0.94, 1) }
