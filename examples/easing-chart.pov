// ANIMATION 3000
// Forty easings. Each curve shows progress against time, and the dot beside it moves as a key with that easing would.
// Poster: 1.3
#version 3.7;
global_settings { assumed_gamma 1 }
background { rgb <0.012, 0.015, 0.03> }

#declare Families = array[10] { "sine", "quad", "cubic", "quart", "quint", "expo", "circ", "back", "elastic", "bounce" }
#declare Prefixes = array[3] { "in-", "out-", "in-out-" }
#declare Others = array[10] {
  "steady", "smooth", "ease", "steps(5)", "spring", "hop", "out-power(8)", "bounce(4, .5)", "Recoil", "Oscillate"
}
#declare Inks = array[4] { <0.1, 0.55, 1>, <1, 0.3, 0.15>, <0.2, 0.8, 0.3>, <1, 0.7, 0.1> }
#declare Cell = <min(177, 100*image_width/image_height), 240>;
#declare Plot = <0.62*Cell.x, 110>;
#declare Time = From (0.1, 0) To (0.9, 1);

#macro Chart(Name, Column, Row)
  #local Corner = 500 + Cell*<Column - 4.86, 1.33 - Row>;
  cel { outline { Corner, Corner + Plot*u, Corner + Plot, Corner + Plot*v } fill rgb <0.03, 0.036, 0.065> }
  cel { outline { #for (I, 0, 120) Corner + Plot*<I/120, ease(Name, I/120)>, #end open } stroke rgb Inks[Row], 3.5 }
  cel { circle { Corner + Plot*<Time, ease(Name, Time)>, 5 } fill rgb 1 }
  cel { circle { Corner + Plot*<1.17, ease(Name, Time)>, 9 } fill rgb Inks[Row] }
  cel { text Name size 0.125*Cell.x at Corner + <0.55*Plot.x, -56> fill rgb 0.7 }
#end

#for (Column, 0, 9)
  #for (Row, 0, 2) Chart(concat(Prefixes[Row], Families[Column]), Column, Row) #end
  Chart(Others[Column], Column, 3)
#end
