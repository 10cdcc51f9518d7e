// Each CSG operation, with holes, planes, glass and inversion.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0.3, 4, -8> look_at 0.1*y angle 50 }
light_source { <-6, 9, -7> rgb 1 }
background { rgb <0.2, 0.25, 0.35> }
plane { y, -1.01 pigment { rgb 0.6 } }
#default { pigment { rgb <0.9, 0.5, 0.2> } finish { ambient 0.15 specular 0.3 } }
#declare Pair = array[2] { sphere { -0.35*x, 0.7 }, box { <-0.1, -0.45, -0.45>, <0.9, 0.45, 0.45> } }
union { object { Pair[0] } object { Pair[1] } pigment { rgbt <0.3, 0.9, 0.4, 0.6> } translate <-2.4, 0, 2> }
merge { object { Pair[0] } object { Pair[1] } pigment { rgbt <0.3, 0.9, 0.4, 0.6> } translate 2*z }
intersection { object { Pair[0] inverse } object { Pair[1] pigment { rgb <0.2, 0.4, 1> } } rotate -50*y translate <2.2, 0, 2> }
difference {
  box { <-1, -0.3, -1>, <1, 0.1, 1> }
  #for (I, -1, 1) #for (J, -1, 1) cylinder { -y, y, 0.2 translate <I, 0, J>*0.6 pigment { rgb <0.9, 0.1, 0.1> } } #end #end
  rotate <-20, 25, 0> translate <-1.9, 0, -1.5>
}
intersection {
  #for (I, 0, 4) plane { <0, 0.6, 1>, 0.5 rotate 72*I*y } plane { <0, -0.6, 1>, 0.5 rotate (72*I + 36)*y } #end
  translate <0.3, 0, -1.5>
}
difference {
  intersection { quadric { <1, -0.4, 1>, 0, 0, -0.1 } plane { y, 0.7 } plane { y, -0.7 inverse } }
  merge { sphere { 0.7*y, 0.4 } cylinder { -z, z, 0.15 } pigment { rgb 1 } }
  rotate -25*x translate <2.1, 0, -1.5>
}
