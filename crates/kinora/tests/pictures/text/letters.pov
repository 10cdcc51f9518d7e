// Kerning, holes, letters beyond ASCII, offsets, extents and engraving.
#version 3.7;
global_settings { assumed_gamma 1 charset utf8 }
camera { location <1, 1, -4> look_at 0 }
light_source { <3, 4, -8> rgb 1 }
#default { pigment { rgb 1 } }
#declare Title = text { ttf "font.ttf" "AVTo g8" 0.3, 0 }
object { Title translate <-max_extent(Title).x / 2, 1, 0> }
text { ttf "font.ttf" "ßÆøÅØ" 0.1, <0.15, 0.04, 0> translate <-2.2, -0.2, 0> pigment { rgb <1, 0.6, 0.2> } }
difference {
  box { <-2, -1.7, 0>, <2, -0.5, 0.5> }
  text { ttf "font.ttf" "Cut B" 0.3, 0 scale 1.2 translate <-1.7, -1.5, -0.1> pigment { rgb z } }
}
