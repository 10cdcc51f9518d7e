// ANIMATION 5000
// Paper cranes cross a painted sky. Each is the same glTF model at another moment of its own animation, and the mountains are cels under them.
// Poster: 2.5
#version 3.7;
global_settings { assumed_gamma 1 }
#default { finish { ambient 0.3 diffuse 0.68 } }

camera { location <0, 2.2, -9> look_at 0 angle 50 right x*image_width/image_height }
light_source { <6, 9, -4> rgb <0.95, 0.85, 0.7> }
light_source { <-6, -1, -8> rgb <0.68, 0.56, 0.54> shadowless }

// crane.glb has a skeleton, an animation of one second named "Flap", and the materials "Paper" and "Head".
#macro Crane(Place, Phase, Colour)
  #local Pose = rig { "crane.glb" animation "Flap" time 5*clock + Phase loop }
  model {
    "crane.glb" pose Pose
    material "Paper" { pigment { Colour } }
    rotate <8*sin(2*pi*(clock + Phase)), 22, 6>
    translate Place + (clock - 0.5)*<1.3, 0.2, -0.4>
  }
#end
#declare White = srgb <1, 0.98, 0.94>;
Crane(<0.65, 0.75, -3.2>, 0.65, White)
Crane(<-2.1, 0.9, 0.5>, 0.35, srgb <0.9, 0.26, 0.2>)
Crane(<-1.4, -0.9, -0.3>, 0.5, White)
Crane(<-6, -0.7, 7>, 0.1, White)
Crane(<-4.6, -2.6, 4>, 0.6, srgb <1, 0.75, 0.25>)
Crane(<5.4, 1.2, 9>, 0.9, White)

// The sky, the sun and five ranges of mountains. The nearer a range is, the darker it is and the faster it slides by.
#declare Mist = <0.99, 0.8, 0.64>;
cel {
  outline { <-900, 0>, <1900, 0>, <1900, 1000>, <-900, 1000> } under
  fill linear { <0, 0>, <0, 1> [0.4 srgb Mist] [1 srgb <0.36, 0.56, 0.64>] }
}
cel { circle { <720, 560>, 270 } fill srgb <0.93, 0.3, 0.2> under }
#for (Range, 1, 5)
  #declare Rock = bezier(Range/5, Mist, <0.55, 0.36, 0.55>, <0.05, 0.13, 0.27>);
  cel {
    outline {
      <2800, -50>, <-900, -50>,
      #for (X, -900, 2800, 20) <X, 490 - 80*Range + 150*vturbulence(2.2, 0.45, 4, <X/330, 7.3*Range, 0>).x>, #end
    }
    fill linear { <0, 0>, <0, 1> [0.3 srgb (Rock + 0.22*(Mist - Rock))] [0.9 srgb Rock] }
    translate -28*Range*Range*clock*x under
  }
#end
