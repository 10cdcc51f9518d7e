// Alpha in a plain BMP and in an opaque TIFF, and once inside a pigment_pattern.
camera { location <0, 3, -7> look_at 0.5*y }
light_source { <8, 12, -10> rgb 1 }
background { rgb 1 }
#declare Ramp = color_map { [0 rgb x] [0.5 rgb y] [1 rgb z] }
box { 0, <0.99, 0.99, 0> pigment { image_map { bmp "ramps.bmp" } } scale 2.5 translate <-3, 0.5, 0> }
box { 0, <0.99, 0.99, 0> pigment { image_pattern { tiff "ramps.tif" use_alpha } color_map { Ramp } } scale 2.5 translate 0.5*y }
box { 0, <0.99, 0.99, 0>
  pigment {
    pigment_pattern { checker pigment { image_map { tiff "ramps.tif" once } } pigment { rgb 0.5 } scale 0.3 }
    color_map { Ramp }
  }
  scale 2.5 translate -2.5*y
}
