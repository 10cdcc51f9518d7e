// ANIMATION 4000
// The same film as morph.sif.
#declare Star = drawing { outline { <500, 900>, <594, 629>, <880, 623>, <652, 450>, <735, 176>, <500, 340>, <264, 176>, <347, 450>, <119, 623>, <405, 629> } }
#declare Disc = drawing { outline { <500, 800>, <723, 742>, <861, 592>, <861, 407>, <723, 257>, <500, 200>, <276, 257>, <138, 407>, <138, 592>, <276, 742> } }
background { rgb <0.1, 0.2, 0.3> }
cel { inbetween { Star, Disc, clock } fill rgb <1, 0.8, 0.2> }
