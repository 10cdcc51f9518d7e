// A film that shows another image in each frame.
#version 3.7;
#include "size.inc"
global_settings { assumed_gamma 1 }
plane { z, 1 pigment { image_map { ppm concat("footage/", str(frame_number, 0, 0), ".ppm") } } finish { emission 1 } }
