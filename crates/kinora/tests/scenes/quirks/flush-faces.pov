// Faces that coincide exactly. Within CSG the order of operands decides.
camera { location -7*z }
light_source { <3, 9, -12> rgb 1.3 }

#declare Red = box { <-1, -1, 0>, <0.6, 0.6, 1> pigment { rgb x } }
#declare Green = box { <-0.6, -0.6, 0>, <1, 1, 2> pigment { rgb y } }
#declare Far = sphere { 9, 1 }
union { object { Red } object { Green } bounded_by { sphere { 0, 3 } } translate <-3, 0.5, 0> }
intersection { object { Red } object { Green } translate 0.5*y }
difference { union { object { Red } object { Green } } object { Far } translate <3, 0.5, 0> }
difference { difference { union { object { Red } object { Green } } object { Far } } object { Far } translate -2*y }
