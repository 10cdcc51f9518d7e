// What is seen through the top of such a fog is black.
camera { location <0, 3, -7> look_at 0.5*y }
light_source { <8, 12, -10> rgb 1 }
plane { y, -1 pigment { rgb 0.8 } }
fog { fog_type 2 distance 5 rgb <1, 0.5, 0.5> fog_offset 4 }
sphere { 0, 1 pigment { rgb y } }
