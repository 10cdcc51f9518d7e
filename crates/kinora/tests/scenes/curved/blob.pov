#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 3, -8> look_at 0 angle 50 }
light_source { <-6, 9, -8> rgb 1 }
plane { y, -2.2 pigment { rgb 0.6 } }
#default { pigment { rgb <0.9, 0.5, 0.2> } finish { ambient 0.1 phong 0.5 } }
blob {
  threshold 0.5
  sphere { -0.6 * x, 1.3, 1 pigment { rgb <0.9, 0.1, 0.1> } }
  sphere { 0.7 * x, 1.1, 1 scale <1, 1.8, 1> pigment { rgb <0.1, 0.3, 0.9> } }
  cylinder { <-0.6, 0, 0>, <-1, 1.8, 0>, 0.5, 1 }
  sphere { <-0.6, 0.2, -0.7>, 0.5, -1 }
  translate -1.6 * x
}
difference {
  blob {
    threshold 0.7
    #for (I, 0, 199) sphere { <cos(I * 0.2), I / 60 - 1.8, sin(I * 0.2)> * <1 - I / 300, 1, 1>, 0.3, 1 } #end
  }
  box { <0, -0.5, -2>, <2, 2, 0> }
  translate 1.9 * x
}
