// The media of overlapping containers act together, each in its own space.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 4, -7> look_at <0, 0.5, 0> angle 55 }
light_source { <-6, 9, -7> rgb 1 }
plane { y, 0 pigment { checker rgb 0.9, rgb <0.2, 0.3, 0.5> translate 0.5*y } }
#declare Puff = sphere { 0, 1 pigment { rgbt 1 } hollow interior { media { emission <1, 0.3, 0> absorption 2 density { spherical } } } }
object { Puff scale 1.5 translate <-1, 1.6, 0> }
object { Puff scale <2, 0.8, 1> rotate 30*z translate <0.8, 1.5, -0.5> }
sphere { <-1, 1.4, -0.4>, 0.4 pigment { rgb y } }
sphere { <0.8, 1.5, -0.6>, 0.4 pigment { rgbt 0.9 } }
