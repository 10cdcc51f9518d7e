// Containers, walls, thresholds and noise.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 3.5, -7> look_at 0 angle 50 }
light_source { <-6, 10, -8> rgb 1 }
background { rgb <0.1, 0.15, 0.25> }
plane { y, -1.3 pigment { rgb 0.6 } }
#default { pigment { rgb <0.9, 0.6, 0.3> } finish { phong 0.4 } }

#declare Noise = function { internal(76) }
isosurface {
  function { sqrt(x*x + y*y + z*z) + 0.3*Noise(3*x, 3*y, 3*z) }
  threshold 1 max_gradient 2 translate -2.1*x
}
isosurface { function { y - 0.2*sin(5*x)*cos(4*z) } max_gradient 1.5 contained_by { box { -0.8, 0.8 } } }
isosurface {
  function { x*x + z*z - y - 0.2 }
  contained_by { sphere { 0, 1 } } evaluate 2, 1.2, 0.7 max_gradient 2.5 open
  scale <0.9, 1.2, 0.9> translate 2.1*x
}
