// An ant, about 3 long, that stands on y = 0 and faces +z.

#macro Part(Name, Side, Pair) concat(Name, " ", str(Side, 0, 0), " ", str(Pair, 0, 0)) #end

#declare Skeleton = rig {
  joint "thorax" { <0, 0.55, 0> fixed }
  joint "head" { <0, 0.64, 0.45> parent "thorax" swing 35 }
  #for (Side, -1, 1, 2)
    joint Part("feeler", Side, 0) { <0.08*Side, 0.8, 0.88> parent "head" swing 40 }
    #for (Pair, -1, 1)
      #local Hip = <0.11*Side, 0.45, 0.17*Pair + 0.03>;
      #local Out = vrotate(x*Side, -y*Side*40*Pair) * (1 + 0.25*abs(Pair));
      joint Part("hip", Side, Pair) { Hip parent "thorax" swing 70 }
      joint Part("knee", Side, Pair) { Hip + 0.4*Out + 0.26*y parent Part("hip", Side, Pair) hinge vcross(y, Out), -75, 50 }
      joint Part("ankle", Side, Pair) { Hip + 0.66*Out - 0.3*y parent Part("knee", Side, Pair) hinge vcross(y, Out), -15, 15 }
      joint Part("foot", Side, Pair) { Hip + 0.88*Out - 0.44*y parent Part("ankle", Side, Pair) }
    #end
  #end
}

#declare Lacquer = finish { ambient 0.02 diffuse 0.8 brilliance 1.6 specular 0.55 roughness 0.012 reflection { 0.015, 0.5 falloff 5 } }
#declare Chitin = texture {
  pigment { bozo scale 0.12 color_map { [0.2 rgb <0.2, 0.016, 0.004>] [0.8 rgb <0.42, 0.075, 0.01>] } }
  normal { bumps 0.22 scale 0.014 }
  finish { Lacquer }
}
#declare Limb = texture { pigment { rgb <0.26, 0.045, 0.008> } finish { ambient 0.02 diffuse 0.8 specular 0.5 roughness 0.02 } }

// The gaster is an ellipsoid of overlapping plates, each with a pale edge.
#declare Gaster_Centre = <0, 0.62, -0.92>;
#declare Gaster_Radii = <0.34, 0.32, 0.5>;
#declare Plates = texture {
  pigment { gradient z color_map { [0 rgb <0.5, 0.17, 0.025>] [0.1 rgb <0.11, 0.012, 0.004>] [1 rgb <0.012, 0.003, 0.002>] } }
  normal { gradient z 0.5 slope_map { [0 <0, 6>] [0.08 <1, 0>] [1 <0, -1>] } }
  finish { Lacquer }
  scale 0.2
}

// Hairs grow wherever `trace` lands on the upper side of a shape.
#declare Chance = seed(8);
#macro Hairy(Shape, Centre, Count)
  union {
    object { Shape }
    #for (Hair, 1, Count)
      #local Way = vrotate(y, <170*rand(Chance) - 85, 0, 220*rand(Chance) - 110>);
      #local Root = trace(Shape, Centre + 2*Way, -Way);
      cone { Root, 0.003, Root + (Way - 0.7*z)*(0.04 + 0.05*rand(Chance)), 0.0005 pigment { rgb <1, 0.65, 0.3> } }
    #end
  }
#end

#declare Gaster = sphere { 0, 1 scale Gaster_Radii translate Gaster_Centre texture { Plates } }
#declare Gaster = Hairy(Gaster, Gaster_Centre, 90)

#declare Thorax = blob {
  threshold 0.3
  sphere { <0, 0.62, 0.24>, 0.27, 1 } sphere { <0, 0.58, 0.02>, 0.2, 1 } sphere { <0, 0.57, -0.18>, 0.19, 1 }
  cylinder { <0, 0.53, -0.45>, <0, 0.62, 0.55>, 0.075, 1 }
  sphere { 0, 0.13, 1 scale <1, 1.5, 0.55> translate <0, 0.62, -0.38> }
  texture { Chitin }
}
#declare Thorax = Hairy(Thorax, <0, 0.58, 0.1>, 24)

#declare Skull = blob {
  threshold 0.3
  #for (Side, -1, 1, 2) sphere { <0.07*Side, 0.72, 0.66>, 0.2, 1 } #end
  sphere { <0, 0.66, 0.8>, 0.25, 1 } sphere { <0, 0.58, 0.94>, 0.15, 1 }
  texture { Chitin }
}
#declare Head = union {
  Hairy(Skull, <0, 0.68, 0.75>, 24)
  #for (Side, -1, 1, 2)
    sphere { 0, 1 scale <0.05, 0.062, 0.075> translate <0.15*Side, 0.72, 0.8> pigment { rgb 0.003 } finish { Lacquer specular 1.5 } }
    sphere_sweep { linear_spline 3, <0.08*Side, 0.55, 0.97>, 0.04, <0.1*Side, 0.49, 1.1>, 0.028, <0.015*Side, 0.45, 1.19>, 0.005 texture { Limb } }
  #end
}

#declare Feeler = union {
  cone { <0.08, 0.78, 0.87>, 0.011, <0.25, 1.08, 0.98>, 0.016 }
  #for (Bead, 0, 1, 1/15) sphere { bezier(Bead, <0.25, 1.08, 0.98>, <0.33, 1.12, 1.25>, <0.4, 0.9, 1.42>), 0.018 + 0.004*Bead } #end
  texture { Limb }
}

// Gives the pose of an ant that has walked so far along +z from Start. It looks about as it goes.
#macro Walking(Start, Distance)
  rig {
    Skeleton
    turn "head", <5*sin(Distance), 12*sin(0.7*Distance + Start.x), 0>
    #for (Side, -1, 1, 2) turn Part("feeler", Side, 0), <16*sin(2.5*Distance + Side), 14*sin(1.8*Distance + 2*Side), 0> #end
    walk {
      feet { #for (Side, -1, 1, 2) #for (Pair, -1, 1) Part("foot", Side, Pair), #end #end }
      path { Start, Start + 60*z } gait "tripod" stride 1.05 lift 0.16 distance Distance
    }
  }
#end

// All of an ant but its gaster.
#macro Forebody(Pose)
  object { Thorax follow Pose, "thorax" }
  object { Head follow Pose, "head" }
  #for (Side, -1, 1, 2)
    object { Feeler scale <Side, 1, 1> follow Pose, Part("feeler", Side, 0) }
    #for (Pair, -1, 1)
      #local Hip = joint_position(Pose, Part("hip", Side, Pair));
      #local Knee = joint_position(Pose, Part("knee", Side, Pair));
      #local Ankle = joint_position(Pose, Part("ankle", Side, Pair));
      sphere_sweep {
        linear_spline 6,
        Hip, 0.04, (2*Hip + Knee)/3, 0.043, Knee, 0.022, (Knee + Ankle)/2, 0.024, Ankle, 0.014,
        joint_position(Pose, Part("foot", Side, Pair)), 0.008
        texture { Limb }
      }
    #end
  #end
#end
