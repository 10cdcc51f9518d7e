// A material's textures go over the object's own, and its interior replaces the object's.
camera { location <0, 1.5, -7> look_at 0 angle 55 }
light_source { <-4, 6, -8> rgb 1 }
plane { y, -2.2 pigment { checker rgb 0.4, rgb 0.8 } }
#declare Veil = material { texture { pigment { rgbt <0, 0, 1, 0.6> } } }
#declare Glass = material { texture { pigment { rgbt 0.9 } } interior { ior 1.5 } }
#declare Checked = sphere { 0, 1 pigment { checker rgb x, rgb y scale 0.5 } }
object { Checked material { Veil } translate <-2.2, 1, 0> }
object { Checked material { Veil scale 0.5 } translate <0, 1, 0> }
sphere { <2.2, 1, 0>, 1 pigment { rgb x } material { interior { ior 2 } } }
sphere { <-2.2, -1, 0>, 1 material { Glass interior { fade_distance 1 fade_power 2 } } }
sphere { <0, -1, 0>, 1 interior { ior 1.5 } material { Veil } }
sphere {
  <2.2, -1, 0>, 1 clipped_by { plane { -z, 0 } }
  interior_texture { pigment { rgb <1, 1, 0> } } material { Veil }
}
