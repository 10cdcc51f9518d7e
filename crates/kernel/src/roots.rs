//! Root finding: the quadratic formula, safeguarded Newton steps, and isolation in Bernstein form.
//!
//! In Bernstein form a polynomial has no more roots between 0 and 1 than its coefficients have changes of sign. So the
//! interval is split until its first part shows one change, and Newton's method, kept inside that bracket, does the
//! rest. Only changes of sign are found: a polynomial that merely touches zero has no root here.

use crate::polynomial::{evaluate, stretched};
use crate::{Double, Mask, Real};

/// Newton's method doubles the digits, so after a step this small the error is near the limit of rounding.
pub const NEWTON_TOLERANCE: f64 = 1e-7;
/// This limit and the next are choices that only end a search which does not converge.
const MAX_NEWTON_STEPS: usize = 64;
/// The most times that a search splits an interval.
const MAX_SPLITS: usize = 200;
/// Roots closer together than this are not told apart.
const MIN_SEPARATION: f64 = 1e-11;
/// Bisection stops at a bracket this narrow.
const MIN_BRACKET: f64 = 1e-14;
/// Successive intervals overlap by this share, or rounding could lose a root between two of them.
const INTERVAL_OVERLAP: f64 = 1e-9;

/// Returns the roots of `a t² + 2 b t + c` in no order, given `b² - a c`. If `a` is 0, the second is the only one.
#[inline(always)]
pub fn quadratic_roots<R: Double>(a: R, b: R, c: R, discriminant: R) -> [R; 2] {
    let q = -(b + discriminant.sqrt().copysign(b));
    [q / a, c / q]
}

/// Returns the lanes where `a t² + 2 b t + c` has two roots, and those roots in no order. One may be infinite.
#[inline(always)]
pub fn solve_quadratic<R: Double>(a: R, b: R, c: R) -> (R::Mask, [R; 2]) {
    let discriminant = b * b - a * c;
    (discriminant.gt(0.0), quadratic_roots(a, b, c, discriminant.max(0.0)))
}

/// Tells where the coefficients are not all of one sign.
#[inline(always)]
pub fn signs_differ<R: Double, const N: usize>(coefficients: &[R; N]) -> R::Mask {
    let (mut least, mut most) = (coefficients[0], coefficients[0]);
    for &coefficient in &coefficients[1..] {
        (least, most) = (least.min(coefficient), most.max(coefficient));
    }
    least.lt(0.0) & most.ge(0.0)
}

const fn reciprocal_binomials<const N: usize>() -> [f64; N] {
    let (mut table, mut binomial, mut index) = ([1.0; N], 1.0, 1);
    while index < N {
        binomial = binomial * (N - index) as f64 / index as f64;
        table[index] = 1.0 / binomial;
        index += 1;
    }
    table
}

/// Returns a polynomial's Bernstein coefficients over the interval from 0 to 1.
#[inline(always)]
fn bernstein<R: Double, const N: usize>(polynomial: &[R; N]) -> [R; N] {
    let mut points = *polynomial;
    for (point, factor) in points.iter_mut().zip(const { reciprocal_binomials::<N>() }) {
        *point *= factor;
    }
    for lowest in 1..N {
        for index in (lowest..N).rev() {
            points[index] += points[index - 1];
        }
    }
    points
}

/// An interval in which a function changes sign.
#[derive(Clone, Copy)]
pub(crate) struct Bracket<R: Real> {
    pub low: R,
    pub high: R,
    /// Whether the function is negative at `low`.
    pub rising: R::Mask,
}

impl<R: Double> Bracket<R> {
    /// Finds the root of a function that gives its value and slope, by Newton's method from `x`. A step that would
    /// leave the bracket bisects it instead.
    #[inline(always)]
    pub fn newton(mut self, mut lanes: R::Mask, mut x: R, function: impl Fn(R) -> (R, R)) -> R {
        for _ in 0..MAX_NEWTON_STEPS {
            let (value, slope) = function(x);
            let past = value.lt(0.0) ^ self.rising;
            (self.low, self.high) = past.select((self.low, x), (x, self.high));
            let step = value / slope;
            let next = x - step;
            let kept = next.ge(self.low) & next.le(self.high);
            x = lanes.select(kept.select(next, (self.low + self.high) * 0.5), x);
            lanes &= !(kept & step.abs().lt(NEWTON_TOLERANCE)) & (self.high - self.low).gt(MIN_BRACKET);
            if !lanes.any() {
                break;
            }
        }
        x
    }
}

/// How often Bernstein coefficients change sign.
struct SignChanges<R: Real> {
    some: R::Mask,
    several: R::Mask,
    /// The best place to part two roots lies midway between the first two changes. It is a share of the interval.
    split_at: R,
}

impl<R: Double> SignChanges<R> {
    #[inline(always)]
    fn of<const N: usize>(points: &[R; N]) -> Self {
        let none = points[0].lt(0.0).constant(false);
        let mut changes = Self { some: none, several: none, split_at: points[0].splat(0.0) };
        for index in 0..N - 1 {
            let change = points[index].lt(0.0) ^ points[index + 1].lt(0.0);
            let half_position = (index as f64 + 0.5) / (2 * N - 2) as f64;
            changes.split_at = (change & !changes.several).select(changes.split_at + half_position, changes.split_at);
            changes.several |= changes.some & change;
            changes.some |= change;
        }
        changes
    }
}

/// Splits Bernstein coefficients into those before and after `share`, by de Casteljau's algorithm.
#[inline(always)]
fn split<R: Double, const N: usize>(points: &[R; N], share: R) -> [[R; N]; 2] {
    let (mut before, mut after) = (*points, *points);
    for (level, point) in before.iter_mut().enumerate().skip(1) {
        for index in 0..N - level {
            after[index] = after[index] + (after[index + 1] - after[index]) * share;
        }
        *point = after[0];
    }
    [before, after]
}

/// Returns where the control polygon first crosses zero, as a share of the interval.
#[inline(always)]
fn control_polygon_root<R: Double, const N: usize>(points: &[R; N]) -> R {
    let starts_negative = points[0].lt(0.0);
    let mut edge = [points[N - 2], points[N - 1], points[0].splat((N - 2) as f64)];
    for index in (0..N - 2).rev() {
        let crossed = points[index + 1].lt(0.0) ^ starts_negative;
        edge = crossed.select([points[index], points[index + 1], points[0].splat(index as f64)], edge);
    }
    let [before, after, index] = edge;
    (index + before / (before - after)) * (1.0 / (N - 1) as f64)
}

/// The roots of a polynomial between 0 and 1, lowest first.
pub(crate) struct Roots<R: Real, const N: usize> {
    polynomial: [R; N],
    /// The Bernstein coefficients of the part that has not been searched, from `start` to 1.
    rest: [R; N],
    start: R,
    unfinished: R::Mask,
}

impl<R: Double, const N: usize> Roots<R, N> {
    #[inline(always)]
    pub fn new(lanes: R::Mask, polynomial: [R; N]) -> Self {
        let rest = bernstein(&polynomial);
        Self { polynomial, rest, start: rest[0].splat(0.0), unfinished: lanes & signs_differ(&rest) }
    }

    /// Returns those of `lanes` that have another root, and that root, or `None` if there are no such lanes.
    #[inline(always)]
    pub fn next(&mut self, lanes: R::Mask) -> Option<(R::Mask, R)> {
        let lanes = lanes & self.unfinished;
        if lanes.any() { outlined!(self.start, self.isolate(lanes)) } else { None }
    }

    #[inline(always)]
    fn isolate(&mut self, mut seeking: R::Mask) -> Option<(R::Mask, R)> {
        let SignChanges { some, several, split_at: mut share } = SignChanges::of(&self.rest);
        let (mut low, mut high, mut points) = (self.start, share.splat(1.0), self.rest);
        let mut found = seeking & some & !several;
        self.unfinished &= !seeking | several;
        seeking &= several;
        for _ in 0..MAX_SPLITS {
            if !seeking.any() {
                break;
            }
            let [before, after] = split(&self.rest, share);
            let (near, far) = (SignChanges::of(&before), SignChanges::of(&after));
            let end = self.start + (1.0 - self.start) * share;
            let isolated = seeking & (!near.several | (end - self.start).lt(MIN_SEPARATION));
            let in_near = isolated & (before[0].lt(0.0) ^ before[N - 1].lt(0.0));
            let last = isolated & !in_near & !far.several;
            let in_far = last & far.some;
            points = in_far.select(after, in_near.select(before, points));
            (low, high) = in_near.select((self.start, end), (in_far.select(end, low), high));
            (self.rest, self.start) = isolated.select((after, end), (self.rest, self.start));
            share = isolated.select(far.split_at, share * near.split_at);
            found |= in_near | in_far;
            self.unfinished &= !(last | (in_near & !far.some));
            seeking &= !(in_near | last);
        }
        self.unfinished &= !seeking;
        if !found.any() {
            return None;
        }
        let guess = low + (high - low) * control_polygon_root(&points);
        let bracket = Bracket { low, high, rising: points[0].lt(0.0) };
        Some((
            found,
            bracket.newton(
                found,
                guess,
                #[inline(always)]
                |x| evaluate(&self.polynomial, x),
            ),
        ))
    }
}

/// Lets each lane step along its ray until it reaches an interval that may hold a root, and then solves all together.
pub(crate) struct DeferredRoots<R: Real, const N: usize> {
    /// The lanes that have reached such an interval.
    pub lanes: R::Mask,
    polynomial: [R; N],
    /// The interval's start and width.
    interval: [R; 2],
}

impl<R: Double, const N: usize> DeferredRoots<R, N> {
    /// Starts with no lanes. Only the type of `like` matters.
    #[inline(always)]
    pub fn new(like: R) -> Self {
        Self { lanes: like.lt(0.0).constant(false), polynomial: [like.splat(0.0); N], interval: [like.splat(0.0); 2] }
    }

    /// Keeps those of `lanes` in which a polynomial of the distance past `start` may have a root before `end`.
    #[inline(always)]
    pub fn test_interval(&mut self, lanes: R::Mask, polynomial: [R; N], start: R, end: R) {
        let width = (end - start) * (1.0 + INTERVAL_OVERLAP);
        let polynomial = stretched(polynomial, width);
        let kept = lanes & signs_differ(&bernstein(&polynomial));
        self.polynomial = kept.select(polynomial, self.polynomial);
        self.interval = kept.select([start, width], self.interval);
        self.lanes |= kept;
    }

    /// Returns the lanes that do have a root, and the distance of the first.
    #[inline(always)]
    pub fn solve(self) -> Option<(R::Mask, R)> {
        let (found, root) = Roots::new(self.lanes, self.polynomial).next(self.lanes)?;
        Some((found, self.interval[0] + self.interval[1] * root))
    }
}
