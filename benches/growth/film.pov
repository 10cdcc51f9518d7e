// A little of everything, for films that grow longer or larger.
#version 3.7;
#include "size.inc"
global_settings { assumed_gamma 1 }
camera { location <0, 3, -7> look_at y }
light_source { <-4, 9, -6> rgb 1 }
plane { y, 0 pigment { checker rgb 0.4 rgb 0.8 } }
#declare Arm = rig { joint "base" { 0 } joint "elbow" { y parent "base" hinge z } joint "tip" { 2*y parent "elbow" } }
cone { y, 0.3, 2*y, 0 follow rig { Arm turn "elbow", From (0, -80) To (1, 80) }, "elbow" pigment { rgb x } }
bspline { size 2, 2 points { x, 3*x, <1, 1, clock>, <3, 2, 0> } pigment { rgb y } }
cel { text "Growth" at <500, 800> fill linear { <0, 0>, <1, 1> [0 rgb x] [1 rgb z] } fx spin { 90*clock } }
