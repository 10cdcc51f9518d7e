// Fading, parallel and projected lights, and one that can be seen.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 4, -7> look_at <0, 0.5, 0> angle 55 }
plane { y, 0 pigment { rgb 1 } finish { ambient 0.02 diffuse 0.9 } }
light_source { <-2, 0.8, -1> rgb <1, 0.6, 0.2> fade_distance 1 fade_power 2
  looks_like { sphere { 0, 0.2 pigment { rgb 1 } finish { emission 1 } } }
}
light_source { <2, 1.5, 0> rgb <0, 0.2, 0.5> parallel point_at <1, 0, 0.5> }
light_source { <0, 6, 0> rgb <0, 0.6, 0> projected_through { torus { 0.8, 0.2 translate 3*y } } }
light_source { <3, 6, -2> rgb <0.5, 0, 0> shadowless projected_through { box { <2, 3, -2>, <2.6, 3.1, -1> } } }
sphere { <0.8, 4.5, 0>, 0.4 }
sphere { <-1, 0.5, 0>, 0.5 pigment { rgb 1 } finish { phong 1 } }
box { <1, 0, 0.5>, <1.6, 3, 1> pigment { rgb 1 } }
