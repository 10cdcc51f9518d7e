// ANIMATION 5000
// A figure rises from the water, head first. Water and figure are one B-spline surface, blended point by point.
// Poster: 4.2
#version 3.7;
global_settings { assumed_gamma 1 max_trace_level 4 }
camera { location <1.2, 1.5, -6.4> look_at <0, 1.35, 0> angle 60 right x * image_width / image_height }
light_source { <-14, 9, -9> rgb <1.5, 1.15, 0.85> }
light_source { <12, 5, 6> rgb <0.5, 0.6, 0.9> shadowless }
sky_sphere {
  pigment { gradient y color_map { [0 rgb <1, 0.62, 0.36>] [0.1 rgb <0.62, 0.42, 0.45>] [0.4 rgb <0.07, 0.15, 0.36>] } }
}

// Height, half width, half depth, and sway to the side, from the horizon in to the crown of the head.
#declare Rings = array[24] {
  <0, 900, 900, 0>, <0, 30, 30, 0>, <0, 10, 10, 0>, <0, 5, 5, 0>, <0, 2.6, 2.6, 0>, <0.01, 1.4, 1.3, 0>,
  <0.14, 0.62, 0.52, -0.05>, <0.5, 0.3, 0.26, -0.08>, <0.95, 0.27, 0.21, -0.03>, <1.35, 0.37, 0.26, 0.06>,
  <1.62, 0.38, 0.27, 0.1>, <1.9, 0.25, 0.18, 0.06>, <2.15, 0.3, 0.23, 0>, <2.36, 0.38, 0.24, -0.04>,
  <2.52, 0.44, 0.17, -0.05>, <2.62, 0.26, 0.13, -0.04>, <2.69, 0.1, 0.095, -0.03>, <2.77, 0.09, 0.1, -0.02>,
  <2.85, 0.135, 0.15, 0>, <2.96, 0.17, 0.185, 0.02>, <3.08, 0.165, 0.185, 0.04>, <3.16, 0.12, 0.135, 0.05>,
  <3.2, 0.06, 0.065, 0.06>, <3.2, 0, 0, 0.06>
}

// The figure at a height of 1, or the same rings lying flat at 0.
#macro Rising(Height)
  bspline {
    size 12, 24 closed u
    points {
      #for (Row, 0, 23) #for (Column, 0, 11)
        #local Ring = Rings[Row];
        #local Way = vrotate(x, 30 * Column * y);
        <Ring.t + Way.x * Ring.y * 1.05, Ring.x * Height, Way.z * Ring.z * 1.05>,
      #end #end
    }
    refine u 6 v 8
  }
#end

#declare Water = Rising(0)
#declare Figure = bspline {
  Rising(1)
  // Folds that twist down from the hips.
  modulate normal, function { 0.05 * sin(9 * atan2(z, x) + 3.5 * y - 4 * clock) * max(0, min(1, 6 * y, 1.5 - y)) }
  colours pigment {
    gradient y scale 4 translate -0.4 * y
    color_map { [0.1 rgb <0.01, 0.07, 0.11>] [0.25 rgb <0.04, 0.3, 0.36>] [0.5 rgb <0.75, 0.55, 0.3>] [0.8 rgb <0.95, 0.62, 0.34>] }
  }
}
#declare Water = bspline { Water colours pigment { rgb <0.01, 0.07, 0.11> } }

#declare Smooth = function(T) { pow(sin(pi / 2 * max(0, min(1, T))), 2) }
#declare Rise = From (0, 0) To (0.85, 1);

bspline {
  // The higher a control point ends up, the sooner it starts.
  inbetween { Water, Figure, function { Smooth(1.5 * Rise - 0.5 + y / 6.4) } }
  modulate y, function { 0.035 * sin(7 * sqrt(x * x + z * z) - 22 * clock) * exp(-(x * x + z * z) / 14 - 8 * y) }
  finish { ambient 0.12 diffuse 0.65 specular 0.5 roughness 0.01 reflection { 0.12, 0.8 falloff 3 } }
}
