#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 3, -8> look_at 0 angle 50 }
light_source { <-6, 9, -8> rgb 1 }
plane { y, -2.2 pigment { rgb 0.6 } }
#default { pigment { rgb <0.9, 0.5, 0.2> } finish { ambient 0.1 phong 0.5 } }
torus { 0.9, 0.3 uv_mapping pigment { checker rgb 1, rgb <0.8, 0.1, 0.1> scale 0.25 translate 0.1 * z } rotate -40 * x translate <-2.1, 1.2, 0> }
difference { torus { 0.4, 0.8 } plane { z, 0 } translate <0.4, 1.2, 0> }
torus { 0.8, 0.06 scale <1, 3, 1.3> rotate 50 * z translate <2.5, 1.2, 0> }
ovus { 0.8, 0.4 translate <-2, -1.3, 0> }
ovus { 0.5, 0.8 pigment { rgb <0.2, 0.5, 0.9> } translate <0, -1.4, 0> }
difference { ovus { 0.8, 0.6 } box { <0, 0, -2>, <2, 2, 0> } translate <2, -1.3, 0> }
