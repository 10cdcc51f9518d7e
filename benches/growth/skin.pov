// A mesh of Size triangles that bends with an arm.
#version 3.7;
#include "size.inc"
global_settings { assumed_gamma 1 }
camera { location <0, 3, -7> look_at y }
light_source { <-4, 9, -6> rgb 1 }
#declare Arm = rig { joint "base" { 0 } joint "elbow" { y parent "base" hinge z } joint "tip" { 2*y parent "elbow" } }
#macro Coil(Step) vrotate(<0.3, 2*Step/Size, 0>, 7*Step*y) #end
#declare Sleeve = mesh { #for (Step, 1, Size) triangle { Coil(Step), Coil(Step + 1), Coil(Step) + y/50 } #end }
skin { Sleeve, rig { Arm turn "elbow", 80*clock } pigment { rgb 1 } }
