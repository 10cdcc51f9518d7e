// ANIMATION 2000
// A lofted car gallops: a wave in space and time modulates its control points, and its stripes flow with the clock.
// Poster: 0.3
#version 3.7;
global_settings { assumed_gamma 1 max_trace_level 4 }
camera { location <5, 1.9, -6> look_at <0.1, 0.65, 0> angle 42 right x * image_width / image_height }
light_source { <2, 12, -7> rgb 1.15 area_light 4 * x, 4 * z, 5, 5 adaptive 1 }
light_source { <9, 3, -2> rgb <0.3, 0.3, 0.4> shadowless }
sky_sphere { pigment { gradient y color_map { [0 rgb <1, 0.9, 0.75>] [0.5 rgb <0.25, 0.5, 0.9>] } } }
fog { distance 160 rgb <1, 0.9, 0.75> fog_type 2 fog_offset 0 fog_alt 1 }
plane { y, 0 pigment { rgb <0.13, 0.14, 0.17> } finish { ambient 0.2 diffuse 0.7 reflection 0.06 } }
#for (Dash, -14, 4)
  box { <0, 0, -1.7>, <1, 0.002, -1.58> translate (Dash - mod(4 * clock, 1)) * 2 * x pigment { rgb 0.9 } }
#end

#macro Rib(X, Low, High, Wide)
  { <X, Low, 0>, <X, Low, -Wide>, <X, Low, -Wide>, <X, High, -Wide * 1.05>, <X, High, 0>, <X, High, Wide * 1.05>, <X, Low, Wide>, <X, Low, Wide> }
#end
#declare Wave = function { 0.11 * sin(1.7 * x + 4 * pi * clock) * (0.4 + y) }

bspline {
  closed u
  loft {
    section Rib(-2.2, 0.6, 0.6, 0) section Rib(-2.12, 0.42, 0.8, 0.55) section Rib(-1.7, 0.32, 1, 0.85)
    section Rib(-1, 0.3, 1.03, 0.9) section Rib(0, 0.3, 0.95, 0.82) section Rib(1, 0.3, 1, 0.9)
    section Rib(1.7, 0.32, 0.92, 0.85) section Rib(2.2, 0.4, 0.7, 0.55) section Rib(2.3, 0.54, 0.54, 0)
  }
  refine v 4
  modulate y, function { Wave(x, y, z) }
  pigment {
    uv_mapping function { abs(u - 0.5) + 0.006 * sin(40 * v + 8 * pi * clock) }
    color_map { [0.012 rgb <0.7, 0.02, 0.02>] [0.014 rgb 0.95] [0.04 rgb 0.95] [0.042 rgb <0.7, 0.02, 0.02>] }
  }
  finish { ambient 0.12 diffuse 0.7 specular 0.7 roughness 0.004 reflection { 0.04, 0.5 falloff 4 } }
}
bspline {
  closed u
  loft {
    section Rib(-1.6, 0.85, 0.85, 0) section Rib(-1.3, 0.7, 1.15, 0.5) section Rib(-0.6, 0.7, 1.5, 0.68)
    section Rib(0.1, 0.7, 1.45, 0.68) section Rib(0.7, 0.7, 1.08, 0.55) section Rib(0.9, 0.82, 0.82, 0)
  }
  refine v 4
  modulate y, function { Wave(x, y, z) }
  pigment { rgb <0.01, 0.03, 0.06> }
  finish { specular 1 roughness 0.002 reflection { 0.2, 0.9 falloff 3 } }
}
#for (Axle, -1, 1, 2) #for (Side, -1, 1, 2)
  union {
    bspline { revolve { <0.2, -0.13>, <0.42, -0.17>, <0.42, 0.17>, <0.2, 0.13> } closed v pigment { rgb 0.025 } finish { specular 0.2 } }
    sphere { 0, 0.25 scale <1, 0.55, 1> pigment { rgb 0.7 } finish { diffuse 0.3 reflection 0.6 specular 1 } }
    rotate 90 * x
    translate <1.3 * Axle, 0.41, 0.84 * Side>
  }
  sphere {
    <1.98, 0.68 + Wave(1.98, 0.68, 0), 0.47 * Side>, 0.14
    pigment { rgb <1, 0.92, 0.65> } finish { emission 0.7 specular 1 }
  }
#end #end
