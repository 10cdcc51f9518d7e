// A camera that fits, lights that follow it, and finishes, for figures of data. The view is right-handed, as data is.

// The axis that points up: x, y or z.
#ifndef (Figure_Up) #declare Figure_Up = z; #end
// The degrees from the bottom of the picture to its top. With 0 there is no perspective.
#ifndef (Figure_Angle) #declare Figure_Angle = 25; #end
// The strip at the right that is left for colour bars, as a share of the picture's height.
#ifndef (Figure_Room) #declare Figure_Room = 0; #end
// About the width of all that is shown. Lamps stand well outside it.
#ifndef (Figure_Size) #declare Figure_Size = 100; #end

// Time.

// The step to show, if so many fill the film. A frame that falls on a step gets just that, although the clock is rounded.
#macro Figure_Step(Steps)
  #local Place = (Steps - 1) * min(max(clock, 0), 1);
  #local Nearest = floor(Place + 0.5);
  (abs(Place - Nearest) < 1e-7 * Steps ? Nearest : Place)
#end

// The camera.

// The unit vectors to the picture's right and towards the camera. With z up, an azimuth of 0 looks along y.
#macro Figure_Right_(Azimuth) vaxis_rotate(<Figure_Up.y + Figure_Up.z, Figure_Up.x, 0>, Figure_Up, Azimuth) #end
#macro Figure_Back_(Azimuth, Elevation)
  (vcross(Figure_Right_(Azimuth), Figure_Up) * cos(radians(Elevation)) + Figure_Up * sin(radians(Elevation)))
#end

#macro Figure_Room_() min(Figure_Room, image_width / image_height / 2) #end

// How far something can reach along a vector, if it lies both in a box of this size and in a ball of this radius.
#macro Figure_Reach_(Along, Sides, Radius)
  min(vdot(<abs(Along.x), abs(Along.y), abs(Along.z)>, Sides / 2), Radius * vlength(Along))
#end

// The `Height` for `Figure_Camera` that keeps such a thing in the picture at every azimuth from `First` to `Last`.
#macro Figure_Fit(Sides, Radius, First, Last, Elevation)
  #local Slope = tan(radians(Figure_Angle / 2));
  #local Aspect = image_width / image_height;
  #local Sweep = max(-360, min(Last - First, 360));
  #local Views = ceil(abs(Sweep) / 5);
  #local Half = 0;
  #for (View, 0, Views)
    #local Azimuth = First + Sweep * View / max(Views, 1);
    #local Right = Figure_Right_(Azimuth);
    #local Back = Figure_Back_(Azimuth, Elevation);
    #for (Side, -1, 1, 2)
      #local Upward = Side * vcross(Back, Right) + Slope * Back;
      #local Across = (Side * Right + Slope * Aspect * Back) / (Aspect - Figure_Room_());
      #local Half = max(Half, Figure_Reach_(Upward, Sides, Radius), Figure_Reach_(Across, Sides, Radius));
    #end
  #end
  (2 * Half)
#end

// A camera that shows so much `Height` at the target. `Zoom` lengthens its lens and leaves it where it is.
#macro Figure_Camera(Target, Azimuth, Elevation, Height, Zoom)
  #local Right = Figure_Right_(Azimuth);
  #local Back = Figure_Back_(Azimuth, Elevation);
  #local Aim = Target + Right * Figure_Room_() / 2 * Height / Zoom;
  camera {
    #if (Figure_Angle > 0)
      #local Window = 2 * tan(radians(Figure_Angle / 2));
      location Aim + Back * Height / Window
    #else
      #local Window = Height;
      orthographic
      location Aim + Back * 2 * Figure_Size
    #end
    direction -Back
    up vcross(Back, Right) * Window / Zoom
    right Right * Window / Zoom * image_width / image_height
  }
#end

// Lights.

// A key from the camera's upper left, whose shadows are `Spread` degrees soft, and fills that cast none. With a negative
// `Spread` there are no shadows.
#macro Figure_Lights(Target, Azimuth, Elevation, Spread)
  #local Far = 30 * Figure_Size;
  #local Right = Far * Figure_Right_(Azimuth);
  #local Back = Far * Figure_Back_(Azimuth, Elevation);
  #local Above = vcross(Back, Right) / Far;
  light_source {
    Target - 0.45 * Right + 0.55 * Above + 0.7 * Back, rgb <0.68, 0.66, 0.63>
    #if (Spread > 0)
      area_light radians(Spread) * Right, radians(Spread) * Above, 5, 5 adaptive 1 circular orient
    #elseif (Spread < 0)
      shadowless
    #end
  }
  light_source { Target + 0.25 * Right + Back, rgb <0.4, 0.41, 0.43> shadowless }
  light_source { Target + 0.6 * Right + 0.7 * Above - 0.4 * Back, rgb 0.08 shadowless }
#end

// Finishes. A surface that faces the lights shows about its own colour, so that it can be read off a colour bar.
// `brilliance` darkens the rims, which sets neighbours of one colour apart.

#declare Figure_Matte = finish { ambient 0.06 diffuse 1 brilliance 1.5 }
#declare Figure_Plastic = finish { ambient 0.06 diffuse 1 brilliance 1.5 specular 0.35 roughness 0.015 }
#declare Figure_Glossy = finish { ambient 0.06 diffuse 1 brilliance 1.5 specular 1 roughness 0.003 reflection 0.02 }
#declare Figure_Metal = finish {
  ambient 0.05 diffuse 0.8 brilliance 3 specular 1.1 roughness 0.025 metallic reflection { 0.2 metallic }
}

// Volumes.

// The `color_map` of a medium. `Opacity` is an array of at least two numbers, spread evenly from 0 to 1. It dims the
// colour map of this name, or white if the name is "".
#macro Figure_Media_Map(Name, Opacity)
  #local Spans = dimension_size(Opacity, 1) - 1;
  color_map {
    #for (Stop, 0, 128)
      #local Place = Spans * Stop / 128;
      #local Span = min(floor(Place), Spans - 1);
      #local Share = Opacity[Span] + (Place - Span) * (Opacity[Span + 1] - Opacity[Span]);
      #if (strlen(Name) > 0) #local Shade = colormap(Name, Stop / 128); #else #local Shade = rgb 1; #end
      [Stop / 128 rgb Share * <Shade.red, Shade.green, Shade.blue>]
    #end
  }
#end
