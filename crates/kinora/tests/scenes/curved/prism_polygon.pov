#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 3, -8> look_at 0 angle 50 }
light_source { <-6, 9, -8> rgb 1 }
plane { y, -2.2 pigment { rgb 0.6 } }
#default { pigment { rgb <0.9, 0.5, 0.2> } finish { ambient 0.1 phong 0.5 } }
prism { 0, 0.5, 9, <-1, -1>, <1, -1>, <1, 1>, <-1, 1>, <-1, -1>, <-0.5, -0.5>, <0.6, -0.3>, <0, 0.6>, <-0.5, -0.5> scale 0.8 rotate -50 * x translate <-2.2, 1.2, 0> }
prism { quadratic_spline 0, 0.6, 5, <0, 1>, <-0.7, -0.6>, <0.7, -0.6>, <0, 1>, <-0.7, -0.6> open rotate -30 * x translate <0, 1, 0> }
prism { cubic_spline conic_sweep 0.3, 1, 7, <0, 0.2>, <-0.8, -0.6>, <0.8, -0.6>, <0.6, 0.8>, <0, 0.2>, <-0.8, -0.6>, <0.8, -0.6> rotate -20 * x translate <2.2, 0.5, 0> }
difference {
  box { <-1, 0, -1>, <1, 0.6, 1> }
  prism { bezier_spline 0.2, 1, 4, <0, -0.8>, <2.5, 1>, <-2.5, 1>, <0, -0.8> pigment { rgb <0.2, 0.5, 0.9> } }
  rotate -30 * x translate <-1.5, -1.6, 0>
}
polygon { 10, <0, 0>, <2, 0>, <2, 2>, <1, 1.2>, <0, 2>, <0, 0>, <0.4, 0.3>, <1.6, 0.3>, <1, 0.9>, <0.4, 0.3> rotate 20 * y translate <0.6, -2, 0> }
