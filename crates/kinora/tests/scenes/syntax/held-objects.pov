// What lights do with the objects that they hold, and modifiers among a light group's members.
camera { location <0, 1.5, -7> look_at 0 angle 55 }
light_source { <-4, 6, -8> rgb 1 }
plane { y, -2.2 pigment { checker rgb 0.4, rgb 0.8 } }
#declare Bulb = sphere { 0, 0.4 }
light_source { <-1.5, 1, 0> rgb 0.3 looks_like { Bulb scale 1.5 pigment { rgb 1 } finish { ambient 1 } } }
union {
  light_source { <0, 1.5, 0> rgb 0.3 * z looks_like { Bulb } }
  sphere { -y, 1 }
  pigment { rgb <0.3, 0.5, 1> } finish { ambient 0.6 }
}
light_group {
  light_source { <3, 4, -3> rgb x }
  sphere { 0, 1 pigment { rgb 1 } }
  translate 2.2 * x
  global_lights on
}
#declare Inner = light_group { light_source { -9 * z rgb x } sphere { <-2.4, -1, 0>, 0.9 pigment { rgb 1 } } }
light_group { light_source { 9 * y rgb y } object { Inner } }
rainbow { angle 20 width 4 distance 5 direction z falloff_angle 60 color_map { [0 rgb x] [1 rgb z] } }
