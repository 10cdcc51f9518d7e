// ANIMATION 6000
// A flowerpot walks into the sun, and its bud opens. A rig, a morphing B-spline surface and a cel title share one scene.
// Poster: 5.8
#version 3.7;
global_settings { assumed_gamma 1 }
#default { finish { diffuse 0.75 ambient 0.28 } }

camera { location <0, 5.2, -10.5> right x*image_width/image_height look_at <0.2, 1.75, 0> angle 44 }
light_source { <-5, 12, -8> rgb <1.1, 1, 0.85> area_light 2*x, 2*z, 5, 5 adaptive 1 }
plane { y, 0 pigment { cylindrical scale 16 color_map { [0 srgb <0.1, 0.3, 0.4>] [1 srgb <0.45, 0.75, 0.68>] } } }

// The walker: four legs under a pot, and a stem that sways.
#macro Part(Name, Leg) concat(Name, str(Leg, 0, 0)) #end

#declare Skeleton = rig {
  joint "pot" { 1*y fixed }
  joint "stem" { 1.7*y parent "pot" }
  #for (Leg, 0, 3)
    #declare Out = vrotate(z, (45 + 90*Leg)*y);
    joint Part("hip", Leg) { 0.42*Out + 0.9*y parent "pot" }
    joint Part("knee", Leg) { 0.95*Out + 0.85*y parent Part("hip", Leg) hinge vcross(y, Out), -70, 60 }
    joint Part("foot", Leg) { 1.05*Out + 0.08*y parent Part("knee", Leg) }
  #end
}

#declare Pose = rig {
  Skeleton
  turn "stem", <10, 0, 7*sin(8*pi*clock)*(1 - clock)>
  walk {
    feet { #for (Leg, 0, 3) Part("foot", Leg), #end }
    path { <-5, 0, 3>, <-1, 0, 2.2>, <1.7, 0, 0.8>, <1.9, 0, -0.8> }
    stride 0.9 lift 0.25
    progress From (0, 0) Using ("out-sine", 1, 1, "") To (0.68, 1)
  }
}

union {
  cone { 0.72*y, 0.42, 1.55*y, 0.6 }
  difference { cylinder { 1.5*y, 1.75*y, 0.68 } cylinder { 1.68*y, 2*y, 0.58 pigment { srgb <0.25, 0.16, 0.1> } } }
  #for (Side, -1, 1, 2)
    sphere { <0.19*Side, 1.25, 0.47>, 0.13 pigment { rgb 1 } }
    sphere { <0.19*Side, 1.27, 0.56>, 0.065 pigment { rgb 0 } finish { specular 1 roughness 0.005 } }
  #end
  pigment { srgb <0.86, 0.45, 0.28> }
  follow Pose, "pot"
}
#for (Leg, 0, 3)
  #declare Knee = joint_position(Pose, Part("knee", Leg));
  #declare Foot = joint_position(Pose, Part("foot", Leg));
  union {
    cylinder { joint_position(Pose, Part("hip", Leg)), Knee, 0.06 }
    cone { Knee, 0.06, Foot, 0.04 }
    sphere { Knee, 0.1 }
    sphere { Foot, 0.09 }
    pigment { srgb <0.2, 0.2, 0.25> } finish { specular 0.5 }
  }
#end

// The flower: five rings of control points, each given as <radius, height>. Notch pulls in every fourth, to part the petals.
#macro Corolla(Rings, Notch)
  bspline {
    size 24, 5 closed u
    points {
      #for (Ring, 0, 4) #for (Spoke, 0, 23)
        #local Cut = (mod(Spoke, 4) = 0 ? 1 - Notch*Ring/4 : 1);
        vrotate(<Rings[Ring].x*Cut, Rings[Ring].y, 0>, 15*Spoke*y),
      #end #end
    }
  }
#end
#declare Bud = Corolla(array[5] { <0.04, 0>, <0.4, 0.1>, <0.42, 0.5>, <0.2, 0.85>, <0.02, 1.05> }, 0.3)
#declare Flower = Corolla(array[5] { <0.04, 0>, <0.3, 0.03>, <0.55, 0.4>, <1, 0.55>, <1.35, 0.35> }, 0.85)

union {
  cylinder { 1.6*y, 2.75*y, 0.05 pigment { srgb <0.3, 0.6, 0.2> } }
  union {
    object {
      inbetween { Bud, Flower, From (0.55, 0) Using ("out-back", 1, 1, "") To (0.88, 1) }
      pigment { cylindrical scale 1.4 color_map { [0 srgb <1, 0.9, 0.92>] [0.8 srgb <0.92, 0.2, 0.42>] } }
      double_illuminate
    }
    sphere { 0.27*y, 0.2 pigment { srgb <1, 0.8, 0.15> } }
    rotate 18*x translate 2.7*y
  }
  follow Pose, "stem"
}

cel { text "Bloom" size 160 at <240, 700> fill rgb 1 opacity From (0.72, 0) To (0.9, 1) }
