// Lights that reach only some objects.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 4, -7> look_at <0, 0.5, 0> angle 55 }
light_source { <-6, 9, -7> rgb <0.7, 0, 0> }
plane { y, 0 pigment { rgb 1 } finish { ambient 0.02 diffuse 0.9 } }
#macro Ball(Place) sphere { 0, 0.75 translate <1.7*(mod(Place, 4) - 1.5), 0.76, 1.4 - 2.6*div(Place, 4)> } #end
#default { pigment { rgb 1 } }
Ball(0)
light_group {
  light_source { <6, 9, -7> rgb y }
  Ball(1)
  light_group { light_source { <0, 1, -9> rgb z } Ball(2) }
  light_group { Ball(5) global_lights on }
}
light_group {
  light_group { light_source { <0, 9, 0> rgb z } Ball(3) }
  union { Ball(6) light_source { <0, 2, -9> rgb 0.1 } }
  global_lights on
}
