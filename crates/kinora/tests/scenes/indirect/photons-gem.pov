// tolerance: sampled
// A faceted glass scatters its photons unevenly, so the automatic gather radius is wide.
#version 3.7;
global_settings { assumed_gamma 1 max_trace_level 7 photons { count 15000 } }
camera { location <0, 6, -7> look_at <0, 0, -1> }
light_source { <1, 4.5, 9> rgb 1.3 }
plane { y, 0 pigment { rgb 0.85 } finish { ambient 0 } }
#declare R = seed(3);
intersection {
  #for (N, 1, 60) plane { vnormalize(<rand(R), rand(R), rand(R)> - 0.5), 1 } #end
  bounded_by { sphere { 0, 1.5 } }
  pigment { rgbt <1, 1, 1, 0.95> } finish { ambient 0 diffuse 0 reflection 0.15 } interior { ior 1.55 }
  photons { target refraction on reflection on }
  translate <0, 1.3, 3>
}
