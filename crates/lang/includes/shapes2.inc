// Polyhedra and other simple solids. The angles and bounds are those measured in POV-Ray, which are not all exact.
#ifndef (Shapes2_Inc_Temp)
#declare Shapes2_Inc_Temp = version;
#version 3.5;

#declare Tetrahedron = intersection {
  plane { -y, 1 }
  #for (Shapes2_Turn, 0, 240, 120) plane { -z, 1 rotate <19.47, Shapes2_Turn, 0> } #end
  bounded_by { sphere { 0, 3 } }
}

#declare Octahedron = intersection {
  #for (Shapes2_Turn, 0, 270, 90)
    plane { <0, 1, sqrt(2)>, 1 rotate Shapes2_Turn * y }
    plane { <0, -1, sqrt(2)>, 1 rotate Shapes2_Turn * y }
  #end
  bounded_by { sphere { 0, 1.7321 } }
}

#declare Dodecahedron = intersection {
  plane { y, 1 }
  plane { -y, 1 }
  #for (Shapes2_Turn, 0, 288, 72)
    plane { <0, 1, 2>, 1 rotate Shapes2_Turn * y }
    plane { <0, -1, -2>, 1 rotate Shapes2_Turn * y }
  #end
  bounded_by { sphere { 0, 1.2585 } }
}

#declare Icosahedron = intersection {
  #for (Shapes2_Turn, 0, 288, 72)
    plane { -z, 1 rotate <52.6625, Shapes2_Turn, 0> }
    plane { z, 1 rotate <52.6625, Shapes2_Turn, 0> }
    plane { -z, 1 rotate <10.8125, Shapes2_Turn, 0> }
    plane { z, 1 rotate <10.8125, Shapes2_Turn, 0> }
  #end
  bounded_by { sphere { 0, 1.2585 } }
}

#declare Rhomboid = intersection {
  plane { x, 1 rotate -30 * z }
  plane { -x, 1 rotate -30 * z }
  plane { y, 1 }
  plane { -y, 1 }
  plane { z, 1 }
  plane { -z, 1 }
  bounded_by { sphere { 0, 2.3 } }
}

#declare Hexagon = intersection {
  #for (Shapes2_Turn, 0, 300, 60) plane { z, 1 rotate Shapes2_Turn * x } #end
  plane { x, 1 }
  plane { -x, 1 }
  bounded_by { sphere { 0, 1.5 } }
}

#declare HalfCone_Y = cone { 0, 0.5, y, 0.25 }

#declare Pyramid = union {
  triangle { <-1, -1, -1>, <1, -1, -1>, y }
  triangle { <1, -1, -1>, <1, -1, 1>, y }
  triangle { <1, -1, 1>, <-1, -1, 1>, y }
  triangle { <-1, -1, 1>, <-1, -1, -1>, y }
  triangle { <-1, -1, -1>, <1, -1, -1>, <1, -1, 1> }
  triangle { <-1, -1, -1>, <-1, -1, 1>, <1, -1, 1> }
}

#declare Pyramid2 = intersection {
  #for (Shapes2_Turn, 0, 270, 90) plane { x, 1 rotate 40 * z rotate Shapes2_Turn * y } #end
  plane { -y, 0 }
  translate -y
  bounded_by { box { <-1, 0, -1>, 1 } }
}

#declare Square_X = union { triangle { -y - z, y - z, y + z } triangle { -y - z, z - y, y + z } }
#declare Square_Y = union { triangle { -x - z, x - z, x + z } triangle { -x - z, z - x, x + z } }
#declare Square_Z = union { triangle { -x - y, x - y, x + y } triangle { -x - y, y - x, x + y } }

#version Shapes2_Inc_Temp;
#end
