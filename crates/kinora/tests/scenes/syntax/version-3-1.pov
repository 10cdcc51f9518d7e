// Up to 3.1, filter in an upper layer acts as transmit, however the layer gets there.
#declare Tint = texture { pigment { rgbf <0, 1, 1, 0.6> } }
#declare Layered = texture { pigment { rgb <1, 0.2, 0> } } texture { Tint }
#declare Stuff = material { texture { Layered } }
#version 3.1;
#declare Radius = 1
camera { location <0, 1.5, -7> look_at 0 angle 55 }
light_source { <-4, 6, -8> rgb 1 }
plane { y, -2.2 pigment { checker rgb 0.4, rgb 0.8 } }
sphere { <-2.2, 1, 0>, Radius texture { pigment { rgb x } } texture { Tint } }
sphere { <0, 1, 0>, Radius texture { Layered } }
sphere { <2.2, 1, 0>, Radius material { Stuff } }
sphere { <-2.2, -1, 0>, Radius texture { Tint } }
sphere { <0, -1, 0>, Radius texture { gradient x texture_map { [0 Layered] [1 Layered] } } }
blob {
  threshold 0.5 component 1, 1.2, <1.8, -1, 0> component 1, 1.2, <2.7, -0.7, 0>
  pigment { bozo scale 0.3 } finish { phong 1 }
}
