// ANIMATION 4000
// Ribbons race along straight lines and arcs, each setting off as another turns, and come to rest as a word.
// Poster: 1.5
#version 3.7;
global_settings { assumed_gamma 1 }
background { srgb <0.07, 0.09, 0.17> }

#declare Inks = array[4] { srgb <0.1, 0.68, 0.7>, srgb <0.96, 0.33, 0.3>, srgb <1, 0.74, 0.22>, srgb <1, 0.96, 0.88> }

// A pen that goes straight on or turns, to the left for a positive angle, and counts how far it has gone.
#macro Way(Degrees) <cos(radians(Degrees)), sin(radians(Degrees))> #end
#macro Pen(Place, Degrees)
  #declare Here = Place;
  #declare Heading = Degrees;
  #declare Gone = 0;
  open Here,
#end
#macro Line(Length)
  #declare Here = Here + Length*Way(Heading);
  #declare Gone = Gone + Length;
  Here,
#end
#macro Arc(Radius, Turn)
  #local Inward = (Turn > 0 ? 90 : -90);
  #local Centre = Here + Radius*Way(Heading + Inward);
  arc { Centre, Radius, Heading - Inward, Heading - Inward + Turn }
  #declare Heading = Heading + Turn;
  #declare Here = Centre + Radius*Way(Heading - Inward);
  #declare Gone = Gone + Radius*radians(abs(Turn));
#end
#macro Rest() #declare Kept = Gone; #end

// A track is drawn backward: first the stroke that stays, and after Rest() the way that the ribbon comes.
// The ribbon is the stretch between a head and a tail, and each ink runs a little behind the one under it.
#declare Cue = -0.06;
#macro Ribbon(Track)
  #for (Ink, 0, 3)
    #local Go = Cue + 0.035*Ink;
    #local Head = From (Go, 1) To_Using (Go + 0.3, 0, "in-out-sine");
    #local Tail = From (Cue + 0.1, 1) To_Using (Cue + 0.44, Kept/Gone, "in-out-sine");
    cel { Track stroke Inks[Ink] width 36 + 0.5*Ink fx trim { max(Head, Tail) start Head } }
  #end
  #declare Cue = Cue + 0.036;
#end

// k
Ribbon(drawing { outline { Pen(<-50, 700>, -90) Line(300) Rest() Line(130) Arc(90, -180) Line(520) Arc(90, 90) Line(200) } })
Ribbon(drawing { outline { Pen(<-50, 490>, 0) Line(40) Arc(90, 90) Rest() Line(200) Arc(90, -90) Line(240) Arc(90, 90) Line(150) } })
Ribbon(drawing { outline { Pen(<-50, 490>, 0) Line(40) Arc(90, -90) Rest() Line(60) Arc(90, 90) Line(160) Arc(70, -270) Line(120) Arc(60, 180) Line(380) } })
// i
Ribbon(drawing { outline { Pen(<165, 400>, 90) Line(180) Rest() Line(100) Arc(80, -90) Line(420) Arc(80, 180) Line(90) Arc(80, -90) Line(120) } })
// n
Ribbon(drawing { outline { Pen(<250, 400>, 90) Line(100) Arc(80, -180) Line(100) Rest() Line(170) Arc(110, -90) Line(300) Arc(110, 90) Line(80) } })
// o
Ribbon(drawing { outline { Pen(<578, 400>, 0) Arc(90, 360) Rest() Arc(70, -180) Arc(70, 180) Line(300) Arc(90, 90) Arc(90, -180) Line(280) } })
// r
Ribbon(drawing { outline { Pen(<746, 400>, 90) Line(90) Arc(90, -90) Rest() Arc(90, 90) Line(100) Arc(90, -180) Arc(90, 90) Line(260) } })
// a
Ribbon(drawing { outline { Pen(<1050, 490>, 90) Arc(90, 360) Rest() Line(260) Arc(100, 90) Line(320) Arc(100, -90) Line(120) } })
Ribbon(drawing { outline { Pen(<1050, 580>, -90) Line(180) Rest() Line(120) Arc(80, 180) Line(120) Arc(80, -90) Line(180) } })

// The dot falls on to the i.
cel { circle { <165, 0>, 26 } fill Inks[1] translate From (0.58, <0, 1040>) To_Using (0.8, <0, 655>, "out-bounce") }
