// Simple solids of unit size, and the quadrics.
#ifndef (Shapes_Old_Inc_Temp)
#declare Shapes_Old_Inc_Temp = version;
#version 3.5;

#declare Ellipsoid = sphere { 0, 1 }
#declare Sphere = sphere { 0, 1 }
#declare UnitBox = box { -1, 1 }
#declare Cube = box { -1, 1 }

#declare Cylinder_X = quadric { <0, 1, 1>, 0, 0, -1 }
#declare Cylinder_Y = quadric { <1, 0, 1>, 0, 0, -1 }
#declare Cylinder_Z = quadric { <1, 1, 0>, 0, 0, -1 }

#declare QCone_X = quadric { <-1, 1, 1>, 0, 0, 0 }
#declare QCone_Y = quadric { <1, -1, 1>, 0, 0, 0 }
#declare QCone_Z = quadric { <1, 1, -1>, 0, 0, 0 }

#declare Paraboloid_X = quadric { <0, 1, 1>, 0, -x, 0 }
#declare Paraboloid_Y = quadric { <1, 0, 1>, 0, -y, 0 }
#declare Paraboloid_Z = quadric { <1, 1, 0>, 0, -z, 0 }

#declare Cone_X = cone { x, 0, -x, 1 }
#declare Cone_Y = cone { y, 0, -y, 1 }
#declare Cone_Z = cone { z, 0, -z, 1 }

#declare Disk_X = cylinder { x, -x, 1 }
#declare Disk_Y = cylinder { y, -y, 1 }
#declare Disk_Z = cylinder { z, -z, 1 }

#declare Plane_YZ = plane { x, 0 }
#declare Plane_XZ = plane { y, 0 }
#declare Plane_XY = plane { z, 0 }

#declare Hyperboloid = quadric { <-1, 0, 1>, 0, y, 0 }
#declare Hyperboloid_Y = quadric { <1, -1, 1>, 0, 0, -1 }

#version Shapes_Old_Inc_Temp;
#end
