// Three characters that are ready to walk: a robot, a dog and an ant. Each stands on y = 0 and faces z.
//
// NAME_Rig is the skeleton, NAME_Limbs() names its feet within a walk, and NAME_Body(Pose) is the object. The body's
// main parts have no texture, and so take the one that the scene gives the whole.

#ifndef (Biped_Rig)

#declare Character_Light = texture { pigment { rgb <0.85, 0.84, 0.8> } finish { specular 0.3 roughness 0.02 } }
#declare Character_Dark = texture { pigment { rgb <0.02, 0.025, 0.035> } finish { specular 0.6 roughness 0.006 } }
#declare Character_Glow = texture { pigment { rgb <0.35, 0.9, 1> } finish { emission 1 diffuse 0 ambient 0 } }

// The parts of a tapered rod with round ends.
#macro Character_Limb(Top, Top_Radius, Tip, Tip_Radius)
  sphere { Top, Top_Radius }
  cone { Top, Top_Radius, Tip, Tip_Radius }
  sphere { Tip, Tip_Radius }
#end

#declare Character_Sides = array[3] { "left ", "", "right " }
#declare Character_Rows = array[3] { "hind ", "middle ", "front " }

#declare Biped_Rig = rig {
  joint "pelvis" { <0, 0.84, 0> }
  joint "chest" { <0, 0.98, 0> parent "pelvis" swing 45 }
  joint "neck" { <0, 1.34, 0> parent "chest" swing 45 }
  joint "head" { <0, 1.8, 0> parent "neck" }
  #for (Side, -1, 1, 2)
    #local Name = Character_Sides[Side + 1];
    joint concat(Name, "shoulder") { <0.27*Side, 1.24, 0> parent "chest" }
    joint concat(Name, "elbow") { <0.31*Side, 0.99, -0.04> parent concat(Name, "shoulder") hinge x, -130, 15 }
    joint concat(Name, "hand") { <0.33*Side, 0.72, 0.03> parent concat(Name, "elbow") }
    joint concat(Name, "hip") { <0.11*Side, 0.8, 0> parent "pelvis" }
    joint concat(Name, "knee") { <0.11*Side, 0.45, 0.01> parent concat(Name, "hip") hinge x, -3, 150 }
    joint concat(Name, "foot") { <0.11*Side, 0.1, 0> parent concat(Name, "knee") }
    joint concat(Name, "toe") { <0.11*Side, 0.04, 0.18> parent concat(Name, "foot") }
  #end
}

#macro Biped_Limbs()
  feet { "left foot", "right foot" } arms { "left shoulder", "right shoulder" }
#end

#macro Biped_Body(Pose)
  union {
    sphere { 0, 1 scale <0.185, 0.12, 0.14> translate 0.83*y follow Pose, "pelvis" }
    union {
      cylinder { 0.88*y, y, 0.11 texture { Character_Dark } }
      superellipsoid { <0.65, 0.6> scale <0.225, 0.19, 0.16> translate 1.14*y }
      cylinder { <0, 1.17, 0.1>, <0, 1.17, 0.163>, 0.058 texture { Character_Light } }
      sphere { 0, 0.038 scale <1, 1, 0.4> translate <0, 1.17, 0.163> texture { Character_Glow } }
      follow Pose, "chest"
    }
    union {
      cylinder { 1.3*y, 1.42*y, 0.055 texture { Character_Dark } }
      superellipsoid { <0.6, 0.6> scale <0.235, 0.19, 0.2> translate 1.57*y texture { Character_Light } }
      superellipsoid { <0.5, 0.5> scale <0.18, 0.115, 0.1> translate <0, 1.565, 0.112> texture { Character_Dark } }
      #for (Side, -1, 1, 2)
        sphere { 0, 1 scale <0.028, 0.045, 0.014> translate <0.072*Side, 1.57, 0.208> texture { Character_Glow } }
        sphere { 0, 1 scale <0.04, 0.075, 0.075> translate <0.232*Side, 1.57, 0> }
      #end
      cylinder { 1.74*y, 1.83*y, 0.009 texture { Character_Dark } }
      sphere { 1.85*y, 0.03 }
      follow Pose, "neck"
    }
    #for (Side, -1, 1, 2)
      #local Name = Character_Sides[Side + 1];
      #local Flip = <Side, 1, 1>;
      union {
        sphere { <0.27, 1.24, 0>*Flip, 0.078 }
        cone { <0.27, 1.24, 0>*Flip, 0.056, <0.31, 0.99, -0.04>*Flip, 0.042 texture { Character_Light } }
        follow Pose, concat(Name, "shoulder")
      }
      union {
        sphere { <0.31, 0.99, -0.04>*Flip, 0.051 texture { Character_Dark } }
        cone { <0.31, 0.99, -0.04>*Flip, 0.04, <0.325, 0.79, 0.012>*Flip, 0.054 texture { Character_Light } }
        sphere { 0, 1 scale <0.055, 0.08, 0.066> translate <0.33, 0.725, 0.03>*Flip }
        sphere { <0.315, 0.75, 0.095>*Flip, 0.027 }
        follow Pose, concat(Name, "elbow")
      }
      union {
        Character_Limb(<0.11, 0.76, 0>*Flip, 0.08, <0.11, 0.5, 0.01>*Flip, 0.058)
        texture { Character_Light }
        follow Pose, concat(Name, "hip")
      }
      union {
        sphere { <0.11, 0.45, 0.01>*Flip, 0.064 texture { Character_Dark } }
        cone { <0.11, 0.45, 0.01>*Flip, 0.052, <0.11, 0.14, 0>*Flip, 0.072 texture { Character_Light } }
        follow Pose, concat(Name, "knee")
      }
      union {
        sphere { <0.11, 0.11, 0>*Flip, 0.06 texture { Character_Dark } }
        superellipsoid { <0.6, 0.6> scale <0.085, 0.055, 0.15> translate <0.11, 0.055, 0.05>*Flip }
        follow Pose, concat(Name, "foot")
      }
    #end
  }
#end

#declare Quadruped_Rig = rig {
  joint "pelvis" { <0, 0.56, -0.28> }
  joint "chest" { <0, 0.58, 0.28> parent "pelvis" swing 30 }
  joint "neck" { <0, 0.66, 0.36> parent "chest" swing 60 }
  joint "nose" { <0, 0.86, 0.78> parent "neck" }
  joint "tail" { <0, 0.64, -0.4> parent "pelvis" }
  joint "tail tip" { <0, 0.92, -0.56> parent "tail" }
  #for (Side, -1, 1, 2)
    #for (End, -1, 1, 2)
      #local Name = concat(Character_Rows[End + 1], Character_Sides[Side + 1]);
      joint concat(Name, "hip") { <0.13*Side, 0.52, 0.28*End> parent #if (End < 0) "pelvis" #else "chest" #end }
      joint concat(Name, "knee") { <0.13*Side, 0.28, 0.28*End - 0.05> parent concat(Name, "hip") hinge x, -140, 22 }
      joint concat(Name, "foot") { <0.13*Side, 0.055, 0.28*End> parent concat(Name, "knee") }
    #end
  #end
}

#macro Quadruped_Limbs()
  feet { "front left foot", "front right foot", "hind left foot", "hind right foot" }
#end

#macro Quadruped_Body(Pose)
  union {
    union { Character_Limb(<0, 0.58, -0.26>, 0.17, <0, 0.57, 0.24>, 0.195) follow Pose, "pelvis" }
    sphere { <0, 0.54, 0.31>, 0.145 texture { Character_Light } follow Pose, "chest" }
    union {
      Character_Limb(<0, 0.64, 0.33>, 0.12, <0, 0.84, 0.47>, 0.1)
      torus { 0.113, 0.022 rotate 35*x translate <0, 0.745, 0.4> pigment { rgb <0.7, 0.04, 0.03> } }
      sphere { <0, 0.91, 0.5>, 0.16 }
      union { Character_Limb(<0, 0.86, 0.58>, 0.09, <0, 0.85, 0.71>, 0.068) texture { Character_Light } }
      sphere { <0, 0.88, 0.77>, 0.032 texture { Character_Dark } }
      #for (Side, -1, 1, 2)
        sphere { <0.07*Side, 0.965, 0.62>, 0.025 texture { Character_Dark } }
        sphere { 0, 1 scale <0.03, 0.13, 0.075> rotate 18*Side*z translate <0.165*Side, 0.89, 0.47> pigment { rgb <0.12, 0.06, 0.03> } }
      #end
      follow Pose, "neck"
    }
    union {
      Character_Limb(<0, 0.64, -0.4>, 0.045, <0, 0.86, -0.526>, 0.032)
      union { Character_Limb(<0, 0.86, -0.526>, 0.033, <0, 0.92, -0.56>, 0.022) texture { Character_Light } }
      follow Pose, "tail"
    }
    #for (Side, -1, 1, 2)
      #for (End, -1, 1, 2)
        #local Name = concat(Character_Rows[End + 1], Character_Sides[Side + 1]);
        #local Paw = <0.13*Side, 0.055, 0.28*End>;
        #local Knee = Paw + <0, 0.225, -0.05>;
        union { Character_Limb(Paw + 0.465*y, 0.095 - 0.01*End, Knee, 0.052) follow Pose, concat(Name, "hip") }
        union {
          Character_Limb(Knee, 0.052, Paw, 0.042)
          sphere { 0, 1 scale <0.06, 0.055, 0.078> translate Paw + 0.018*z texture { Character_Light } }
          follow Pose, concat(Name, "knee")
        }
      #end
    #end
  }
#end

#declare Insect_Rig = rig {
  joint "thorax" { <0, 0.32, 0> }
  joint "waist" { <0, 0.34, -0.18> parent "thorax" swing 50 }
  joint "tail" { <0, 0.4, -0.76> parent "waist" }
  joint "neck" { <0, 0.37, 0.2> parent "thorax" swing 50 }
  #for (Side, -1, 1, 2)
    #local Name = Character_Sides[Side + 1];
    joint concat(Name, "feeler") { <0.05*Side, 0.56, 0.4> parent "neck" }
    joint concat(Name, "feeler tip") { <0.2*Side, 0.76, 0.68> parent concat(Name, "feeler") }
    #for (Row, -1, 1)
      #local Name = concat(Character_Rows[Row + 1], Character_Sides[Side + 1]);
      #local Hip = <0.08*Side, 0.29, 0.1*Row>;
      #local Out = vnormalize(<Side, 0, 0.85*Row>);
      joint concat(Name, "hip") { Hip parent "thorax" }
      joint concat(Name, "knee") { Hip + 0.26*Out + 0.14*y parent concat(Name, "hip") hinge vcross(y, Out) }
      joint concat(Name, "foot") { Hip + 0.48*Out - 0.27*y parent concat(Name, "knee") }
    #end
  #end
}

#macro Insect_Limbs()
  feet { "front left foot", "front right foot", "middle left foot", "middle right foot", "hind left foot", "hind right foot" }
#end

#macro Insect_Body(Pose)
  union {
    sphere { 0, 1 scale <0.12, 0.115, 0.22> translate 0.33*y follow Pose, "thorax" }
    union {
      sphere { 0, 1 scale <0.2, 0.19, 0.29> }
      #for (Band, -1, 1)
        torus { 0.196*sqrt(1 - 0.2*Band*Band), 0.01 rotate 90*x scale <1, 0.95, 1> translate 0.13*Band*z texture { Character_Dark } }
      #end
      translate <0, 0.39, -0.47>
      follow Pose, "waist"
    }
    union {
      sphere { 0, 1 scale <0.15, 0.14, 0.16> translate <0, 0.44, 0.34> }
      #for (Side, -1, 1, 2)
        sphere { <0.075*Side, 0.48, 0.435>, 0.062 texture { Character_Light } }
        sphere { <0.083*Side, 0.485, 0.473>, 0.033 texture { Character_Dark } }
      #end
      follow Pose, "neck"
    }
    #for (Side, -1, 1, 2)
      union {
        Character_Limb(<0.05*Side, 0.56, 0.4>, 0.012, <0.12*Side, 0.76, 0.48>, 0.01)
        Character_Limb(<0.12*Side, 0.76, 0.48>, 0.01, <0.2*Side, 0.76, 0.68>, 0.02)
        texture { Character_Dark }
        follow Pose, concat(Character_Sides[Side + 1], "feeler")
      }
      #for (Row, -1, 1)
        #local Name = concat(Character_Rows[Row + 1], Character_Sides[Side + 1]);
        #local Hip = <0.08*Side, 0.29, 0.1*Row>;
        #local Out = vnormalize(<Side, 0, 0.85*Row>);
        #local Knee = Hip + 0.26*Out + 0.14*y;
        union { Character_Limb(Hip, 0.034, Knee, 0.027) follow Pose, concat(Name, "hip") }
        union {
          Character_Limb(Knee, 0.022, Hip + 0.48*Out - 0.27*y, 0.016)
          texture { Character_Dark }
          follow Pose, concat(Name, "knee")
        }
      #end
    #end
  }
#end

#end
