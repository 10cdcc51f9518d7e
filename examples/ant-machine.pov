// ANIMATION 12000
// Ants march through the gates, tubes and gears of a machine, which turns out to be an ant and walks off into the dark.
// One rig and one `walk` move them all.
// Poster: 8.9

#version 3.7;
global_settings { assumed_gamma 1 max_trace_level 6 adc_bailout 0.02 ambient_light 0.4 }

#declare Seconds = 12 * clock;
#declare Size = 24;        // the machine is this many times as large as an ant
#declare Ants = 14;
#declare Speed = 2;

// ---------------------------------------------------------------- The rig

#macro Part(Name, Side, Pair) concat(Name, " ", str(Side, 0, 0), " ", str(Pair, 0, 0)) #end

#declare Skeleton = rig {
  joint "thorax" { <0, 0.55, 0> fixed }
  joint "head" { <0, 0.6, 0.45> parent "thorax" swing 35 }
  joint "gaster" { <0, 0.55, -0.42> parent "thorax" swing 25 }
  #for (Side, -1, 1, 2)
    joint Part("feeler", Side, 0) { <0.1 * Side, 0.8, 0.92> parent "head" swing 40 }
    #for (Pair, -1, 1)
      #declare Hip = <0.15 * Side, 0.46, 0.2 * Pair>;
      #declare Out = vrotate(x * Side, -y * Side * 42 * Pair) * (1 + 0.2 * abs(Pair));
      joint Part("hip", Side, Pair) { Hip parent "thorax" swing 70 }
      joint Part("knee", Side, Pair) { Hip + 0.36 * Out + 0.3 * y parent Part("hip", Side, Pair) hinge vcross(y, Out), -75, 50 }
      joint Part("ankle", Side, Pair) { Hip + 0.62 * Out - 0.3 * y parent Part("knee", Side, Pair) hinge vcross(y, Out), -15, 15 }
      joint Part("foot", Side, Pair) { Hip + 0.78 * Out - 0.45 * y parent Part("ankle", Side, Pair) }
    #end
  #end
}

#macro Feet() #for (Side, -1, 1, 2) #for (Pair, -1, 1) Part("foot", Side, Pair), #end #end #end

#macro Fidget(Time)
  turn "head", <5 * sin(2.3 * Time), 14 * sin(1.7 * Time), 0>
  turn "gaster", <3 * sin(5 * Time), 5 * sin(3.1 * Time), 0>
  #for (Side, -1, 1, 2) turn Part("feeler", Side, 0), <18 * sin(6 * Time + Side), 16 * sin(4.3 * Time + 2 * Side), 0> #end
#end

// ---------------------------------------------------------------- An ant

#declare Chitin = texture { pigment { rgb <0.62, 0.055, 0.01> } finish { diffuse 0.8 brilliance 1.5 specular 0.9 roughness 0.008 } }
#declare Limb = texture { pigment { rgb <0.42, 0.06, 0.015> } finish { diffuse 0.8 specular 0.6 roughness 0.02 } }
#declare Chance = seed(8);

// An egg that narrows towards +z by Taper, with grooves round it and hairs wherever `trace` lands.
#macro Segment(Centre, Radii, Taper, Grooves, Hairs)
  #local Shell = isosurface {
    function { sqrt((x * x + y * y) * pow(1 + Taper * z, 2) + z * z) - 1 + Grooves * pow(sin(6 * z), 8) }
    contained_by { sphere { 0, 1.15 } } max_gradient 2.4
    scale Radii translate Centre
  }
  union {
    object { Shell texture { Chitin } }
    #for (Hair, 1, Hairs)
      #local Way = vrotate(y, <170 * rand(Chance) - 85, 0, 220 * rand(Chance) - 110>) * Radii;
      #local Normal = <0, 0, 0>;
      #local Root = trace(Shell, Centre + 2 * Way, -Way, Normal);
      cone { Root, 0.006, Root + (vnormalize(Way) - 0.5 * z) * (0.06 + 0.06 * rand(Chance)), 0.001 }
    #end
    pigment { rgb <1, 0.7, 0.35> }
  }
#end

#declare Thorax = union {
  Segment(<0, 0.55, 0.06>, <0.18, 0.19, 0.4>, -0.25, 0.07, 20)
  sphere { <0, 0.58, -0.38>, 0.09 texture { Chitin } }
}
#declare Gaster = Segment(<0, 0.6, -0.92>, <0.34, 0.33, 0.5>, -0.2, 0.035, 70)
#declare Head = union {
  Segment(<0, 0.64, 0.73>, <0.24, 0.21, 0.3>, 0.25, 0, 24)
  #for (Side, -1, 1, 2)
    sphere { <0.17 * Side, 0.71, 0.81>, 0.085 pigment { rgb 0.005 } finish { specular 1.5 roughness 0.004 } }
    sphere_sweep { linear_spline 3, <0.1 * Side, 0.56, 0.93>, 0.05, <0.13 * Side, 0.52, 1.09>, 0.035, <0.03 * Side, 0.5, 1.18>, 0.008 }
  #end
  texture { Limb }
}

#macro Ant(Pose)
  object { Thorax follow Pose, "thorax" }
  object { Gaster follow Pose, "gaster" }
  object { Head follow Pose, "head" }
  #for (Side, -1, 1, 2)
    sphere_sweep {
      linear_spline 3, <0.1 * Side, 0.78, 0.9>, 0.02, <0.24 * Side, 1.12, 1>, 0.016, <0.42 * Side, 1, 1.48>, 0.024
      texture { Limb } follow Pose, Part("feeler", Side, 0)
    }
    #for (Pair, -1, 1)
      sphere_sweep {
        linear_spline 4,
        joint_position(Pose, Part("hip", Side, Pair)), 0.06, joint_position(Pose, Part("knee", Side, Pair)), 0.04,
        joint_position(Pose, Part("ankle", Side, Pair)), 0.024, joint_position(Pose, Part("foot", Side, Pair)), 0.016
        texture { Limb }
      }
    #end
  #end
#end

// ---------------------------------------------------------------- The machine, in ants' units

#macro Metal(Colour) texture { pigment { rgb Colour } finish { ambient 0.03 diffuse 0.45 brilliance 2.5 specular 1.1 roughness 0.02 metallic reflection { 0.35 metallic } } } #end
#macro Glow(Colour) texture { pigment { rgb Colour } finish { emission 1 diffuse 0.2 } } #end
#declare Brass = Metal(<0.95, 0.6, 0.16>)
#declare Copper = Metal(<0.8, 0.3, 0.12>)
#declare Steel = Metal(<0.42, 0.5, 0.58>)
#declare Enamel = texture { pigment { rgb <0.015, 0.2, 0.24> } finish { diffuse 0.8 specular 0.5 roughness 0.02 } }

#declare Route = array[19] {
  <5, 13, -27>, <4.6, 13.5, -22.5>, <2.4, 13, -18.4>, <1.6, 13, -14>, <1.6, 13, -6>, <1.6, 13.6, 0>, <1.6, 13, 6>, <1.6, 13, 14>,
  <3, 13, 18.6>, <0, 13, 21.8>, <-3, 13, 18.6>, <-1.6, 13, 14>, <-1.6, 13, 6>, <-1.6, 13, -6>, <-1.6, 13, -14>,
  <-4.6, 13, -22.5>, <-4.4, 13, -29.5>, <1, 13, -32>, <5, 13, -27>
}
#declare Lap = path_length(Route);
#macro Along(Distance) rotate path_turn(Distance / Lap, Route) translate path_point(Distance / Lap, Route) #end

#declare Deck = union {
  #for (Slat, 0, 299)
    box { <-1.3, -0.15, -0.3>, <1.3, 0.01 * mod(Slat, 2), 0.3> pigment { rgb <0.2, 0.25, 0.27> * (1 - 0.25 * mod(Slat, 2)) } Along(Slat * Lap / 300) }
  #end
}

// It lies across x. All gears have teeth of one size, so any two mesh.
#macro Gear(Teeth)
  #local Radius = Teeth / 8;
  union {
    difference { cylinder { -0.25 * x, 0.25 * x, Radius - 0.16 } cylinder { -x, x, Radius * 0.8 - 0.2 } }
    #for (Tooth, 1, Teeth) box { <-0.22, Radius - 0.2, -0.16>, <0.22, Radius + 0.15, 0.16> rotate x * 360 * Tooth / Teeth } #end
    #for (Spoke, 1, 6) cone { 0, Radius * 0.09, y * Radius * 0.82, Radius * 0.05 rotate x * 60 * Spoke } #end
    cylinder { -0.45 * x, 0.45 * x, Radius * 0.17 texture { Steel } }
  }
#end
#declare Counts = array[3] { 12, 20, 32 }
#declare Gears = array[3]
#for (Kind, 0, 2) #declare Gears[Kind] = object { Gear(Counts[Kind]) } #end

// A train of gears: each of the given kind, at the given angle about x from the one before.
#macro Train(Start, Kinds, Angles)
  #local Centre = Start;
  #local Teeth = Counts[Kinds[0]];
  #local Turn = Seconds * 720 / Teeth;
  #for (Number, 0, dimension_size(Kinds, 1) - 1)
    #if (Number > 0)
      #local Next = Counts[Kinds[Number]];
      #local Centre = Centre + vrotate(y * (Teeth + Next) / 8, x * Angles[Number]);
      #local Turn = Angles[Number] + 180 + (180 + (Angles[Number] - Turn) * Teeth) / Next;
      #local Teeth = Next;
    #end
    object { Gears[Kinds[Number]] rotate x * Turn translate Centre texture { #if (mod(Number, 2)) Copper #else Brass #end } }
  #end
#end

// An enamelled bowl under a cage of ribs.
#macro Hull(Centre, Radii, Ribs)
  union {
    sphere { 0, 1 scale Radii clipped_by { plane { y, 12.4 - Centre.y } } texture { Enamel } }
    #for (Rib, 1, Ribs)
      #local Angle = pi * Rib / (Ribs + 1);
      torus { Radii.x * sin(Angle), 0.2 rotate x * 90 scale <1, Radii.y / Radii.x, 1> translate z * Radii.z * cos(Angle) }
    #end
    torus { Radii.x * sqrt(1 - pow((12.4 - Centre.y) / Radii.y, 2)), 0.3 scale <1, 1, Radii.z / Radii.x> translate y * (12.4 - Centre.y) }
    torus { Radii.y, 0.25 rotate z * 90 scale <1, 1, Radii.z / Radii.y> }
    texture { Brass } translate Centre
  }
#end

#macro Tube(Start, End)
  union {
    cylinder { Start, End, 1.55 open no_shadow pigment { rgbt <0.3, 0.8, 0.9, 0.9> } finish { emission 0.3 specular 0.7 roughness 0.002 } }
    #for (Ring, 0, 3) torus { 1.55, 0.11 rotate x * 90 translate Start + (End - Start) * Ring / 3 texture { Brass } } #end
  }
#end

// A portcullis that lifts for each ant, and a lamp that says so.
#declare March = 1.5 + Speed * Seconds;
#macro Gate(Distance)
  #local Gap = Lap / Ants;
  #local Nearest = abs(mod(March - Distance + 100.5 * Gap, Gap) - Gap / 2);
  #local Open = min(1, max(0, (2.9 - Nearest) / 1.1));
  union {
    #for (Side, -1, 1, 2) cylinder { <1.4 * Side, -0.3, 0>, <1.4 * Side, 3.3, 0>, 0.12 } sphere { <1.4 * Side, 3.3, 0>, 0.2 } #end
    cylinder { <-1.4, 3.3, 0>, <1.4, 3.3, 0>, 0.1 }
    union {
      #for (Bar, -3, 3) cone { <0.36 * Bar, 0, 0>, 0.02, <0.36 * Bar, 1.5, 0>, 0.07 } #end
      #for (Bar, 1, 2) cylinder { <-1.4, 0.7 * Bar, 0>, <1.4, 0.7 * Bar, 0>, 0.05 } #end
      texture { Steel } translate y * 1.6 * Open * Open * (3 - 2 * Open)
    }
    sphere { 3.65 * y, 0.3 Glow(<1, 0.04, 0.02> + <-0.9, 1, 0.2> * Open) }
    texture { Brass } Along(Distance)
  }
#end

#declare Frame = union {
  object { Deck }
  Hull(<0, 14, -25.5>, <8.6, 8.6, 12.5>, 7)
  Hull(<0, 13.4, 0>, <4.8, 5, 8.5>, 5)
  Hull(<0, 14, 18.5>, <5.8, 5.6, 6.6>, 5)
  cylinder { <0, 11, -16>, <0, 11, 15>, 1.1 texture { Steel } }
  cone { <0, 13, -37>, 1.6, <0, 12, -42>, 0 texture { Brass } }
  #for (Side, -1, 1, 2)
    Tube(<1.6 * Side, 13.6, -14>, <1.6 * Side, 13.6, -7>)
    Tube(<1.6 * Side, 13.6, 7>, <1.6 * Side, 13.6, 13.6>)
    sphere { <4.2 * Side, 16.4, 21>, 2 Glow(<1, 0.42, 0.04>) }
    torus { 2, 0.3 rotate <0, -35 * Side, 0> rotate z * 70 * Side rotate -y * 30 * Side translate <4.2 * Side, 16.4, 21> texture { Brass } }
    sphere_sweep { linear_spline 3, <2.6 * Side, 11.8, 23>, 1.2, <3.4 * Side, 10.8, 27>, 0.85, <0.8 * Side, 10.2, 29.6>, 0.15 texture { Steel } }
  #end
}

// ---------------------------------------------------------------- Everybody walks

#declare Machine = rig {
  Skeleton scale Size
  Fidget(Seconds / 3)
  walk {
    feet { Feet() } path { <0, 0, 0>, <0, 0, 100> } stride 15 lift 4
    distance 4.5 * pow(max(0, Seconds - 7.6), 1.35)
  }
}

union {
  object { Frame }
  Train(<0, 15.6, -26.4>, array[4] { 2, 1, 0, 0 }, array[4] { 0, 75, 10, 150 })
  Train(<-1.4, 16.5, -33>, array[3] { 0, 1, 0 }, array[3] { 0, 65, 90 })
  Train(<0, 16.6, -4>, array[3] { 0, 1, 0 }, array[3] { 0, 80, 100 })
  Train(<0, 16.4, 18>, array[1] { 1 }, array[1] { 0 })
  Gate(10.5) Gate(31.5) Gate(Lap - 31)
  #for (Number, 0, Ants - 1)
    #declare Walker = rig {
      Skeleton
      Fidget(Seconds + 3 * Number)
      walk { feet { Feet() } path { Route } ground Deck gait "tripod" stride 0.8 lift 0.16 distance March + Number * Lap / Ants }
    }
    Ant(Walker)
  #end
  light_source { <3, 18.5, -20> rgb <1, 0.62, 0.3> * 1.1 fade_distance 7 fade_power 2 shadowless }
  light_source { <8, 16, -10> rgb <0.5, 0.8, 1> * 0.8 fade_distance 6 fade_power 2 shadowless }
  hollow scale 1 / Size follow Machine, "thorax"
}

#for (Side, -1, 1, 2)
  union {
    sphere_sweep { linear_spline 3, <0.1 * Side, 0.76, 0.88>, 0.02, <0.24 * Side, 1.15, 1>, 0.014, <0.42 * Side, 1.05, 1.45>, 0.01 texture { Brass } }
    sphere { <0.42 * Side, 1.05, 1.45>, 0.035 Glow(<0.3, 1, 0.9>) }
    follow Machine, Part("feeler", Side, 0)
  }
  #for (Pair, -1, 1)
    #declare Hip = joint_position(Machine, Part("hip", Side, Pair));
    #declare Knee = joint_position(Machine, Part("knee", Side, Pair));
    #declare Ankle = joint_position(Machine, Part("ankle", Side, Pair));
    #declare Foot = joint_position(Machine, Part("foot", Side, Pair));
    union {
      sphere { Hip, 1.5 } sphere { Knee, 1.25 } sphere { Ankle, 0.8 }
      cone { Hip, 1, Knee, 0.75 texture { Enamel } }
      cylinder { Knee, (Knee + Ankle) / 2, 0.8 texture { Copper } }
      cylinder { Knee, Ankle, 0.42 texture { Steel } }
      cone { Ankle, 0.6, Foot, 0.2 }
      texture { Brass }
    }
  #end
#end

// ---------------------------------------------------------------- Stage, camera and title

plane { y, 0 pigment { checker rgb <0.035, 0.06, 0.1> rgb <0.05, 0.08, 0.13> scale 14 rotate y * 30 } finish { diffuse 0.9 } }
light_source { <150, 210, 90> rgb <1.5, 1.35, 1.15> }
light_source { <-60, 50, -120> rgb <0.25, 0.45, 0.8> shadowless }

// The camera keeps beside the first ant, and then backs away at a steady rate of growth.
#declare Range = 4.3 * pow(22, From (0.2, 0) Using ("S", 1, 1, "") To (0.4, 0.16) To (0.5, 0.18) Using ("S", 1, 1, "") To (0.8, 1));
#declare Hero = path_point(March / Lap, Route) + 0.85 * y;
#declare Focus = Hero + (joint_position(Machine, "thorax") * 0.8 + 4 * z - Hero) * (Range - 4.3) / 90.3;
#declare Angles = From (0, <-8, 32, 0>)
  Using ("S", 1, 1, "") To (0.36, <-18, 88, 0>)
  Using ("S", 1, 1, "") To (0.62, <-40, 95, 0>)
  Using ("S", 1, 1, "") To (0.88, <-15, 58, 0>);
camera {
  location Focus + vrotate(z * Range, Angles)
  right x * image_width / image_height angle 56 look_at Focus
}

fog { rgb 0 distance 520 * pow(0.025, From (0.87, 0) To (1, 1)) }

#declare Title = drawing { text "The Ant Machine" size 150 at <500, 810> }
cel { Title fill rgb 0 stroke rgb 0 width 22 opacity From (0.13, 0.85) To (0.18, 0) }
cel { Title fill rgb <1, 0.93, 0.75> stroke rgb <1, 0.93, 0.75> width 4 opacity From (0.14, 1) To (0.2, 0) }
