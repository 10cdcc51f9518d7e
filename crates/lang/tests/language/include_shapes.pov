// Prints the bounds of the standard includes' shapes, and where seeded rays meet them.
#version 3.7;
#include "shapes.inc"
#include "shapes2.inc"
#include "shapes3.inc"
#include "shapesq.inc"
#include "meshmaker.inc"

#macro Print(Vector) #debug concat(vstr(3, Vector, " ", 0, 5), " ") #end

#macro Probe(Shape)
  #local Stream = seed(1);
  Print(min_extent(Shape))
  Print(max_extent(Shape))
  #for (Ray, 1, 40)
    #local Start = 3 * <rand(Stream), rand(Stream), rand(Stream)> - 1.5;
    #local Normal = <0, 0, 0>;
    Print(trace(Shape, Start, <rand(Stream), rand(Stream), rand(Stream)> - 0.5 - Start, Normal))
    Print(Normal * Normal)
  #end
#end

#declare A = <-0.7, -0.5, -0.4>;
#declare B = <0.6, 0.8, 0.5>;
#declare Height = function { 0.3 * sin(3 * x) + 0.2 * y * y + 0.1 * z }
#declare Across = function(u, v) { u }
#declare Along = function(u, v) { v + 0.2 * u * u }
#declare Wave = function(u, v) { sin(3 * u) * v * v * v }
#declare Profile = spline { natural_spline -0.5, <0.5, -2, 0> 0, <0.5, -1, 0> 0.5, x 1, <0.4, 1, 0> 1.5, <1, 2, 0> }

#debug "|Wedge " Probe(object { Wedge(50) })
#debug "|Wedge " Probe(object { Wedge(200) })
#debug "|Spheroid " Probe(object { Spheroid(0.2 * x, <1, 0.5, 0.7>) })
#debug "|Supertorus " Probe(object { Supertorus(1, 0.3, 0.6, 0.4, 0.0001, 5) })
#debug "|Supercone " Probe(object { Supercone(A, 0.3, 0.6, B, 0.7, 0.2) })
#debug "|Connect_Spheres " Probe(object { Connect_Spheres(A, 0.3, B, 0.6) })
#debug "|Wire_Box_Union " Probe(object { Wire_Box_Union(A, B, 0.2) })
#debug "|Round_Box_Merge " Probe(object { Round_Box_Merge(B, A, 0.2) })
#debug "|Round_Cylinder_Union " Probe(object { Round_Cylinder_Union(A, B, 0.6, 0.2) })
#debug "|Round_Cone_Merge " Probe(object { Round_Cone_Merge(A, 0.8, B, 0.4, 0.2) })
#debug "|Round_Cone2_Union " Probe(object { Round_Cone2_Union(A, 0.6, B, 0.3) })
#debug "|Round_Cone3_Merge " Probe(object { Round_Cone3_Merge(A, 0.6, B, 0.3) })
#debug "|Center_Object " Probe(object { Center_Object(Cone_X, x) })
#debug "|Align_Object " Probe(object { Align_Object(Cone_X, -y, A) })
#debug "|Quad " Probe(object { union { Quad(A, x, B, y) } })
#debug "|Bevelled_Text " Probe(object { Bevelled_Text("timrom.ttf", "O", 5, 30, 0.03, 0.3, 0, 0) })
#debug "|Circle_Text " Probe(object { Circle_Text("timrom.ttf", "Wig A", 0.8, 0.1, 0.5, 0.6, false, Align_Center, 30) })
#debug "|Circle_Text " Probe(object { Circle_Text("timrom.ttf", "ace", 0.8, 0, 0.5, 0.6, true, Align_Right, 30) })
#debug "|HF_Square " Probe(object { HF_Square(Height, 0, 1, <5, 6>, 1, "", A, B) })
#debug "|HF_Sphere " Probe(object { HF_Sphere(Height, 1, 1, <7, 6>, 1, "", 0.1 * x, 0.8, 0.4) })
#debug "|HF_Cylinder " Probe(object { HF_Cylinder(Height, 1, 1, <7, 6>, 1, "", A, B, 0.6, 0.4) })
#debug "|HF_Torus " Probe(object { HF_Torus(Height, 0, 0, <7, 6>, 0, "", 0.8, 0.3, 0.2) })
#debug "|Segment_of_Torus " Probe(object { Segment_of_Torus(0.8, 0.3, 100) })
#debug "|Segment_of_CylinderRing " Probe(object { Segment_of_CylinderRing(1, 0.5, 0.7, -250) })
#debug "|Segment_of_Object " Probe(object { Segment_of_Object(Sphere, 230) })
#debug "|Column_N_AB " Probe(object { Column_N_AB(5, A, B, 0.5) })
#debug "|Pyramid_N_AB " Probe(object { Pyramid_N_AB(5, A, 0.7, B, 0.2) })
#debug "|Egg " Probe(object { Egg })
#debug "|Facetted_Sphere " Probe(object { Facetted_Sphere(3, 7) })
#debug "|Facetted_Egg " Probe(object { Facetted_Egg(3, 7) })
#debug "|Ring_Sphere " Probe(object { Ring_Sphere(1, 0.9, 0.1, 0.07, 4, 5) })
#debug "|Rounded_Tube_AB " Probe(object { Rounded_Tube_AB(A, B, 0.7, 0.3, 0.1, 0) })
#debug "|Round_Cylinder_Tube " Probe(object { Round_Cylinder_Tube(A, B, 0.7, 0.15, 0, 1) })
#debug "|Round_Conic_Torus " Probe(object { Round_Conic_Torus(0.8, 0.3, 0.6, 0.15, 0) })
#debug "|Parametric " Probe(object { Parametric(Across, Wave, Along, <-1, -1>, <1, 1>, 5, 4, "") })
#debug "|Lathe " Probe(object { Lathe(Profile, 5, 300, 7, "") })
