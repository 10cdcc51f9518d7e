// Every effect at work, with a shot for each family. `kinora effects --reel` prints this scene from the table of effects.
// Poster: 2.85
#version 3.7;
global_settings { assumed_gamma 1 }

// The drawings that some effects need beside their subject. This is a macro so that they move by each shot's clock.
#macro Props()
#macro Inked(Colour) fill rgb Colour stroke rgb <0.03, 0.03, 0.08>, 14 #end
#declare Sample = drawing {
  drawing { outline { <380, 600>, <400, 720>, <470, 710>, <600, 610> } Inked(<0.85, 0.12, 0.1>) }
  drawing { outline { <350, 500>, <200, 650>, <240, 500>, <200, 370> } Inked(<0.85, 0.12, 0.1>) }
  drawing {
    outline { <310, 500>, <430, 625>, <600, 650>, <730, 600>, <800, 510>, <730, 480>, <780, 430>, <640, 340>, <450, 360> }
    outline { <640, 570>, <595, 525>, <640, 480>, <685, 525> }
    Inked(<1, 0.6, 0.05>)
  }
}
#declare Other = drawing {
  outline {
    <500, 760>, <435, 580>, <240, 575>, <395, 460>, <340, 270>, <500, 380>, <660, 270>, <605, 460>, <760, 575>, <565, 580>
  }
  Inked(<0.05, 0.45, 0.8>)
}
#declare Moon = drawing { Other fx zoom { 0.5 } fx pan { 0.4, 0.6 } }
#declare Iris = drawing { Other fx spin { 72*clock } fx zoom { From (0, 0.5) To_Using (1, 1.6, "Oscillate") } }
#declare Route = drawing { outline { <0, 0>, <80, 0>, <140, 30>, <170, 90>, <160, 160> open } }
#declare Bow = drawing { outline { <130, 330>, <870, 330> open } fx arch { 0.35, 0.35 } }
#declare Bones = drawing { outline { <780, 500>, <560, 500>, <380, 500>, <200, 500> open } }
#declare Raised = drawing { outline { <780, 500>, <560, 470>, <400, 550>, <350, 720> open } }
#declare Lowered = drawing { outline { <780, 500>, <560, 540>, <400, 460>, <350, 290> open } }
#declare Target = <400, 720>;
#end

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

#shot ("placement", 2, clock 0, 1)
  Page("placement", "Camera and placement", 11)
  Tile("pan", drawing { Sample fx pan { From (0, 0) To_Using (1, 0.25, "Oscillate") dy From (0, 0) To_Using (1, 0.1, "Oscillate") } })
  Tile("zoom", drawing { Sample fx zoom { From (0, 1) To_Using (1, 1.45, "Oscillate") } })
  Tile("scalex", drawing { Sample fx scalex { From (0, 1) To_Using (1, -1, "Oscillate") } })
  Tile("scaley", drawing { Sample fx scaley { From (0, 1) To_Using (1, 0.4, "Oscillate") } })
  Tile("spin", drawing { Sample fx spin { From (0, 0) To_Using (1, 170, "Oscillate") } })
  Tile("shear", drawing { Sample fx shear { From (0, 0) To_Using (1, 0.6, "Oscillate") } })
  Tile("squash", drawing { Sample fx squash { From (0, 1) To_Using (1, 0.65, "Oscillate") pivot <0.5, 0> } })
  Tile("path", drawing { Sample fx path { From (0, 0) To_Using (1, 1, "Oscillate") curve Route orient on } })
  Tile("aim", drawing { Sample fx aim { From (0, 0) To_Using (1, 1, "Oscillate") drawing Moon } })
  Tile("multiplane", drawing { Sample fx multiplane { From (0, <0, 0>) To_Using (1, <400, 0>, "Oscillate") depth 1.5 } })
  Tile("shake", drawing { Sample fx shake { 0.1 angle 10 } })
#end

#shot ("bends", 2, clock 0, 1)
  Page("bends", "Bends and warps", 15)
  Tile("taper", drawing { Sample fx taper { From (0, 1) To_Using (1, 0.2, "Oscillate") } })
  Tile("bendy", drawing { Sample fx bendy { From (0, 0) To_Using (1, 50, "Oscillate") } })
  Tile("arch", drawing { Sample fx arch { From (0, 0) To_Using (1, 0.4, "Oscillate") base From (0, 0) To_Using (1, 0.2, "Oscillate") } })
  Tile("pinch", drawing { Sample fx pinch { From (0, 0) To_Using (1, 0.65, "Oscillate") } })
  Tile("twist", drawing { Sample fx twist { From (0, 0) To_Using (1, 330, "Oscillate") } })
  Tile("swirl", drawing { Sample fx swirl { From (0, 0) To_Using (1, 280, "Oscillate") radius 0.7 } })
  Tile("bulge", drawing { Sample fx bulge { From (0, 0) To_Using (1, 1.1, "Oscillate") radius 0.6 } })
  Tile("pull", drawing { Sample fx pull { From (0, 0) To_Using (1, 0.25, "Oscillate") dy From (0, 0) To_Using (1, 0.3, "Oscillate") at <0.9, 0.6> } })
  Tile("hinge", drawing { Sample fx hinge { From (0, 0) To_Using (1, 45, "Oscillate") soft 0.4 } })
  Tile("corners", drawing { Sample fx corners { From (0, <0, 0>) To_Using (1, <0, -0.2>, "Oscillate") lower_right From (0, <0, 0>) To_Using (1, <-0.1, 0.2>, "Oscillate") upper_right From (0, <0, 0>) To_Using (1, <-0.1, -0.15>, "Oscillate") upper_left From (0, <0, 0>) To_Using (1, <0, 0.25>, "Oscillate") } })
  Tile("grid", drawing { Sample fx grid { From (0, 0) To_Using (1, 1, "Oscillate") offsets { <-0.2, 0>, <0, 0.4>, 0, <0.3, 0>, <0, 0.3>, <-0.2, 0>, <-0.3, 0.2>, 0, <0.2, 0.3> } } })
  Tile("along", drawing { Sample fx along { From (0, 0) To_Using (1, 1, "Oscillate") curve Bow slide 0.1 } })
  Tile("floor", drawing { Sample fx floor { From (0, 0) To_Using (1, 0.4, "Oscillate") spread 1 } })
  Tile("melt", drawing { Sample fx melt { From (0, 0) To_Using (1, 0.8, "Oscillate") } })
  Tile("funnel", drawing { Sample fx funnel { From (0, 0) To_Using (1, 0.8, "Oscillate") mouth <0.9, -0.3> } })
#end

#shot ("waves", 2, clock 0, 1)
  Page("waves", "Waves and noise", 8)
  Tile("wave", drawing { Sample fx wave { From (0, 0) To_Using (1, 0.1, "Oscillate") length 0.7 phase 2*clock pin on } })
  Tile("surge", drawing { Sample fx surge { From (0, 0) To_Using (1, 0.07, "Oscillate") phase 2*clock } })
  Tile("ripple", drawing { Sample fx ripple { From (0, 0) To_Using (1, 0.03, "Oscillate") length 0.2 phase 2*clock } })
  Tile("lobes", drawing { Sample fx lobes { From (0, 0) To_Using (1, 0.16, "Oscillate") count 7 phase 2*clock } })
  Tile("wobble", drawing { Sample fx wobble { 0.4 decay 0.5 } })
  Tile("random", drawing { Sample fx random { 0.035 } })
  Tile("turbulence", drawing { Sample fx turbulence { 0.07 } })
  Tile("snap", drawing { Sample fx snap { From (0, 0) To_Using (1, 0.07, "Oscillate") } })
#end

#shot ("depth", 2, clock 0, 1)
  Page("depth", "Pseudo-3D", 8)
  Tile("flip", drawing { Sample fx flip { From (0, 0) To_Using (1, 160, "Oscillate") back Other eye 2 } })
  Tile("tumble", drawing { Sample fx tumble { From (0, 0) To_Using (1, 200, "Oscillate") depths { -0.1, 0, 0.15 } } })
  Tile("sphere", drawing { Sample fx sphere { From (0, 0) To_Using (1, 150, "Oscillate") turn From (0, 0) To_Using (1, 50, "Oscillate") } })
  Tile("drum", drawing { Sample fx drum { From (0, 0) To_Using (1, 170, "Oscillate") turn From (0, 0) To_Using (1, -50, "Oscillate") } })
  Tile("curl", drawing { Sample fx curl { From (0, 0) To_Using (1, 0.6, "Oscillate") color rgb <0.05, 0.45, 0.8> axis -25 } })
  Tile("pleat", drawing { Sample fx pleat { From (0, 0) To_Using (1, 55, "Oscillate") eye 1 } })
  Tile("extrude", drawing { Sample fx extrude { From (0, 0) To_Using (1, 0.4, "Oscillate") } })
  Tile("shadow", drawing { Sample fx shadow { From (0, 0) To_Using (1, -0.4, "Oscillate") } })
#end

#shot ("lines", 2, clock 0, 1)
  Page("lines", "Outlines", 12)
  Tile("trim", drawing { Sample fx trim { From (0, 1) To_Using (1, 0.15, "Oscillate") } })
  Tile("write", drawing { Sample fx write { From (0, 1) To_Using (1, 0.05, "Oscillate") } })
  Tile("dash", drawing { Sample fx dash { From (0, 0) To_Using (1, 0.06, "Oscillate") dash 0.07 phase 4*clock } })
  Tile("offset", drawing { Sample fx offset { From (0, 0) To_Using (1, 0.07, "Oscillate") } })
  Tile("round", drawing { Sample fx round { From (0, 0) To_Using (1, 0.15, "Oscillate") } })
  Tile("facet", drawing { Sample fx facet { From (0, 0) To_Using (1, 0.09, "Oscillate") } })
  Tile("zigzag", drawing { Sample fx zigzag { From (0, 0) To_Using (1, 0.03, "Oscillate") } })
  Tile("bloat", drawing { Sample fx bloat { From (0, 0) To_Using (1, 0.3, "Oscillate") } })
  Tile("fourier", drawing { Sample fx fourier { From (0, 1) To_Using (1, 0, "Oscillate") band <3, 256> } })
  Tile("brush", drawing { Sample fx brush { From (0, 0.03) To (0.5, 0.1) To (1, 0.03) profile { 0.3, 1, 0.3 } nib 40 } })
  Tile("hatch", drawing { Sample fx hatch { From (0, 0.025) To (0.5, 0.06) To (1, 0.025) } })
  Tile("stipple", drawing { Sample fx stipple { From (0, 0.04) To (0.5, 0.08) To (1, 0.04) } })
#end

#shot ("copies", 2, clock 0, 1)
  Page("copies", "Parts, copies and visibility", 8)
  Tile("explode", drawing { Sample fx explode { From (0, 0) To_Using (1, 0.25, "Oscillate") spin 200 } })
  Tile("shatter", drawing { Sample fx shatter { From (0, 0) To_Using (1, 0.035, "Oscillate") } })
  Tile("slice", drawing { Sample fx slice { From (0, 0) To_Using (1, 0.1, "Oscillate") } })
  Tile("repeat", drawing { Sample fx repeat { From (0, 1) To_Using (1, 6, "Oscillate") dx 0.2 angle 30 scale 0.75 } })
  Tile("kaleido", drawing { Sample fx kaleido { From (0, 0) To_Using (1, 5, "Oscillate") angle 360*clock } })
  Tile("trail", drawing { Sample fx pan { 0, From (0, -0.3) To_Using (0.4, 0.3, "smooth") To_Using (0.8, -0.3, "smooth") } fx trail { 5 delay 0.04 } })
  Tile("matte", drawing { Sample fx matte { Iris } })
  Tile("fade", drawing { Sample fx fade { From (0, 0) To_Using (1, 0.85, "Oscillate") } })
#end

#shot ("blends", 2, clock 0, 1)
  Page("blends", "Drawing to drawing", 5)
  Tile("change", drawing { Sample fx change { From (0, 0) To_Using (1, 1, "Oscillate") target Other } })
  Tile("poses", drawing { Sample fx poses { { From (0, 0) To (0.3, 1) To (0.6, 0), From (0.2, 0) To (0.6, 1) To (1, 0) } drawings { drawing { Sample fx shear { 0.5 } }, drawing { Sample fx scaley { 1.6 } } } } })
  Tile("skeleton", drawing { Sample fx skeleton { From (0, 0) To_Using (1, 2, "Oscillate") bones Bones poses { Raised, Lowered } } })
  Tile("reach", drawing { Sample fx reach { From (0, 0) To_Using (1, 1, "Oscillate") bones Bones target Target } })
  Tile("swap", drawing { Sample fx swap { { 0, 1, 0, 2 } drawings { Other, Moon } hold 6 } })
#end

#shot ("time", 2, clock 0, 1)
  Page("time", "Effects on time", 6)
  Tile("hold", drawing { Sample fx pan { 0, From (0, -0.3) To_Using (0.4, 0.3, "smooth") To_Using (0.8, -0.3, "smooth") } fx hold { 5 } })
  Tile("loop", drawing { Sample fx pan { 0, From (0, -0.3) To_Using (0.4, 0.3, "smooth") To_Using (0.8, -0.3, "smooth") } fx loop { 3 } })
  Tile("retime", drawing { Sample fx pan { 0, From (0, -0.3) To_Using (0.4, 0.3, "smooth") To_Using (0.8, -0.3, "smooth") } fx retime { From (0, 0) To (0.15, 0.4) To (0.6, 0.5) To (0.7, 0.5) To (1, 0) } })
  Tile("stagger", drawing { Sample fx pan { 0, From (0, -0.3) To_Using (0.4, 0.3, "smooth") To_Using (0.8, -0.3, "smooth") } fx stagger { 0.06 } })
  Tile("drag", drawing { Sample fx pan { 0, From (0, -0.3) To_Using (0.4, 0.3, "smooth") To_Using (0.8, -0.3, "smooth") } fx drag { 0.2 at <1, 0.5> } })
  #if (file_exists("beat.wav")) Tile("sound", drawing { Sample fx pan { 0, From (0, -0.3) To_Using (0.4, 0.3, "smooth") To_Using (0.8, -0.3, "smooth") } fx sound { "beat.wav" smoothing 0.3 } }) #end
#end

#shot ("filters", 2, clock 0, 1)
  Page("filters", "Blur and glow", 2)
  Tile("blur", drawing { Sample fx blur { From (0, 0) To_Using (1, 0.08, "Oscillate") } })
  Tile("glow", drawing { Sample fx glow { From (0, 0) To_Using (1, 0.12, "Oscillate") strength 3 color rgb <1, 0.2, 0> } })
#end

// Effects work on solids too: the crown is rebuilt from ever more of its harmonics, on a cushion of hair.
#shot ("solid", 2, clock 0, 1)
  background { Night }
  camera { location <0, 1.1, -3.1> look_at <0, 0.24, 0> angle 48 right x*image_width/image_height }
  light_source { <-3, 5, -4> rgb 1 }
  light_source { <4, 1, -3> rgb 0.35 shadowless }
  cel { text "In three dimensions" size 52 at <500, 935> fill Cream }
  #declare Highest = From (0, 2) To_Using (0.8, 24, "accelerate");
  extrude {
    drawing { Subjects.lines stroke none fx fourier { 0 band <Highest, 256> } }, 0.12
    finish { ambient 0.2 diffuse 0.8 specular 0.5 }
    translate <-0.5, -0.22, -0.06> scale 1.3 rotate y*(-35 + 50*clock)
  }
  #declare Cushion = bspline {
    revolve { <0, -0.2>, <0.55, -0.2>, <0.75, -0.07>, <0.55, 0.06>, <0, 0.06> }
    pigment { Coral } finish { ambient 0.3 }
  }
  object { Cushion }
  bspline { Cushion look hair { count 20000 radius 0.0025 length 0.08 even bend <0.04*sin(2*pi*clock), -0.02, 0> } }
#end
