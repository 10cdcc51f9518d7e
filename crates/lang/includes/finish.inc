// Named finishes.
#ifndef (Finish_Inc_Temp)
#declare Finish_Inc_Temp = version;
#version 3.5;

#declare Dull = finish { specular 0.5 roughness 0.15 }
#declare Shiny = finish { specular 1 roughness 0.001 }
#declare Glossy = finish { specular 1 roughness 0.0001 reflection 0.13 }
#declare Phong_Dull = finish { phong 0.5 phong_size 1 }
#declare Phong_Shiny = finish { phong 1 phong_size 200 }
#declare Phong_Glossy = finish { phong 1 phong_size 300 reflection 0.13 }
#declare Luminous = finish { ambient 1 diffuse 0 }
#declare Mirror = finish { ambient 0 diffuse 0 reflection 1 }

#version Finish_Inc_Temp;
#end
