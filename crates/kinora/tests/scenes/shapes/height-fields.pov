// Height fields: faceted, smooth, flooded and cut.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0.3, 4, -8> look_at 0.1*y angle 50 }
light_source { <-6, 9, -7> rgb 1 }
background { rgb <0.2, 0.25, 0.35> }
plane { y, -1.01 pigment { rgb 0.6 } }
#default { pigment { rgb <0.9, 0.5, 0.2> } finish { ambient 0.15 specular 0.3 } }
#declare Hills = function { 0.5 + 0.22*sin(9*x) + 0.22*cos(7*y + 3*x) }
#declare Size = <2.6, 1.3, 2.6>;
height_field { function 9, 7 { Hills(x, y, z) } scale Size translate <-2.8, -1, 0.5> }
height_field { function 20, 20 { Hills(x, y, z) } smooth scale Size translate <0.2, -1, 0.5> }
height_field { function 40, 40 { Hills(x, y, z) } water_level 0.5 scale Size translate <-2.6, -1.3, -2.8> }
intersection {
  height_field { function 30, 30 { Hills(x, y, z) } scale Size translate <-1.3, 0, -1.3> }
  cylinder { -y, 2*y, 1 pigment { rgb <0.2, 0.5, 1> } }
  translate <1.4, -1, -1.7>
}
