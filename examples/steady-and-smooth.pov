// ANIMATION 4000
// The same pan and zoom, steady above and smooth below. The marks show where each is at equal steps of time.
// Poster: 0.55
#version 3.7;
global_settings { assumed_gamma 1 }
background { rgb <0.93, 0.9, 0.82> }

#declare Boat = drawing {
  drawing { outline { <5, 42>, <5, 170>, via <45, 135>, <70, 90>, <75, 42> } fill rgb 1 }
  drawing { outline { <-8, 42>, <-8, 140>, <-70, 42> } fill rgb <1, 0.65, 0.1> }
  drawing { outline { <-90, 30>, <90, 30>, via <85, 12>, <75, 0>, <55, 0>, <-70, 0> } fill rgb <0.8, 0.08, 0.05> }
  stroke rgb 0.02, 4
}

#macro Lane(Easing, Level)
  cel { outline { <-1000, Level + 8>, <2000, Level + 8>, <2000, Level - 90>, <-1000, Level - 90> } fill rgb <0.05, 0.3, 0.55> }
  #for (Step, 0, 20)
    cel { circle { <30 + 900*ease(Easing, Step/20), Level - 45>, 5 } fill rgb 1 }
  #end
  cel { text Easing size 64 at <-100, Level + 260> align left fill rgb 0.03 }
  cel {
    Boat
    fx zoom { From (0, 1) To_Using (1, 1.9, Easing) pivot <0.5, 0> }
    fx pan { From (0, 0) To_Using (1, 5, Easing) }
    fx loop { 2 mode mirror }
    translate <30, Level>
  }
#end

Lane("steady", 620)
Lane("smooth", 130)
