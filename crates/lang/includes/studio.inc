// Lighting rigs, backdrops and materials, in plain POV-Ray 3.7. The colours are linear, for `assumed_gamma 1`.

// Lighting rigs. `Power` is 1 for a normal exposure, and `Turn` is in degrees about y, with 0 for a camera on -z.
// The lamps are far away, so that a rig suits a scene of any size.

// A lamp with soft shadows, `Across` degrees to the left of the camera and `Above` degrees up, `Spread` degrees wide.
#macro Studio_Lamp(Colour, Across, Above, Spread)
  light_source {
    -10000 * z, color Colour
    #if (Spread > 0)
      area_light 10000 * radians(Spread) * x, 10000 * radians(Spread) * y, 5, 5 adaptive 1 jitter circular orient
    #end
    rotate <Above, Across, 0>
  }
#end

// A lamp that casts no shadow and makes no highlight.
#macro Studio_Fill(Colour, Across, Above)
  light_source { -10000 * z, color Colour shadowless rotate <Above, Across, 0> }
#end

// A warm key, a cool fill and a rim from behind.
#macro Studio_Three_Point(Power, Turn)
  Studio_Lamp(rgb Power * <1.05, 0.98, 0.88>, Turn + 42, 44, 16)
  Studio_Fill(rgb Power * <0.24, 0.27, 0.33>, Turn - 55, 18)
  Studio_Fill(rgb Power * <0.55, 0.58, 0.65>, Turn - 150, 16)
#end

// Even light from above, as for a catalogue.
#macro Studio_Softbox(Power, Turn)
  Studio_Lamp(rgb Power * 0.8, Turn + 25, 66, 34)
  Studio_Fill(rgb Power * 0.32, Turn + 50, 12)
  Studio_Fill(rgb Power * 0.26, Turn - 60, 12)
#end

// The sun, the blue of the sky and the light that the ground gives back.
#macro Studio_Daylight(Power, Turn)
  Studio_Lamp(rgb Power * <1.25, 1.12, 0.92>, Turn + 55, 46, 0)
  Studio_Fill(rgb Power * <0.16, 0.24, 0.4>, Turn - 50, 50)
  Studio_Fill(rgb Power * <0.16, 0.14, 0.1>, Turn - 20, -25)
#end

// A low golden sun, with long blue shadows.
#macro Studio_Sunset(Power, Turn)
  Studio_Lamp(rgb Power * <2, 1.05, 0.42>, Turn + 68, 17, 3)
  Studio_Fill(rgb Power * <0.14, 0.17, 0.36>, Turn - 45, 40)
#end

// Magenta from one side and cyan from the other.
#macro Studio_Neon(Power, Turn)
  Studio_Lamp(rgb Power * <1.5, 0.12, 0.7>, Turn + 78, 24, 0)
  Studio_Lamp(rgb Power * <0.05, 0.85, 1.5>, Turn - 78, 24, 0)
  Studio_Fill(rgb Power * <0.16, 0.14, 0.24>, Turn, 30)
#end

// A pool of light round a point, with darkness beyond.
#macro Studio_Spotlight(Power, Target, Radius)
  light_source {
    Radius * <-1.2, 4, -2.2>, rgb Power * <1.4, 1.28, 1.08>
    spotlight point_at 0 radius 8 falloff 14
    area_light 0.5 * Radius * x, 0.5 * Radius * z, 5, 5 adaptive 1 jitter circular orient
    translate Target
  }
  Studio_Fill(rgb Power * <0.04, 0.05, 0.09>, -40, 25)
#end

// Backdrops. Each has a floor at y = 0 and a sky, and looks right from every side.

// A floor that fades into the colour of the horizon, between `Radius` and four times that.
#macro Studio_Floor(Surface, Horizon, Radius)
  plane {
    y, 0
    texture {
      cylindrical scale 4 * Radius cubic_wave
      texture_map {
        [0 pigment { color Horizon } finish { ambient 0 diffuse 0 emission 1 }]
        [0.85 Surface scale 0.25 / Radius]
      }
    }
  }
#end

// A bright panel in a sky, for metal and glass to reflect.
#macro Studio_Panel(Brightness, Across, Above, Width, Height)
  pigment {
    boxed
    color_map { [0 rgbt <Brightness, Brightness, Brightness, 1>] [0.3 rgb Brightness] }
    scale <Width, Height, 0.8> translate -z rotate <Above, Across, 0>
  }
#end

// The walls of a photographer's studio, with its soft boxes.
#macro Studio_Room(Horizon)
  sky_sphere {
    pigment {
      gradient y scale 2 translate -y
      color_map { [0.53 color Horizon] [0.85 color Horizon * <0.25, 0.25, 0.25, 0, 0>] }
    }
    Studio_Panel(3, 42, 44, 0.42, 0.3)
    Studio_Panel(1.4, -70, 30, 0.2, 0.36)
    Studio_Panel(1.8, -150, 62, 0.5, 0.16)
  }
#end

// Seamless paper of one colour.
#macro Studio_Seamless(Colour, Radius)
  #local Studio_Paper = texture { pigment { color Colour } finish { ambient 0.12 diffuse 0.8 } }
  #local Studio_Horizon = color Colour * <0.7, 0.7, 0.7, 0, 0>;
  Studio_Floor(Studio_Paper, Studio_Horizon, Radius)
  Studio_Room(Studio_Horizon)
#end

// A dark room with a polished floor.
#macro Studio_Showroom(Radius)
  #local Studio_Polish = texture {
    pigment { rgb <0.05, 0.053, 0.062> }
    finish { ambient 0.05 diffuse 0.8 reflection { 0.08, 0.5 falloff 4 } }
  }
  Studio_Floor(Studio_Polish, rgb <0.008, 0.009, 0.014>, Radius)
  Studio_Room(rgb <0.008, 0.009, 0.014>)
#end

// A pale floor with a line at every unit, which shows motion and size.
#macro Studio_Grid(Radius)
  #local Studio_Squares = texture {
    pigment {
      boxed color_map { [0.02 rgb <0.24, 0.28, 0.34>] [0.04 rgb <0.5, 0.54, 0.6>] }
      scale <0.5, 1000, 0.5> translate <0.5, 0, 0.5> warp { repeat x } warp { repeat z }
    }
    finish { ambient 0.12 diffuse 0.8 }
  }
  Studio_Floor(Studio_Squares, rgb <0.38, 0.42, 0.48>, Radius)
  Studio_Room(rgb <0.38, 0.42, 0.48>)
#end

// Open ground under a sky that runs from one colour at the horizon to another overhead.
#macro Studio_Outdoors(Ground, Horizon, Zenith, Radius)
  #local Studio_Earth = texture { pigment { color Ground } finish { ambient 0.1 diffuse 0.75 } }
  Studio_Floor(Studio_Earth, Horizon, Radius)
  sky_sphere {
    pigment {
      gradient y scale 2 translate -y
      color_map { [0.5 color Horizon] [0.57 color 0.3 * Horizon + 0.7 * Zenith] [0.75 color Zenith] }
    }
  }
#end

#macro Studio_Day_Sky(Radius)
  Studio_Outdoors(rgb <0.66, 0.58, 0.45>, rgb <0.68, 0.76, 0.86>, rgb <0.12, 0.3, 0.75>, Radius)
#end

#macro Studio_Dusk_Sky(Radius)
  Studio_Outdoors(rgb <0.5, 0.42, 0.38>, rgb <0.95, 0.46, 0.22>, rgb <0.06, 0.09, 0.3>, Radius)
#end

// Textures in any colour. A `falloff` of 5 is Schlick's curve for a clear coat, which needs no interior.

#macro Studio_Matte(Colour)
  texture { pigment { color Colour } finish { ambient 0.1 diffuse 0.8 specular 0.04 roughness 0.15 } }
#end

#macro Studio_Plastic(Colour)
  texture { pigment { color Colour } finish { ambient 0.1 diffuse 0.78 specular 0.4 roughness 0.012 } }
#end

#macro Studio_Gloss(Colour)
  texture {
    pigment { color Colour }
    finish { ambient 0.1 diffuse 0.78 specular 0.5 roughness 0.002 reflection { 0.045, 0.8 falloff 5 } conserve_energy }
  }
#end

// `Polish` runs from 0, which is satin, to 1, which is a mirror.
#macro Studio_Metal(Colour, Polish)
  texture {
    pigment { color Colour }
    finish {
      ambient 0.12 - 0.1 * Polish diffuse 0.5 - 0.42 * Polish brilliance 2
      specular 0.8 roughness 0.06 * pow(0.04, Polish) metallic
      reflection { 0.85 * Polish metallic }
    }
  }
#end

#macro Studio_Glow(Colour)
  texture {
    pigment { aoi color_map { [0.5 color Colour * <0.55, 0.55, 0.55, 0, 0>] [1 color Colour * <1.3, 1.3, 1.3, 0, 0>] } }
    finish { ambient 0 diffuse 0 emission 1 }
  }
#end

// A texture and an interior: clear, with a colour that deepens with thickness.
#macro Studio_Clear(Colour, Index)
  texture {
    pigment { rgbf <0.97, 0.97, 0.97, 1> }
    finish { ambient 0 diffuse 0 specular 0.6 roughness 0.001 reflection { 0, 1 fresnel } conserve_energy }
  }
  interior { ior Index fade_color Colour fade_distance 0.5 fade_power 1001 caustics 0.6 }
#end

// Materials. Their patterns suit an object that is one or two units across.

#declare Studio_Clay = material { Studio_Matte(rgb <0.62, 0.56, 0.5>) }
#declare Studio_Terracotta = material { Studio_Matte(rgb <0.56, 0.17, 0.075>) }
#declare Studio_Yellow_Plastic = material { Studio_Plastic(rgb <0.95, 0.56, 0.02>) }
#declare Studio_Blue_Plastic = material { Studio_Plastic(rgb <0.02, 0.2, 0.7>) }
#declare Studio_Porcelain = material { Studio_Gloss(rgb <0.86, 0.85, 0.81>) }
#declare Studio_Red_Paint = material { Studio_Gloss(rgb <0.62, 0.012, 0.016>) }
#declare Studio_Black_Lacquer = material { Studio_Gloss(rgb 0.008) }

#declare Studio_Rubber = material {
  texture { pigment { rgb 0.028 } finish { ambient 0.15 diffuse 0.8 specular 0.07 roughness 0.07 } }
}

#declare Studio_Velvet = material {
  texture {
    pigment { aoi color_map { [0.5 rgb <0.6, 0.3, 0.55>] [0.7 rgb <0.17, 0.02, 0.16>] [1 rgb <0.08, 0.005, 0.08>] } }
    finish { ambient 0.25 diffuse 0.8 brilliance 0.6 }
  }
}

#declare Studio_Leather = material {
  texture {
    pigment { bozo scale 0.3 color_map { [0 rgb <0.13, 0.04, 0.015>] [1 rgb <0.22, 0.075, 0.025>] } }
    normal { bumps 0.22 scale 0.018 }
    finish { ambient 0.1 diffuse 0.8 specular 0.18 roughness 0.03 }
  }
}

#declare Studio_Chrome = material { Studio_Metal(rgb <0.86, 0.88, 0.9>, 1) }
#declare Studio_Aluminium = material { Studio_Metal(rgb <0.68, 0.7, 0.74>, 0.12) }
#declare Studio_Gold = material { Studio_Metal(rgb <1, 0.63, 0.2>, 0.8) }
#declare Studio_Copper = material { Studio_Metal(rgb <0.93, 0.42, 0.25>, 0.6) }

#declare Studio_Glass = material { Studio_Clear(rgb <0.98, 0.995, 0.99>, 1.5) }
#declare Studio_Green_Glass = material { Studio_Clear(rgb <0.45, 0.9, 0.6>, 1.5) }
#declare Studio_Amber = material { Studio_Clear(rgb <0.99, 0.68, 0.1>, 1.55) }
#declare Studio_Water = material { Studio_Clear(rgb <0.82, 0.95, 0.99>, 1.33) }

// Rings round a trunk that lies along x, a little aslant and off centre, as in a sawn plank.
#macro Studio_Wood(Light, Dark)
  texture {
    pigment {
      wood ramp_wave
      color_map { [0 color Light] [0.55 color 0.7 * Light + 0.3 * Dark] [0.88 color Dark] [1 color Light] }
      scale 0.11
      warp { turbulence <0.3, 0.3, 0> octaves 5 omega 0.36 lambda 3 }
      scale <1, 1, 4> translate <-1.3, 0.25, 0> rotate <7, 78, 0>
    }
    finish { ambient 0.1 diffuse 0.8 specular 0.18 roughness 0.02 }
  }
#end

#declare Studio_Oak = material { Studio_Wood(rgb <0.6, 0.37, 0.17>, rgb <0.4, 0.21, 0.08>) }
#declare Studio_Walnut = material { Studio_Wood(rgb <0.2, 0.085, 0.035>, rgb <0.07, 0.027, 0.013>) }

#declare Studio_Marble = material {
  texture {
    pigment {
      marble turbulence 0.9 octaves 6 omega 0.55
      color_map { [0 rgb <0.22, 0.23, 0.26>] [0.06 rgb <0.55, 0.56, 0.58>] [0.3 rgb 0.8] [1 rgb <0.86, 0.85, 0.82>] }
      scale 1.1 rotate <10, 20, 40>
    }
    finish { ambient 0.12 diffuse 0.76 specular 0.4 roughness 0.003 reflection { 0.03, 0.6 falloff 5 } conserve_energy }
  }
}

#declare Studio_Concrete = material {
  texture {
    pigment { granite scale 2.5 color_map { [0 rgb <0.42, 0.41, 0.39>] [0.8 rgb <0.26, 0.26, 0.25>] } }
    normal { bumps 0.2 scale 0.015 }
    finish { ambient 0.1 diffuse 0.8 }
  }
}

#declare Studio_Checker = material {
  texture {
    pigment { checker rgb 0.8, rgb <0.04, 0.05, 0.07> scale 0.5 translate 0.001 }
    finish { ambient 0.1 diffuse 0.78 specular 0.3 roughness 0.012 }
  }
}

#declare Studio_Warm_Glow = material { Studio_Glow(rgb <1.7, 0.75, 0.26>) }
