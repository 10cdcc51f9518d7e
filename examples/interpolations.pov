// ANIMATION 6000
// Interpolated interpolations: the corners are four drawings, the top and bottom rows lie between them, and each column lies between those rows.
#version 3.7;
global_settings { assumed_gamma 1 }
background { srgb <0.1, 0.11, 0.16> }

#macro Star(Points, Inner)
  outline {
    #for (I, 0, 2 * Points - 1)
      #local Angle = pi * I / Points;
      <500, 500> + <sin(Angle), cos(Angle)> * (mod(I, 2) ? Inner : 400),
    #end
  }
#end

#declare Spark = drawing { Star(5, 160) fill srgb <1, 0.8, 0.2> }
#declare Ring = drawing { circle { <500, 500>, 380 } circle { <500, 500>, 200 } fill srgb <0.95, 0.3, 0.4> }
#declare Tile = drawing { outline { <170, 170>, <830, 170>, <830, 830>, <170, 830> } fill srgb <0.2, 0.8, 0.6> }
#declare Flower = drawing {
  outline {
    smooth
    #for (I, 0, 11) <500, 500> + <sin(pi * I / 6), cos(pi * I / 6)> * (mod(I, 2) ? 230 : 400), #end
  }
  fill srgb <0.35, 0.5, 1>
}

// A wave carries each share to and fro.
#macro Swung(Share, Turns) ((1 - cos(pi * (Share + 2 * Turns * clock))) / 2) #end

#for (Column, 0, 6)
  #declare Top = inbetween { Spark, Ring, Swung(Column / 6, 1) }
  #declare Bottom = inbetween { Tile, Flower, Swung(Column / 6, 1) }
  #for (Row, 0, 4)
    cel { inbetween { Bottom, Top, Swung(Row / 4, 2) } scale 0.18 translate <Column * 180 - 130, Row * 180 + 50> }
  #end
#end
