// The shapes with formulas, plain and under uneven transforms.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0.3, 4, -8> look_at 0.1*y angle 50 }
light_source { <-6, 9, -7> rgb 1 }
background { rgb <0.2, 0.25, 0.35> }
plane { y, -1.01 pigment { rgb 0.6 } }
#default { pigment { rgb <0.9, 0.5, 0.2> } finish { ambient 0.15 specular 0.3 } }
sphere { <-2.6, 0, 2>, 0.9 }
sphere { 0, 0.6 scale <1.6, 0.7, 1> rotate 35*z translate <-0.4, 0, 2> pigment { rgb <0.2, 0.6, 0.9> } }
box { -0.6, 0.6 rotate <20, 30, 0> translate <2.2, 0, 2> }
cylinder { <-2.8, -0.6, -0.6>, <-2, 0.2, -1.4>, 0.45 open pigment { rgb <0.3, 0.8, 0.3> } }
cone { -0.9*y, 0.6, 0.5*y, 0.15 scale <1, 1, 0.5> rotate -20*z translate <-0.9, 0, -1> }
disc { <0.7, 0, -1>, <0.3, 1, -1>, 0.7, 0.3 pigment { rgb <0.9, 0.9, 0.2> } }
quadric { <4, -1, 4>, <0.5, 0, 0>, 0, -0.3 clipped_by { box { <-1, -0.9, -1>, <1, 0.7, 1> } } translate <2.3, 0, -1> }
triangle { <-1.5, -0.9, -3>, <-0.3, -0.9, -3>, <-0.9, -0.1, -2.5> }
smooth_triangle { 0, <-1, 0, -1>, x, <1, 0, -1>, <0.5, 0.8, 0.5>, y scale <1.4, 1, 1> translate <0.2, -0.9, -3> }
