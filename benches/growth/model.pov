// A model of Size triangles that turns.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 3, -7> look_at y }
light_source { <-4, 9, -6> rgb 1 }
model { "ribbon.obj" fit 4 rotate 90*clock*y }
