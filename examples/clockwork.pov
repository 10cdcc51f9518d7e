// ANIMATION 4000
// Coordinated motion: nothing here pushes anything. Balls, drums and hoops each follow an easing of their own, and timing alone makes them a machine.
// Poster: 0.38
#version 3.7;
global_settings { assumed_gamma 1 max_trace_level 3 }
#include "studio.inc"

camera { location <0, 6.6, -12.5> look_at <0, 0.95, -0.4> angle 49 right x*image_width/image_height }
light_source { <-9, 16, -7> rgb <1.05, 0.98, 0.88> area_light 1.5*x, 1.5*z, 9, 9 adaptive 1 circular orient }
Studio_Fill(rgb <0.45, 0.45, 0.5>, -30, 12)
Studio_Seamless(rgb <0.03, 0.22, 0.26>, 5)

// Nine drums stand in a ring, and three balls hop round it, one drum to a beat.
#declare Beat = 6*clock;
#declare Step = 360/9;
#declare Ring = -3.5*z;

// How far a drum has sunk, so many beats after a ball has landed on it.
#macro Dip(Since) (0.5*sin(pi*Since/0.3)*exp(-3*Since)) #end

#for (Drum, 0, 8)
  #declare Since = mod(Beat - Drum + 9, 3);
  union {
    superellipsoid { <1, 0.25> rotate 90*x scale <0.54, 0.17, 0.54> translate (0.83 - Dip(Since))*y Studio_Plastic(rgb <0.95, 0.9, 0.78>) }
    cylinder { 0, (0.8 - Dip(Since))*y, 0.12 material { Studio_Gold } }
    cylinder { 0, 0.26*y, 0.54 Studio_Plastic(rgb <0.01, 0.04, 0.09>) }
    translate Ring rotate -Step*Drum*y
  }

  // The hoop after it rises, and has turned to face the ball just as that comes through.
  #declare Up = ease("smooth", min(1, abs(mod(Since + 0.85, 3) - 1.5)/1.3));
  union {
    torus { 0.58, 0.06 rotate 90*z }
    cylinder { -0.58*y, -3*y, 0.04 }
    Studio_Plastic(rgb <1, 0.55, 0.06>)
    rotate 90*Up*y translate Ring + (2.75 - 1.9*Up)*y rotate -Step*(Drum + 0.5)*y
  }
#end

// A ball rides its drum down and up for the first 0.3 of a beat, and flies for the rest.
#declare Since = mod(Beat, 1);
#declare Flight = max(0, (Since - 0.3)/0.7);
#declare Sunk = Dip(min(Since, 0.3));
#for (Ball, 0, 2)
  sphere {
    0.42*y, 0.42 Studio_Gloss(rgb <0.9, 0.05, 0.02>)
    scale squash(1 - Sunk + 0.15*pow(sin(2*pi*Flight), 2))
    translate Ring + y*(1 - Sunk + 1.35*ease("hop", Flight))
    rotate -Step*(3*Ball + floor(Beat) + Flight)*y
  }
#end
