// The machine: five lanes along z, on an oval floor at y = 0. Ants are its bits. Those of lanes A and B tread on plates,
// which work the doors of an AND gate between them and of a NOT gate on either side.

#declare Size = 60;      // The machine is the gaster of an ant that is this many times as large as those in it.
#declare Speed = 2.4;
#declare Gap = 3.6;      // Each lane has a place for an ant at this interval.
#declare Pitch = 3.3;    // The lanes lie this far apart.
#declare Doors = -8;     // The z of the gates.
#declare Reach = 21;     // The lanes end in tunnels, this far from the middle.
#declare Oval = Size*<Gaster_Radii.x, 0, Gaster_Radii.z> + y;

// The lanes are NOT A, A, A AND B, B and NOT B. A and B count in binary, so that the gates meet every case.
#macro Bit(Lane, Place)
  #local A = mod(Place + 100, 2);
  #local B = div(mod(Place + 100, 4), 2);
  #local Bits = array[5] { 1 - A, A, A*B, B, 1 - B };
  Bits[Lane + 2]
#end

// Gives a lane's bit at the gates, eased from one place to the next.
#macro Signal(Lane, Time)
  #local Place = floor(Speed*Time/Gap);
  #local Share = ease("smooth", min(1, max(0, (Speed*Time/Gap - Place - 0.42)/0.16)));
  (Bit(Lane, Place)*(1 - Share) + Bit(Lane, Place + 1)*Share)
#end

#macro Metal(Colour)
  texture { pigment { rgb Colour } finish { ambient 0.02 diffuse 0.4 brilliance 2 specular 0.9 roughness 0.03 metallic reflection { 0.4 metallic } } }
#end
#declare Brass = Metal(<0.9, 0.58, 0.2>)
#declare Copper = Metal(<0.8, 0.3, 0.13>)
#declare Steel = Metal(<0.35, 0.42, 0.48>)
#declare Enamel = texture { pigment { rgb <0.008, 0.075, 0.09> } finish { ambient 0.05 diffuse 0.8 specular 0.4 roughness 0.03 } }
#macro Lit(Signal) texture { pigment { rgb <0.03, 0.06, 0.06> + Signal*<0.05, 0.75, 0.55> } finish { emission 0.8*Signal diffuse 0.3 specular 0.5 } } #end

// A vault that runs back from the origin, with a brass arch at its mouth.
#declare Tunnel = union {
  difference {
    cylinder { 0, -4.4*z, 1.5 texture { Enamel } }
    cylinder { z, -4.3*z, 1.35 pigment { rgb 0.004 } }
  }
  torus { 1.43, 0.12 rotate 90*x }
  #for (Hoop, 1, 3) torus { 1.5, 0.045 rotate 90*x translate -1.45*Hoop*z } #end
  texture { Brass } translate 0.05*y
}

// It lies flat. All gears have teeth of one size, so any two mesh.
#macro Gear(Teeth)
  #local Radius = Teeth/8;
  union {
    difference { cylinder { 0, 0.3*y, Radius - 0.16 } cylinder { -y, y, Radius*0.8 - 0.2 } }
    #for (Tooth, 1, Teeth) box { <-0.16, 0.02, Radius - 0.2>, <0.16, 0.28, Radius + 0.15> rotate y*360*Tooth/Teeth } #end
    #for (Spoke, 1, 5) cone { 0.15*y, Radius*0.08, <0, 0.15, Radius*0.82>, Radius*0.04 rotate y*72*Spoke } #end
    cylinder { -0.3*y, 0.5*y, Radius*0.17 texture { Steel } }
  }
#end
#declare Counts = array[3] { 12, 20, 32 }
#declare Gears = array[3]
#for (Kind, 0, 2) #declare Gears[Kind] = object { Gear(Counts[Kind]) } #end

// A train of gears from the origin: each of the given kind, at the given angle about y from the one before.
#macro Train(Kinds, Angles, Time)
  #local Centre = 0*x;
  #local Teeth = Counts[Kinds[0]];
  #local Turn = Time*600/Teeth;
  union {
    #for (Number, 0, dimension_size(Kinds, 1) - 1)
      #if (Number > 0)
        #local Next = Counts[Kinds[Number]];
        #local Centre = Centre + vrotate(z*(Teeth + Next)/8, y*Angles[Number]);
        #local Turn = Angles[Number] + 180 + (180 + (Angles[Number] - Turn)*Teeth)/Next;
        #local Teeth = Next;
      #end
      object { Gears[Kinds[Number]] rotate y*Turn translate Centre texture { #if (mod(Number, 2)) Copper #else Brass #end } }
    #end
  }
#end

#declare Fixtures = union {
  cylinder { -y, -0.02*y, 0.995 scale Oval texture { Enamel } }
  #for (Lane, -2, 2)
    #local Start = (abs(Lane) = 1 ? -Reach : Doors);
    union {
      box { <-1.25, -0.1, Start - 4>, <1.25, 0, Reach + 4> pigment { granite scale 0.6 color_map { [0 rgb <0.36, 0.29, 0.19>] [1 rgb <0.24, 0.18, 0.11>] } } finish { ambient 0.02 diffuse 0.8 } }
      #for (Side, -1, 1, 2)
        cylinder { <1.3*Side, 0, Start>, <1.3*Side, 0, Reach>, 0.06 }
        #for (Rivet, Start + 1, Reach, 1.5) sphere { <1.3*Side, 0.02, Rivet>, 0.11 } #end
      #end
      object { Tunnel translate Start*z }
      object { Tunnel rotate 180*y translate Reach*z }
      #if (abs(Lane) = 1)
        cylinder { 9*z, 16*z, 1.45 open no_shadow pigment { rgbt <0.3, 0.8, 0.9, 0.93> } finish { emission 0.3 specular 0.7 roughness 0.002 } }
        #for (Hoop, 0, 2) torus { 1.45, 0.08 rotate 90*x translate (9 + 3.5*Hoop)*z } #end
      #end
      texture { Brass } translate Lane*Pitch*x
    }
  #end
}

// A door that sinks into the floor, under a sign that lights up.
#macro Gate(Name, Open)
  union {
    cylinder { -0.1*z, -0.2*z, 1.4 translate -1.5*Open*y texture { Copper } }
    box { <-1.15, 1.6, -0.25>, <1.15, 2.55, -0.1> pigment { rgb 0.006 } }
    box { <-1.23, 1.52, -0.3>, <1.23, 2.63, -0.12> texture { Brass } }
    #local Word = extrude { drawing { text Name size 1000 at <0, 0> } 1 }
    object { Word translate -(min_extent(Word) + max_extent(Word))/2 scale 1/(max_extent(Word) - min_extent(Word)) scale <-1.8, 0.58, 0.08> translate <0, 2.07, -0.08> Lit(0.12 + 0.88*Open) }
  }
#end

// The plate that an ant treads on, and its wires to the gates on either side.
#macro Treadle(Down)
  union {
    box { <-1.15, -0.05, -1.4>, <1.15, 0.012, 1.4> }
    #for (Side, -1, 1, 2)
      sphere_sweep { linear_spline 4, <1.15*Side, 0, 0.3>, 0.06, <1.6*Side, 0.2, 0.1>, 0.06, <1.6*Side, 2.05, -0.2>, 0.06, <2.1*Side, 2.05, -0.2>, 0.06 }
    #end
    Lit(Down)
  }
#end

// Gives the pose of the ant in one place of a lane.
#macro Walker(Lane, Place, Time) Walking(<Lane*Pitch, 0, -30>, 30 + Doors + Speed*Time - Gap*Place) #end

// The whole machine at a time. The hero, which is the first ant of the last lane, comes without its gaster.
#macro Works(Time)
  object { Fixtures }
  #for (Side, -1, 1, 2)
    object { Train(array[7] { 0, 1, 2, 0, 2, 1, 0 }, array[7] { 0, 20, 14, -8, 5, -25, -15 }, Time) translate <11.6, 0.1, -18> scale <Side, 1, 1> }
  #end
  object { Train(array[4] { 1, 2, 0, 1 }, array[4] { 0, 15, -20, -10 }, Time) rotate 90*z translate <-8.6, 1.4, -6> }

  #for (Lane, -2, 2)
    #local Input = (abs(Lane) = 1);
    object {
      #if (Input) Treadle(Signal(Lane, Time)) #elseif (Lane) Gate("NOT", Signal(Lane, Time)) #else Gate("AND", Signal(Lane, Time)) #end
      translate <Lane*Pitch, 0, Doors>
    }
    #local Front = Doors + Speed*Time;
    #for (Place, ceil((Front - Reach - 2)/Gap), floor((Front - (Input ? -Reach : Doors) + 2.4)/Gap))
      #if (Bit(Lane, Place))
        #local Pose = Walker(Lane, Place, Time);
        Forebody(Pose)
        #if (Lane != 2 | Place != 0) object { Gaster follow Pose, "thorax" } #end
      #end
    #end
  #end
#end
