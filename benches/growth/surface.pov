// A surface of Size control points that is filtered and blended.
#version 3.7;
#include "size.inc"
global_settings { assumed_gamma 1 }
camera { location <0, 3, -7> look_at y }
light_source { <-4, 9, -6> rgb 1 }
#declare Side = int(sqrt(Size));
#declare Hills = bspline {
  size Side, Side
  points { #for (V, 1, Side) #for (U, 1, Side) <6*U/Side - 3, sin(9*U/Side)*sin(7*V/Side)/2, 6*V/Side - 3>, #end #end }
}
object { inbetween { Hills, bspline { Hills low_pass 1 }, clock } pigment { rgb 1 } }
