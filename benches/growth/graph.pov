// A graph of Size rows of a table, as a line and as dots.
#version 3.7;
#include "diagrams.inc"
global_settings { assumed_gamma 1 }
#declare Xs = data { "rows.csv" "x" }
#declare Ys = data { "rows.csv" "y" }
#declare G = Graph_Around(Xs, Ys, <100, 100>, <900, 900>);
cel { Graph_Axes(G, "x", "y") Graph_Dots(G, Xs, Ys) }
cel { Graph_Line(G, Xs, Ys) fx write { clock } }
