// Quaternion and hypercomplex Julia sets, one of them sliced off centre.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 3.5, -7> look_at 0 angle 50 }
light_source { <-6, 10, -8> rgb 1 }
background { rgb <0.1, 0.15, 0.25> }
plane { y, -1.3 pigment { rgb 0.6 } }
#default { pigment { rgb <0.9, 0.6, 0.3> } finish { phong 0.4 } }

julia_fractal { <-0.3, 0.5, 0.4, 0> max_iteration 6 precision 100 scale 0.8 translate -2.1*x }
julia_fractal { <0.3, 0.5, -0.3, 0.2> cube max_iteration 5 precision 100 slice <0.2, 0, 0.1, 1>, 0.15 scale 0.85 }
julia_fractal { <-0.4, 0.2, 0.3, 0.1> hypercomplex max_iteration 6 precision 100 scale 0.7 translate 2.1*x }
