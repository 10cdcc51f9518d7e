// Ants drive the logic gates of a machine, which turns out to be an ant in another machine, and so on for ever.
// Three shots are cut to the notes that the gates play.
// Poster: 2

#version 3.7;
global_settings { assumed_gamma 1 max_trace_level 4 adc_bailout 0.03 }

#include "studio.inc"
#include "ant-machine/ant.inc"
#include "ant-machine/works.inc"

Studio_Room(rgb <0.004, 0.012, 0.016>)

// The lights and the dark go with the camera and grow with its range, so that every scale looks alike.
#macro View(Focus, Range, Angles)
  camera { location Focus + vrotate(Range*z, Angles) right x*image_width/image_height angle 48 look_at Focus }
  light_source {
    <-0.6, 3, 1.6>, rgb <2.4, 1.95, 1.4> spotlight point_at 0 radius 0 falloff 17
    area_light 0.3*x, 0.3*z, 5, 5 adaptive 1 circular orient
    scale Range translate Focus
  }
  light_source { Focus + Range*<-2, 0.45, -2.5>, rgb <0.2, 0.65, 1.1> spotlight point_at Focus radius 8 falloff 25 }
  light_source { Focus + Range*<3, 0.6, 0.5>, rgb <0.16, 0.19, 0.25> shadowless }
  fog { rgb <0.002, 0.006, 0.009> distance 3.2*Range }
#end

// The machine, with a hero like any other ant.
#macro Plain_Works(Time)
  Works(Time)
  object { Gaster follow Walker(2, 0, Time), "thorax" }
#end
#macro Hero_At(Time) (joint_position(Walker(2, 0, Time), "thorax")*<1, 0, 1> + <0, 0.5, -0.1>) #end

// The sounds are sums of sine waves, made for this film.
sound { "ant-machine/drone.ogg" gain -9 fade_in 1.5 fade_out 2 }

#shot ("Ant", 3.5, fade 0.8)
  Plain_Works(4.2 + clock)
  View(Hero_At(4.2 + clock) + 0.2*y, From (0, 4) To (4, 4.9), From (0, <-7, 50, 0>) To_Using (4, <-13, 85, 0>, "smooth"))
  cel {
    text "THE ANT MACHINE" size 84 at <500, 880> fill rgb <1, 0.85, 0.55>
    opacity From (0.6, 0) To (1.3, 1) To (2.8, 1) To (3.4, 0)
  }
#end

#shot ("Gates", 5)
  #declare Time = 6.5 + clock;
  Plain_Works(Time)
  View(<0, 0.9, Doors + 0.6>, From (0, 22) To (5, 19.5), From (0, <-30, 14, 0>) To (5, <-22, -4, 0>))
  #declare Notes = array[3] { "low", "high", "middle" }
  #for (Place, 5, 7)
    #for (Lane, -1, 1)
      #if (Bit(Lane, Place))
        sound { concat("ant-machine/", Notes[Lane + 1], ".ogg") at (Place - 0.5)*Gap/Speed - 6.5 + 0.12*(Lane = 0) gain -8 }
      #end
    #end
  #end
#end

// The camera backs away from the hero, out of the machine and on to the ant that holds it. That ant is the hero of the
// next machine, so the picture is the first again, and the move can start over.
#shot ("Pull back", 9.5, dissolve 0.4)
  #declare Period = 6;
  #declare Phase = mod(clock/Period, 1);
  #macro Pace(Level) (5 + Period/ln(3)*(pow(3, Phase - Level) - 1)) #end    // Each machine runs at a third of the pace of the one in it.
  #declare Giant = Walker(2, 0, Pace(1));
  #declare Within = transform { translate Size*Gaster_Centre scale 1/Size follow Giant, "thorax" scale Size }

  union { Works(Pace(1)) scale Size hollow }

  // The giant's gaster closes over the machine.
  #declare Rim = ease("smooth", min(1, max(0, (Phase - 0.6)/0.3)));
  #if (Rim < 1)
    union {
      Plain_Works(Pace(0))
      torus { 20*sqrt(1 - Rim*Rim), 0.45*(1 - Rim) scale (Oval + 19*y)/20 translate Size*Gaster_Radii.y*Rim*y texture { Brass } }
      transform Within hollow
    }
  #end
  object {
    Gaster #if (Rim < 1) clipped_by { plane { y, Gaster_Centre.y + Gaster_Radii.y*Rim } } #end
    follow Giant, "thorax" scale Size hollow
  }

  #declare Near = 4.8;
  #declare Range = Near*pow(Size, Phase);
  #declare Small = Size*(joint_position(Giant, "thorax") - 0.55*y + Gaster_Centre) + Hero_At(Pace(0));
  #declare Share = ease("smooth", min(1, (Range/Near - 1)/(Size - 1)*1.25));
  #declare Inner = Small + (Size*(joint_position(Giant, "thorax") - 0.55*y + Gaster_Centre) - Small)*ease("smooth", min(1, Phase/0.55));
  View(Inner + (Size*Hero_At(Pace(1)) - Inner)*Share, Range, <-27, 62, 0>)

  #for (Lap, 0, 1) sound { "ant-machine/low.ogg" at Lap*Period gain -6 } sound { "ant-machine/high.ogg" at Lap*Period + 0.25 gain -9 } #end
  cel { outline { <-3000, -1000>, <4000, -1000>, <4000, 2000>, <-3000, 2000> } fill rgb 0 opacity From (8.3, 0) To (9.4, 1) }
#end
