// ANIMATION 4000
// A shell drawn in points alone. They take the colours of the control points, and thin out in bands that drift along it.
// Poster: 2
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 2.6, -7> look_at <0, 1.45, 0> angle 50 right x * image_width / image_height }
light_source { <-6, 10, -8> rgb 0.95 }
light_source { <5, 3, -9> rgb 0.45 shadowless }
background { rgb <0.9, 0.85, 0.74> }
fog { distance 12 rgb <0.9, 0.85, 0.74> fog_type 2 fog_offset -0.05 fog_alt 0.02 }
plane { y, -0.05 pigment { rgb <0.9, 0.85, 0.74> } finish { emission 0.6 ambient 0 diffuse 0.42 } }

#declare Size = function(V) { exp(3 * (V - 1)) }
#declare Out = function(U, V) { Size(V) * (1.15 + 0.72 * cos(2 * pi * U) * (1 + 0.04 * sin(150 * V))) }

bspline {
  size 12, 160 closed u
  function { Out(u, v) * cos(6 * pi * v - 0.9) },
  function { Out(u, v) * sin(6 * pi * v - 0.9) },
  function { Size(v) * (0.72 * sin(2 * pi * u) + 0.9) - 0.9 }
  colours pigment {
    onion scale 2
    color_map { [0 rgb <1, 0.7, 0.05>] [0.25 rgb <0.95, 0.2, 0.03>] [0.5 rgb <0.6, 0.03, 0.25>] [0.75 rgb <0.03, 0.12, 0.6>] [1 rgb <0, 0.5, 0.5>] }
  }
  look points {
    count 330000 radius 0.01 even
    density uv_mapping function { 0.55 + 0.45 * sin(110 * v - 2 * pi * clock) }
  }
  finish { ambient 0.3 diffuse 0.7 }
  rotate y * (-20 + 20 * sin(2 * pi * clock))
  translate <-0.2, 1.7, 0>
}
