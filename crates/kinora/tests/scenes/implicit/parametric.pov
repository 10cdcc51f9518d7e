// A uv-mapped band, and a wavy sheet cut by its container.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 3.5, -7> look_at 0 angle 50 }
light_source { <-6, 10, -8> rgb 1 }
background { rgb <0.1, 0.15, 0.25> }
plane { y, -1.3 pigment { rgb 0.6 } }
#default { pigment { rgb <0.9, 0.6, 0.3> } finish { phong 0.4 } }

parametric {
  function { (1 + v*cos(u/2))*cos(u) }, function { v*sin(u/2) }, function { (1 + v*cos(u/2))*sin(u) }
  <0, -0.4>, <2*pi, 0.4>
  contained_by { box { -1.5, 1.5 } } max_gradient 2 precompute 14 x, y, z
  uv_mapping pigment { checker rgb 1, rgb <0.8, 0.1, 0.1> scale <pi/4, 0.4, 1> translate z/2 }
  translate -1.5*x
}
parametric {
  function { u }, function { 0.3*sin(3*u)*cos(2*v) }, function { v }
  <-1.2, -1.2>, <1.2, 1.2>
  contained_by { sphere { 0, 1.3 } } precompute 14 x, y, z
  translate 1.5*x
}
