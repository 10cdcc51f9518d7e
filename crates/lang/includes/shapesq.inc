// Surfaces of the third to the sixth degree. Where the manual and POV-Ray disagree, these follow POV-Ray.
#ifndef (ShapesQ_Inc_Temp)
#declare ShapesQ_Inc_Temp = version;
#version 3.5;

#declare Bicorn = polynomial {
  4, xyz(4, 0, 0): 1, xyz(2, 2, 0): 1, xyz(2, 1, 0): 4, xyz(2, 0, 2): 2, xyz(2, 0, 0): -2, xyz(0, 2, 2): 1,
  xyz(0, 2, 0): 3, xyz(0, 1, 2): 4, xyz(0, 1, 0): -4, xyz(0, 0, 4): 1, xyz(0, 0, 2): -2, xyz(0, 0, 0): 1
}

#declare Crossed_Trough = polynomial {
  4, xyz(2, 0, 2): 4, xyz(0, 1, 0): -1
}

#declare Cubic_Cylinder = polynomial {
  3, xyz(3, 0, 0): -0.5, xyz(2, 0, 0): -0.5, xyz(0, 2, 0): 1, xyz(0, 0, 2): 1
}

#declare Cubic_Saddle_1 = polynomial {
  3, xyz(3, 0, 0): 1, xyz(0, 3, 0): -1, xyz(0, 0, 1): -1
}

#declare Devils_Curve = polynomial {
  4, xyz(4, 0, 0): -1, xyz(2, 0, 2): -2, xyz(2, 0, 0): 0.36, xyz(0, 4, 0): 1, xyz(0, 2, 0): -0.25, xyz(0, 0, 4): -1
}

#declare Folium = polynomial {
  3, xyz(2, 0, 0): 2, xyz(1, 2, 0): -3, xyz(1, 0, 2): -3, xyz(0, 2, 0): 1, xyz(0, 0, 2): 1
}

#declare Glob_5 = polynomial {
  5, xyz(5, 0, 0): -0.5, xyz(4, 0, 0): -0.5, xyz(0, 2, 0): 1, xyz(0, 0, 2): 1
}

#declare Twin_Glob = polynomial {
  6, xyz(6, 0, 0): 4, xyz(4, 0, 0): -4, xyz(0, 2, 0): 1, xyz(0, 0, 2): 1
}

#declare Hyperbolic_Torus_40_12 = polynomial {
  4, xyz(4, 0, 0): 1, xyz(2, 2, 0): 2, xyz(2, 0, 2): -2, xyz(2, 0, 0): -104, xyz(0, 4, 0): 1, xyz(0, 2, 2): -2,
  xyz(0, 2, 0): 56, xyz(0, 0, 4): 1, xyz(0, 0, 2): 104, xyz(0, 0, 0): 784
}

#declare Lemniscate = polynomial {
  4, xyz(4, 0, 0): 1, xyz(2, 0, 0): -1, xyz(0, 2, 0): 1, xyz(0, 0, 2): 1
}

#declare Monkey_Saddle = polynomial {
  3, xyz(3, 0, 0): 1, xyz(1, 2, 0): -3, xyz(0, 0, 1): -1
}

#declare Parabolic_Torus_40_12 = polynomial {
  4, xyz(4, 0, 0): 1, xyz(2, 2, 0): 2, xyz(2, 0, 1): -2, xyz(2, 0, 0): -104, xyz(0, 4, 0): 1, xyz(0, 2, 1): -2,
  xyz(0, 2, 0): 56, xyz(0, 0, 2): 1, xyz(0, 0, 1): 104, xyz(0, 0, 0): 784
}

#declare Piriform = polynomial {
  4, xyz(4, 0, 0): 4, xyz(3, 0, 0): -4, xyz(0, 2, 0): 1, xyz(0, 0, 2): 1
}

#declare Quartic_Cylinder = polynomial {
  4, xyz(2, 2, 0): 1, xyz(2, 0, 0): 0.01, xyz(0, 2, 2): 1, xyz(0, 0, 2): 0.01, xyz(0, 0, 0): -0.01
}

#declare Quartic_Loop_1 = polynomial {
  4, xyz(4, 0, 0): 99, xyz(3, 0, 0): -40, xyz(2, 2, 0): 98, xyz(2, 0, 2): 98, xyz(2, 0, 0): -99, xyz(1, 2, 0): -40,
  xyz(1, 0, 2): -40, xyz(0, 4, 0): -1, xyz(0, 2, 2): -2, xyz(0, 2, 0): 1, xyz(0, 0, 4): -1, xyz(0, 0, 2): 1
}

#declare Quartic_Paraboloid = polynomial {
  4, xyz(4, 0, 0): 0.1, xyz(2, 0, 0): -1, xyz(0, 1, 0): -1, xyz(0, 0, 2): -1, xyz(0, 0, 0): 0.9
}

#declare Sinsurf = polynomial {
  6, xyz(3, 3, 0): -1116.226, xyz(1, 1, 0): 18.8496, xyz(0, 0, 1): -1
}

#declare Steiner_Surface = polynomial {
  4, xyz(2, 2, 0): 1, xyz(2, 0, 2): 1, xyz(1, 1, 1): 1, xyz(0, 2, 2): 1
}

#declare Torus_40_12 = polynomial {
  4, xyz(4, 0, 0): 1, xyz(2, 2, 0): 2, xyz(2, 0, 2): 2, xyz(2, 0, 0): -104, xyz(0, 4, 0): 1, xyz(0, 2, 2): 2,
  xyz(0, 2, 0): 56, xyz(0, 0, 4): 1, xyz(0, 0, 2): -104, xyz(0, 0, 0): 784
}

#declare Witch_Hat = polynomial {
  3, xyz(2, 1, 0): 1, xyz(0, 1, 2): 1, xyz(0, 1, 0): 0.04, xyz(0, 0, 0): 0.04
}

#declare Helix = polynomial {
  4, xyz(1, 0, 3): -0.1666, xyz(1, 0, 1): 1, xyz(0, 1, 2): 0.5, xyz(0, 1, 0): -1
  clipped_by { quadric { <1, 1, 0>, 0, 0, -4 } plane { z, 1.4142 } plane { -z, 0 } }
}

#declare Helix_1 = object { Helix }

#version ShapesQ_Inc_Temp;
#end
