// ANIMATION 3000
// A calm head breaks into a smirk as a high-pass filter on its control net brings out its finer features.
// Poster: 1.5
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <1.1, 0.2, -6.6> look_at <0, -0.15, 0> angle 44 right x * image_width / image_height }
light_source { <-7, 7, -8> rgb <1.15, 1, 0.85> area_light 2 * x, 2 * y, 5, 5 adaptive 1 circular orient }
light_source { <8, 0, -4> rgb <0.16, 0.22, 0.34> shadowless }
light_source { <6, 4, 8> rgb <0.7, 0.8, 1> }
background { rgb <0.015, 0.025, 0.045> }

#declare Bump = function(X, Y, Wide, High) { exp(-X * X / (Wide * Wide) - Y * Y / (High * High)) }
// The line of the mouth climbs a little on one side.
#declare Mouth = function(X, Y) { Y + 0.52 - 0.55 * pow(max(0, X + 0.08), 2) }
#declare Face = function(X, Y) {
  0.2 * Bump(X, Y + 0.15, 0.1, 0.11) + 0.11 * Bump(X, Y - 0.06, 0.075, 0.2) + 0.06 * Bump(abs(X) - 0.12, Y + 0.2, 0.06, 0.06)
  - 0.1 * Bump(abs(X) - 0.3, Y - 0.2, 0.19, 0.13) + 0.075 * Bump(abs(X) - 0.3, Y - 0.19, 0.13, 0.06)
  - 0.025 * Bump(abs(X) - 0.3, Y - 0.16 - 1.5 * pow(abs(X) - 0.3, 2), 0.13, 0.02)
  + 0.04 * Bump(X + 0.3, Y - 0.36, 0.2, 0.06) + 0.04 * Bump(X - 0.3, Y - 0.44 + pow(X - 0.36, 2), 0.2, 0.06)
  + 0.03 * Bump(X + 0.43, Y + 0.15, 0.2, 0.17) + 0.055 * Bump(X - 0.42, Y + 0.14, 0.17, 0.15)
  + 0.09 * Bump(X, Mouth(X, Y), 0.24, 0.1) - 0.055 * Bump(X - 0.06, Mouth(X, Y), 0.3, 0.025)
  - 0.025 * Bump(X - 0.39, Y + 0.41, 0.04, 0.08) + 0.09 * Bump(X, Y + 0.85, 0.24, 0.15)
}

// An egg, with its control points crowded at the front.
#declare Around = function(U) { 2 * pi * U - 0.6 * sin(2 * pi * U) }
#declare Head = bspline {
  size 96, 128 closed u
  function { 0.84 * sin(Around(u)) * sin(pi * v) * (1 - 0.12 * cos(pi * v)) },
  function { -1.15 * cos(pi * v) },
  function { -0.92 * cos(Around(u)) * sin(pi * v) }
  modulate -z, function { Face(x, y) * max(0, min(1, -3 * z)) }
  modulate x, function { 0.12 * x * Bump(z - 0.08, y - 0.02, 0.09, 0.2) }
}

#declare Smirk = From (0, 0) Using ("in-out-sine", 1, 1, "") To (0.45, 0.5) To (0.65, 0.5) Using ("in-out-sine", 1, 1, "") To (1, 0);

union {
  bspline {
    Head
    high_pass 3.5, Smirk
    // The filter shrinks the egg and spares the features, so scaling the egg back makes them grow.
    scale 1 / (1 - Smirk)
    rotate <0, -10, 8> * Smirk
  }
  bspline {
    revolve { <0, -2>, <1.2, -2>, <1.25, -1.75>, <0.5, -1.6>, <0.38, -1.2>, <0.48, -0.6>, <0, -0.5> }
    translate 0.15 * z
  }
  pigment { rgb <0.78, 0.45, 0.28> }
  finish { ambient 0.05 diffuse 0.75 specular 0.25 roughness 0.03 }
}
