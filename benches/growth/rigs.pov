// Size walkers.
#version 3.7;
#include "size.inc"
global_settings { assumed_gamma 1 }
camera { location <0, 3, -7> look_at y }
light_source { <-4, 9, -6> rgb 1 }
#declare Biped = rig {
  joint "pelvis" { y }
  #for (Side, -1, 1, 2)
    #declare Name = str(Side, 0, 0);
    joint concat("hip", Name) { <Side/9, 1, 0> parent "pelvis" }
    joint concat("knee", Name) { <Side/9, 0.5, 0> parent concat("hip", Name) hinge x, 0, 150 }
    joint concat("foot", Name) { <Side/9, 0, 0> parent concat("knee", Name) }
  #end
}
#for (Walker, 1, Size)
  #declare Goal = vrotate(5*z, 360*Walker/Size*y);
  #declare Pose = rig { Biped walk { feet { "foot-1", "foot1" } path { Goal/2, Goal } } }
  cylinder { <1/9, 1, 0>, <1/9, 0.5, 0>, 0.03 follow Pose, "hip1" pigment { rgb 1 } }
  sphere { joint_position(Pose, "foot-1"), 0.04 pigment { rgb x } }
#end
