// max_trace in differences, and refraction.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 3.5, -7> look_at 0 angle 50 }
light_source { <-6, 10, -8> rgb 1 }
background { rgb <0.1, 0.15, 0.25> }
plane { y, -1.3 pigment { rgb 0.6 } }
#default { pigment { rgb <0.9, 0.6, 0.3> } finish { phong 0.4 } }

#declare Torus = function { internal(70) }
#macro Cut(Traces)
  difference {
    isosurface { function { Torus(x, y, z, 0.65, 0.3) } max_trace Traces }
    box { <-2, -2, -2>, <2, 2, 0> pigment { rgb <0.3, 0.5, 0.9> } }
    rotate 12*x
  }
#end
object { Cut(1) translate -2.1*x }
object { Cut(4) }
isosurface {
  function { max(abs(x), abs(y), abs(z), sqrt(x*x + y*y + z*z) - 0.25) - 0.65 }
  pigment { rgbf <0.8, 1, 0.8, 0.9> } interior { ior 1.4 } translate 2.1*x
}
