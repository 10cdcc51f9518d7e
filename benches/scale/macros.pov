// Recursive macros with parameters and locals: the tips of a branching tree, summed.
#version 3.7;
#macro Turned(Way, Spin, Lean)
  #local Side = vnormalize(vcross(Way, <0.3, 0.1, 1>));
  vaxis_rotate(vaxis_rotate(Way, Side, Lean), Way, Spin)
#end
#macro Branch(Root, Way, Depth)
  #local Tip = Root + Way;
  #if (Depth = 0)
    #declare Sum = Sum + Tip;
  #else
    #for (I, 0, 2) Branch(Tip, 0.7*Turned(Way, 120*I, 30), Depth - 1) #end
  #end
#end
#declare Sum = <0, 0, 0>;
Branch(<0, 0, 0>, y, 11)
background { rgb vnormalize(Sum + 1e5) }
