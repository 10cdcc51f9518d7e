
// Effects work on solids too: the crown is rebuilt from ever more of its harmonics, on a cushion of hair.
#shot ("solid", 2, clock 0, 1)
  background { Night }
  camera { location <0, 1.1, -3.1> look_at <0, 0.24, 0> angle 48 right x*image_width/image_height }
  light_source { <-3, 5, -4> rgb 1 }
  light_source { <4, 1, -3> rgb 0.35 shadowless }
  cel { text "In three dimensions" size 52 at <500, 935> fill Cream }
  #declare Highest = From (0, 2) To_Using (0.8, 24, "accelerate");
  extrude {
    drawing { Subjects.lines stroke none fx fourier { 0 band <Highest, 256> } }, 0.12
    finish { ambient 0.2 diffuse 0.8 specular 0.5 }
    translate <-0.5, -0.22, -0.06> scale 1.3 rotate y*(-35 + 50*clock)
  }
  #declare Cushion = bspline {
    revolve { <0, -0.2>, <0.55, -0.2>, <0.75, -0.07>, <0.55, 0.06>, <0, 0.06> }
    pigment { Coral } finish { ambient 0.3 }
  }
  object { Cushion }
  bspline { Cushion look hair { count 20000 radius 0.0025 length 0.08 even bend <0.04*sin(2*pi*clock), -0.02, 0> } }
#end
