// ANIMATION 4000
// 200 shapes, each on its way from a star to a flower, with three effects.
#version 3.7;
global_settings { assumed_gamma 1 }
background { rgb 0.02 }

#macro Rosette(Points, Inner, Centre)
  #for (I, 0, 2 * Points - 1) Centre + <sin(pi * I / Points), cos(pi * I / Points)> * (mod(I, 2) ? Inner : 60), #end
#end

#for (N, 0, 199)
  #declare Centre = <mod(N, 20) * 88 - 336, div(N, 20) * 98 + 59>;
  cel {
    inbetween {
      drawing { outline { Rosette(5 + mod(N, 3), 25, Centre) } },
      drawing { outline { smooth Rosette(4 + mod(N, 5), 38, Centre) } },
      From (0, 0.01) To (1, 0.99)
    }
    fill rgb <mod(N, 7) / 6, mod(N, 11) / 10, 0.5>
    fx wave { 0.04 phase From (0, 0) To (1, 3) }
    fx spin { From (0, N) To (1, N + 360) }
    fx zoom { From (0, 0.8) To (1, 1.2) }
  }
#end
