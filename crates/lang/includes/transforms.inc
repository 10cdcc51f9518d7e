// Macros that make transforms, and that apply them to points.
#ifndef (TRANSFORMS_INC_TEMP)
#declare TRANSFORMS_INC_TEMP = version;
#version 3.5;

#include "math.inc"

// The arguments are where the three axes and the origin go.
#macro Matrix_Trans(To_X, To_Y, To_Z, Origin)
  transform {
    matrix <
      vdot(To_X, x), vdot(To_X, y), vdot(To_X, z),
      vdot(To_Y, x), vdot(To_Y, y), vdot(To_Y, z),
      vdot(To_Z, x), vdot(To_Z, y), vdot(To_Z, z),
      vdot(Origin, x), vdot(Origin, y), vdot(Origin, z)
    >
  }
#end

#macro Shear_Trans(To_X, To_Y, To_Z)
  Matrix_Trans(To_X, To_Y, To_Z, 0)
#end

#macro Axial_Scale_Trans(Axis, Amount)
  #local Unit = vnormalize(Axis);
  #local Stretch = (Amount - 1) * Unit;
  Shear_Trans(x + Stretch * Unit.x, y + Stretch * Unit.y, z + Stretch * Unit.z)
#end

#macro Axis_Rotate_Trans(Axis, Angle)
  Shear_Trans(vaxis_rotate(x, Axis, Angle), vaxis_rotate(y, Axis, Angle), vaxis_rotate(z, Axis, Angle))
#end

#macro Rotate_Around_Trans(Rotation, Point)
  transform { translate -Point rotate Rotation translate Point }
#end

// The shortest turn from one direction to another.
#macro Reorient_Trans(Old, New)
  #local Axis = vcross(vnormalize(Old), vnormalize(New));
  #local Cosine = VCos_Angle(Old, New);
  #local Angle = degrees(atan2(vlength(Axis), Cosine));
  #if (vlength(Axis) = 0)
    #local Axis = VPerp_To_Vector(Old);
  #end
  Axis_Rotate_Trans(Axis, Angle)
#end

#macro Point_At_Trans(Direction)
  #local Up = vnormalize(Direction);
  #local Right = VPerp_To_Vector(Up);
  Shear_Trans(Right, Up, vcross(Right, Up))
#end

#macro Center_Trans(Object, Axes)
  transform { translate -Axes * (min_extent(Object) + max_extent(Object)) / 2 }
#end

// Moves the sides of the object's box that `Axes` points to through a point.
#macro Align_Trans(Object, Axes, Point)
  #local Sides = Axes + <0, 0, 0>;
  transform { translate (Sides > 0) * (Point - max_extent(Object)) + (Sides < 0) * (Point - min_extent(Object)) }
#end

#macro vtransform(Point, Transform)
  #local Moved = function { transform { Transform } }
  #local Place = Point + <0, 0, 0>;
  #local Place = Moved(Place.x, Place.y, Place.z);
  Place
#end

#macro vinv_transform(Point, Transform)
  #local Undone = transform { Transform inverse }
  vtransform(Point, Undone)
#end

// Puts an object on a spline, with z forward and y up, leaning into the turns.
#macro Spline_Trans(Spline, Time, Sky, Foresight, Banking)
  #local Here = Spline(Time) + <0, 0, 0>;
  #local Forward = vnormalize(Spline(Time + Foresight) - Here);
  #local Level_Right = VPerp_To_Plane(Sky, Forward);
  #local Turn = -VRotation(Level_Right, VPerp_To_Plane(Sky, Here - Spline(Time - Foresight)), Sky);
  #local Up = vnormalize(vcross(Forward, Level_Right) + Banking * Turn * Level_Right);
  Matrix_Trans(vcross(Up, Forward), Up, Forward, Here)
#end

#version TRANSFORMS_INC_TEMP;
#end
