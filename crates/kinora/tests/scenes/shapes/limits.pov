// Clipping, and bounds that are too small for what they hold.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0.3, 4, -8> look_at 0.1*y angle 50 }
light_source { <-6, 9, -7> rgb 1 }
background { rgb <0.2, 0.25, 0.35> }
plane { y, -1.01 pigment { rgb 0.6 } }
#default { pigment { rgb <0.9, 0.5, 0.2> } finish { ambient 0.15 specular 0.3 } }
sphere { 0, 1 clipped_by { plane { y, 0.4 } sphere { -z, 0.6 inverse } } translate <-2.2, 0, 0.5> }
union { sphere { -0.5*x, 0.6 } sphere { 0.5*x, 0.6 } bounded_by { sphere { 0, 0.85 } } translate <0.2, 0, 1> }
quadric { <1, 0.02, 1>, <0.4, 0, 0>, 0, -0.16 bounded_by { sphere { 0, 0.8 } } translate <2.3, 0, 0> }
difference {
  box { -0.6, 0.6 }
  sphere { <0, 0.5, -0.5>, 0.7 clipped_by { plane { x, 0.2 } } pigment { rgb <0.2, 0.5, 1> } }
  translate <0, -0.3, -2>
}
