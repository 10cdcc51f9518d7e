//! The words that stand within an item, a directive or an expression, and start none.

use super::{BlockSpec, Place, Value::*, Word};

blocks! {
    /// The words that a [`Choice`] offers. Where one has several meanings, `after` names the rows that each is for.
    pub CHOICES "" [] {
        "png" [] "Says that the file is a PNG image.";
        "jpeg" [] "Says that the file is a JPEG image.";
        "gif" [] "Says that the file is a GIF image.";
        "tga" [] "Says that the file is a Targa image.";
        "tiff" [] "Says that the file is a TIFF image.";
        "bmp" [] "Says that the file is a Windows bitmap.";
        "ppm" [] "Says that the file is a Netpbm image in colour.";
        "pgm" [] "Says that the file is a Netpbm image in grey.";
        "exr" [] "Says that the file is an OpenEXR image.";
        "hdr" [] "Says that the file is a Radiance image.";
        "iff" [] "Says that the file is an Amiga image.";
        "pot" [] "Says that the file holds a fractal's heights, as Fractint writes them.";
        "sys" after ["charset"] [] "The character set of the system that the scene was written on.";
        "sys" [] "Says that the file is an image in the system's usual format.";
        "df3" [] "Says that the file is a grid of densities.";
        "ttf" [] "Says that the file is a TrueType font.";
        "internal" [] "Takes the built-in font with this number.";
        "cmap" [] "Chooses one of the font's maps from characters to glyphs.";
        "ascii" [] "Reads only the first 128 characters.";
        "utf8" [] "Reads strings as Unicode.";
        "srgb" [] "The transfer curve of computer screens.";
        "bt709" [] "The transfer curve of high-definition television.";
        "bt2020" [] "The transfer curve of ultra-high-definition television.";
        "function" [] "Makes the image from a function, at a width and a height.";
        "all" [] "Applies to every colour of the image.";
        "albedo" [] "Takes the amount as the share of the light that is sent back.";
        "strength" [] "Labels the strength of the component's field.";
        "threshold" [] "Whether the object's threshold is taken from the field.";
        "mandel" [] "Varies the constant over the plane, as the Mandelbrot set does.";
        "julia" [] "Varies the starting point over the plane, with this constant.";
        "mixed" [] "Lets the elements be of different kinds.";
        "texture" [] "The next texture of the list.";
        "pigment" [] "Takes each colour from a pigment.";
        "uv_mapping" [] "Gives the function the surface's u and v in place of a point.";
        "normal" [] "Shifts each point at right angles to the surface.";
        "x" [] "The formula for x.";
        "y" [] "The formula for y.";
        "z" [] "The formula for z.";
        "u" [] "The direction along the net's rows.";
        "v" [] "The direction from row to row.";
        "section" [] "The points of one cross-section.";
        "solid" [] "Shows the whole surface.";
        "fibres" [] "Shows curves of constant u and of constant v.";
        "fibers" [] "Another spelling of fibres.";
        "hair" [] "Shows hairs that grow from the surface.";
        "points" [] "Shows small balls on the surface.";
        "data" [] "Starts an array from a file, or from a part of another array.";
        "top_left" [] "The picture's upper left corner.";
        "top" [] "The middle of the picture's upper edge.";
        "top_right" [] "The picture's upper right corner.";
        "left" after ["anchor"] [] "The middle of the picture's left edge.";
        "centre" after ["anchor"] [] "The middle of the picture.";
        "right" after ["anchor"] [] "The middle of the picture's right edge.";
        "bottom_left" [] "The picture's lower left corner.";
        "bottom" [] "The middle of the picture's lower edge.";
        "bottom_right" [] "The picture's lower right corner.";
        "left" [] "Each line starts at the place.";
        "centre" [] "Each line has its middle at the place.";
        "center" [] "Another spelling of centre.";
        "right" [] "Each line ends at the place.";
        "none" [] "No paint.";
        "linear" [] "A gradient along a line.";
        "radial" [] "A gradient outwards from a centre.";
        "round" after ["join"] [] "Rounds the corners.";
        "round" [] "Ends the stroke in a half circle.";
        "butt" [] "Ends the stroke flat, at its last point.";
        "square" [] "Ends the stroke flat, half a width past its last point.";
        "bevel" [] "Cuts the corners off.";
        "mitre" [] "Keeps the corners pointed.";
        "miter" [] "Another spelling of mitre.";
        "pad" [] "Repeats some of the points.";
        "split" [] "Halves the longest edges.";
        "even" [] "Pairs the places that lie equally far round.";
        "loop" [] "Starts the motion again whenever it ends.";
        "tripod" [] "Two sets of feet take turns, so that at least three are down.";
        "wave" [] "One foot steps at a time, from back to front on each side.";
        "biped" [] "Two feet take turns.";
        "trot" [] "Diagonal pairs of feet take turns.";
        "run" [] "The feet take turns, with moments when none is down.";
    }

    /// The words that may follow the dot after a vector or a colour.
    pub SELECTORS "" [] {
        "x" [] "The first component.";
        "y" [] "The second component.";
        "z" [] "The third component.";
        "t" [] "The fourth component.";
        "u" [] "The first component.";
        "v" [] "The second component.";
        "red" [] "The colour's red.";
        "green" [] "The colour's green.";
        "blue" [] "The colour's blue.";
        "filter" [] "The share of light that passes through, tinted by the colour.";
        "transmit" [] "The share of light that passes through untinted.";
        "gray" [] "The colour's brightness, as one number.";
    }

    /// The words that only a function's formula takes.
    pub SERIES "" [] {
        "sum" [Parenthesised(&[Declared("counter"), Float, Float, Float])]
            "Adds up an expression for each step of a counter, from a first value to a last.";
        "prod" [Parenthesised(&[Declared("counter"), Float, Float, Float])]
            "Multiplies an expression for each step of a counter, from a first value to a last.";
    }

    /// The words that end an `#fopen`.
    pub FILE_MODES "" [] {
        "read" [] "Opens the file for #read.";
        "write" [] "Empties the file, and opens it for #write.";
        "append" [] "Opens the file for #write, after what it holds.";
    }

    /// The words within other directives.
    pub DIRECTIVE_WORDS "" [FILE_MODES] {
        "shot" [Parenthesised(&[Text, Float])] "Starts a shot of the film, with its name and its length in seconds.";
        "deprecated" [Optional(&[Text])] "Marks the name as one that scenes should stop using.";
        "optional" [] "Lets the name go without a value.";
        "uint8" [Float] "Writes one byte, from 0 to 255.";
        "sint8" [Float] "Writes one byte, from -128 to 127.";
        "uint16be" [Float] "Writes two bytes without a sign, the high one first.";
        "uint16le" [Float] "Writes two bytes without a sign, the low one first.";
        "sint16be" [Float] "Writes two bytes with a sign, the high one first.";
        "sint16le" [Float] "Writes two bytes with a sign, the low one first.";
        "sint32be" [Float] "Writes four bytes with a sign, the highest first.";
        "sint32le" [Float] "Writes four bytes with a sign, the lowest first.";
    }
}

/// Finds the meaning of a word that a row offers as a choice.
pub fn choice(row: &Word, word: &str) -> Option<&'static Word> {
    CHOICES.rows().find(|it| it.name == word && (it.after.is_empty() || it.after.contains(&row.name)))
}
