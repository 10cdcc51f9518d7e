// ANIMATION 15000
// CLOCK seconds
// A lesson: a graph is drawn on, a tangent slides along it and traces its slope, and the formula turns into its derivative.
// Poster: 13.5
#include "diagrams.inc"
#declare Sky = rgb <0.35, 0.77, 0.96>;
#declare Gold = rgb <1, 0.8, 0.3>;
background { rgb <0.055, 0.07, 0.11> }

#declare F = function(x) { x * x * x / 3 - x }
#declare Slope = function(x) { x * x - 1 }
#declare G = Graph_Of(<-2.5, -2>, <2.5, 3>, <-130, 90>, <550, 850>);
#declare X = From (6, -2) To_Using (11, 2, "smooth");
#declare Before = drawing { math "f(x) = \frac{x^3}{3} - x" size 68 at <680, 640> align left fill Sky }
#declare After = drawing { math "f'(x) = x^2 - 1" size 68 at <680, 360> align left fill Gold }

cel { Graph_Grid(G) opacity From (0.5, 0) To (2, 1) }
cel { Graph_Axes(G, "$x$", "$y$") fx write { From (0, 0) To (2, 1) } }
cel { Graph_Plot(G, F) stroke Sky fx write { From (2, 0) To_Using (4.5, 1, "smooth") } }
cel { Before fx write { From (3, 0) To (5, 1) } }
cel { Graph_Plot_Between(G, Slope, -2, X) stroke Gold opacity From (6, 0) To (6.1, 1) }
cel { Graph_Tangent(G, F, X, 320) Graph_Dot(G, <X, F(X)>) opacity From (5.2, 0) To (6, 1) }
cel { inbetween { Before, After, From (11.3, 0) To_Using (13.3, 1, "smooth") } opacity From (11.3, 0) To (11.4, 1) }
