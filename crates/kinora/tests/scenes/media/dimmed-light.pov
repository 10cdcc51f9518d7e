// The air dims a light even where it passes through a solid.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 4, -7> look_at <0, 0.5, 0> angle 55 }
light_source { <-1, 5, 0> rgb 3 media_attenuation on }
media { absorption <0.1, 0.2, 0.3> }
sphere { <0, 2.5, 0>, 1 pigment { rgbt 1 } }
plane { y, 0 pigment { rgb 1 } finish { ambient 0.02 diffuse 0.9 } }
