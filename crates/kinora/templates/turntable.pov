// ANIMATION 4000
// CLOCK seconds
// One turn of a model in a dark studio. It repeats without a stutter, since the last frame comes just before 4 seconds.
#version 3.7;
global_settings { assumed_gamma 1 }

// Put your own model here. Its bounding box is scaled to fit, and stood on the table.
#declare Model = union {
  #for (Ring, 0, 2)
    torus { 1 - 0.22*Ring, 0.08 rotate <90 - 35*Ring, 50*Ring, 0> }
  #end
  sphere { 0, 0.32 pigment { srgb <0.1, 0.6, 0.75> } finish { specular 0.8 roughness 0.003 reflection 0.1 } }
  pigment { srgb <1, 0.78, 0.4> }
  finish { diffuse 0.6 brilliance 2 specular 0.9 roughness 0.01 metallic reflection { 0.4 metallic } }
}

#declare Low = min_extent(Model);
#declare Size = max_extent(Model) - Low;
object {
  Model
  translate -Low - Size*<0.5, 0, 0.5>
  scale 2/max(Size.x, Size.y, Size.z)
  rotate y*From (0, 0) To (4, 360)
}

cylinder { -0.15*y, 0, 1.4 pigment { srgb 0.3 } finish { diffuse 0.7 reflection 0.25 } }
plane { y, -0.15 pigment { srgb <0.25, 0.28, 0.35> } finish { ambient 0 } }

camera { location <0, 2.2, -6> right x*image_width/image_height look_at 0.8*y angle 40 }
light_source {
  <-4, 7, -5> rgb <1.6, 1.45, 1.25>
  spotlight point_at 0 radius 8 falloff 28
  area_light 2*x, 2*z, 9, 9 adaptive 1 circular orient
}
light_source { <5, 3, 4> rgb <0.4, 0.6, 1> spotlight point_at y radius 5 falloff 25 shadowless }
