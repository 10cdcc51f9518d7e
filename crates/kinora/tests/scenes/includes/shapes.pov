#version 3.7;
global_settings { assumed_gamma 1 }
#include "stdinc.inc"
#include "shapes2.inc"
#include "shapes3.inc"
#include "shapesq.inc"
#include "screen.inc"
#include "sunpos.inc"
Set_Camera(<0, 5, -14>, 0, 48)
light_source { SunPos(2000, 3, 21, 10, 0, 0, 50, 0) rgb 1 }
background { Gray30 }
#declare Relief = function { sin(9 * x) * 0.5 + y }
#macro Slot(I) rotate 25 * y translate <3 * mod(I, 4) - 4.5, 3 - 3 * div(I, 4), 0> pigment { rgb CH2RGB(30 * I) } #end
object { Round_Box_Union(<-1, -0.6, -1>, <1, 0.6, 1>, 0.3) Slot(0) }
object { Round_Cone_Merge(-y, 1, y, 0.4, 0.2) Slot(1) }
object { Wire_Box_Union(<-1, -1, -1>, <1, 1, 1>, 0.2) Slot(2) }
object { Supercone(-y, 1, 0.4, y, 0.4, 1) Slot(3) }
object { Supertorus(0.9, 0.35, 0.5, 0.5, 0.001, 3) Slot(4) }
object { HF_Sphere(Relief, true, false, <16, 9>, true, "", 0, 0.9, 0.3) Slot(5) }
object { Segment_of_Torus(0.9, 0.4, 250) Slot(6) }
object { Pyramid_N_AB(5, -y, 1, y, 0.3) Slot(7) }
object { Facetted_Sphere(3, 7) Slot(8) }
object { Icosahedron Slot(9) }
object { Dodecahedron Slot(10) }
// The bound keeps a streak from POV-Ray's solver out of its picture.
object { Lemniscate bounded_by { sphere { 0, 1.1 } } Slot(11) }
Screen_Object(sphere { 0, 0.04 pigment { White } }, <1, 1>, 0.02, true, 0.1)
