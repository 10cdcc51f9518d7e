// What #default reaches, and what a block keeps of the one it starts from.
camera { location <0, 1.5, -7> look_at 0 angle 55 }
light_source { <-4, 6, -8> rgb 1 }
plane { y, -2.2 pigment { checker rgb 0.4, rgb 0.8 } }
#declare Bare = sphere { 0, 1 }
#declare Veined = pigment { marble color_map { [0 rgb x] [1 rgb 1] } }
#default { pigment { bozo scale 0.3 } finish { phong 1 } }
object { Bare translate <-2.2, 1, 0> }
object { Bare pigment { granite } translate <0, 1, 0> }
object { Bare pigment { pigment_pattern { marble } } translate <2.2, 1, 0> }
object { Bare pigment { Veined gradient y } translate <-2.2, -1, 0> }
object { Bare texture { no_bump_scale pigment { rgb 1 } normal { bumps 0.3 } scale 0.2 } translate -y }
#default { texture { pigment { rgb <1, 0.6, 0> } normal { dents 2 scale 0.2 } } }
object { Bare finish { ambient 0.3 } translate <2.2, -1, 0> }
