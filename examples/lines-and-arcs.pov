// ANIMATION 4000
// Joined lines and arcs. Points that go straight make the left arm shrink as it swings; the right one turns through an angle and keeps its length.
// Poster: 1
#version 3.7;
global_settings { assumed_gamma 1 }
background { srgb <0.96, 0.93, 0.86> }

#declare Swing = From (0, 0) Using ("smooth", 1, 1, "") To (0.5, 1) Using ("smooth", 1, 1, "") To (1, 0);
#declare Ink = srgb <0.15, 0.18, 0.3>;

#declare Arm = drawing { outline { arc { <0, 0>, 40, 90, 270 } arc { <260, 0>, 20, -90, 90 } } }
#declare Down = drawing { Arm rotate 15 }
#declare Up = drawing { Arm rotate 165 }

#macro Swinging(Turns, Where, Colour)
  #for (Ghost, 0, 8)
    cel { inbetween { Down, Up, Ghost / 8 as_drawn arc Turns } stroke Ink width 2 opacity 0.45 translate Where }
  #end
  cel { inbetween { Down, Up, Swing as_drawn arc Turns } fill Colour stroke Ink width 5 translate Where }
#end
Swinging(off, <180, 600>, srgb <0.93, 0.42, 0.33>)
Swinging(on, <820, 600>, srgb <0.25, 0.68, 0.62>)

// One open line: straight pieces that become arcs. Its ends never join.
#declare Zigzag = drawing { outline { open #for (I, 0, 12) <I * 90 - 40, 275 + 130 * sin(pi * I / 2)>, #end } }
#declare Meander = drawing {
  outline { open #for (I, 0, 5) arc { <I * 180 + 50, 275>, 90, 180, mod(I, 2) * 360 } #end }
}
cel { inbetween { Zigzag, Meander, Swing } stroke Ink width 14 }
