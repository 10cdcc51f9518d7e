//! Arrays of data, and the shapes and the pattern that are made of them.

use super::objects::OBJECT_MODIFIERS;
use super::{BlockSpec, Place, Value, Value::*, WHOLE, Word};

/// A `data` block, or the name of an array.
const ARRAY: Value = Either(&[&[Choice(&["data"]), Block(&DATA)], &[Declared("array")]]);
const RADIUS: Value = Either(&[&[Choice(&["data"]), Block(&DATA)], &[Float]]);
const CORNERS: Value = List(&[Vector, Vector]);

blocks! {
    pub(super) DATA "data" [] {
        Argument "source" [Either(&[
            &[File(&["npy", "npz", "csv", "tsv", "txt"]), Optional(&[Repeated(&[Text])])],
            &[Choice(&["data"]), Block(&DATA)],
            &[Declared("array")],
        ])] "A file, with the names of arrays or columns in it, or another array.";
        "step" [Float] "Takes the first axis as time, and gives the array at this step, counted from 0 and blended.";
        "period" after ["step"] [Vector] "The size of a periodic box, in which steps are blended the shorter way round.";
        "column" [Repeated(&[WHOLE])] "Takes these places of the last axis, counted from 0.";
        "columns" [Repeated(&[WHOLE])] "Takes these places of the last axis, counted from 0.";
        "nan" [Float] "The number that stands for NaN and for empty cells.";
    }

    COLOURING "" [] {
        "colormap" [Text, ARRAY, Optional(&[Float, Float])] "Colours by a map and values, with the values at the map's ends.";
        "colors" [ARRAY, Optional(&[ARRAY])] "A colour for each element, or a palette and a number in it for each.";
        "colours" [ARRAY, Optional(&[ARRAY])] "A colour for each element, or a palette and a number in it for each.";
        "transmit" after ["colormap", "colors", "colours"] [Float] "The share of light that passes through the colours.";
    }

    pub(super) SPHERES "spheres" [COLOURING, OBJECT_MODIFIERS] {
        Argument "centres" [ARRAY] "The centres.";
        "radius" [RADIUS] "One radius for all, or an array with one for each.";
    }

    pub(super) TUBES "tubes" [COLOURING, OBJECT_MODIFIERS] {
        Argument "points" [ARRAY] "The points that the tubes start at.";
        Argument "ends" [Optional(&[ARRAY])] "The points that they end at. Without these, they join the points in order.";
        "pairs" [ARRAY] "The numbers of the two points that each tube joins, counted from 0.";
        "radius" [RADIUS] "One radius for all, or an array with one for each.";
    }

    pub(super) TRIANGLES "triangles" [COLOURING, OBJECT_MODIFIERS] {
        Argument "vertices" [ARRAY] "The vertices.";
        Argument "faces" [ARRAY] "The numbers of each face's three vertices, counted from 0.";
        "smooth" [] "Shades the faces as one curved surface.";
    }

    pub(super) CONTOUR "contour" [OBJECT_MODIFIERS] {
        Argument "volume" [ARRAY] "Samples along x, y and z.";
        "level" [Float] "The value on the surface.";
        "box" [CORNERS] "Where the first and the last sample lie.";
        "colormap" [Text, ARRAY, Optional(&[Float, Float])] "Colours by a map and a second volume, with the values at the map's ends.";
        "transmit" after ["colormap"] [Float] "The share of light that passes through the colours.";
    }

    pub(super) VOLUME "volume" [] {
        Argument "volume" [ARRAY] "Samples along x, y and z.";
        "box" [CORNERS] "Where the first and the last sample lie.";
        "range" [Float, Float] "The values that give 0 and 1.";
    }
}
