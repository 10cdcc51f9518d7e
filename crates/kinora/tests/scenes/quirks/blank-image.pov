// `interpolate 1` is no method, and leaves nothing of the image.
camera { location <0, 3, -7> look_at 0.5*y }
light_source { <8, 12, -10> rgb 1 }
box { -2, 2 pigment { image_pattern { tiff "ramps.tif" interpolate 1 } color_map { [0 rgb x] [1 rgb z] } scale 3 } }
