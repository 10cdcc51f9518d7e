// ANIMATION 4000
// A duck becomes a cat and back. On the left the outlines meet where the pen happened to start; on the right kinora finds the starts.
// Poster: 1
#version 3.7;
global_settings { assumed_gamma 1 }
background { srgb <0.13, 0.2, 0.3> }

#declare Duck = drawing { "duck.svg" }
#declare Cat = drawing { "cat.svg" }
#declare Change = From (0.05, 0) Using ("smooth", 1, 1, "") To (0.45, 1) To (0.55, 1) Using ("smooth", 1, 1, "") To (0.95, 0);

cel { inbetween { Duck, Cat, Change as_drawn } scale 0.7 translate <-170, 200> }
cel { inbetween { Duck, Cat, Change } scale 0.7 translate <470, 200> }

cel { text "as drawn" size 52 at <190, 170> text "matched" size 52 at <830, 170> fill srgb 0.9 }
