//! The constants and functions of expressions.

use super::rigs::ANY_JOINT;
use super::{BlockSpec, COUNT, OPTIONAL_FLOAT, Place, Value, Value::*, WHOLE, Word};

const OF_FLOAT: Value = Parenthesised(&[Float]);
const POINTS: Value = Either(&[&[Vector, Repeated(&[Vector])], &[Declared("array")]]);

blocks! {
    /// The built-in words of floats, vectors, colours and strings.
    pub BUILTINS "" [COLOUR_WORDS, STRING_FUNCTIONS] {
        "x" [] "The vector <1, 0, 0>, or a function's first parameter.";
        "y" [] "The vector <0, 1, 0>, or a function's second parameter.";
        "z" [] "The vector <0, 0, 1>, or a function's third parameter.";
        "t" [] "The vector <0, 0, 0, 1>.";
        "u" [] "The vector <1, 0>, or a function's first parameter.";
        "v" [] "The vector <0, 1>, or a function's second parameter.";
        "pi" [] "Half a turn in radians.";
        "tau" [] "A whole turn in radians.";
        "true" [] "The number 1.";
        "yes" [] "The number 1.";
        "on" [] "The number 1.";
        "false" [] "The number 0.";
        "no" [] "The number 0.";
        "off" [] "The number 0.";
        "clock" [] "The time of this frame.";
        "clock_delta" [] "The step of the clock from one frame to the next.";
        "clock_on" [] "Whether the scene is being animated.";
        "initial_clock" [] "The clock of the first frame.";
        "final_clock" [] "The clock of the last frame.";
        "frame_number" [] "The number of this frame.";
        "initial_frame" [] "The number of the first frame.";
        "final_frame" [] "The number of the last frame.";
        "image_width" [] "The picture's width in pixels.";
        "image_height" [] "The picture's height in pixels.";
        "version" [] "The version of the language that is in force.";
        "now" [] "The days since the start of the year 2000.";
        "abs" [OF_FLOAT] "A number without its sign.";
        "ceil" [OF_FLOAT] "The nearest whole number that is not lower.";
        "floor" [OF_FLOAT] "The nearest whole number that is not higher.";
        "int" [OF_FLOAT] "A number without its fraction.";
        "sqrt" [OF_FLOAT] "The square root.";
        "exp" [OF_FLOAT] "The exponential.";
        "ln" [OF_FLOAT] "The natural logarithm.";
        "log" [OF_FLOAT] "The logarithm to base 10.";
        "degrees" [OF_FLOAT] "Radians as degrees.";
        "radians" [OF_FLOAT] "Degrees as radians.";
        "sin" [OF_FLOAT] "The sine of an angle in radians.";
        "cos" [OF_FLOAT] "The cosine of an angle in radians.";
        "tan" [OF_FLOAT] "The tangent of an angle in radians.";
        "asin" [OF_FLOAT] "The inverse sine, in radians.";
        "acos" [OF_FLOAT] "The inverse cosine, in radians.";
        "atan" [OF_FLOAT] "The inverse tangent, in radians.";
        "sinh" [OF_FLOAT] "The hyperbolic sine.";
        "cosh" [OF_FLOAT] "The hyperbolic cosine.";
        "tanh" [OF_FLOAT] "The hyperbolic tangent.";
        "asinh" [OF_FLOAT] "The inverse hyperbolic sine.";
        "acosh" [OF_FLOAT] "The inverse hyperbolic cosine.";
        "atanh" [OF_FLOAT] "The inverse hyperbolic tangent.";
        "seed" [OF_FLOAT] "Starts a stream of random numbers.";
        "rand" [Parenthesised(&[Declared("stream")])] "The stream's next random number, from 0 to 1.";
        "atan2" [Parenthesised(&[Float, Float])] "The angle of a point from its y and x, in radians.";
        "pow" [Parenthesised(&[Float, Float])] "A number raised to a power.";
        "mod" [Parenthesised(&[Float, Float])] "The remainder of a division.";
        "div" [Parenthesised(&[Float, Float])] "The whole part of a division.";
        "min" [Parenthesised(&[Float, Repeated(&[Float])])] "The least of several numbers.";
        "max" [Parenthesised(&[Float, Repeated(&[Float])])] "The greatest of several numbers.";
        "bitwise_and" [Parenthesised(&[Float, Repeated(&[Float])])] "The bits that all the numbers have.";
        "bitwise_or" [Parenthesised(&[Float, Repeated(&[Float])])] "The bits that any of the numbers has.";
        "bitwise_xor" [Parenthesised(&[Float, Repeated(&[Float])])] "The bits that an odd count of the numbers have.";
        "select" [Parenthesised(&[Float, Float, Float, OPTIONAL_FLOAT])] "Chooses among the other numbers by the sign of the first.";
        "vdot" [Parenthesised(&[Vector, Vector])] "The dot product.";
        "vcross" [Parenthesised(&[Vector, Vector])] "The cross product.";
        "vlength" [Parenthesised(&[Vector])] "A vector's length.";
        "vnormalize" [Parenthesised(&[Vector])] "A vector scaled to a length of 1.";
        "vrotate" [Parenthesised(&[Vector, Vector])] "A point turned as rotate would turn it.";
        "vaxis_rotate" [Parenthesised(&[Vector, Vector, Float])] "A point turned about an axis, in degrees.";
        "vturbulence" [Parenthesised(&[Float, Float, Float, Vector])] "The turbulence for a lambda, an omega and octaves, at a point.";
        "min_extent" [Parenthesised(&[Declared("object")])] "The lowest corner of an object's or a drawing's bounds.";
        "max_extent" [Parenthesised(&[Declared("object")])] "The highest corner of an object's or a drawing's bounds, or the size of a pigment's image.";
        "inside" [Parenthesised(&[Declared("object"), Vector])] "Whether a point lies inside an object.";
        "trace" [Parenthesised(&[Declared("object"), Vector, Vector, Optional(&[Declared("vector")])])] "Where a ray from a point in a direction hits an object. The last name gets the normal.";
        "asc" [Parenthesised(&[Text])] "The code of a string's first character.";
        "val" [Parenthesised(&[Text])] "The number that a string starts with.";
        "strlen" [Parenthesised(&[Text])] "The number of characters in a string.";
        "strcmp" [Parenthesised(&[Text, Text])] "Below, at or above 0 as the first string sorts before, with or after the second.";
        "file_exists" [Parenthesised(&[File(&[])])] "Whether a file can be found.";
        "defined" [Parenthesised(&[Declared("value")])] "Whether a name has a value.";
        "dimensions" [Parenthesised(&[Declared("array")])] "How many dimensions an array has.";
        "dimension_size" [Parenthesised(&[Declared("array"), COUNT])] "The size of one of an array's dimensions, counted from 1.";
        "ease" [Parenthesised(&[Text, Float])] "The value of an easing curve, from 0 to 1.";
        "lag" [Parenthesised(&[Float, Float])] "An expression as it was a delay ago.";
        "hold" [Parenthesised(&[COUNT, Float])] "An expression that changes only every so many frames.";
        "loop" [Parenthesised(&[Float, Optional(&[Text]), Float])] "An expression that plays so many times over the film.";
        "stagger" [Parenthesised(&[WHOLE, COUNT, Float, Float])] "An expression that starts later for each of so many items, over a spread.";
        "bezier" [Parenthesised(&[Float, POINTS])] "The point at a parameter on the Bézier curve with these control points.";
        "path_point" [Parenthesised(&[Float, POINTS])] "The point after a share of a path's length.";
        "path_heading" [Parenthesised(&[Float, POINTS])] "The direction of a path after a share of its length.";
        "path_turn" [Parenthesised(&[Float, POINTS])] "The rotation that points z along a path, after a share of its length.";
        "path_length" [Parenthesised(&[POINTS])] "The length of a path.";
        "squash" [Parenthesised(&[Float, Optional(&[Vector])])] "A scale by a factor along an axis that keeps the volume.";
        "project" [Parenthesised(&[Vector])] "The place on the plane of the cels where the camera shows a point.";
        "colormap" [Parenthesised(&[Text, Float])] "The colour of a named map, such as \"viridis\", at a place from 0 to 1.";
        "joint_position" [Parenthesised(&[Pose, ANY_JOINT])] "Where a joint is in a pose.";
        "joint_direction" [Parenthesised(&[Pose, ANY_JOINT])] "The direction of a joint's bone in a pose.";
        "joint_angle" [Parenthesised(&[Pose, ANY_JOINT])] "A hinge's angle or a ball joint's twist in a pose.";
        "joint_count" [Parenthesised(&[Pose])] "The number of a rig's joints, which are numbered from 0.";
        "joint_index" [Parenthesised(&[Pose, Text])] "The number of the joint with a name.";
        "joint_parent" [Parenthesised(&[Pose, ANY_JOINT])] "The number of a joint's parent. A root gives its own.";
        "surface_point" [Parenthesised(&[Object, Float, Float])] "The point of a B-spline surface at u and v.";
        "surface_normal" [Parenthesised(&[Object, Float, Float])] "The normal of a B-spline surface at u and v.";
        "control_point" [Parenthesised(&[Object, WHOLE, WHOLE])] "The control point in a column and row.";
        "surface_size" [Parenthesised(&[Object])] "A surface's numbers of control points in u and in v.";
        "From" [Parenthesised(&[Float, Vector])] "Starts a key track with a time and a value.";
        "To" after ["From"] [Parenthesised(&[Float, Vector])] "Adds a time and a value to a key track.";
        "Using" after ["From"] [Parenthesised(&[Text, Float, Float, Text])] "The easing, strength, repeats and combined easing on the way to the next To.";
        "To_Using" after ["From"] [Parenthesised(&[Float, Vector, Text])] "Adds a time and a value to a key track, with the easing on the way there.";
    }

    /// The words that start a colour.
    pub COLOUR_WORDS "" [] {
        "color" [Colour] "Starts a colour.";
        "rgb" [Vector] "A colour from red, green and blue.";
        "srgb" [Vector] "A colour from red, green and blue, as a screen's sRGB values.";
        "rgbf" [Vector4] "A colour from red, green, blue and filter.";
        "srgbf" [Vector4] "A colour from red, green, blue and filter, as a screen's sRGB values.";
        "rgbt" [Vector4] "A colour from red, green, blue and transmit.";
        "srgbt" [Vector4] "A colour from red, green, blue and transmit, as a screen's sRGB values.";
        "rgbft" [Coefficients] "A colour from red, green, blue, filter and transmit.";
        "srgbft" [Coefficients] "A colour from red, green, blue, filter and transmit, as a screen's sRGB values.";
        "red" [Float] "A colour's red.";
        "green" [Float] "A colour's green.";
        "blue" [Float] "A colour's blue.";
        "filter" [Float] "How much light passes through, tinted by the colour.";
        "alpha" [Float] "The old word for filter.";
        "transmit" [Float] "How much light passes through untinted.";
    }

    /// The words that give a string.
    pub STRING_FUNCTIONS "" [] {
        "concat" [Parenthesised(&[Text, Repeated(&[Text])])] "Several strings joined.";
        "str" [Parenthesised(&[Float, WHOLE, WHOLE])] "A number as a string, with a least length and so many decimals.";
        "vstr" [Parenthesised(&[Integer(2, 5), Vector, Text, WHOLE, WHOLE])] "So many components as a string, with a separator, a least length and decimals.";
        "substr" [Parenthesised(&[Text, COUNT, WHOLE])] "The part of a string from a place, counted from 1, with a length.";
        "strupr" [Parenthesised(&[Text])] "A string in capitals.";
        "strlwr" [Parenthesised(&[Text])] "A string in small letters.";
        "chr" [Parenthesised(&[WHOLE])] "The character with a code.";
        "datetime" [Parenthesised(&[Float, Optional(&[Text])])] "Days since the start of the year 2000 as a date, in a format.";
        "input_file_name" [] "The name of the scene's file.";
    }
}
