// Size formulas, which are written on.
#version 3.7;
#include "size.inc"
global_settings { assumed_gamma 1 }
#for (Term, 1, Size)
  cel {
    math concat("\\sum_{k=1}^{", str(Term, 0, 0), "} \\frac{x^k}{k!}") size 20 at <mod(37*Term, 997), mod(101*Term, 991)>
    fill rgb 1 fx write { 0.2 + 0.8*clock }
  }
#end
