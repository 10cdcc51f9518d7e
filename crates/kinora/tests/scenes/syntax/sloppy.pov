// No version, few commas, shapes of no size, and words in places where they do nothing.
#declare white = rgb 1;
camera{look_at 0 angle 55 location<0 1.5,-7>}
light_source{<-4 6,-8>white}
light_source{<4 6 0>}
background{}
plane{y,-2.2 pigment{checker color white color red .5}}
#declare ball=sphere{0 1}
box{ball pigment{color red 1}translate<-2.2 1 0>color green 1}
disc{y,z,.6 pigment{image_map{function 4 4{pigment{rgbft<1 .5 0 .6 .2>}}}}}
sphere{y,-1 pigment{white}}
difference{box{-.8,.8}sphere{0,-1}pigment{rgb y}translate<2.2 1 0>}
sphere{0,0} box{0,0} cylinder{x,y,0} disc{0,0,1} triangle{0,x,2*x} union{}
mesh2{
  vertex_vectors{4,-x,x,y,-y,} texture_list{1 texture{pigment{rgb y}}}
  face_indices{2 <0 1 2> 0 <0 1 3>} pigment{rgb z} translate<-2.2,-1 0>
}
polygon{4<-1,-1><1,-1><1 1><-1 1>pigment{gradient y color_map{[0 .5 color white color red 1][.5 1 color blue 1 color white]}}scale .8 translate-y}
object{ball pigment{hexagon rgb x}scale<1 0 .5>translate<2.2,-1 0>}
