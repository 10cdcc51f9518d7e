// ANIMATION 4000
// An iron ball and a rubber one fall together. Only the bounce and a squash that keeps the volume tell them apart.
// Poster: 0.6
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 3, -13> look_at <0, 2.9, 0> right x*image_width/image_height angle 55 }
sky_sphere { pigment { gradient y color_map { [0 rgb <0.8, 0.82, 0.85>] [0.4 rgb <0.25, 0.42, 0.75>] } } }
fog { distance 160 rgb <0.8, 0.82, 0.85> fog_type 2 fog_alt 2 }
light_source { <-7, 14, -9> rgb <1, 0.95, 0.85> area_light 3*x, 3*z, 5, 5 adaptive 1 circular orient }
light_source { <8, 5, -12> rgb <0.2, 0.24, 0.32> shadowless }
plane { y, 0 pigment { checker rgb <0.8, 0.74, 0.62>, rgb <0.68, 0.61, 0.5> scale 2 } }

// The times are chosen so that both land at once, 0.15 of the way through.
#macro Iron() From (0, 4.4) To_Using (0.222, 0, "bounce(2, 0.04)") #end
#macro Rubber() From (0, 4.4) To_Using (0.97, 0, "bounce(9, 0.55)") #end

sphere {
  y, 1
  pigment { rgb <0.2, 0.21, 0.24> }
  finish { diffuse 0.4 specular 0.7 roughness 0.006 metallic reflection { 0.6 metallic } }
  translate <-2, Iron(), 0>
}

// The faster it goes, the more it stretches in the air and the deeper it is pressed into the floor.
#declare Speed = max(abs(Rubber() - lag(0.005, Rubber())), abs(Rubber() - lag(-0.005, Rubber())))/0.3;
#declare Dent = 0.75*Speed;
#declare Lift = Rubber() - Dent;
sphere {
  y, 1
  pigment { rgb <0.9, 0.08, 0.05> }
  finish { specular 0.25 roughness 0.04 }
  scale squash(1 + select(Lift, 0.65*Lift, 0.3*Speed*min(1, 3*Lift)))
  translate <2, max(0, Lift), 0>
}
