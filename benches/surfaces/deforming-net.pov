// ANIMATION 4000
// A net of 64 by 64 control points that fills most of the picture. Declare Look as 0 (solid), 1 (fibres) or 2 (points).
#version 3.7;
global_settings { assumed_gamma 1 }
#ifndef (Look) #declare Look = 0; #end
camera { location <0, 4, -5.5> look_at <0, -0.3, 0> angle 60 right x * 16 / 9 }
light_source { <-6, 7, -3> rgb 1.1 }
light_source { <7, 6, -5> rgb <0.3, 0.35, 0.5> }
plane { y, -0.8 pigment { rgb 0.6 } }
sphere { <0.8, 0.5, 0>, 0.6 pigment { rgb <0.2, 0.4, 0.9> } }
bspline {
  size 64, 64
  function { 7 * u - 3.5 }, function { 0 }, function { 5 * v - 2.5 }
  modulate y, function { 0.3 * sin(2.5 * x + 12 * clock) * cos(2 * z - 7 * clock) + 0.06 * sin(9 * (x + z) + 20 * clock) }
  #switch (Look)
    #case (1) look fibres { count 64 radius 0.01 } #break
    #case (2) look points { count 30000 radius 0.012 } #break
  #end
  pigment { rgb <0.9, 0.5, 0.2> }
  finish { specular 0.4 }
}
