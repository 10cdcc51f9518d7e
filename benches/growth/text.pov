// Credits of Size lines that roll by.
#version 3.7;
#include "size.inc"
global_settings { assumed_gamma 1 }
#declare Credits = concat("Credits" #for (Line, 1, Size) , "\nPainted by number ", str(Line, 0, 0) #end);
cel { text Credits size 40 fill rgb 1 translate <0, 500*clock> }
