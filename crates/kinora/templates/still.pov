// Glass, gold and clay under an evening sky. With no duration, a scene is one picture.
#version 3.7;
global_settings { assumed_gamma 1 max_trace_level 8 }

// x runs to the right, y up, and z away from the camera.
camera { location <0, 1.8, -8> right x*image_width/image_height look_at 0.9*y angle 46 }
light_source { <-12, 10, -9> rgb <1.3, 1.15, 0.95> area_light 4*x, 4*z, 9, 9 adaptive 1 circular orient }

#declare Horizon = srgb <0.98, 0.85, 0.72>;
sky_sphere { pigment { gradient y color_map { [0 Horizon] [0.35 srgb <0.35, 0.55, 0.85>] } } }
fog { fog_type 2 distance 40 color Horizon fog_offset 0 fog_alt 1 }

plane { y, 0 pigment { checker srgb 0.85 srgb <0.55, 0.6, 0.68> } finish { diffuse 0.7 ambient 0.15 } }

sphere {
  <0, 1, 0>, 1
  pigment { rgbf <0.95, 1, 0.98, 1> }
  finish { specular 0.8 roughness 0.001 reflection { 0, 1 fresnel } conserve_energy }
  interior { ior 1.5 }
}
sphere {
  <-2.1, 0.8, 0.8>, 0.8
  pigment { srgb <1, 0.8, 0.4> }
  finish { diffuse 0.2 specular 0.8 roughness 0.005 metallic reflection { 0.75 metallic } }
}
superellipsoid {
  <0.2, 0.2> scale 0.7 rotate 35*y translate <2.2, 0.7, 0.8>
  pigment { srgb <0.85, 0.35, 0.25> }
  finish { diffuse 0.8 ambient 0.15 }
}
