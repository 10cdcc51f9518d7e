//! Patterns, their modifiers and warps, and images.

use super::data::VOLUME;
use super::objects::{OBJECTS, TRANSFORMS};
use super::scene::FUNCTION;
use super::textures::{DENSITY, NORMAL, PIGMENT, PIGMENT_PATTERN, TEXTURE};
use super::{BlockSpec, COUNT, OPTIONAL_FLOAT, Place, Value, Value::*, WHOLE, Word};

pub(super) const GAMMA: Value = Either(&[&[Choice(&["srgb", "bt709", "bt2020"])], &[Float]]);
const FORMATS: &[&str] = &["png", "jpeg", "gif", "tga", "tiff", "bmp", "ppm", "pgm", "exr", "hdr", "iff", "pot", "sys"];
/// An image file, or a function that is sampled at a width and a height.
pub(super) const IMAGE: Value = Either(&[
    &[Choice(&["function"]), COUNT, COUNT, List(&[Float])],
    &[
        Optional(&[Choice(FORMATS)]),
        File(&["png", "jpg", "gif", "tga", "tif", "bmp", "ppm", "pgm", "exr", "hdr", "iff"]),
    ],
]);
const ENTRY_OR_ALL: Value = Either(&[&[Choice(&["all"])], &[WHOLE]]);

blocks! {
    pub(super) PATTERN "pattern" [PATTERN_ITEMS] {
        Argument "base" [Optional(&[Declared("pigment")])] "A pigment whose pattern to start from.";
        "facets" [] "Flat faces, which only a normal can show.";
    }

    /// What pigments, normals, textures and densities all take.
    pub(super) PATTERN_ITEMS "" [TURBULENCE, TRANSFORMS] {
        "agate" [] "Swirling bands, as in the stone.";
        "aoi" [] "The angle between the ray and the surface.";
        "average" [] "The weighted mean of all the entries of the map.";
        "boxed" [] "Falls from 1 at the origin to 0 at the faces of a cube.";
        "bozo" [] "Smooth noise.";
        "brick" [] "Bricks in mortar.";
        "bumps" [] "Smooth noise, which makes soft bumps.";
        "cells" [] "A random value in each unit cube.";
        "checker" [] "Unit cubes of two kinds in turn.";
        "crackle" [] "Voronoi cells, as in a stone wall.";
        "cubic" [] "Six pyramids, one around each half of each axis.";
        "cylindrical" [] "Falls from 1 on the y axis to 0 a unit away.";
        "density_file" [Optional(&[Choice(&["df3"])]), File(&["df3"])] "A grid of values from a file, in the unit cube.";
        "dents" [] "Scattered hollows, as in beaten metal.";
        "function" [Block(&FUNCTION)] "The value of a formula.";
        "gradient" [Vector] "Rises from 0 to 1 along a direction, and repeats.";
        "granite" [] "Fine, grainy noise.";
        "hexagon" [] "Hexagonal columns of three kinds.";
        "image_pattern" [Block(&IMAGE_PATTERN)] "The brightness or alpha of an image.";
        "julia" [Uv, WHOLE] "A Julia set, for a point and a number of iterations.";
        "leopard" [] "Regular round spots.";
        "magnet" [Integer(1, 2), Either(&[&[Choice(&["mandel"])], &[Choice(&["julia"]), Uv]]), WHOLE]
            "A fractal from the theory of magnets.";
        "mandel" [WHOLE] "The Mandelbrot set, for a number of iterations.";
        "marble" [] "Bands along x, which turbulence makes into veins.";
        "object" [Block(&OBJECT_PATTERN)] "One thing outside an object, and another inside.";
        "onion" [] "Shells around the origin.";
        "pavement" [] "Tiles that are made of several triangles, squares or hexagons.";
        "pigment_pattern" [Block(&PIGMENT_PATTERN)] "The brightness of a pigment.";
        "planar" [] "Falls from 1 at y = 0 to 0 a unit away.";
        "potential" [List(&[Object]), Optional(&[Choice(&["threshold"]), Switch])] "The field of a blob or an isosurface.";
        "quilted" [] "Padded cubes.";
        "radial" [] "The angle around the y axis.";
        "ripples" [] "Rings that spread from several points.";
        "slope" [Either(&[&[Vector], &[Block(&SLOPE)]])] "How far the surface faces a direction.";
        "spherical" [] "Falls from 1 at the origin to 0 a unit away.";
        "spiral1" [WHOLE] "A spiral around z, with this many arms.";
        "spiral2" [WHOLE] "Two opposed spirals around z, with this many arms.";
        "spotted" [] "Smooth noise, the same as bozo.";
        "square" [] "Square columns of four kinds.";
        "tiling" [Integer(1, 27)] "One of the numbered tilings of the plane.";
        "triangular" [] "Triangular columns of six kinds.";
        "volume" [Block(&VOLUME)] "The values of a volume of data, in its box.";
        "waves" [] "Broad rings of several wavelengths.";
        "wood" [] "Rings around the z axis.";
        "wrinkles" [] "Noise at many scales, as in crumpled foil.";

        "agate_turb" after ["agate"] [Float] "How much the bands swirl.";
        "brick_size" after ["brick"] [Vector] "The size of a brick with its mortar.";
        "mortar" after ["brick"] [Float] "The mortar's thickness.";
        "form" after ["crackle"] [Vector] "The weights of the distances to the three nearest centres.";
        "metric" after ["crackle", "facets"] [Float] "The power in the measure of distance: 2 is the usual.";
        "offset" after ["crackle"] [Float] "Is added to each distance.";
        "solid" after ["crackle"] [Switch] "Gives each cell one value.";
        "interpolate" after ["density_file"] [Integer(0, 2)] "0 takes the nearest value, 1 is linear and 2 is cubic.";
        "exponent" after ["mandel", "julia"] [Integer(2, 33)] "The power in the fractal's formula.";
        "exterior" after ["mandel", "julia", "magnet"] [Integer(0, 8), OPTIONAL_FLOAT]
            "How points outside the set are valued, and a factor.";
        "interior" after ["mandel", "julia", "magnet"] [Integer(0, 6), OPTIONAL_FLOAT]
            "How points inside the set are valued, and a factor.";
        "number_of_sides" after ["pavement"] [Integer(3, 6)] "Whether a tile is made of triangles, squares or hexagons.";
        "number_of_tiles" after ["pavement"] [Integer(1, 6)] "How many of those make one tile.";
        "pattern" after ["pavement"] [Integer(1, 255)] "Which of the possible tiles is used.";
        "exterior" after ["pavement"] [Integer(0, 2)] "Leaves outer corners sharp, or cuts or rounds them.";
        "interior" after ["pavement"] [Integer(0, 2)] "Leaves inner corners sharp, or cuts or rounds them.";
        "form" after ["pavement"] [Integer(0, 3)] "The shape of the corners within a tile.";
        "control0" after ["quilted"] [Float] "The slope of a pad at its middle.";
        "control1" after ["quilted"] [Float] "The slope of a pad at its edge.";

        "frequency" [Float] "How many times the map repeats over the pattern's values.";
        "phase" [Float] "Shifts the map along the pattern's values.";
        "ramp_wave" [] "Runs through the map and starts again.";
        "triangle_wave" [] "Runs through the map and back.";
        "sine_wave" [] "Runs through the map and back, smoothly.";
        "scallop_wave" [] "Runs through the map in arches.";
        "cubic_wave" [] "Runs through the map, slowly at both ends.";
        "poly_wave" [OPTIONAL_FLOAT] "Raises the pattern's value to a power.";
        "noise_generator" [Integer(0, 3)] "The kind of noise, or 0 for the scene's.";
        "warp" [Block(&WARP)] "Distorts the space that the pattern lies in.";
    }

    pub(super) TURBULENCE "" [] {
        "turbulence" [Vector] "How far noise displaces each point, along each axis.";
        "octaves" [Integer(1, 10)] "How many scales of noise the turbulence has.";
        "omega" [Float] "The strength of each octave against the one before.";
        "lambda" [Float] "The frequency of each octave against the one before.";
    }

    SLOPE "slope" [] {
        Leading "point_at" [] "Takes the vector as a point to face, and not as a direction.";
        Argument "direction" [Vector, OPTIONAL_FLOAT, OPTIONAL_FLOAT] "The direction, and the slopes that give 0 and 1.";
        "altitude" [Vector, OPTIONAL_FLOAT, OPTIONAL_FLOAT] "Mixes in the height along a vector, between two bounds.";
    }

    OBJECT_PATTERN "object" [OBJECTS] {
        Argument "object" [Optional(&[Declared("object")])] "The object, by its name.";
        Bare "colour" [Colour] "The colour outside, and then that inside.";
        "pigment" [Block(&PIGMENT)] "The pigment outside, and then that inside.";
        "density" [Block(&DENSITY)] "The density outside, and then that inside.";
        "normal" [Block(&NORMAL)] "The normal outside, and then that inside.";
        "texture" [Block(&TEXTURE)] "The texture outside, and then that inside.";
    }

    WARP "warp" [] {
        "turbulence" [Vector] "Displaces each point by noise, or each copy of a black hole.";
        "octaves" after ["turbulence"] [Integer(1, 10)] "How many scales of noise the turbulence has.";
        "omega" after ["turbulence"] [Float] "The strength of each octave against the one before.";
        "lambda" after ["turbulence"] [Float] "The frequency of each octave against the one before.";
        "repeat" [Vector] "Repeats a slab of the pattern along one axis, or a black hole along several.";
        "offset" after ["repeat"] [Vector] "Shifts each slab further than the one before.";
        "flip" after ["repeat"] [Vector] "Mirrors every second slab in these axes.";
        "black_hole" [Vector, Float] "Pulls the pattern towards a point, within a radius.";
        "strength" after ["black_hole"] [Float] "How hard the hole pulls.";
        "falloff" after ["black_hole"] [Float] "The power by which the pull weakens towards the radius.";
        "inverse" after ["black_hole"] [Switch] "Makes the hole push.";
        "type" after ["black_hole"] [WHOLE] "The kind of hole. Only 0 does anything.";
        "cylindrical" [] "Wraps the pattern's plane around a cylinder.";
        "spherical" [] "Wraps the pattern's plane around a sphere.";
        "toroidal" [] "Wraps the pattern's plane around a torus.";
        "orientation" after ["cylindrical", "spherical", "toroidal"] [Vector] "The normal of the plane that is wrapped.";
        "dist_exp" after ["cylindrical", "spherical", "toroidal"] [Float] "The power by which distance scales the pattern.";
        "major_radius" after ["toroidal"] [Float] "The radius of the torus's ring.";
        "planar" [Optional(&[Vector]), OPTIONAL_FLOAT] "Extends the slice with this normal and distance through all space.";
        "cubic" [] "Folds the pattern's plane onto a cube.";
    }

    /// An image, and the words that say how its file is decoded.
    pub(super) IMAGE_SOURCE "" [] {
        Argument "image" [IMAGE] "The image's file, or a function to sample.";
        "gamma" [GAMMA] "The gamma that the file is encoded with.";
        "premultiplied" [Switch] "Whether the file's colours are multiplied by its alpha.";
    }

    IMAGE_ITEMS "" [IMAGE_SOURCE] {
        "once" [Switch] "Shows one copy of the image, and nothing around it.";
        "map_type" [Integer(0, 5)] "Lays the image on 0 a plane, 1 a sphere, 2 a cylinder or 5 a torus.";
        "interpolate" [Integer(0, 4)] "Blends pixels: 0 not at all, 2 bilinearly, 3 bicubically or 4 by distance.";
        "repeat" [Uv] "How many copies fill the unit square.";
        "offset" [Uv] "Shifts the image, in pixels.";
        "use_color" [] "Takes values from the pixels' brightness.";
        "use_index" [] "Takes values from the pixels' places in the palette.";
        "use_alpha" [] "Takes values from the pixels' alpha.";
        "filter" [ENTRY_OR_ALL, Float] "Sets the filter of one palette entry, or of all pixels.";
        "alpha" [ENTRY_OR_ALL, Float] "The old word for filter.";
        "transmit" [ENTRY_OR_ALL, Float] "Sets the transmit of one palette entry, or of all pixels.";
    }

    pub(super) IMAGE_MAP "image_map" [IMAGE_ITEMS] {}

    IMAGE_PATTERN "image_pattern" [IMAGE_ITEMS] {}

    pub(super) BUMP_MAP "bump_map" [IMAGE_ITEMS] {
        "bump_size" [Float] "The depth of the bumps.";
    }

    pub(super) MATERIAL_MAP "material_map" [IMAGE_ITEMS] {
        "texture" [Block(&TEXTURE)] "The texture for the next value of a pixel.";
    }
}
