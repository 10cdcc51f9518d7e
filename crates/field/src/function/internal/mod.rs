//! POV-Ray's `internal(N)` functions, written as terms so that they inline, fold and vectorise like any other.
//!
//! The letters `a`, `b`, `c`... are the manual's P0, P1, P2... Several formulas differ from the textbook surface of the
//! same name, as POV-Ray's do.

mod algebraic;
mod fractal;
mod shapes;

use super::{Function, Graph, Operand, Term};
use std::f64::consts::PI;
use std::sync::OnceLock;

/// The number of parameters of each function. There is no function 77.
const PARAMETER_COUNTS: [u8; 79] = [
    8, 8, 8, 8, 5, 5, 8, 7, 5, 4, 7, 4, 4, 4, 4, 9, 9, 6, 4, 7, 6, 9, 4, 4, 13, 10, 10, 4, 4, 9, 4, 6, 7, 6, 9, 4, 4,
    7, 4, 9, 8, 4, 4, 4, 7, 4, 6, 3, 4, 4, 10, 8, 9, 4, 4, 4, 6, 3, 9, 9, 7, 4, 8, 7, 9, 4, 7, 10, 5, 3, 5, 6, 4, 4, 5,
    9, 3, 0, 4,
];

/// The terms x, y and z, and ten more parameters.
type Parameters<'g> = [Term<'g>; 13];

pub(super) fn function(number: usize) -> Option<Function> {
    static BUILT: [OnceLock<Option<Function>>; PARAMETER_COUNTS.len()] = [const { OnceLock::new() }; _];
    let build = || {
        let graph = Graph::default();
        let parameters = std::array::from_fn(|index| graph.parameter(index));
        let value = (fractal::value(number, parameters))
            .or_else(|| shapes::value(number, parameters))
            .or_else(|| algebraic::value(number, parameters))?;
        Some(graph.compact(PARAMETER_COUNTS[number].into(), &[value]))
    };
    BUILT.get(number)?.get_or_init(build).clone()
}

impl<'g> Term<'g> {
    fn hypot(self, other: Self) -> Self {
        (self.squared() + other.squared()).sqrt()
    }

    fn clamp(self, low: impl Operand<'g>, high: impl Operand<'g>) -> Self {
        self.max(low).min(high)
    }

    /// Returns the remainder that is never negative, unlike `mod` in a scene.
    fn wrapped(self, period: impl Operand<'g>) -> Self {
        self - (self / period).floor() * period
    }
}

/// Rotates a point anticlockwise.
fn rotated<'g>((u, v): (Term<'g>, Term<'g>), degrees: Term<'g>) -> (Term<'g>, Term<'g>) {
    let radians = degrees * (PI / 180.0);
    let (sin, cos) = (radians.sin(), radians.cos());
    (degrees.where_zero(u, u * cos - v * sin), degrees.where_zero(v, u * sin + v * cos))
}
