// Macros that measure and place objects, and that make rounded solids, text and height fields.
#ifndef (Shapes_Inc_Temp)
#declare Shapes_Inc_Temp = version;
#version 3.5;

#include "shapes_old.inc"
#include "consts.inc"
#include "transforms.inc"
#include "strings.inc"
#include "math.inc"

#macro Isect(Start, Direction, Object, Hit)
  #local Normal = <0, 0, 0>;
  IsectN(Start, Direction, Object, Hit, Normal)
#end

#macro IsectN(Start, Direction, Object, Hit, Hit_Normal)
  #local Found_Normal = <0, 0, 0>;
  #local Found = trace(Object, Start, Direction, Found_Normal);
  #if (vlength(Found_Normal) > 0)
    #declare Hit = Found;
    #declare Hit_Normal = Found_Normal;
  #end
  (vlength(Found_Normal) > 0)
#end

#macro Extents(Object, Least, Most)
  #declare Least = min_extent(Object);
  #declare Most = max_extent(Object);
#end

#macro Center_Object(Object, Axes) object { Object Center_Trans(Object, Axes) } #end
#macro Align_Object(Object, Axes, Point) object { Object Align_Trans(Object, Axes, Point) } #end

#macro Wedge(Angle)
  #local Turn = clamp(Angle, 0, 360);
  #if (Turn <= 180) intersection #else merge #end {
    plane { -x, 0 }
    plane { x, 0 rotate Turn * y }
  }
#end

#macro Spheroid(Centre, Radii) sphere { 0, 1 scale Radii translate Centre } #end

#macro Supertorus(Major, Minor, Major_Control, Minor_Control, Accuracy, Max_Gradient)
  #local Reach = <Major + Minor, Minor, Major + Minor>;
  isosurface {
    function {
      pow(
        pow(
          abs(pow(pow(abs(x), 2 / Major_Control) + pow(abs(z), 2 / Major_Control), Major_Control / 2) - Major),
          2 / Minor_Control
        ) + pow(abs(y), 2 / Minor_Control),
        Minor_Control / 2
      ) - Minor
    }
    contained_by { box { -Reach, Reach } }
    #if (Max_Gradient >= 1) max_gradient Max_Gradient #else evaluate 1, 10, 0.1 #end
    accuracy Accuracy
  }
#end

// The ellipse at z has the radii A + Rise_X * z and B + Rise_Y * z. The quartic is its equation without fractions.
#macro Supercone(End_A, A, B, End_B, C, D)
  #local Rise_X = C - A;
  #local Rise_Y = D - B;
  #local Area = <A * B, A * Rise_Y + B * Rise_X, Rise_X * Rise_Y>;
  intersection {
    polynomial {
      4, xyz(2, 0, 0): B * B, xyz(2, 0, 1): 2 * B * Rise_Y, xyz(2, 0, 2): Rise_Y * Rise_Y,
      xyz(0, 2, 0): A * A, xyz(0, 2, 1): 2 * A * Rise_X, xyz(0, 2, 2): Rise_X * Rise_X,
      xyz(0, 0, 0): -Area.x * Area.x, xyz(0, 0, 1): -2 * Area.x * Area.y,
      xyz(0, 0, 2): -Area.y * Area.y - 2 * Area.x * Area.z, xyz(0, 0, 3): -2 * Area.y * Area.z,
      xyz(0, 0, 4): -Area.z * Area.z
      sturm
    }
    cylinder { 0, z, max(abs(A), abs(B), abs(C), abs(D)) }
    bounded_by { cone { 0, max(abs(A), abs(B)), z, max(abs(C), abs(D)) } }
    scale <1, 1, VDist(End_A, End_B)>
    Reorient_Trans(z, End_B - End_A)
    translate End_A
  }
#end

#macro Connect_Spheres(A, Radius_A, B, Radius_B)
  #local Axis = vnormalize(B - A);
  #local Sine = (Radius_A - Radius_B) / VDist(A, B);
  #if (abs(Sine) >= 1) #error "one sphere lies inside the other, so no cone joins them" #end
  #local Cosine = sqrt(1 - Sine * Sine);
  cone { A + Radius_A * Sine * Axis, Radius_A * Cosine, B + Radius_B * Sine * Axis, Radius_B * Cosine }
#end

// The corners and edges of a box, drawn in by their radius, and if `Is_Solid` what lies between them.
#macro Shapes_Box(A, B, Radius, Is_Solid, Use_Merge)
  #local Half = (B - A) / 2 + <0, 0, 0>;
  #local Half = <abs(Half.x), abs(Half.y), abs(Half.z)>;
  #local Inner = (Half > Radius + 1e-10) * (Half - Radius);
  #local Middle = (A + B) / 2;
  #if (Use_Merge) merge #else union #end {
    // Where the box is no thicker than its edges, opposite corners are one.
    #for (I, 0, (Inner.x > 0)) #for (J, 0, (Inner.y > 0)) #for (K, 0, (Inner.z > 0))
      #local Corner = Middle + Inner * (2 * <I, J, K> - 1);
      sphere { Corner, Radius }
      #if (I) cylinder { Corner - 2 * Inner * x, Corner, Radius } #end
      #if (J) cylinder { Corner - 2 * Inner * y, Corner, Radius } #end
      #if (K) cylinder { Corner - 2 * Inner * z, Corner, Radius } #end
    #end #end #end
    #if (Is_Solid)
      box { Middle - Inner - Radius * x, Middle + Inner + Radius * x }
      box { Middle - Inner - Radius * y, Middle + Inner + Radius * y }
      box { Middle - Inner - Radius * z, Middle + Inner + Radius * z }
    #end
  }
#end

#macro Wire_Box(A, B, Radius, Use_Merge) Shapes_Box(A, B, Radius, false, Use_Merge) #end
#macro Wire_Box_Union(A, B, Radius) Wire_Box(A, B, Radius, false) #end
#macro Wire_Box_Merge(A, B, Radius) Wire_Box(A, B, Radius, true) #end

#macro Round_Box(A, B, Radius, Use_Merge) Shapes_Box(A, B, Radius, true, Use_Merge) #end
#macro Round_Box_Union(A, B, Radius) Round_Box(A, B, Radius, false) #end
#macro Round_Box_Merge(A, B, Radius) Round_Box(A, B, Radius, true) #end

#macro Round_Cylinder(A, B, Radius, Edge, Use_Merge)
  #local Inset = min(Edge, Radius) * vnormalize(B - A);
  #if (Use_Merge) merge #else union #end {
    #if (VDist(A + Inset, B - Inset)) cylinder { A + Inset, B - Inset, Radius } #end
    #if (Edge > Radius)
      sphere { A + Inset, Radius }
      sphere { B - Inset, Radius }
    #else
      cylinder { A, B, Radius - Edge }
      torus { Radius - Edge, Edge Point_At_Trans(B - A) translate A + Inset }
      torus { Radius - Edge, Edge Point_At_Trans(B - A) translate B - Inset }
    #end
  }
#end
#macro Round_Cylinder_Union(A, B, Radius, Edge) Round_Cylinder(A, B, Radius, Edge, false) #end
#macro Round_Cylinder_Merge(A, B, Radius, Edge) Round_Cylinder(A, B, Radius, Edge, true) #end

#macro Round_Cone(A, Radius_A, B, Radius_B, Edge, Use_Merge)
  #local Inset = Edge * vnormalize(B - A);
  #local Outward = vnormalize(<VDist(A, B), Radius_A - Radius_B, 0>);
  #local Slope = Outward.y / Outward.x;
  // The radii of the circles along which the edges' tori run.
  #local Ring_A = Radius_A - Edge * Slope - Edge / Outward.x;
  #local Ring_B = Radius_B + Edge * Slope - Edge / Outward.x;
  #if (Use_Merge) merge #else union #end {
    cone {
      A + (1 + Outward.y) * Inset, Ring_A + Edge * Outward.x,
      B - (1 - Outward.y) * Inset, Ring_B + Edge * Outward.x
    }
    cone { A, Ring_A, B, Ring_B }
    torus { Ring_A, Edge Point_At_Trans(B - A) translate A + Inset }
    torus { Ring_B, Edge Point_At_Trans(B - A) translate B - Inset }
  }
#end
#macro Round_Cone_Union(A, Radius_A, B, Radius_B, Edge) Round_Cone(A, Radius_A, B, Radius_B, Edge, false) #end
#macro Round_Cone_Merge(A, Radius_A, B, Radius_B, Edge) Round_Cone(A, Radius_A, B, Radius_B, Edge, true) #end

#macro Round_Cone2(A, Radius_A, B, Radius_B, Use_Merge)
  #if (Use_Merge) merge #else union #end {
    sphere { A, Radius_A }
    sphere { B, Radius_B }
    Connect_Spheres(A, Radius_A, B, Radius_B)
  }
#end
#macro Round_Cone2_Union(A, Radius_A, B, Radius_B) Round_Cone2(A, Radius_A, B, Radius_B, false) #end
#macro Round_Cone2_Merge(A, Radius_A, B, Radius_B) Round_Cone2(A, Radius_A, B, Radius_B, true) #end

#macro Round_Cone3(A, Radius_A, B, Radius_B, Use_Merge)
  #local Slope = (Radius_B - Radius_A) / VDist(A, B);
  #local Axis = vnormalize(B - A);
  #if (Use_Merge) merge #else union #end {
    cone { A, Radius_A, B, Radius_B }
    sphere { A + Radius_A * Slope * Axis, Radius_A * sqrt(1 + Slope * Slope) }
    sphere { B + Radius_B * Slope * Axis, Radius_B * sqrt(1 + Slope * Slope) }
  }
#end
#macro Round_Cone3_Union(A, Radius_A, B, Radius_B) Round_Cone3(A, Radius_A, B, Radius_B, false) #end
#macro Round_Cone3_Merge(A, Radius_A, B, Radius_B) Round_Cone3(A, Radius_A, B, Radius_B, true) #end

#macro Quad(A, B, C, D)
  triangle { A, B, C }
  triangle { A, C, D }
#end

#macro Smooth_Quad(A, Normal_A, B, Normal_B, C, Normal_C, D, Normal_D)
  smooth_triangle { A, Normal_A, B, Normal_B, C, Normal_C }
  smooth_triangle { A, Normal_A, C, Normal_C, D, Normal_D }
#end

#declare Align_Left = 1;
#declare Align_Right = 2;
#declare Align_Center = 3;

// Where the ink of a text ends.
#macro Shapes_Right_End(Font, Text, Size, Spacing)
  #local Letters = text { ttf Font Text 1, Spacing * x scale <Size, Size, 1> }
  #local Corner = max_extent(Letters);
  (Corner.x)
#end

// A bar after the text shows where the next letter would stand.
#macro Text_Space(Font, Text, Size, Spacing)
  (Shapes_Right_End(Font, concat("|", Text, "|"), Size, Spacing) - Shapes_Right_End(Font, "||", Size, Spacing))
#end

#macro Text_Width(Font, Text, Size, Spacing)
  #local Letters = text { ttf Font Text 1, Spacing * x scale <Size, Size, 1> }
  #local Span = max_extent(Letters) - min_extent(Letters);
  (Span.x)
#end

#macro Circle_Text(Font, Text, Size, Spacing, Depth, Radius, Is_Inverted, Justification, Angle)
  #local Way = (Is_Inverted ? -1 : 1);
  #local Letters = text { ttf Font Text Depth, 0 scale <Size, Size, 1> }
  #local Top = max_extent(Letters);
  #local Whole = Text_Width(Font, Text, Size, Spacing);
  #local Start = (Justification = Align_Left ? 0 : (Justification = Align_Right ? Whole : Whole / 2));
  union {
    #for (Index, 1, strlen(Text))
      #local Letter = substr(Text, Index, 1);
      #local Half = Text_Width(Font, Letter, Size, Spacing) / 2;
      #local Along = Text_Width(Font, substr(Text, 1, Index), Size, Spacing) - Half - Start;
      text {
        ttf Font Letter Depth, 0
        scale <Size, Size, 1>
        translate <-Half, (Is_Inverted ? -Radius - Top.y : Radius), 0>
        rotate (Angle - Way * (90 + degrees(Along / Radius))) * z
      }
    #end
  }
#end

#macro Bevelled_Text(Font, Text, Cuts, Bevel_Angle, Bevel_Depth, Depth, Offset, Use_Merge)
  #local Step = Offset * <1, 1, 0>;
  #local Lean = tan(radians(Bevel_Angle));
  #if (Use_Merge) merge #else union #end {
    text { ttf Font Text Depth - Bevel_Depth, Step }
    intersection {
      #for (Cut, 0, Cuts - 1)
        #local Shift = vrotate(-Lean * x, 360 * Cut / Cuts * z);
        text { ttf Font Text Bevel_Depth, Step Shear_Trans(x, y, Shift - z) }
      #end
    }
    translate Bevel_Depth * z
  }
#end

// Makes the mesh of a height field, or writes it to a file. `Points` has one more row and column on each side than the
// mesh, for the normals.
#macro Shapes_Mesh(Points, Has_UV, Is_Smooth, File_Name)
  #local Columns = dimension_size(Points, 1) - 2;
  #local Rows = dimension_size(Points, 2) - 2;
  #local Count = Columns * Rows;
  #local Is_Saved = (strlen(File_Name) > 0);
  #if (Is_Saved)
    #fopen Shapes_File File_Name write
    #write (Shapes_File, "mesh2 {\nvertex_vectors { ", Count)
    #for (I, 1, Columns) #for (J, 1, Rows) #write (Shapes_File, ",\n", Points[I][J]) #end #end
    #if (Is_Smooth)
      #write (Shapes_File, "}\nnormal_vectors { ", Count)
      #for (I, 1, Columns) #for (J, 1, Rows) #write (Shapes_File, ",\n", Shapes_Normal(Points, I, J)) #end #end
    #end
    #if (Has_UV)
      #write (Shapes_File, "}\nuv_vectors { ", Count)
      #for (I, 0, Columns - 1) #for (J, 0, Rows - 1)
        #write (Shapes_File, ",\n", <I / (Columns - 1), J / (Rows - 1)>)
      #end #end
    #end
    #write (Shapes_File, "}\nface_indices { ", 2 * (Columns - 1) * (Rows - 1))
    #for (I, 0, Columns - 2) #for (J, 0, Rows - 2)
      #local K = I * Rows + J;
      #write (Shapes_File, ",\n<", vstr(3, K + <0, Rows, Rows + 1>, ",", 0, 0), ">")
      #write (Shapes_File, ", <", vstr(3, K + <0, Rows + 1, 1>, ",", 0, 0), ">")
    #end #end
    #write (Shapes_File, "}\n")
    #if (Has_UV) #write (Shapes_File, "uv_mapping\n") #end
    #write (Shapes_File, "}\n")
    #fclose Shapes_File
  #else
    mesh2 {
      vertex_vectors { Count #for (I, 1, Columns) #for (J, 1, Rows) , Points[I][J] #end #end }
      #if (Is_Smooth)
        normal_vectors { Count #for (I, 1, Columns) #for (J, 1, Rows) , Shapes_Normal(Points, I, J) #end #end }
      #end
      #if (Has_UV)
        uv_vectors {
          Count #for (I, 0, Columns - 1) #for (J, 0, Rows - 1) , <I / (Columns - 1), J / (Rows - 1)> #end #end
        }
      #end
      face_indices {
        2 * (Columns - 1) * (Rows - 1)
        #for (I, 0, Columns - 2) #for (J, 0, Rows - 2)
          #local K = I * Rows + J;
          , <K, K + Rows, K + Rows + 1>, <K, K + Rows + 1, K + 1>
        #end #end
      }
      #if (Has_UV) uv_mapping #end
    }
  #end
#end

#macro Shapes_Normal(Grid, Column, Row)
  vnormalize(vcross(Grid[Column][Row + 1] - Grid[Column][Row - 1], Grid[Column + 1][Row] - Grid[Column - 1][Row]))
#end

// The function's value at a vertex, by its place in the unit square or in space.
#macro Shapes_Height(Field, Is_By_UV, Across, Along, Place)
  #if (Is_By_UV) Field(Across, Along, 0) #else Field(Place.x, Place.y, Place.z) #end
#end

#macro HF_Square(Field, Is_By_UV, Has_UV, Resolution, Is_Smooth, File_Name, Least, Most)
  #local Size = Most - Least + <0, 0, 0>;
  #local Counts = Resolution + <0, 0>;
  #local Points = array[Counts.x + 2][Counts.y + 2]
  #for (I, 0, Counts.x + 1) #for (J, 0, Counts.y + 1)
    #local U = (I - 1) / (Counts.x - 1);
    #local V = (J - 1) / (Counts.y - 1);
    #local Base = Least + Size * <U, 0, V>;
    #local Points[I][J] = Base + Size * y * (Shapes_Height(Field, Is_By_UV, U, V, Base));
  #end #end
  Shapes_Mesh(Points, Has_UV, Is_Smooth, File_Name)
#end

// The poles are a little open, so that their triangles have an area.
#macro HF_Sphere(Field, Is_By_UV, Has_UV, Resolution, Is_Smooth, File_Name, Centre, Radius, Depth)
  #local Counts = Resolution + <0, 0>;
  #local Points = array[Counts.x + 2][Counts.y + 2]
  #for (I, 0, Counts.x + 1) #for (J, 0, Counts.y + 1)
    #local U = (I - 1) / (Counts.x - 1);
    #local V = (J - 1) / (Counts.y - 1);
    #local Outward = vrotate(x, (V - 0.5) * 179.9998 * z);
    #local Outward = vrotate(Outward, -360 * U * y);
    #local Base = Centre + Radius * Outward;
    #local Points[I][J] = Base + Depth * Outward * (Shapes_Height(Field, Is_By_UV, U, V, Base));
  #end #end
  Shapes_Mesh(Points, Has_UV, Is_Smooth, File_Name)
#end

#macro HF_Cylinder(Field, Is_By_UV, Has_UV, Resolution, Is_Smooth, File_Name, A, B, Radius, Depth)
  #local Axis = B - A + <0, 0, 0>;
  #local Right = vcross(VPerp_To_Vector(Axis), vnormalize(Axis));
  #local Counts = Resolution + <0, 0>;
  #local Points = array[Counts.x + 2][Counts.y + 2]
  #for (I, 0, Counts.x + 1) #for (J, 0, Counts.y + 1)
    #local U = (I - 1) / (Counts.x - 1);
    #local V = (J - 1) / (Counts.y - 1);
    #local Outward = vaxis_rotate(Right, Axis, -360 * U);
    #local Base = A + V * Axis + Radius * Outward;
    #local Points[I][J] = Base + Depth * Outward * (Shapes_Height(Field, Is_By_UV, U, V, Base));
  #end #end
  Shapes_Mesh(Points, Has_UV, Is_Smooth, File_Name)
#end

#macro HF_Torus(Field, Is_By_UV, Has_UV, Resolution, Is_Smooth, File_Name, Major, Minor, Depth)
  #local Counts = Resolution + <0, 0>;
  #local Points = array[Counts.x + 2][Counts.y + 2]
  #for (I, 0, Counts.x + 1) #for (J, 0, Counts.y + 1)
    #local U = (I - 1) / (Counts.x - 1);
    #local V = (J - 1) / (Counts.y - 1);
    #local Outward = vrotate(vrotate(-x, 360 * V * z), -360 * U * y);
    #local Base = vrotate(Major * x, -360 * U * y) + Minor * Outward;
    #local Points[I][J] = Base + Depth * Outward * (Shapes_Height(Field, Is_By_UV, U, V, Base));
  #end #end
  Shapes_Mesh(Points, Has_UV, Is_Smooth, File_Name)
#end

#version Shapes_Inc_Temp;
#end
