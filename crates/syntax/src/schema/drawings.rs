//! Cels, drawings and inbetweens.

use super::objects::OBJECT_MODIFIERS;
use super::surfaces::FIELD;
use super::textures::COLOUR_MAP;
use super::{BlockSpec, OPTIONAL_FLOAT, Place, Value::*, Word};

blocks! {
    pub(super) CEL "cel" [DRAWING_ITEMS] {
        "under" [Switch] "Puts the cel behind the 3D picture.";
        "over" [Switch] "Puts the cel in front of the 3D picture.";
    }

    pub(super) DRAWING "drawing" [DRAWING_ITEMS] {}

    DRAWING_ITEMS "" [] {
        Bare "drawing" [Either(&[&[Declared("drawing")], &[File(&["svg", "dmac"])]])] "A drawing, by its name or its file.";
        "drawing" [Block(&DRAWING)] "A drawing within this one.";
        "inbetween" [Block(&INBETWEEN)] "A blend of two drawings.";
        "outline" [Block(&OUTLINE)] "A line through points, on a plane that is 1000 units high.";
        "circle" [Block(&CIRCLE)] "A circle.";
        "image" [Optional(&[Choice(&["png", "jpeg"])]), File(&["png", "jpg"])] "A picture, as large as fits the frame.";
        "text" [Text] "Lettering.";
        "math" [Text] "A formula in TeX's notation, whose backslashes are not escapes.";
        "font" after ["text"] [File(&["ttf", "otf"])] "The lettering's font: a file, or an installed family.";
        "ttf" after ["text"] [File(&["ttf", "otf"])] "Another word for font.";
        "bold" after ["text"] [Switch] "Takes the font's bold face.";
        "italic" after ["text"] [Switch] "Takes the font's italic face.";
        "weight" after ["text"] [Float] "How heavy the letters are: 400 is regular, and 700 bold.";
        "size" after ["text", "math"] [Float] "The lettering's size on the plane.";
        "at" after ["text", "math"] [Uv] "Where the lettering stands.";
        "leading" after ["text"] [Float] "The distance between lines, as a multiple of the size.";
        "align" after ["text", "math"] [Choice(&["left", "centre", "center", "right"])] "Which part of a line lies at that place.";
        "fill" [Either(&[&[Choice(&["none"])], &[Choice(&["linear"]), Block(&LINEAR)], &[Choice(&["radial"]), Block(&RADIAL)], &[Colour]])]
            "The paint inside the outlines.";
        "stroke" [
            Either(&[&[Choice(&["none"])], &[Choice(&["linear"]), Block(&LINEAR)], &[Choice(&["radial"]), Block(&RADIAL)], &[Colour]]),
            OPTIONAL_FLOAT
        ] "The paint along the outlines, and its width.";
        "width" [Float] "The stroke's width on the plane.";
        "cap" [Choice(&["round", "butt", "square"])] "The shape of a stroke's ends.";
        "join" [Choice(&["round", "bevel", "mitre", "miter"])] "The shape of a stroke's corners.";
        "hatch" [Float, OPTIONAL_FLOAT] "Fills with lines of this spacing and angle.";
        "fx" [Effect] "Applies an effect to all that the block holds.";
        "translate" [Uv] "Moves the drawing on its plane.";
        "rotate" [Float] "Turns the drawing about the plane's origin, in degrees.";
        "scale" [Uv] "Stretches the drawing from the plane's origin.";
        "anchor" [
            Choice(&["top_left", "top", "top_right", "left", "centre", "center", "right", "bottom_left", "bottom", "bottom_right"]),
            Optional(&[Uv])
        ] "Moves the drawing to an edge or a corner of the picture, and keeps a margin.";
        "opacity" [Float] "How solid the whole drawing is, from 0 to 1.";
    }

    OUTLINE "outline" [] {
        Bare "point" [Uv] "The next point of the line.";
        "open" [] "Leaves the last point unjoined to the first.";
        "smooth" [] "Curves through the points.";
        "via" [Uv, Uv] "The two Bézier handles on the way to the next point.";
        "arc" [List(&[Uv, Float, Float, Float])] "An arc: its centre, its radius, and its first and last angles.";
    }

    CIRCLE "circle" [] {
        Argument "centre" [Uv] "The middle of the circle.";
        Argument "radius" [Float] "The circle's radius.";
    }

    STOPS "" [] {
        Bare "stop" [Entry(&[Float, Colour], None)] "A value of the gradient, with its colour.";
        Bare "map" [Declared("color_map")] "Further stops, from a declared map.";
        "color_map" [Block(&COLOUR_MAP)] "Further stops, as a pigment has them.";
    }

    LINEAR "linear" [STOPS] {
        Argument "start" [Uv] "Where the gradient has the value 0.";
        Argument "end" [Uv] "Where the gradient has the value 1.";
    }

    RADIAL "radial" [STOPS] {
        Argument "centre" [Uv] "Where the gradient has the value 0.";
        Argument "radius" [Float] "The distance at which the gradient has the value 1.";
    }

    pub(super) EXTRUDE "extrude" [OBJECT_MODIFIERS] {
        Argument "drawing" [Drawing] "The drawing, whose plane becomes the unit square.";
        Argument "depth" [Float] "The thickness along z.";
    }

    /// The block's own words are for drawings, and the modifiers for surfaces.
    pub(super) INBETWEEN "inbetween" [OBJECT_MODIFIERS] {
        Argument "first" [Either(&[&[Drawing], &[Object], &[Pose]])] "The drawing, surface or pose at 0.";
        Argument "second" [Either(&[&[Drawing], &[Object], &[Pose]])] "The drawing, surface or pose at 1.";
        Argument "progress" [Either(&[&[Float], FIELD])] "How far the blend has gone, which may vary over a surface.";
        "match" [Choice(&["pad", "split", "even"])] "How two outlines get the same number of points.";
        "pin" [Uv, Uv] "Makes a place in the first drawing go to one in the second.";
        "arc" [Switch] "Turns parts on their way, so that they keep their size.";
        "as_drawn" [Switch] "Pairs outlines and points in the order that they were drawn.";
    }
}
