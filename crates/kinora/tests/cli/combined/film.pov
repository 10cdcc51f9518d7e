// FRAME_RATE 10
// Shots, sound, a skinned model, data and a formula in one film. It needs crane.glb and beat.wav of the examples.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 1.5, -4> look_at 0 right x*image_width/image_height }
light_source { <4, 9, -6> rgb 1 }
background { rgb <0.05, 0.1, 0.2> }
sound { "beat.wav" }

#shot ("Crane", 0.4)
  model { "crane.glb" pose rig { "crane.glb" animation "Flap" time clock } rotate 30*y }
#end
#shot ("Data", 0.4, dissolve 0.2)
  spheres {
    data { "points.csv" "x", "y", "z" } radius 0.5 colormap "viridis", data { "points.csv" "heat" }, 0, 10
    rotate 200*clock*y
  }
#end
#shot ("Formula", 0.4)
  cel { math "e^{i\pi} = -1" size 250 at <500, 500> fill rgb 1 fx write { From (0, 0.3) To (0.3, 1) } }
#end
