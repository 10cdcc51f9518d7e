// Size objects and as many cels, each written out in the scene's own file, as a program that exports would have it.
#version 3.7;
#include "size.inc"
global_settings { assumed_gamma 1 }
camera { location <0, 3, -7> look_at y }
light_source { <-4 + clock, 9, -6> rgb 1 }
#declare Dot = drawing { outline { <0, 0>, <4, 0>, <2, 3> } fill rgb 1 }
