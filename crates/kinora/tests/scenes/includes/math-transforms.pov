#version 3.7;
#include "transforms.inc"
global_settings { assumed_gamma 1 }
camera { location <0, 1.5, -7> look_at 0 angle 55 }
light_source { <-4, 6, -8> rgb 1 }
plane { y, -2.2 pigment { checker rgb 0.4, rgb 0.8 } }
#declare Flag = union {
  cylinder { 0, y, 0.06 pigment { rgb 1 } }
  box { <0, 0.6, -0.03>, <0.6, 1, 0.03> pigment { rgb x } }
}
#declare Path = spline { natural_spline 0, <-3, -1.8, 0> 0.5, <0, -1.5, -2> 1, <3, -1.8, 1> }
object { Flag Point_At_Trans(<1, 2, -1>) translate <-3, 1, 0> }
object { Flag Reorient_Trans(y, <-1, 1, 0>) translate <-1.2, 1, 0> }
object { Flag Axis_Rotate_Trans(<1, 1, 0>, 50) translate <-0.6, 1, 0> }
object { Flag Axial_Scale_Trans(<1, 1, 0>, 1.5) translate <0.5, 1, 0> }
object { Flag Shear_Trans(x, <0.5, 1, 0>, z) Rotate_Around_Trans(20 * z, y) translate <2, 1, 0> }
object { Flag Center_Trans(Flag, x + y) }
object { Flag Align_Trans(Flag, x - y, <-2, -0.5, 0>) }
#for (I, 0, 4) object { Flag Spline_Trans(Path, I / 5, y, 0.1, 0.5) } #end
#for (I, 0, 8)
  sphere {
    vtransform(VWith_Len(<cosd(I * 40), sind(I * 40), 0>, 0.6), transform { translate 2.3 * x }),
    Interpolate(I, 0, 8, 0.08, 0.25, 0) pigment { rgb <even(I), odd(I), clip(I / 4, 0, 1)> }
  }
#end
