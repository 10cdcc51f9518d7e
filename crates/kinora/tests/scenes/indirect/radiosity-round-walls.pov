// tolerance: sampled
// Walls at whole numbers, where probes must not stand in the corners.
#version 3.7;
global_settings { assumed_gamma 1 radiosity { count 300 error_bound 0.8 pretrace_end 0.01 } }
camera { location -3.4*z look_at 0 angle 50 }
light_source { 0.9*y rgb 0.8 }
union { plane { y, -1 } plane { -y, -1 } plane { -z, -1 } pigment { rgb 1 } }
plane { x, -1 pigment { rgb x } }
plane { -x, -1 pigment { rgb y } }
