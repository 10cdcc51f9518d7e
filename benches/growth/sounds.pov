// Size sounds, each with a marker.
#version 3.7;
#include "size.inc"
global_settings { assumed_gamma 1 }
background { rgb clock }
#for (Tick, 1, Size)
  sound { "beat.wav" at 4*Tick/Size length 0.05 gain -40 }
  marker { concat("Tick ", str(Tick, 0, 0)) 4*Tick/Size }
#end
