// ANIMATION 5000
// A hand of lace opens and lets a light go. It is five B-spline tubes, shown only by their curves of constant u and v.
// Poster: 3.6
#version 3.7;
global_settings { assumed_gamma 1 }
background { rgb <0.004, 0.007, 0.02> }

camera { location <1.6, 1.5, -7.4> look_at <0.15, 1.12, 0> angle 49 right x*image_width/image_height }
light_source { <-8, 7, -6> rgb <1.1, 0.8, 0.5> }
light_source { <9, 2, 4> rgb <0.2, 0.7, 1.5> shadowless }

// One cross-section of a tube: eight control points round a centre.
#macro Section(Centre, Wide, Deep, Angles)
  #for (Corner, 0, 7) Centre + vrotate(vrotate(1.1*x, 45*Corner*y)*<Wide, 0, Deep>, Angles), #end
#end

// A tube runs up the arm and through the palm to its knuckle, and goes on as a finger of three bones.
#macro Finger(Knuckle, Length, Girth, Spread, Roll, Cue)
  #local Curl = From (Cue, 62 + Roll/2) To_Using (Cue + 0.4, 11, "in-out-sine");
  #local Angles = <0, Roll, Spread*(1 - Curl/90)>;
  #local Joint = Knuckle;
  #local Tube = bspline {
    size 8, 13 closed u
    points {
      Section(<0.3*Knuckle.x, -2.2, 0>, 0.4, 0.42, 0)
      Section(<0.25*Knuckle.x, -0.9, 0>, 0.3, 0.32, 0)
      Section(<0.25*Knuckle.x, -0.25, 0>, 0.24, 0.24, 0)
      Section(<0.7*Knuckle.x, 0.25*Knuckle.y, 0.6*Knuckle.z - 0.04>, 0.33, 0.31, 0)
      Section(Knuckle*<0.95, 0.7, 1>, 0.27, 0.22, Angles)
      #for (Bone, 0, 2)
        #local Thick = Girth*(1 - 0.12*Bone);
        #local Reach = Length*(0.44 - 0.105*Bone);
        Section(Joint, 1.1*Thick, 1.1*Thick, Angles - 0.5*Curl*x)
        #local Angles = Angles - Curl*x;
        Section(Joint + vrotate(0.5*Reach*y, Angles), 0.9*Thick, 0.9*Thick, Angles)
        #local Joint = Joint + vrotate(Reach*y, Angles);
      #end
      Section(Joint, 0.75*Girth, 0.7*Girth, Angles)
      Section(Joint, 0, 0, Angles)
    }
  }
  object { Tube pigment { rgb <0.004, 0.008, 0.025> } no_shadow }
  bspline { Tube look fibres { count 14, 64 radius 0.007 } }
#end

union {
  Finger(<-0.82, 0.55, -0.25>, 1.1, 0.2, 48, -30, 0)
  Finger(<-0.53, 1.38, 0>, 1.42, 0.165, 11, 0, 0.06)
  Finger(<-0.16, 1.46, 0.04>, 1.56, 0.17, 0, 0, 0.12)
  Finger(<0.2, 1.39, 0>, 1.45, 0.16, -10, 0, 0.18)
  Finger(<0.53, 1.24, -0.05>, 1.15, 0.14, -24, 0, 0.24)
  pigment { gradient y scale 6 translate -2.3*y color_map { [0.15 rgb <0.004, 0.007, 0.02>] [0.4 rgb <0.75, 0.4, 0.16>] [0.8 rgb <1, 0.85, 0.6>] } }
  finish { ambient 0.25 diffuse 0.8 }
  rotate <8, 0, -14> translate <-0.3, -0.25, 0>
}

// The light that it holds.
#declare Spark = bezier(From (0.3, 0) To_Using (1, 1, "smooth"), <-0.15, 0.7, -0.5>, <0, 0.7, -2>, <2.2, 0.7, -1.5>, <1.9, 2.2, -1>);
light_source { Spark rgb <5, 2.6, 0.9> fade_distance 0.6 fade_power 2 }
sphere {
  0, 1 hollow no_shadow pigment { rgbt 1 }
  interior { media { emission 1 density { spherical poly_wave 5 color_map { [0 rgb 0] [0.15 rgb <1, 0.35, 0.06>] [0.6 rgb <16, 11, 5>] } } } }
  scale 0.7 translate Spark
}
