// A motion capture of Size frames.
#version 3.7;
#include "size.inc"
global_settings { assumed_gamma 1 }
camera { location <0, 3, -7> look_at y }
light_source { <-4, 9, -6> rgb 1 }
#declare Pose = rig { "clip.bvh" time clock }
#for (Link, 0, 19) sphere { joint_position(Pose, concat("link", str(Link, 0, 0))), 0.1 pigment { rgb 1 } } #end
