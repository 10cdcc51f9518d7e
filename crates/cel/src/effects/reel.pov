// Every effect at work, with a shot for each family. `kinora effects --reel` prints this scene from the table of effects.
// Poster: 2.85
#version 3.7;
global_settings { assumed_gamma 1 }

// The drawings that some effects need beside their subject. This is a macro so that they move by each shot's clock.
#macro Props()
@PROPS#end

#declare Cream = srgb <1, 0.96, 0.88>;
#declare Gold = srgb <1, 0.74, 0.22>;
#declare Coral = srgb <0.96, 0.33, 0.3>;
#declare Teal = srgb <0.1, 0.68, 0.7>;
#declare Night = srgb <0.16, 0.21, 0.35>;
#macro Box(A, B, Paint) drawing { outline { A, <B.x, A.y>, B, <A.x, B.y> } fill Paint } #end
#macro Disc(Centre, Radius, Paint) drawing { circle { Centre, Radius } fill Paint } #end

// Each family has a subject that shows it well.
#declare Subjects = dictionary;
#declare Subjects.placement = drawing { // A rocket
  drawing { outline { <330, 450>, via <250, 430>, <220, 470> <170, 500>, via <220, 530>, <250, 570> <330, 550> } fill Gold }
  drawing { outline { <500, 500>, <410, 660>, <270, 690>, <350, 500>, <270, 310>, <410, 340> } fill Coral }
  drawing { outline { <330, 430>, via <500, 350>, <700, 380> <830, 500>, via <700, 620>, <500, 650> <330, 570> } fill Cream }
  Disc(<610, 500>, 56, Teal)
}
#declare Subjects.bends = drawing { // A lighthouse
  drawing { outline { <350, 260>, <650, 260>, <585, 630>, <415, 630> } fill Cream }
  drawing { outline { <363, 334>, <637, 334>, <624, 408>, <376, 408> } outline { <389, 482>, <611, 482>, <598, 556>, <402, 556> } fill Coral }
  Box(<440, 630>, <560, 730>, Gold)
  drawing { outline { <395, 730>, <605, 730>, <500, 810> } fill Coral }
  Box(<380, 615>, <620, 645>, Teal)
  Box(<250, 220>, <750, 265>, Teal)
}
#declare Subjects.waves = drawing { // A flag
  #for (Stripe, 0, 4) Box(<220, 300 + 80*Stripe>, <780, 380 + 80*Stripe>, (mod(Stripe, 2) ? Cream : Teal)) #end
  Disc(<500, 500>, 130, Coral)
}
#declare Subjects.depth = drawing { // A postcard
  Box(<245, 325>, <755, 675>, Gold)
  Disc(<620, 560>, 75, Coral)
  drawing { outline { <245, 325>, <755, 325>, <755, 400>, <660, 480>, <570, 410>, <400, 600>, <245, 430> } fill Teal }
}
#declare Subjects.lines = drawing { // A crown
  outline { <280, 290>, <720, 290>, <800, 680>, via <660, 470>, <560, 500> <500, 760>, via <440, 500>, <340, 470> <200, 680> }
  outline { <500, 360>, <565, 450>, <500, 540>, <435, 450> }
  fill Gold stroke Cream width 16
}
#declare Subjects.copies = drawing { // A flower
  #for (Petal, 0, 7) drawing { Disc(<150, 0>, 100, (mod(Petal, 2) ? Cream : Coral)) scale <1, 0.55> rotate 45*Petal translate 500 } #end
  Disc(<500, 500>, 70, Gold)
}
#declare Subjects.blends = drawing { // A fish
  drawing { outline { <400, 500>, <330, 560>, <190, 650>, <240, 500>, <190, 350>, <330, 440> } fill Coral }
  drawing { outline { <420, 570>, via <430, 690>, <520, 720> <640, 610> } fill Coral }
  drawing { outline { <320, 500>, via <450, 690>, <720, 690> <810, 500>, via <720, 310>, <450, 310> <320, 500> } fill Gold }
  Disc(<690, 530>, 42, Cream)
  Disc(<700, 530>, 22, Night)
}
#declare Subjects.time = drawing { // A caterpillar
  #for (Ring, 0, 3) Disc(<260 + 105*Ring, 500>, 68, (mod(Ring, 2) ? Cream : Teal)) #end
  drawing { circle { <705, 530>, 105 } circle { <735, 555>, 22 } fill Coral }
}
#declare Subjects.filters = drawing { text "Neon" size 250 at <500, 500> fill Cream }

// Starts a page of so many tiles, in as many columns as make them largest.
#macro Page(Family, Title, Count)
  background { Night }
  cel { text Title size 52 at <500, 935> fill Cream }
  Props()
  #declare Sample = Subjects[Family];
  #declare Width = 960*image_width/image_height;
  #declare Side = 0;
  #for (Across, 1, Count)
    #local Fit = min(Width/Across, 860/ceil(Count/Across));
    #if (Fit > Side) #declare Side = Fit; #declare Columns = Across; #end
  #end
  #declare Rows = ceil(Count/Columns);
  #declare Next = 0;
#end

#macro Tile(Name, Shown)
  #local Place = <500, 440> + <Width/Columns, Side>*<mod(Next, Columns) - (Columns - 1)/2, (Rows - 1)/2 - div(Next, Columns)>;
  cel { Shown translate <-500, -440> scale Side/1000 translate Place }
  cel { text Name size 42 at Place - <0, 0.38*Side> fill srgb <0.74, 0.8, 0.9> }
  #declare Next = Next + 1;
#end
