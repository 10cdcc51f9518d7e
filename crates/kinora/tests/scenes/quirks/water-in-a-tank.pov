// The water touches the glass exactly. Rays have entered the tank's box first, so they meet the glass and not the water.
global_settings { max_trace_level 10 }
camera { location <3, 4, -6> look_at y }
light_source { <5, 15, -8> rgb 1 }
plane { y, -0.1 pigment { checker rgb 1, rgb 0.5 } }
box { <-2.75, 0.25, -1.25>, <2.75, 2.5, 1.25> pigment { rgbf <0.2, 0.6, 1, 0.8> } }
difference {
  box { <-3, 0, -1.5>, <3, 3, 1.5> }
  box { <-2.75, 0.25, -1.25>, <2.75, 4, 1.25> }
  pigment { rgbf <1, 1, 0.7, 0.9> }
}
