// Which transforms a second pigment keeps from the time when the first was a plain colour.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { orthographic location <2, 1.5, -10> direction z right 5.33*x up 4*y }
light_source { <2, 3, -20> rgb 1 }
#macro Stripes() pigment { gradient x color_map { [0.5 rgb <0.9, 0.1, 0.2>] [0.5 rgb 1] } scale 0.3 } #end
#macro Turn() rotate 40*z scale <1, 0.8, 1> #end
#declare Named = Stripes()
#declare Grey = sphere { 0, 0.45 pigment { rgb 0.7 } }
#declare Turned = object { Grey Turn() }
#declare Primer = texture { pigment { rgb 1 } Turn() }
#declare Coat = material { texture { pigment { rgb 1 } } Turn() }
#declare N = 0;
#macro Show(Case) object { Case translate <mod(N, 5), 3 - div(N, 5), 0> } #declare N = N + 1; #end
Show(sphere { 0, 0.45 pigment { rgb 0.7 } Turn() Stripes() })
Show(sphere { 0, 0.45 finish { phong 0.5 } Turn() Stripes() })
Show(object { Turned Stripes() })
Show(object { Turned rotate 30*z finish { phong 0.5 } Stripes() })
Show(object { Turned pigment { rgb y } rotate 30*z Stripes() })
Show(union { sphere { 0, 0.45 } sphere { 0, 0.2 } pigment { rgb 1 } Turn() Stripes() })
Show(object { object { Turned translate 0.1*x } Stripes() })
Show(sphere { 0, 0.45 texture { pigment { rgb 1 } Turn() Stripes() } })
Show(sphere { 0, 0.45 texture { Primer Stripes() } })
Show(sphere { 0, 0.45 texture { Primer } rotate 30*z Stripes() })
Show(sphere { 0, 0.45 material { Coat } Stripes() })
Show(object { Turned normal { wood 0.5 scale 0.2 } Stripes() })
Show(object { Turned normal { wood 0.5 scale 0.2 } scale <0.7, 1, 1> finish { phong 0.5 } Stripes() })
Show(sphere { 0, 0.45 pigment { rgb 0.7 } texture { pigment { rgbt 0.5 } } Turn() Stripes() })
Show(sphere { 0, 0.45 pigment { rgb 0.7 } texture { pigment { rgbt 0.5 } Turn() } Stripes() })
Show(object { Turned pigment { rgb 1 rotate 30*z } Stripes() })
// These keep none.
Show(object { Turned texture { Stripes() } })
Show(object { Turned pigment { Named } })
Show(sphere { 0, 0.45 Turn() Stripes() })
Show(object { Turned texture { pigment { rgbt 0.5 } } Stripes() })
