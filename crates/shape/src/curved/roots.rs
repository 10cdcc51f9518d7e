//! The roots between 0 and 1 of eight polynomials at once, lowest first. Coefficients run from the constant upwards.
//!
//! In Bernstein form a polynomial has no more roots than its coefficients have changes of sign. So the interval is
//! split until its first part shows one change, and Newton's method, kept inside that bracket, does the rest. Only
//! crossings are found: a polynomial that merely touches zero has no root here.

use fearless_simd::{f64x8, mask64x8, prelude::*};
use fearless_simd_macros::simd;
use std::ops::{Add, Mul};

/// Newton's method doubles the digits, so after a step this small the error is near the limit of rounding.
pub const LAST_STEP: f64 = 1e-7;
const MOST_STEPS: usize = 64;
const MOST_SPLITS: usize = 200;
/// Roots closer together than this are not told apart.
const NARROWEST: f64 = 1e-11;

/// The value and the slope at `x`.
#[inline(always)]
pub fn evaluate<S: Simd, const N: usize>(polynomial: &[f64x8<S>; N], x: f64x8<S>) -> (f64x8<S>, f64x8<S>) {
    let mut slope = polynomial[N - 1];
    let mut value = slope * x + polynomial[N - 2];
    for power in (0..N - 2).rev() {
        slope = slope * x + value;
        value = value * x + polynomial[power];
    }
    (value, slope)
}

/// The polynomial of `x + by`.
#[inline(always)]
pub fn shifted<T, U: Copy, const N: usize>(mut polynomial: [T; N], by: U) -> [T; N]
where
    T: Copy + Add<Output = T> + Mul<U, Output = T>,
{
    for lowest in 0..N - 1 {
        for power in (lowest..N - 1).rev() {
            polynomial[power] = polynomial[power] + polynomial[power + 1] * by;
        }
    }
    polynomial
}

/// The polynomial of `x * by`.
#[inline(always)]
pub fn stretched<T, U, const N: usize>(mut polynomial: [T; N], by: U) -> [T; N]
where
    T: Copy + Mul<U, Output = T>,
    U: Copy + Mul<Output = U>,
{
    let mut factor = by;
    for coefficient in &mut polynomial[1..] {
        *coefficient = *coefficient * factor;
        factor = factor * by;
    }
    polynomial
}

/// `M` is `2 * N - 1`.
#[inline(always)]
pub fn squared<S: Simd, const N: usize, const M: usize>(polynomial: &[f64x8<S>; N]) -> [f64x8<S>; M] {
    const { assert!(M == 2 * N - 1) };
    let mut square = [f64x8::splat(polynomial[0].token(), 0.0); M];
    for low in 0..N {
        let twice = polynomial[low] + polynomial[low];
        for high in low..N {
            let term = polynomial[high] * if high == low { polynomial[low] } else { twice };
            let is_first_term = low == 0 || high == N - 1;
            square[low + high] = if is_first_term { term } else { square[low + high] + term };
        }
    }
    square
}

/// Takes `these` in `lanes` and leaves the other lanes of `target` alone.
#[inline(always)]
pub fn blend<S: Simd, const N: usize>(target: &mut [f64x8<S>; N], lanes: mask64x8<S>, these: &[f64x8<S>; N]) {
    for (target, these) in target.iter_mut().zip(these) {
        *target = lanes.select(*these, *target);
    }
}

/// The lanes where `constant + 2 half_linear x + square x²` has roots, and those in either order. One may be infinite.
#[inline(always)]
pub fn quadratic_roots<S: Simd>([constant, half_linear, square]: [f64x8<S>; 3]) -> (mask64x8<S>, [f64x8<S>; 2]) {
    let discriminant = half_linear * half_linear - square * constant;
    (discriminant.simd_gt(0.0), crate::basic::quadratic_roots(square, half_linear, constant, discriminant.max(0.0)))
}

/// The lanes in which the coefficients are not all of one sign.
#[inline(always)]
pub fn signs_differ<S: Simd, const N: usize>(coefficients: &[f64x8<S>; N]) -> mask64x8<S> {
    let (mut least, mut most) = (coefficients[0], coefficients[0]);
    for &coefficient in &coefficients[1..] {
        (least, most) = (least.min(coefficient), most.max(coefficient));
    }
    least.simd_lt(0.0) & most.simd_ge(0.0)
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

#[inline(always)]
fn bernstein<S: Simd, const N: usize>(polynomial: &[f64x8<S>; N]) -> [f64x8<S>; N] {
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

/// False only for lanes that have no root.
#[inline(always)]
fn may_cross<S: Simd, const N: usize>(polynomial: &[f64x8<S>; N]) -> mask64x8<S> {
    signs_differ(&bernstein(polynomial))
}

/// An interval in which a function changes sign.
#[derive(Clone, Copy)]
pub struct Bracket<S: Simd> {
    pub low: f64x8<S>,
    pub high: f64x8<S>,
    /// Whether the function is negative at `low`.
    pub rising: mask64x8<S>,
}

impl<S: Simd> Bracket<S> {
    #[inline(always)]
    pub fn unit(rising: mask64x8<S>) -> Self {
        Self { low: f64x8::splat(rising.token(), 0.0), high: f64x8::splat(rising.token(), 1.0), rising }
    }

    /// The root of a function that gives its value and slope. Each lane stops by itself, whatever the others do.
    #[inline(always)]
    pub fn refine(
        mut self,
        mut lanes: mask64x8<S>,
        mut x: f64x8<S>,
        function: impl Fn(f64x8<S>) -> (f64x8<S>, f64x8<S>),
    ) -> f64x8<S> {
        for _ in 0..MOST_STEPS {
            let (value, slope) = function(x);
            let past = value.simd_lt(0.0) ^ self.rising;
            (self.low, self.high) = (past.select(self.low, x), past.select(x, self.high));
            let step = value / slope;
            let next = x - step;
            let kept = next.simd_ge(self.low) & next.simd_le(self.high);
            x = lanes.select(kept.select(next, (self.low + self.high) * 0.5), x);
            lanes &= !(kept & step.abs().simd_lt(LAST_STEP)) & (self.high - self.low).simd_gt(1e-14);
            if !lanes.any_true() {
                break;
            }
        }
        x
    }
}

/// How often Bernstein coefficients change sign.
struct Changes<S: Simd> {
    some: mask64x8<S>,
    several: mask64x8<S>,
    /// Midway between the first two changes, as a share of the interval: the best place to part two roots.
    dip: f64x8<S>,
}

impl<S: Simd> Changes<S> {
    #[inline(always)]
    fn of<const N: usize>(points: &[f64x8<S>; N]) -> Self {
        let simd = points[0].token();
        let none = mask64x8::splat(simd, false);
        let mut changes = Self { some: none, several: none, dip: f64x8::splat(simd, 0.0) };
        for index in 0..N - 1 {
            let change = points[index].simd_lt(0.0) ^ points[index + 1].simd_lt(0.0);
            let half_position = (index as f64 + 0.5) / (2 * N - 2) as f64;
            changes.dip = (change & !changes.several).select(changes.dip + half_position, changes.dip);
            changes.several |= changes.some & change;
            changes.some |= change;
        }
        changes
    }
}

/// De Casteljau's split into the coefficients before and after `share`.
#[inline(always)]
fn split<S: Simd, const N: usize>(points: &[f64x8<S>; N], share: f64x8<S>) -> [[f64x8<S>; N]; 2] {
    let (mut before, mut after) = (*points, *points);
    for (level, point) in before.iter_mut().enumerate().skip(1) {
        for index in 0..N - level {
            after[index] += (after[index + 1] - after[index]) * share;
        }
        *point = after[0];
    }
    [before, after]
}

/// Where the control polygon first crosses zero, as a share of the interval.
#[inline(always)]
fn polygon_crossing<S: Simd, const N: usize>(points: &[f64x8<S>; N]) -> f64x8<S> {
    let simd = points[0].token();
    let starts_negative = points[0].simd_lt(0.0);
    let mut edge = [points[N - 2], points[N - 1], f64x8::splat(simd, (N - 2) as f64)];
    for index in (0..N - 2).rev() {
        let crossed = points[index + 1].simd_lt(0.0) ^ starts_negative;
        blend(&mut edge, crossed, &[points[index], points[index + 1], f64x8::splat(simd, index as f64)]);
    }
    let [before, after, index] = edge;
    (index + before / (before - after)) * (1.0 / (N - 1) as f64)
}

pub struct Roots<S: Simd, const N: usize> {
    polynomial: [f64x8<S>; N],
    /// The Bernstein coefficients from `start` to 1, the part not yet searched.
    rest: [f64x8<S>; N],
    start: f64x8<S>,
    unfinished: mask64x8<S>,
}

impl<S: Simd, const N: usize> Roots<S, N> {
    #[inline(always)]
    pub fn new(lanes: mask64x8<S>, polynomial: [f64x8<S>; N]) -> Self {
        let rest = bernstein(&polynomial);
        Self { polynomial, rest, start: f64x8::splat(lanes.token(), 0.0), unfinished: lanes & signs_differ(&rest) }
    }

    /// Those of `lanes` that have another root, and that root. `None` if there are no such lanes.
    #[inline(always)]
    pub fn next(&mut self, lanes: mask64x8<S>) -> Option<(mask64x8<S>, f64x8<S>)> {
        let lanes = lanes & self.unfinished;
        if lanes.any_true() { self.search(lanes) } else { None }
    }

    #[simd]
    fn search(&mut self, mut seeking: mask64x8<S>) -> Option<(mask64x8<S>, f64x8<S>)> {
        let simd = seeking.token();
        let Changes { some, several, dip: mut share } = Changes::of(&self.rest);
        let (mut bracket, mut points) = (Bracket { low: self.start, ..Bracket::unit(some) }, self.rest);
        let mut found = seeking & some & !several;
        self.unfinished &= !seeking | several;
        seeking &= several;
        for _ in 0..MOST_SPLITS {
            if !seeking.any_true() {
                break;
            }
            let [before, after] = split(&self.rest, share);
            let (near, far) = (Changes::of(&before), Changes::of(&after));
            let end = self.start + (1.0 - self.start) * share;
            let settled = seeking & (!near.several | (end - self.start).simd_lt(NARROWEST));
            let in_near = settled & (before[0].simd_lt(0.0) ^ before[N - 1].simd_lt(0.0));
            let last = settled & !in_near & !far.several;
            let in_far = last & far.some;
            blend(&mut points, in_near, &before);
            blend(&mut points, in_far, &after);
            bracket.low = in_near.select(self.start, in_far.select(end, bracket.low));
            bracket.high = in_near.select(end, bracket.high);
            blend(&mut self.rest, settled, &after);
            self.start = settled.select(end, self.start);
            share = settled.select(far.dip, share * near.dip);
            found |= in_near | in_far;
            self.unfinished &= !(last | (in_near & !far.some));
            seeking &= !(in_near | last);
        }
        self.unfinished &= !seeking;
        if !found.any_true() {
            return None;
        }
        bracket.rising = points[0].simd_lt(f64x8::splat(simd, 0.0));
        let guess = bracket.low + (bracket.high - bracket.low) * polygon_crossing(&points);
        let root = bracket.refine(
            found,
            guess,
            #[inline(always)]
            |x| evaluate(&self.polynomial, x),
        );
        Some((found, root))
    }
}

/// Lanes that each step along their ray until they reach an interval that may hold a root, and are then solved together.
pub struct Suspects<S: Simd, const N: usize> {
    pub lanes: mask64x8<S>,
    polynomial: [f64x8<S>; N],
    interval: [f64x8<S>; 2],
}

impl<S: Simd, const N: usize> Suspects<S, N> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zero = f64x8::splat(simd, 0.0);
        Self { lanes: mask64x8::splat(simd, false), polynomial: [zero; N], interval: [zero; 2] }
    }

    /// Holds those of `lanes` in which a polynomial of the distance past `start` may have a root before `end`.
    #[inline(always)]
    pub fn examine(&mut self, lanes: mask64x8<S>, polynomial: [f64x8<S>; N], start: f64x8<S>, end: f64x8<S>) {
        // Intervals overlap a little, or rounding could lose a root between two of them.
        let width = (end - start) * (1.0 + 1e-9);
        let polynomial = stretched(polynomial, width);
        let suspect = lanes & may_cross(&polynomial);
        blend(&mut self.polynomial, suspect, &polynomial);
        blend(&mut self.interval, suspect, &[start, width]);
        self.lanes |= suspect;
    }

    /// The lanes that do have a root, and the distance of the first.
    #[inline(always)]
    pub fn solve(self) -> Option<(mask64x8<S>, f64x8<S>)> {
        let (found, root) = Roots::new(self.lanes, self.polynomial).next(self.lanes)?;
        Some((found, self.interval[0] + self.interval[1] * root))
    }
}
