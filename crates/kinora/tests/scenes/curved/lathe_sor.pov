#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 3, -8> look_at 0 angle 50 }
light_source { <-6, 9, -8> rgb 1 }
plane { y, -2.2 pigment { rgb 0.6 } }
#default { pigment { rgb <0.9, 0.5, 0.2> } finish { ambient 0.1 phong 0.5 } }
#macro Points() <0, -0.3>, <0.2, 0>, <0.9, 0.2>, <0.3, 0.9>, <0.7, 1.5>, <0.9, 1.6> #end
lathe { linear_spline 6, Points() translate <-2.2, 0.5, 0> }
lathe { quadratic_spline 6, Points() translate <0, 0.5, 0> }
lathe { cubic_spline 6, Points() uv_mapping pigment { gradient y } translate <2.2, 0.5, 0> }
difference {
  lathe { bezier_spline 8, <0, 0>, <1.5, 0>, <1, 1>, <0.5, 1>, <0.5, 1>, <0.2, 1>, <0.9, 1.8>, <0, 1.5> }
  box { <0, -1, -2>, <2, 2, 0> pigment { rgb <0.2, 0.7, 0.3> } }
  translate <-2.2, -2, 0>
}
sor { 6, Points() translate <0, -2, 0> }
sor { 6, Points() open texture { pigment { rgb 0.9 } } interior_texture { pigment { rgb <0.2, 0.4, 0.9> } } rotate -30 * x translate <2.2, -1.8, 0> }
