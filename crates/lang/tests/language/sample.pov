// ANIMATION 1000
#version 3.7 ;
global_settings { assumed_gamma 1 max_trace_level 4 }
#default { finish { ambient 0.2 } }
#declare R = seed ( 3 ) ;
#declare Points = array [ 2 ] [ 2 ] { { <0,0,0> , x } , { y , < 1 , rand ( R ) , 2 > } }
#declare Table = dictionary { . A : 1 , [ "b" ] : array mixed { 1 , "two" } } ;
#declare ( P , Q ) = ( 1 , srgb <1,0.5,0> ) ;
#declare Wave = function ( a , b ) { sin ( a ) * b + select ( a , 1 , 2 ) }
#declare Path = spline { natural_spline 0 , x 1 , y 2 , z }
#declare Skin = texture { pigment { marble turbulence 0.5 color_map { [ 0 Q ] [ 1 rgbf 1 ] } } normal { bumps 1 } }
#macro Tree ( Depth , optional Size )
  #ifndef ( local . Size ) #local Size = 1 ; #end
  #if ( Depth > 0 & "a" < "b" )
    union { cone { 0 , Size , y , 0 } Tree ( Depth - 1 , Size / 2 ) texture { Skin } rotate 30 * z }
  #elseif ( Depth = 0 ) sphere { Path ( 0.5 ) , Wave ( 1 , 2 ) } #else #break #end
#end
#macro Bump ( V ) #declare V = V + 1 ; #end
#for ( I , 0 , 1 ) Bump ( Points [ I ] [ 1 ] ) Tree ( 2 ) #end
#while ( P < 4 )
  #switch ( P ) #case ( 1 ) #debug vstr ( 3 , Q , "," , 0 , 2 ) #break #range ( 2 , 3 ) #warning chr ( 65 ) #else #end
  Bump ( P )
#end
#fopen File "data" write #write ( File , 1 , "," , x , uint8 10 ) #fclose File
#fopen File "data" read #read ( File , A , B ) #undef A
#declare Cut = difference { box { -1 , 1 } torus { 1 , 0.2 } scale From ( 0 , 0 ) Using ( "A" , 1 , 1 , "" ) To ( 1 , 2 ) }
#declare Hit = trace ( Cut , 5 * y , - y , B ) + max_extent ( Cut ) . x * ( inside ( Cut , 0 ) ? 1 : Table . A ) ;
mesh2 { vertex_vectors { 3 , <0,0,0> , <1,0,0> , Hit } face_indices { 1 , <0,1,2> } matrix < 1 , 0 , 0 , 0 , 1 , 0 , 0 , 0 , 1 , 0 , 0 , 0 > }
lathe { cubic_spline 4 , <0,0> , <1,0> , <1,1> , <0,2> interior { ior 1.5 media { emission 1 } } hollow }
blob { threshold 0.5 sphere { 0 , 1 , 1 } cylinder { 0 , x , 1 , 1 } clipped_by { plane { y , 0 } } }
light_source { <1,2,3> color red 1 green strlen ( substr ( concat ( "ab" , str ( pi , 0 , 2 ) ) , 2 , 2 ) ) area_light x , z , 2 , 2 }
camera { location - 5 * z look_at 0 angle 40 right x * image_width / image_height }
fog { distance 10 rgb clock }
