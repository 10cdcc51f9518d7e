//! B-spline surfaces.

use super::objects::OBJECT_MODIFIERS;
use super::textures::PIGMENT;
use super::{BlockSpec, COUNT, OPTIONAL_FLOAT, Place, Value, Value::*, WHOLE, Word};

/// A function of x, y and z, or after `uv_mapping` of u and v.
pub(super) const FIELD: &[Value] = &[Optional(&[Choice(&["uv_mapping"])]), Function];
const ORDER: Value = Integer(2, i32::MAX);
const DIRECTION: Value = Choice(&["u", "v"]);
const FLOATS: Value = List(&[Repeated(&[Float])]);
const POINTS: Value = List(&[Repeated(&[Vector])]);
const COLOURS: Value = List(&[Repeated(&[Colour])]);

blocks! {
    pub(super) BSPLINE "bspline" [SURFACE_DEFINITION, SURFACE_RESHAPING, OBJECT_MODIFIERS] {
        Argument "base" [Optional(&[Object])] "A surface to start from.";
        "function" [List(&[Float]), Function, Function] "Fits the net to x, y and z as functions of u and v.";
        "move" [WHOLE, WHOLE, Vector] "Shifts the control point in this column and row.";
        "weights" [FLOATS] "How strongly each control point pulls.";
        "colours" [Either(&[&[COLOURS], &[Choice(&["pigment"]), Block(&PIGMENT)]])] "A colour for each control point.";
        "colors" [Either(&[&[COLOURS], &[Choice(&["pigment"]), Block(&PIGMENT)]])] "A colour for each control point.";
        "look" [Either(&[
            &[Choice(&["solid"])],
            &[Choice(&["fibres", "fibers"]), Optional(&[Block(&FIBRES)])],
            &[Choice(&["hair"]), Optional(&[Block(&HAIR)])],
            &[Choice(&["points"]), Optional(&[Block(&DOTS)])],
        ])] "Shows the surface as a solid, or as fibres, hair or points.";
    }

    /// The words that start the definition of a new net.
    pub SURFACE_DEFINITION "" [] {
        "order" [ORDER, Optional(&[ORDER])] "The order in u and in v: 2 is flat, and 4 is cubic.";
        "size" [COUNT, Optional(&[COUNT])] "The number of points in u and in v.";
        "closed" [Repeated(&[DIRECTION])] "Joins the surface to itself in these directions.";
        "u_knots" [FLOATS] "The knots in u.";
        "v_knots" [FLOATS] "The knots in v.";
        "points" [POINTS] "The control points, row by row.";
        "fit" [Optional(&[COUNT, Optional(&[COUNT])]), POINTS] "Points for the surface to pass, with so many control points.";
        "revolve" [POINTS] "Spins a profile around the y axis.";
        "loft" [List(&[Repeated(&[Choice(&["section"]), POINTS])])] "Stretches the surface over a row of sections.";
    }

    /// The steps that can move or renumber every control point.
    pub SURFACE_RESHAPING "" [] {
        "refine" [Repeated(&[DIRECTION, Either(&[&[FLOATS], &[COUNT]])])] "Adds these knots, or cuts each span into parts.";
        "raise" [ORDER, Optional(&[ORDER])] "Raises the orders in u and in v to these, keeping the shape.";
        "pull" [Vector, Float, Vector] "Shifts the points around a centre, within a radius, by an offset that fades.";
        "modulate" [Either(&[&[Choice(&["normal"])], &[Vector]]), FIELD[0], Function]
            "Shifts each point along a direction, by a function.";
        "low_pass" [Float, OPTIONAL_FLOAT] "Smooths away waves above a frequency, by an amount.";
        "high_pass" [Float, OPTIONAL_FLOAT] "Takes away waves below a frequency, by an amount.";
        "band" [Float, Float, Float, OPTIONAL_FLOAT] "Multiplies the waves between two frequencies by a gain, by an amount.";
        "filter" [Function, OPTIONAL_FLOAT] "Multiplies each wave by a function of its frequency, by an amount.";
    }

    FIBRES "fibres" [] {
        "count" [WHOLE, Optional(&[WHOLE])] "The number of fibres in u and in v.";
        "radius" [Float] "A fibre's radius.";
    }

    SCATTER "" [] {
        "count" [WHOLE] "How many there are.";
        "radius" [Float] "The radius of each.";
        "density" [FIELD[0], Function] "Thins them out where a function is low.";
        "even" [Switch] "Spreads them evenly.";
    }

    DOTS "points" [SCATTER] {}

    HAIR "hair" [SCATTER] {
        "length" [Float] "A hair's length.";
        "direction" [Vector] "The way that the hairs grow, in place of the normal.";
        "bend" [Vector] "The way that the tips lean.";
        "jitter" [Float] "How much the hairs differ, from 0 to 1.";
    }
}
