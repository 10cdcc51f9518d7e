//! Every kind of spline as a run of cubic Bézier curves.

use crate::error::{ShapeError, require};
use kinora_base::{Aabb, Content, DVec2};
use kinora_kernel::{polynomial::evaluate, roots::quadratic_roots};
use smallvec::SmallVec;
use std::ops::{Add, Mul, Sub};

/// A curve that turns back within this share of an end is not cut there.
const MIN_TURN: f64 = 1e-7;

/// How a curve follows its points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Content)]
pub enum SplineKind {
    /// Straight lines join the points.
    #[default]
    Linear,
    /// Each segment is the parabola through its ends and the point before.
    Quadratic,
    /// A Catmull–Rom spline, which passes through all its points but the first and the last.
    Cubic,
    /// Each four points make a cubic Bézier curve.
    Bezier,
    /// A uniform cubic B-spline, which passes near its points.
    BSpline,
}

pub trait Point: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<f64, Output = Self> {}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f64, Output = T>> Point for T {}

impl SplineKind {
    pub(super) fn points_per_segment(self) -> usize {
        match self {
            Self::Linear => 2,
            Self::Quadratic => 3,
            Self::Cubic | Self::Bezier | Self::BSpline => 4,
        }
    }

    /// Checks that a shape has at least `least` points, and whole segments.
    pub(super) fn require_points(self, shape: &str, count: usize, least: usize) -> Result<(), ShapeError> {
        let keyword = ["linear_spline", "quadratic_spline", "cubic_spline", "bezier_spline", "b_spline"][self as usize];
        require(count >= least, || format!("a {keyword} {shape} needs at least {least} points, but this has {count}"))?;
        require(self != Self::Bezier || count.is_multiple_of(4), || {
            format!("a {keyword} {shape} needs 4 points for each segment, but this has {count} in all")
        })
    }

    pub(super) fn segments<T: Point>(self, points: &[T]) -> impl Iterator<Item = Bezier<T>> {
        let stride = if self == Self::Bezier { 4 } else { 1 };
        points.windows(self.points_per_segment()).step_by(stride).map(move |p| match self {
            Self::Linear => Bezier::line(p[0], p[1]),
            Self::Quadratic => Bezier::quadratic(p[1], p[1] + (p[2] - p[0]) * 0.25, p[2]),
            Self::Cubic => Bezier([p[1], p[1] + (p[2] - p[0]) * (1.0 / 6.0), p[2] - (p[3] - p[1]) * (1.0 / 6.0), p[2]]),
            Self::Bezier => Bezier([p[0], p[1], p[2], p[3]]),
            Self::BSpline => {
                let knot = |p: &[T]| (p[0] + p[1] * 4.0 + p[2]) * (1.0 / 6.0);
                let [_, first, second, _] = Bezier::line(p[1], p[2]).0;
                Bezier([knot(p), first, second, knot(&p[1..])])
            }
        })
    }
}

#[derive(Clone, Copy, Debug, Content)]
pub struct Bezier<T>(pub [T; 4]);

fn between<T: Point>(from: T, to: T, share: f64) -> T {
    from + (to - from) * share
}

impl<T: Point> Bezier<T> {
    pub fn line(start: T, end: T) -> Self {
        Self([start, between(start, end, 1.0 / 3.0), between(end, start, 1.0 / 3.0), end])
    }

    fn quadratic(start: T, control: T, end: T) -> Self {
        Self([start, between(start, control, 2.0 / 3.0), between(end, control, 2.0 / 3.0), end])
    }

    /// Returns the coefficients, from the constant upwards.
    pub fn polynomial(self) -> [T; 4] {
        let [a, b, c, d] = self.0;
        [a, (b - a) * 3.0, ((a - b) + (c - b)) * 3.0, (d - a) + (b - c) * 3.0]
    }

    /// Splits the curve in two parts that share their joint exactly.
    pub fn split(self, share: f64) -> [Self; 2] {
        let [a, b, c, d] = self.0;
        let (ab, bc, cd) = (between(a, b, share), between(b, c, share), between(c, d, share));
        let (abc, bcd) = (between(ab, bc, share), between(bc, cd, share));
        let joint = between(abc, bcd, share);
        [Self([a, ab, abc, joint]), Self([joint, bcd, cd, d])]
    }
}

impl Bezier<f64> {
    /// Returns the parameters at which the curve turns back, in order.
    pub fn turns(self) -> SmallVec<[f64; 2]> {
        let [_, c, b, cube] = self.polynomial();
        let mut turns = SmallVec::from(quadratic_roots(3.0 * cube, b, c, b * b - 3.0 * cube * c));
        turns.retain(|turn| *turn > MIN_TURN && *turn < 1.0 - MIN_TURN);
        turns.sort_by(f64::total_cmp);
        turns
    }

    /// Returns the curve's least and greatest values.
    pub fn range(self) -> [f64; 2] {
        let [start, .., end] = self.0;
        let extremes = self.turns().into_iter().map(|turn| evaluate(&self.polynomial(), turn).0);
        extremes.fold([start.min(end), start.max(end)], |[least, most], value| [least.min(value), most.max(value)])
    }
}

impl Bezier<DVec2> {
    pub fn coordinate(self, axis: usize) -> Bezier<f64> {
        Bezier(self.0.map(|point| point[axis]))
    }

    /// Returns tight bounds in the plane z = 0.
    pub fn bounds(self) -> Aabb {
        let ([left, right], [bottom, top]) = (self.coordinate(0).range(), self.coordinate(1).range());
        Aabb { min: (left, bottom, 0.0).into(), max: (right, top, 0.0).into() }
    }
}

/// Returns the rectangle that POV-Ray reports for a lathe's or prism's curve.
pub fn reported_bounds(kind: SplineKind, curves: &[Bezier<DVec2>]) -> Aabb {
    let bounds = curves.iter().map(|curve| match kind {
        SplineKind::Bezier => Aabb::of_points(curve.0.map(|point| point.extend(0.0))),
        _ => curve.bounds(),
    });
    bounds.fold(Aabb::EMPTY, Aabb::union)
}
