// ANIMATION 3000
// CLOCK seconds
// A title card. Cels are flat drawings: the square from 0 to 1000 fills the picture's height, with y up.
#version 3.7;
global_settings { assumed_gamma 1 }
background { srgb <0.08, 0.12, 0.22> }

// A star, and the same corners on a circle for it to grow from.
#macro Star(Inner)
  drawing {
    outline { #for (Corner, 0, 9) <500, 630, 0> + vrotate(y*(mod(Corner, 2) ? Inner : 190), 36*Corner*z), #end }
  }
#end

// Each `fx` is an effect. `kinora effects` lists them.
cel {
  inbetween { Star(190), Star(85), From (0.45, 0) Using ("out-back", 1, 1, "") To (1.5, 1) }
  fx zoom { From (0, 0) Using ("out-cubic", 1, 1, "") To (0.75, 1) }
  fx spin { From (0, 144) Using ("out-cubic", 1, 1, "") To (1.8, 0) }
  fill srgb <1, 0.76, 0.2>
}

cel {
  text "A Film by You" size 130 at <500, 270>
  fx wave { From (0.9, 0.04) To (2.55, 0) phase 2*clock/3 }
  fill srgb <0.95, 0.95, 1>
  opacity From (0.9, 0) To (1.65, 1)
}
