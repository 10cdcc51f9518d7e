// Spotlights and cylinder lights.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { orthographic location 6*y direction -y up 6*z right 8*x }
plane { y, 0 pigment { rgb 1 } finish { ambient 0.02 diffuse 0.9 } }
#macro Above(X, Z) <X, 3, Z> rgb 0.8 #end
light_source { Above(-2.7, 1.5) spotlight point_at <-2.7, 0, 1.5> radius 10 falloff 22 }
light_source { Above(0, 1.5) spotlight point_at <0, 0, 1.5> radius 20 falloff 12 tightness 20 }
light_source { <2.7, 3, 1.5> rgb <0, 0, 0.1> spotlight parallel point_at <2.5, 0, 1.5> radius 8 falloff 20 }
light_source { Above(-2.7, -1.5) cylinder point_at <-2.5, 0, -1.5> radius 0.4 falloff 1.2 }
light_source { Above(0, -1.5) cylinder point_at <0, 0, -1.5> radius 2 falloff 1.1 tightness 0.5 }
light_source { Above(4.7, -1.5) cylinder point_at <2.7, 0, -1.5> radius 0 falloff 1 fade_distance 2 fade_power 1.5 }
cylinder { <-4, 1, -1.4>, <4, 1, 1.6>, 0.15 pigment { rgb x } }
