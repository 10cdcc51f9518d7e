#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 3, -8> look_at 0 angle 50 }
light_source { <-6, 9, -8> rgb 1 }
plane { y, -2.2 pigment { rgb 0.6 } }
#default { pigment { rgb <0.9, 0.5, 0.2> } finish { ambient 0.1 phong 0.5 } }
#macro Path() 6, <-1, -1, 0>, 0.1, <-0.8, -0.8, 0>, 0.35, <0.6, -0.4, -0.5>, 0.15, <-0.5, 0.6, 0>, 0.25, <0.7, 1.3, 0.5>, 0.1, <1, 2, 0>, 0.2 #end
sphere_sweep { linear_spline Path() translate -2.2 * x }
sphere_sweep { cubic_spline Path() pigment { rgb <0.2, 0.5, 0.9> } }
difference { sphere_sweep { b_spline Path() } plane { z, -0.15 } scale 1.4 translate 2.3 * x }
