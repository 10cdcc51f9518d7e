//! The top level of a scene: its camera, atmosphere and settings, and what can be declared.

use super::data::DATA;
use super::drawings::{CEL, DRAWING};
use super::objects::{MESH_CAMERA, OBJECT_RADIOSITY, OBJECTS, TRANSFORM, TRANSFORMS};
use super::patterns::{GAMMA, PATTERN, TURBULENCE};
use super::rigs::RIG;
use super::textures::*;
use super::{BlockSpec, COUNT, OPTIONAL_FLOAT, Place, Value::*, WHOLE, Word};

blocks! {
    /// What may follow the name and the length in the parentheses of a `#shot`.
    pub SHOT_HEADER "" [] {
        "dissolve" [Float] "The shot before turns into this one over so many seconds.";
        "fade" [Float] "The shot before darkens to black and this one comes out of that, over so many seconds.";
        "wipe" [Float] "An edge crosses the picture from left to right over so many seconds.";
        "clock" [Float, Float] "The clock runs from the first value to the second, in place of seconds.";
    }

    /// What stands at the top level of a scene.
    pub SCENE "" [OBJECTS] {
        "camera" [Block(&CAMERA)] "The point of view and the lens.";
        "global_settings" [Block(&GLOBAL_SETTINGS)] "Settings for the whole scene.";
        "background" [Block(&BACKGROUND)] "The colour of rays that hit nothing.";
        "sky_sphere" [Block(&SKY_SPHERE)] "Pigments on a sky that is infinitely far away.";
        "fog" [Block(&FOG)] "Fades things towards a colour with their distance.";
        "rainbow" [Block(&RAINBOW)] "An arc of coloured fog around a direction.";
        "media" [Block(&MEDIA)] "A medium that fills the air.";
        "cel" [Block(&CEL)] "A flat drawing that is laid over or under the picture.";
        "sound" [Block(&SOUND)] "A sound file that is mixed into the movie.";
        "marker" [Block(&MARKER)] "A named time on the timeline.";
        "default" [Block(&DEFAULT)] "Sets the texture or camera that later ones start from.";
        "max_trace_level" [COUNT] "The old place for the setting of this name.";
        "max_intersections" [Float] "The old place for the setting of this name.";
    }

    SOUND "sound" [] {
        Argument "file" [File(&["wav", "flac", "mp3", "ogg"])] "The sound's file.";
        "at" [Float] "When it starts, in seconds from the start of its shot or of the film.";
        "skip" [Float] "The seconds that are left out at the start of the file.";
        "length" [Float] "The seconds that it lasts at most.";
        "gain" [Float] "The change of its level, in decibels.";
        "fade_in" [Float] "The seconds that it takes to rise from silence.";
        "fade_out" [Float] "The seconds that it takes to fall to silence at its end.";
        "tempo" [Float] "The music's beats in a minute, which the editor snaps to.";
        "first_beat" [Float] "The time of the first beat, in seconds from the start of the file.";
    }

    MARKER "marker" [] {
        Argument "name" [Text] "The marker's name.";
        Argument "time" [Float] "Its time, in seconds from the start of its shot or of the film.";
    }

    /// The blocks that can be given a name, or passed to a macro.
    pub DECLARATION "" [OBJECTS] {
        "texture" [Block(&TEXTURE)] "A surface's pigment, normal and finish.";
        "pigment" [Block(&PIGMENT)] "A surface's colour or pattern of colours.";
        "normal" [Block(&NORMAL)] "Bumps that change the shading but not the shape.";
        "finish" [Block(&FINISH)] "How a surface answers to light.";
        "material" [Block(&MATERIAL)] "A texture and an interior under one name.";
        "interior" [Block(&INTERIOR)] "What light meets inside an object.";
        "media" [Block(&MEDIA)] "Particles that absorb, emit or scatter light.";
        "density" [Block(&DENSITY)] "How thick a medium is from place to place.";
        "color_map" [Block(&COLOUR_MAP)] "Colours for the values of a pattern.";
        "pigment_map" [Block(&PIGMENT_MAP)] "Pigments for the values of a pattern.";
        "density_map" [Block(&DENSITY_MAP)] "Densities for the values of a pattern.";
        "normal_map" [Block(&NORMAL_MAP)] "Normals for the values of a pattern.";
        "slope_map" [Block(&SLOPE_MAP)] "Heights and slopes for the values of a pattern.";
        "texture_map" [Block(&TEXTURE_MAP)] "Textures for the values of a pattern.";
        "transform" [Block(&TRANSFORM)] "Several transforms as one.";
        "camera" [Block(&CAMERA)] "A point of view and a lens.";
        "fog" [Block(&FOG)] "Fades things towards a colour with their distance.";
        "rainbow" [Block(&RAINBOW)] "An arc of coloured fog around a direction.";
        "sky_sphere" [Block(&SKY_SPHERE)] "Pigments on a sky that is infinitely far away.";
        "function" [Optional(&[Parenthesised(&[Repeated(&[Declared("parameter")])])]), Block(&FUNCTION)]
            "A formula of x, y and z, or of its own parameters.";
        "spline" [Block(&SPLINE)] "A curve through values at given parameters.";
        "drawing" [Block(&DRAWING)] "Flat artwork for a cel to show.";
        "rig" [Block(&RIG)] "A skeleton of joints, in a pose.";
        "data" [Block(&DATA)] "An array from an .npy, .npz or CSV file, or a step or some columns of another.";
        "array" [Optional(&[Choice(&["mixed"])]), Optional(&[Repeated(&[Entry(&[COUNT], None)])]), Optional(&[List(&[Any])])]
            "Values that are found by number: the size of each dimension, and the first contents.";
        "dictionary" [Optional(&[List(&[Repeated(&[Entry(&[Text], None), Colon, Any])])])] "Values that are found by a string.";
    }

    DEFAULT "default" [] {
        "texture" [Block(&TEXTURE)] "The texture that later ones start from.";
        "pigment" [Block(&PIGMENT)] "The pigment that later ones start from.";
        "normal" [Block(&NORMAL)] "The normal that later ones start from.";
        "finish" [Block(&FINISH)] "The finish that later ones start from.";
        "camera" [Block(&CAMERA)] "The camera that later ones start from.";
        "radiosity" [Block(&OBJECT_RADIOSITY)] "POV-Ray's sampling of later objects, which has no effect here.";
    }

    pub(super) FUNCTION "function" [] {
        Bare "formula" [Float] "The function's value.";
        "pigment" [Block(&PIGMENT)] "Gives a pigment's colour at a point.";
        "pattern" [Block(&PATTERN)] "Gives a pattern's value at a point.";
        "transform" [Block(&TRANSFORM)] "Gives the transformed point.";
        "spline" [Block(&SPLINE)] "Gives a spline's value at a parameter.";
        "internal" [Parenthesised(&[WHOLE])] "Gives the built-in function with this number.";
    }

    SPLINE "spline" [] {
        Argument "base" [Optional(&[Declared("spline")])] "A spline to start from.";
        Bare "point" [Float, Either(&[&[Vector], &[Colour]])] "A parameter, and the value there.";
        "linear_spline" [] "Joins the points with straight lines.";
        "quadratic_spline" [] "Joins the points with parabolas.";
        "cubic_spline" [] "Joins the points smoothly, using the first and last only for direction.";
        "natural_spline" [] "Joins all the points with the smoothest cubic curve.";
    }

    CAMERA "camera" [TRANSFORMS] {
        Bare "base" [Declared("camera")] "A camera to start from.";
        "location" [Either(&[&[Vector], &[List(&[Repeated(&[Function])])]])] "Where the camera stands.";
        "look_at" [Vector] "The point in the middle of the picture.";
        "direction" [Either(&[&[Vector], &[List(&[Repeated(&[Function])])]])]
            "The way that the camera faces. A longer vector zooms in.";
        "up" [Vector] "The picture's height and upward direction.";
        "right" [Vector] "The picture's width and rightward direction.";
        "sky" [Vector] "The direction that look_at keeps upright.";
        "angle" after ["spherical"] [Float, OPTIONAL_FLOAT] "The width and the height of the view in degrees.";
        "angle" [OPTIONAL_FLOAT] "The width of the view in degrees.";
        "normal" [Block(&NORMAL)] "Bends the rays, as rippled glass would.";
        "aperture" [Float] "The lens's width. More blurs more of what is out of focus.";
        "focal_point" [Vector] "A point that is in focus.";
        "blur_samples" [WHOLE, Optional(&[WHOLE])] "The most rays a pixel for focal blur, or the least and the most.";
        "confidence" [Float] "How sure focal blur has to be of a pixel before it stops.";
        "variance" [Float] "The error at which focal blur stops.";
        "bokeh" [Block(&BOKEH)] "The shape of blurred highlights.";
        "perspective" [] "Projects as a pinhole does.";
        "orthographic" [] "Projects with parallel rays.";
        "fisheye" [] "Projects onto a round picture, in proportion to angle.";
        "ultra_wide_angle" [] "Projects like a fisheye that fills the picture.";
        "omnimax" [] "Projects for a dome cinema.";
        "panoramic" [] "Projects half of the surroundings onto a cylinder.";
        "spherical" [] "Projects by longitude and latitude.";
        "cylinder" [Integer(1, 4)] "Projects onto a cylinder: 1 and 3 are upright, and 3 and 4 move the viewpoint.";
        "mesh_camera" [Block(&MESH_CAMERA)] "Sends rays from the faces of meshes.";
        "user_defined" [] "Takes each ray's location and direction from functions.";
    }

    BOKEH "bokeh" [] {
        "pigment" [Block(&PIGMENT)] "The aperture's brightness over the unit square.";
    }

    BACKGROUND "background" [] {
        Argument "colour" [Optional(&[Colour])] "The colour of rays that hit nothing.";
    }

    SKY_SPHERE "sky_sphere" [TRANSFORMS] {
        Argument "base" [Optional(&[Declared("sky_sphere")])] "A sky to start from.";
        "pigment" [Block(&PIGMENT)] "A layer of the sky, over those before it.";
        "emission" [Colour] "Multiplies the sky's colour.";
    }

    FOG "fog" [TURBULENCE, TRANSFORMS] {
        Argument "base" [Optional(&[Declared("fog")])] "A fog to start from.";
        Bare "colour" [Colour] "The fog's colour. Its transmit is the least that shows through.";
        "distance" [Float] "The distance at which about 37% of a thing's colour is left.";
        "fog_type" [Integer(1, 2)] "1 is the same everywhere, and 2 thins out with height.";
        "fog_offset" [Float] "The height above which ground fog thins out.";
        "fog_alt" [Float] "The height over which ground fog thins to a quarter.";
        "up" [Vector] "The direction in which ground fog thins out.";
        "turb_depth" [Float] "Where along a ray the turbulence is read, from 0 to 1.";
    }

    RAINBOW "rainbow" [] {
        Argument "base" [Optional(&[Declared("rainbow")])] "A rainbow to start from.";
        "direction" [Vector] "The direction of the arc's centre.";
        "up" [Vector] "The direction of the arc's top.";
        "angle" [Float] "The arc's radius in degrees.";
        "width" [Float] "The band's width in degrees.";
        "arc_angle" [Float] "How many degrees of the circle are drawn.";
        "falloff_angle" [Float] "How many degrees of the arc keep their full strength.";
        "distance" [Float] "The distance over which the rainbow builds up, as fog does.";
        "jitter" [Float] "Roughens the edges between the colours.";
        "color_map" [Block(&COLOUR_MAP)] "The colours from the inner edge to the outer.";
    }

    GLOBAL_SETTINGS "global_settings" [] {
        "assumed_gamma" [GAMMA] "The gamma of the scene's colours. 1 gives physically right light.";
        "ambient_light" [Colour] "Multiplies every finish's ambient.";
        "max_trace_level" [COUNT] "The most reflections and refractions in a row.";
        "adc_bailout" [Float] "Rays that would add less than this are not traced.";
        "max_intersections" [Float] "A limit of old versions, which has no effect.";
        "irid_wavelength" [Colour] "The wavelengths of red, green and blue for iridescence.";
        "mm_per_unit" [Float] "The scene's scale, for subsurface scattering.";
        "noise_generator" [Integer(1, 3)] "The kind of noise: 1 is the oldest, 2 is corrected and 3 is Perlin's.";
        "number_of_waves" [Integer(1, 10_000)] "How many sources the ripples and waves patterns have.";
        "hf_gray_16" [Switch] "An output option of old versions, which has no effect.";
        "charset" [Choice(&["ascii", "utf8", "sys"])] "How the strings of text objects are read.";
        "radiosity" [Block(&RADIOSITY)] "Turns on light that bounces between diffuse surfaces.";
        "photons" [Block(&PHOTONS)] "Turns on caustics from photons that the lights shoot.";
        "subsurface" [Block(&SUBSURFACE)] "Turns on light that travels beneath surfaces.";
    }

    RADIOSITY "radiosity" [] {
        "count" [COUNT, OPTIONAL_FLOAT] "The most rays for each sample of bounced light.";
        "error_bound" [Float] "The error that is allowed. Less gives finer shadows in corners.";
        "recursion_limit" [Integer(1, 20)] "How many times light bounces.";
        "brightness" [Float] "Multiplies the bounced light.";
        "gray_threshold" [Float] "How much of its colour bounced light loses, from 0 to 1.";
        "max_sample" [Float] "The most brightness that one ray may bring.";
        "adc_bailout" [Float] "Rays that would add less than this are not traced.";
        "minimum_reuse" [Float] "The least reach of a sample, as a share of the picture.";
        "maximum_reuse" [Float] "The greatest reach of a sample, as a share of the picture.";
        "media" [Switch] "Whether bounced light takes account of media.";
        "normal" [Switch] "Whether bounced light takes account of bumps.";
        "subsurface" [Switch] "Whether bounced light takes account of subsurface scattering.";
        "always_sample" [Switch] "Steers POV-Ray's sampling, and has no effect here.";
        "nearest_count" [Float, OPTIONAL_FLOAT] "Steers POV-Ray's blending of samples, and has no effect here.";
        "low_error_factor" [Float] "Steers POV-Ray's early passes, and has no effect here.";
        "pretrace_start" [Float] "The block size of POV-Ray's first pass, which has no effect here.";
        "pretrace_end" [Float] "The block size of POV-Ray's last early pass, which has no effect here.";
        "save_file" [File(&[])] "A file for POV-Ray's samples, which is not written here.";
        "load_file" [File(&[])] "A file of POV-Ray's samples, which is not read here.";
    }

    PHOTONS "photons" [] {
        "spacing" [Float] "The distance between photons where they reach their targets.";
        "count" [WHOLE] "About how many photons to shoot, in place of a spacing.";
        "gather" [COUNT, COUNT] "The least and the most photons that light one point.";
        "radius" [OPTIONAL_FLOAT, OPTIONAL_FLOAT, OPTIONAL_FLOAT, OPTIONAL_FLOAT]
            "The gathering radius and a factor for it, on surfaces and then in media.";
        "media" [WHOLE, OPTIONAL_FLOAT] "The most photons that a ray leaves in a medium, and a factor for their spacing.";
        "jitter" [Float] "How unevenly the photons are aimed.";
        "max_trace_level" [COUNT] "The most reflections and refractions of one photon.";
        "adc_bailout" [Float] "Photons that are weaker than this are dropped.";
        "autostop" [Float] "Steers when POV-Ray stops shooting, and has no effect here.";
        "steps" [Float] "Steers POV-Ray's gathering, and has no effect here.";
        "expand_thresholds" [Float, OPTIONAL_FLOAT] "Steers POV-Ray's search for photons, and has no effect here.";
        "save_file" [File(&[])] "A file for POV-Ray's photons, which is not written here.";
        "load_file" [File(&[])] "A file of POV-Ray's photons, which is not read here.";
    }

    SUBSURFACE "subsurface" [] {
        "samples" [WHOLE, WHOLE] "The samples for diffuse and for single scattering.";
        "radiosity" [Switch] "Whether POV-Ray scatters bounced light too, which has no effect here.";
    }
}
