// Segments of solids, columns and pyramids, facetted and wire-framed solids, and rounded tubes.
#ifndef (Shapes3_Inc_Temp)
#declare Shapes3_Inc_Temp = version;
#version 3.5;

#include "shapes.inc"

// The manual does not fix what these make.
#declare Half_Hollowed_Rounded_Cylinder1 = "needs POV-Ray's own shapes3.inc";
#declare Half_Hollowed_Rounded_Cylinder2 = "needs POV-Ray's own shapes3.inc";
#declare Round_Conic_Prism = "needs POV-Ray's own shapes3.inc";
#declare Round_N_Tube_Polygon = "needs POV-Ray's own shapes3.inc";
#declare Round_Pyramid_N_in = "needs POV-Ray's own shapes3.inc";
#declare Round_Pyramid_N_out = "needs POV-Ray's own shapes3.inc";
#declare Shape_Of_These_Measures = "needs POV-Ray's own shapes3.inc";

// Stops the scene at measures for which POV-Ray's macro makes another shape than the manual's.
#macro Shapes3_Require(Condition)
  #if (!Condition) #local Stop = Shape_Of_These_Measures; #end
#end

// A solid that holds all within `Reach` of the origin and within `Angle` degrees of the x axis, turning about y.
#macro Shapes3_Sector(Reach, Height, Angle)
  #local Far = Reach + 1e-6;
  #local Half = box { <-Far, -abs(Height) - 1, 0>, <Far, abs(Height) + 1, (Angle < 0 ? Far : -Far)> }
  Shapes3_Require((abs(Angle) <= 360))
  #if (abs(Angle) = 180)
    object { Half }
  #else
    #if (abs(Angle) < 180) intersection #else merge #end {
      object { Half }
      object { Half rotate (Angle + 180) * y }
    }
  #end
#end

#macro Segment_of_Object(Object, Angle)
  Shapes3_Require((abs(Angle) < 360))
  #local Least = -min_extent(Object);
  #local Most = max_extent(Object);
  intersection {
    object { Object }
    Shapes3_Sector(1.5 * max(Least.x, Least.z, Most.x, Most.z), max(Least.y, Most.y), Angle)
  }
#end

#macro Segment_of_Torus(Major, Minor, Angle)
  intersection {
    torus { Major, Minor sturm }
    #if (abs(Angle) != 360) Shapes3_Sector(Major + Minor, Minor, -abs(Angle)) #end
    rotate max(Angle, 0) * y
  }
#end

#macro Segment_of_CylinderRing(Outer, Inner, Height, Angle)
  intersection {
    cylinder { 0, Height * y, Outer }
    cylinder { -Height * y, 2 * Height * y, Inner inverse }
    #if (abs(Angle) != 360) Shapes3_Sector(Outer, Height, abs(Angle)) #end
    rotate min(Angle, 0) * y
  }
#end

// The bounds that POV-Ray gives a solid of so many sides, by which a scene may place it.
#macro Shapes3_Bounds(Sides, Radius, Bottom, Top)
  #local Room = intersection {
    #for (Side, 0, Sides - 1)
      box { <-2 * Radius, Bottom, -2 * Radius>, <Radius, Top, 2 * Radius> rotate 360 * Side / Sides * y }
    #end
  }
  bounded_by { box { min_extent(Room), max_extent(Room) } }
#end

#macro Pyramid_N(Sides, Radius_Below, Radius_Above, Height)
  Shapes3_Require((Height > 0 & Radius_Above <= Radius_Below))
  intersection {
    #for (Side, 0, Sides - 1)
      plane { <Height, Radius_Below - Radius_Above, 0>, 0 translate Radius_Below * x rotate 360 * Side / Sides * y }
    #end
    plane { -y, 0 }
    plane { y, Height }
    Shapes3_Bounds(Sides, Radius_Below, 0, Height)
  }
#end

#macro Pyramid_N_AB(Sides, A, Radius_A, B, Radius_B)
  object { Pyramid_N(Sides, Radius_A, Radius_B, VDist(A, B)) Reorient_Trans(y, B - A) translate A }
#end

#macro Column_N(Sides, Radius, Height) Pyramid_N(Sides, Radius, Radius, Height) #end
#macro Column_N_AB(Sides, A, B, Radius) Pyramid_N_AB(Sides, A, Radius, B, Radius) #end

#macro Egg_Shape(Lower, Upper)
  union {
    difference { sphere { 0, 1 } box { <-2, 0, -2>, 2 } scale <1, Lower, 1> }
    difference { sphere { 0, 1 } box { -2, <2, 0, 2> } scale <1, Upper, 1> }
    translate Lower * y
    scale 2 / (Lower + Upper)
  }
#end

#declare Egg = Egg_Shape(1.15, 1.55)

// The facets of a sphere, from one band of latitude to another.
#macro Shapes3_Facets(Bands, Sides, First, Last)
  #for (Side, 0, Sides - 1) #for (Band, First, Last)
    plane { x, cos(pi / 4 / Bands) rotate 90 * (Band + 0.5) / Bands * z rotate 360 * Side / Sides * y }
  #end #end
#end

#macro Facetted_Sphere(Bands, Sides)
  intersection { Shapes3_Facets(Bands, Sides, -Bands, Bands - 1) Shapes3_Bounds(Sides, 1, -1, 1) }
#end

#macro Facetted_Egg_Shape(Bands, Sides, Lower, Upper)
  #local Half = intersection {
    Shapes3_Facets(Bands, Sides, 0, Bands - 1)
    plane { -y, 0 }
    Shapes3_Bounds(Sides, 1, 0, 1)
  }
  union {
    object { Half scale <1, -Lower, 1> }
    object { Half scale <1, Upper, 1> }
  }
#end

#macro Facetted_Egg(Bands, Sides)
  object { Facetted_Egg_Shape(Bands, Sides, 1.15, 1.55) translate 1.15 * y scale 2 / 2.7 }
#end

#macro Ring_Sphere(Major_Level, Major_Upright, Minor_Level, Minor_Upright, Level_Rings, Upright_Rings)
  union {
    #for (Ring, 1, Level_Rings)
      #local Latitude = pi * (Ring / (Level_Rings + 1) - 0.5);
      torus { Major_Level * cos(Latitude), Minor_Level translate Major_Level * sin(Latitude) * y }
    #end
    sphere { Major_Level * y, Minor_Level }
    sphere { -Major_Level * y, Minor_Level }
    #for (Ring, 0, Upright_Rings - 1)
      torus { Major_Upright - Minor_Upright, Minor_Upright rotate 90 * x rotate 360 * Ring / Upright_Rings * y }
    #end
  }
#end

#macro Rounded_Tube(Outer, Inner, Border, Height, Use_Merge)
  Shapes3_Require((2 * Border < min(Outer - Inner, Height)))
  #if (Use_Merge) merge #else union #end {
    difference { cylinder { 0, Height * y, Outer - Border } cylinder { -y, (Height + 1) * y, Inner + Border } }
    difference { cylinder { Border * y, (Height - Border) * y, Outer } cylinder { -y, (Height + 1) * y, Inner } }
    torus { Outer - Border, Border translate Border * y }
    torus { Inner + Border, Border translate Border * y }
    torus { Outer - Border, Border translate (Height - Border) * y }
    torus { Inner + Border, Border translate (Height - Border) * y }
  }
#end

#macro Rounded_Tube_AB(A, B, Outer, Inner, Border, Use_Merge)
  object { Rounded_Tube(Outer, Inner, Border, VDist(A, B), Use_Merge) Reorient_Trans(y, B - A) translate A }
#end

#macro Round_Cylinder_Tube(A, B, Outer, Border, Is_Filled, Use_Merge)
  Shapes3_Require((2 * Border < min(Outer, VDist(A, B))))
  #local Inset = Border * vnormalize(B - A);
  #if (Is_Filled)
    Round_Cylinder(A, B, Outer, Border, Use_Merge)
  #else
    #if (Use_Merge) merge #else union #end {
      torus { Outer - Border, Border Point_At_Trans(B - A) translate A + Inset }
      torus { Outer - Border, Border Point_At_Trans(B - A) translate B - Inset }
      difference { cylinder { A + Inset, B - Inset, Outer } cylinder { A, B, Outer - 2 * Border } }
    }
  #end
#end

#macro Round_Conic_Torus(Distance, Upper, Lower, Border, Use_Merge)
  #local Lean = degrees(asin((Lower - Upper) / Distance));
  #local Outward = vrotate(x, Lean * z);
  #if (Use_Merge) merge #else union #end {
    object { Segment_of_Torus(Upper, Border, 2 * Lean - 180) rotate -90 * x rotate Lean * z translate Distance * y }
    object { Segment_of_Torus(Lower, Border, 2 * Lean + 180) rotate -90 * x rotate Lean * z }
    cylinder { Lower * Outward, Upper * Outward + Distance * y, Border }
    cylinder { Lower * Outward, Upper * Outward + Distance * y, Border scale <-1, 1, 1> }
    #local Reach = max(Lower, Upper) + Border;
    bounded_by { box { <-Reach, -Lower - Border, -Border>, <Reach, Distance + Upper + Border, Border> } }
  }
#end

#version Shapes3_Inc_Temp;
#end
