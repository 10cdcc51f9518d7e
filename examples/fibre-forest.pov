// ANIMATION 4000
// Wind in a forest where nothing is solid but the ground: the trees are laced from curves, and grass and needles are hair.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 1.9, -9> look_at <0, 1.5, 0> angle 55 right x * image_width / image_height }
light_source { <-30, 16, -12> rgb <1.9, 1.5, 1> }
light_source { <10, 20, -20> rgb <0.25, 0.33, 0.5> shadowless }
sky_sphere { pigment { gradient y color_map { [0 rgb <1, 0.78, 0.5>] [0.3 rgb <0.22, 0.42, 0.68>] } } }
fog { distance 120 rgb <0.9, 0.74, 0.52> fog_type 2 fog_offset 0 fog_alt 2 }
#default { finish { ambient 0.15 diffuse 0.7 } }

#declare Wind = sin(2 * pi * clock);
#declare Hills = bspline {
  size 20, 20
  function { (u - 0.5) * (9 + 36 * v * v) },
  function { 0.5 * v * sin(8 * u + 2) * cos(5 * v) + 1.2 * v * v },
  function { -6.5 + 5 * v + 20 * v * v }
}
object { Hills pigment { rgb <0.07, 0.1, 0.02> } }
bspline {
  Hills
  look hair { count 45000 radius 0.007 length 0.26 jitter 0.45 bend <0.08 + 0.07 * Wind, -0.03, 0> }
  pigment { bozo scale 1.3 color_map { [0.3 rgb <0.14, 0.3, 0.03>] [0.7 rgb <0.6, 0.5, 0.1>] } }
}

#declare Crown = bspline {
  revolve {
    <0.06, 0>, <0.05, 0.5>, <0.06, 0.6>, <1.15, 0.45>, <0.2, 1.3>, <0.9, 1.1>, <0.12, 1.9>, <0.6, 1.75>, <0.05, 2.5>, <0, 3>
  }
  modulate x, function { 0.012 * (1 + Wind) * y * y }
}
#declare Tree = union {
  bspline { Crown look fibres { count 56, 30 radius 0.008 } }
  bspline { Crown look hair { count 12000 radius 0.009 length 0.17 jitter 0.5 bend -0.06 * y even } }
}

#declare Seed = seed(11);
#for (Number, 1, 20)
  object {
    Tree
    pigment { rgb <0.01, 0.11, 0.06> + pow(rand(Seed), 6) * <0.75, 0.08, -0.05> }
    scale 0.75 + 0.55 * rand(Seed)
    translate surface_point(Hills, 0.12 + 0.76 * mod(Number * 0.618, 1), 0.36 + 0.55 * Number / 20)
  }
#end
