// Size rows of a table, as spheres under a colour map.
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 3, -7> look_at 0 }
light_source { <-4, 9, -6> rgb 1 }
#declare Table = data { "rows.csv" "x", "y", "z" }
spheres { Table radius 0.01 + 0.01*clock colormap "viridis", data { "rows.csv" "heat" }, 0, 100 }
