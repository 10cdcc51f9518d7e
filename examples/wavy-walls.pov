// ANIMATION 4000
// A body between two mirrors, which are B-spline walls with waves running through them.
#version 3.7;
global_settings { assumed_gamma 1 max_trace_level 6 }
camera { location <0.5, 2, -7> look_at <0, 1.55, 0> angle 56 right x * image_width / image_height }
light_source { <-2, 8, -7> rgb <1.3, 1.15, 1> }
light_source { <1, 4, 1.5> rgb <0.45, 0.4, 0.5> }
sky_sphere { pigment { gradient y color_map { [0 rgb <0.9, 0.4, 0.22>] [0.12 rgb <0.25, 0.12, 0.3>] [0.5 rgb <0.02, 0.04, 0.16>] } } }
plane {
  y, 0
  pigment {
    cylindrical scale 11
    pigment_map { [0 rgb <0.05, 0.05, 0.14>] [0.6 checker rgb <0.03, 0.06, 0.12> rgb <0.75, 0.7, 0.62> scale 1 / 11 rotate 45 * y] }
  }
  finish { ambient 0.15 diffuse 0.6 }
}

#declare Wall = bspline {
  size 24, 16
  function { 7 * u }, function { 4.6 * v },
  function { 0.034 * sin(15 * u + 4 * v + 2 * pi * clock) + 0.022 * sin(11 * v - 5 * u - 2 * pi * clock) }
  pigment { rgb <0.5, 0.7, 0.8> }
  finish { ambient 0.01 diffuse 0.04 specular 0.4 roughness 0.002 reflection <0.76, 0.83, 0.86> }
}
object { Wall rotate 48 * y translate <-0.1, 0, 3.4> }
object { Wall rotate 132 * y translate <0.1, 0, 3.4> }

#macro Ring(Height, Wide, Deep, Sway)
  { #for (Corner, 0, 7) vrotate(1.1 * x, 45 * Corner * y) * <Wide, 0, Deep> + <Sway, Height, 0>, #end }
#end
union {
  bspline {
    closed u
    loft {
      section Ring(0, 0.5, 0.45, 0) section Ring(0.15, 0.3, 0.27, -0.04) section Ring(0.6, 0.2, 0.18, -0.08)
      section Ring(1.05, 0.29, 0.22, 0) section Ring(1.45, 0.39, 0.28, 0.1) section Ring(1.85, 0.23, 0.17, 0.05)
      section Ring(2.15, 0.32, 0.25, -0.02) section Ring(2.42, 0.41, 0.17, -0.05) section Ring(2.55, 0.15, 0.11, -0.04)
      section Ring(2.66, 0.09, 0.1, -0.02) section Ring(2.84, 0.17, 0.19, 0.02) section Ring(3.02, 0.14, 0.16, 0.05)
      section Ring(3.08, 0, 0, 0.06)
    }
  }
  sphere_sweep {
    b_spline 6, <-0.1, 2.2, 0>, 0.12, <-0.35, 2.4, 0>, 0.11, <-0.85, 2.65, 0>, 0.08, <-0.6, 3.2, 0>, 0.055, <-0.2, 3.4, 0>, 0.04, <0.2, 3.3, 0>, 0.02
  }
  sphere_sweep {
    b_spline 6, <0, 2.5, 0>, 0.12, <0.28, 2.45, 0>, 0.11, <0.85, 2, 0>, 0.08, <0.6, 1.7, -0.05>, 0.055, <0.35, 1.6, -0.1>, 0.04, <0.2, 1.5, -0.1>, 0.03
  }
  pigment { rgb <0.9, 0.36, 0.12> }
  finish { ambient 0.12 diffuse 0.7 specular 0.5 roughness 0.015 }
  rotate 360 * clock * y
}
