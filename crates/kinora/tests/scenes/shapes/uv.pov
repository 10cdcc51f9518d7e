// The uv mappings of spheres and boxes.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0.3, 4, -8> look_at 0.1*y angle 50 }
light_source { <-6, 9, -7> rgb 1 }
background { rgb <0.2, 0.25, 0.35> }
plane { y, -1.01 pigment { rgb 0.6 } }
#default { pigment { rgb <0.9, 0.5, 0.2> } finish { ambient 0.15 specular 0.3 } }
#declare Grid = texture { uv_mapping pigment { checker rgb 1 rgb <0.1, 0.2, 0.8> scale <1/12, 1/9, 1> translate 0.5*z } }
sphere { 0, 1 texture { Grid } translate <-2.2, 0, 1> }
sphere { 0, 1 transform { rotate <40, 0, 30> translate <0.2, 0, 1> } texture { Grid } }
box { -0.7, 0.7 texture { Grid } rotate <10, 35, 0> translate <2.3, 0, 0> }
box { -0.5, 0.5 texture { Grid } scale <3, 1, 1> translate <-0.5, -0.4, -2> }
