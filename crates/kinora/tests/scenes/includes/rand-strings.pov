#version 3.7;
#include "rand.inc"
#include "strings.inc"
global_settings { assumed_gamma 1 }
camera { location <0, 1.5, -7> look_at 0 angle 55 }
light_source { <-4, 6, -8> rgb 1 }
plane { y, -2.2 pigment { checker rgb 0.4, rgb 0.8 } }
#declare Crate = box { -0.8, 0.8 rotate 30 }
#for (I, 1, 25)
  sphere { VRand_In_Sphere(RdmA) + <-2.2, 1, 0>, RRand(0.1, 0.25, RdmA) pigment { rgb VRand(RdmA) } }
  sphere { VRand_On_Sphere(RdmB) + y, 0.15 pigment { rgb <Prob(0.5, RdmB), 1, 0> } }
  sphere { VRand_In_Obj(Crate, RdmC) + <2.2, 1, 0>, 0.15 pigment { rgb x } }
  sphere { <(Rand_Gauss(-1, 1, RdmD)), (Rand_Gamma(2, 0.3, RdmD)) - 2, SRand(RdmD)>, 0.15 pigment { rgb z } }
#end
cylinder { <2, -2, 0>, <2, -2 + strlen(VStr(x)) / 20, 0>, val(Str(0.3)) pigment { rgb 1 } }
