// Pigments, patterns, splines, transforms and sums inside functions, and a function as a pattern.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 3.5, -7> look_at 0 angle 50 }
light_source { <-6, 10, -8> rgb 1 }
background { rgb <0.1, 0.15, 0.25> }
plane { y, -1.3 pigment { rgb 0.6 } }
#default { pigment { rgb <0.9, 0.6, 0.3> } finish { phong 0.4 } }

#declare Cracks = function { pigment { crackle color_map { [0 rgb 0] [0.4 rgb 1] } scale 0.6 } }
#declare Lumps = function { pattern { bozo scale 0.3 } }
#declare Profile = function { spline { natural_spline -1, <0.3, 0>, -0.3, <0.7, 0> 0.4, <0.3, 0> 1, <0.5, 0> } }
#declare Tilted = function { transform { rotate 30*z } }
isosurface { function { sqrt(x*x + y*y + z*z) - 0.8 - 0.1*Cracks(x, y, z).gray } max_gradient 3 translate -2.1*x }
isosurface { function { sqrt(x*x + z*z) - Profile(y).x + 0.1*Lumps(x, y, z) } max_gradient 2 }
isosurface {
  function { Tilted(x, y, z).y - sum(I, 1, 3, sin(3*I*z)/I)/6 }
  max_gradient 2.5 contained_by { sphere { 0, 0.9 } }
  pigment {
    function { select(mod(x + 2, 0.5) - 0.25, 0.1, 0.5) + 0.4*(y > 0 & z < 0) }
    color_map { [0 rgb <1, 0.2, 0.1>] [1 rgb <0.1, 0.4, 1>] }
  }
  translate 2.1*x
}
