// ANIMATION 6000
// A Bezier curve is made of straight moves alone: points slide along lines, whose ends slide along other lines.
// Poster: 2.6
#version 3.7;
global_settings { assumed_gamma srgb }
background { srgb <0.98, 0.95, 0.88> }

#declare Inks = array[4] { srgb <0.6, 0.58, 0.56>, srgb <0.08, 0.6, 0.64>, srgb <0.98, 0.64, 0.1>, srgb <0.92, 0.26, 0.28> }
#declare Night = srgb <0.09, 0.11, 0.22>;

// The curve is drawn, and then its handles are pulled about.
#declare T = From (0.03, 0) To_Using (0.62, 1, "smooth");
#declare Pull = From (0.62, 0) To_Using (0.95, 1, "in-out-back");
#declare Handles = array[5] {
  <-90, 130>,
  <-40, 880> + Pull*<760, 0>,
  <620, 900> + Pull*<460, -480>,
  <560, 100> + Pull*<-640, 160>,
  <1090, 520> + Pull*<-900, 330>
}

// Point I of a level lies a share of the way between two neighbours on the level before. The last level is the curve.
#macro Point(Level, I, Share)
  bezier(Share #for (J, I, I + Level) , Handles[J] #end)
#end
#macro Lines(Level, Share)
  outline { open #for (I, 0, 4 - Level) Point(Level, I, Share), #end }
#end

// The lines leave threads where they have been.
#for (Level, 1, 3)
  #for (Share, 1/48, T, 1/48)
    cel { Lines(Level, Share) stroke Inks[Level] width 2 opacity 0.2 + 0.1*Level }
  #end
#end

#for (Level, 0, 3)
  cel { Lines(Level, T) stroke Inks[Level] width 6 }
#end
cel { outline { open #for (Step, 0, 100) bezier(T*Step/100, Handles), #end } stroke Night width 15 }

#for (Level, 0, 3)
  #for (I, 0, 4 - Level)
    cel { circle { Point(Level, I, T), 13 } fill rgb 1 stroke Inks[Level] width 7 }
  #end
#end
cel { circle { bezier(T, Handles), 22 } fill Night stroke rgb 1 width 6 }
