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
