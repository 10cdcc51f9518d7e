// ANIMATION 2000
// Every effect at work on one drawing. `kinora effects --reel` prints this scene from the table of effects.
// Poster: 0.6
#version 3.7;
global_settings { assumed_gamma 1 }
background { rgb <0.93, 0.9, 0.82> }

@PROPS
// `--declare Group=2` shows the second group alone.
#ifndef (Group) #declare Group = 0; #end
#declare Counts = @COUNTS
#declare Width = 1000*image_width/image_height;
#declare Columns = ceil(sqrt(Counts[Group]*Width/1000) - 0.2);
#declare Rows = ceil(Counts[Group]/Columns);
#declare Side = min(Width/Columns, 1000/Rows);
#declare Next = 0;

#macro Tile(Name, Shown)
  #local Place = 500 + Side*<mod(Next, Columns) - (Columns - 1)/2, (Rows - 1)/2 - div(Next, Columns)>;
  cel { Shown translate <-500, -440> scale Side/1000 translate Place }
  cel { text Name size 0.135*Side at Place - <0, 0.4*Side> fill rgb 0.03 }
  #declare Next = Next + 1;
#end

