// The showreel. Each shot is a stretch of another example, picked by the range of its clock.
// Poster: 18.2

#shot ("Cranes", 1.8, clock 0.32, 0.68)
  #include "paper-cranes.pov"
#end
#shot ("Hand", 2, clock 0.15, 0.75)
  #include "laced-hand.pov"
#end
#shot ("Bezier", 2.2, clock 0.12, 0.6)
  #include "bezier.pov"
#end
#shot ("Ants", 1.6)
  #version 3.7;
  global_settings { assumed_gamma 1 max_trace_level 3 }
  #include "studio.inc"
  #include "ant-machine/ant.inc"
  #include "ant-machine/works.inc"
  #declare Time = 5 + 0.6*clock;
  Works(Time)
  #declare Hero = Walker(2, 0, Time);
  object { Gaster follow Hero, "thorax" }

  #declare Focus = joint_position(Walker(2, 0, 5.6), "thorax");
  camera { location Focus + <1.7, 0.75, 4.6> look_at Focus + 0.3*y angle 46 right x*image_width/image_height }
  Studio_Room(rgb <0.004, 0.012, 0.016>)
  light_source { <-2, 14, 8>, rgb <2.4, 1.95, 1.4> spotlight point_at 0 radius 0 falloff 17 translate Focus }
  light_source { <-9, 2, -11>, rgb <0.2, 0.65, 1.1> spotlight point_at 0 radius 8 falloff 25 translate Focus }
  Studio_Fill(rgb <0.16, 0.19, 0.25>, -100, 12)
  fog { rgb <0.002, 0.006, 0.009> distance 15 }
#end
#shot ("Figure", 1.6, clock 0.35, 0.8)
  #include "rising-figure.pov"
#end
#shot ("Clockwork", 1.5, clock 0, 0.33)
  #include "clockwork.pov"
#end
#shot ("Lesson", 2.4, clock 7.5, 14)
  #include "lesson.pov"
#end
#shot ("Bloom", 1.8, clock 0.5, 0.95)
  #include "bloom.pov"
#end
#shot ("Title", 3.6, clock 0.08, 1)
  #include "lines-and-arcs.pov"
#end
