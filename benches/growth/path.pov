// Size beads on a path through Size points.
#version 3.7;
#include "size.inc"
global_settings { assumed_gamma 1 }
camera { location <0, 3, -7> look_at y }
light_source { <-4, 9, -6> rgb 1 }
#declare Coil = array[Size]
#for (Point, 0, Size - 1) #declare Coil[Point] = vrotate(<2, 2*Point/Size, 0>, 20*Point*y); #end
#for (Bead, 1, Size) sphere { path_point(clock*Bead/Size, Coil), 0.02 pigment { rgb 1 } } #end
