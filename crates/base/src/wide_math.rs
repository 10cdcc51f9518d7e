//! Maths functions over `f32x16` and `f64x8`, with C's special cases and the same bits at every SIMD level.
//!
//! Each is good to a few units in the last place, except that the relative error of [`pow`] grows with the logarithm
//! of its result. All are inlined, so call them from a `#[simd]` function.

use crate::math;
use fearless_simd::{f32x16, f64x8, prelude::*};
use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, FRAC_PI_4, FRAC_PI_8, LOG2_E, PI, SQRT_2};

/// Lanes of floats, with the facts of their format.
pub trait Wide<S: Simd>: SimdFloat<S> {
    const FRACTION_BITS: u32;
    const EXPONENT_BIAS: u32;
    /// How many terms of each series reach the format's precision.
    const EXP_TERMS: usize;
    const LN_TERMS: usize;
    const SINE_TERMS: usize;
    const ATAN_TERMS: usize;
    /// Sums whose leading parts are short enough to be multiplied exactly by a whole number.
    const LN_2: [f64; 2];
    const HALF_PI: [f64; 3];
    /// The largest angle for which that holds.
    const LARGEST_ANGLE: f64;

    fn element(value: f64) -> Self::Element;
    fn widened(element: Self::Element) -> f64;

    /// `value` in every lane.
    #[inline(always)]
    fn all(self, value: f64) -> Self {
        Self::splat(self.token(), Self::element(value))
    }
}

impl<S: Simd> Wide<S> for f32x16<S> {
    const FRACTION_BITS: u32 = 23;
    const EXPONENT_BIAS: u32 = 127;
    const EXP_TERMS: usize = 6;
    const LN_TERMS: usize = 4;
    const SINE_TERMS: usize = 4;
    const ATAN_TERMS: usize = 4;
    const LN_2: [f64; 2] = [0.693_359_375, -2.121_944_400_546_905_8e-4];
    const HALF_PI: [f64; 3] = [1.570_312_5, 4.837_512_969_970_703e-4, 7.549_789_954_891_882e-8];
    const LARGEST_ANGLE: f64 = 8192.0;

    #[inline(always)]
    fn element(value: f64) -> f32 {
        value as f32
    }

    fn widened(element: f32) -> f64 {
        element.into()
    }
}

impl<S: Simd> Wide<S> for f64x8<S> {
    const FRACTION_BITS: u32 = 52;
    const EXPONENT_BIAS: u32 = 1023;
    const EXP_TERMS: usize = 12;
    const LN_TERMS: usize = 10;
    const SINE_TERMS: usize = 8;
    const ATAN_TERMS: usize = 10;
    const LN_2: [f64; 2] = [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10];
    const HALF_PI: [f64; 3] = [1.570_796_326_734_125_6, 6.077_100_506_303_966e-11, 2.022_266_248_795_950_6e-21];
    const LARGEST_ANGLE: f64 = 1e6;

    #[inline(always)]
    fn element(value: f64) -> f64 {
        value
    }

    fn widened(element: f64) -> f64 {
        element
    }
}

const MOST_TERMS: usize = 12;

/// The coefficients `sign^(k+1) / n`, or `/ n!`, for n = `first + k * stride`.
const fn coefficients(first: usize, stride: usize, sign: f64, factorial: bool) -> [f64; MOST_TERMS] {
    let (mut table, mut numerator, mut term) = ([0.0; MOST_TERMS], 1.0, 0);
    while term < MOST_TERMS {
        let mut factor = first + term * stride;
        let mut denominator = factor as f64;
        while factorial && factor > 2 {
            factor -= 1;
            denominator *= factor as f64;
        }
        numerator *= sign;
        table[term] = numerator / denominator;
        term += 1;
    }
    table
}

/// The first `terms` (an even number) of a power series, summed in pairs to halve the chain of dependent operations.
#[inline(always)]
fn series<S: Simd, V: Wide<S>>(x: V, coefficients: &[f64; MOST_TERMS], terms: usize) -> V {
    let square = x * x;
    let mut sum = x * V::element(coefficients[terms - 1]) + V::element(coefficients[terms - 2]);
    for pair in (0..terms / 2 - 1).rev() {
        sum = sum * square + (x * V::element(coefficients[2 * pair + 1]) + V::element(coefficients[2 * pair]));
    }
    sum
}

/// Adding this rounds a number to a whole one, which then stands in the lowest bits of the sum.
#[inline(always)]
fn rounder<S: Simd, V: Wide<S>>(like: V) -> V {
    like.all((3u64 << (V::FRACTION_BITS - 1)) as f64)
}

/// Two to the power of a whole number within the format's normal range.
#[inline(always)]
fn two_to<S: Simd, V: Wide<S>>(whole: V) -> V {
    V::from_bits((whole + (rounder(whole) + whole.all(V::EXPONENT_BIAS.into()))).to_bits() << V::FRACTION_BITS)
}

#[inline(always)]
pub fn exp<S: Simd, V: Wide<S>>(x: V) -> V {
    let limit = x.all(f64::from(V::EXPONENT_BIAS));
    let x = x.simd_gt(limit).select(limit, x.simd_lt(-limit).select(-limit, x));
    let whole = (x * V::element(LOG2_E) + rounder(x)) - rounder(x);
    let rest = (x - whole * V::element(V::LN_2[0])) - whole * V::element(V::LN_2[1]);
    let tail = rest * rest * series(rest, &const { coefficients(2, 1, 1.0, true) }, V::EXP_TERMS);
    // Two factors reach infinity and the subnormal numbers.
    let half = (whole * V::element(0.5) + rounder(x)) - rounder(x);
    (tail + rest + V::element(1.0)) * two_to(half) * two_to(whole - half)
}

#[inline(always)]
pub fn ln<S: Simd, V: Wide<S>>(x: V) -> V {
    let (zero, one, unit) = (x.all(0.0), x.all(1.0), x.all((1u64 << V::FRACTION_BITS) as f64));
    // Scaling small numbers up makes subnormal ones normal.
    let small = x.simd_lt(one);
    let bits = small.select(x * unit, x).to_bits();
    let stored_exponent = V::from_bits((bits >> V::FRACTION_BITS) | unit.to_bits()) - unit;
    let bias = small.select(x.all((V::EXPONENT_BIAS + V::FRACTION_BITS).into()), x.all(V::EXPONENT_BIAS.into()));
    let fraction = V::from_bits((bits & !x.all(f64::NEG_INFINITY).to_bits()) | one.to_bits());
    let high = fraction.simd_gt(x.all(SQRT_2));
    let fraction = high.select(fraction * V::element(0.5), fraction);
    let exponent = stored_exponent - bias + high.select(one, zero);
    let ratio = (fraction - one) / (fraction + one);
    let (twice, square) = (ratio + ratio, ratio * ratio);
    let tail = twice * square * series(square, &const { coefficients(3, 2, 1.0, false) }, V::LN_TERMS);
    let value = exponent * V::element(V::LN_2[0]) + (twice + (tail + exponent * V::element(V::LN_2[1])));
    let special = x.simd_eq(zero).select(x.all(f64::NEG_INFINITY), x.simd_lt(zero).select(x.all(f64::NAN), x));
    (x.simd_gt(zero) & x.simd_lt(x.all(f64::INFINITY))).select(value, special)
}

#[inline(always)]
pub fn pow<S: Simd, V: Wide<S>>(base: V, exponent: V) -> V {
    let (zero, one) = (base.all(0.0), base.all(1.0));
    let size = (exponent.simd_eq(zero) | base.abs().simd_eq(one)).select(one, exp(exponent * ln(base.abs())));
    let half = exponent * V::element(0.5);
    let whole = exponent.floor().simd_eq(exponent);
    let signed = (whole & half.floor().simd_lt(half)).select(size.copysign(base), size);
    (!whole & base.simd_lt(zero) & base.simd_gt(base.all(f64::NEG_INFINITY))).select(base.all(f64::NAN), signed)
}

#[inline(always)]
pub fn sin_cos<S: Simd, V: Wide<S>>(angle: V) -> (V, V) {
    let marked = angle * V::element(FRAC_2_PI) + rounder(angle);
    let quarters = marked - rounder(angle);
    let [high, middle, low] = V::HALF_PI;
    let rest = ((angle - quarters * V::element(high)) - quarters * V::element(middle)) - quarters * V::element(low);
    let square = rest * rest;
    let sine = rest + rest * square * series(square, &const { coefficients(3, 2, -1.0, true) }, V::SINE_TERMS);
    let cosine = square * series(square, &const { coefficients(2, 2, -1.0, true) }, V::SINE_TERMS) + V::element(1.0);
    // The two lowest bits of the number of quarter turns, each moved to the sign's place.
    let sign_place = 8 * size_of::<V::Element>() as u32 - 1;
    let (odd, opposite) = (marked.to_bits() << sign_place, (marked.to_bits() >> 1) << sign_place);
    let swapped = V::from_bits(odd | angle.all(1.0).to_bits()).simd_lt(angle.all(0.0));
    let sine_cosine = (
        V::from_bits(swapped.select(cosine, sine).to_bits() ^ opposite),
        V::from_bits(swapped.select(sine, cosine).to_bits() ^ opposite ^ odd),
    );
    if angle.abs().simd_gt(angle.all(V::LARGEST_ANGLE)).any_true() {
        return with_large_angles(angle, sine_cosine);
    }
    sine_cosine
}

#[cold]
#[inline(never)]
fn with_large_angles<S: Simd, V: Wide<S>>(angle: V, (mut sine, mut cosine): (V, V)) -> (V, V) {
    for lane in (0..V::LEN).filter(|&lane| V::widened(angle[lane]).abs() > V::LARGEST_ANGLE) {
        let exact = math::sin_cos(V::widened(angle[lane]));
        (sine[lane], cosine[lane]) = (V::element(exact.0), V::element(exact.1));
    }
    (sine, cosine)
}

#[inline(always)]
pub fn sin<S: Simd, V: Wide<S>>(angle: V) -> V {
    sin_cos(angle).0
}

#[inline(always)]
pub fn cos<S: Simd, V: Wide<S>>(angle: V) -> V {
    sin_cos(angle).1
}

#[inline(always)]
pub fn atan2<S: Simd, V: Wide<S>>(y: V, x: V) -> V {
    const TAN_PI_16: f64 = 0.198_912_367_379_658;
    const TAN_3_PI_16: f64 = 0.668_178_637_919_299;
    let (zero, one, infinity) = (x.all(0.0), x.all(1.0), x.all(f64::INFINITY));
    let steep = y.abs().simd_gt(x.abs());
    let (rise, run) = (steep.select(x, y).abs(), steep.select(y, x).abs());
    let endless = run.simd_eq(infinity);
    let rise = endless.select(rise.simd_eq(infinity).select(one, rise * zero), rise);
    let run = (endless | run.simd_eq(zero)).select(one, run);
    // Measure from the nearest of 0, pi/8 and pi/4.
    let (past_first, past_second) =
        (rise.simd_gt(run * V::element(TAN_PI_16)), rise.simd_gt(run * V::element(TAN_3_PI_16)));
    let slope = past_second.select(one, past_first.select(x.all(SQRT_2 - 1.0), zero));
    let start = past_second.select(x.all(FRAC_PI_4), past_first.select(x.all(FRAC_PI_8), zero));
    let rest = (rise - slope * run) / (run + slope * rise);
    let square = rest * rest;
    let angle =
        start + (rest + rest * square * series(square, &const { coefficients(3, 2, -1.0, false) }, V::ATAN_TERMS));
    let angle = steep.select(x.all(FRAC_PI_2) - angle, angle);
    one.copysign(x).simd_lt(zero).select(x.all(PI) - angle, angle).copysign(y)
}

#[inline(always)]
pub fn asin<S: Simd, V: Wide<S>>(x: V) -> V {
    atan2(x, ((x.all(1.0) - x) * (x.all(1.0) + x)).sqrt())
}

#[inline(always)]
pub fn acos<S: Simd, V: Wide<S>>(x: V) -> V {
    atan2(((x.all(1.0) - x) * (x.all(1.0) + x)).sqrt(), x)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{Level, dispatch};

    const SPECIAL: [f64; 13] =
        [0.0, -0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 0.5, 1e9, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];

    #[inline(always)]
    fn results<S: Simd, V: Wide<S>>(like: V, x: f64, y: f64) -> [f64; 8] {
        let (x, y) = (like.all(x), like.all(y));
        [exp(x), ln(x), pow(x, y), sin(x), cos(x), atan2(x, y), asin(x), acos(x)].map(|lanes| V::widened(lanes[3]))
    }

    fn at_level(level: Level, x: f64, y: f64) -> [[f64; 8]; 2] {
        dispatch!(level, simd => [results(f64x8::splat(simd, 0.0), x, y), results(f32x16::splat(simd, 0.0), x, y)])
    }

    #[test]
    fn results_are_those_of_libm_and_the_same_at_every_level() {
        let spread = (0..4000).map(|step| {
            let step = f64::from(step);
            (math::sin(step) * math::pow(10.0, step % 9.0 - 4.0), math::cos(step * 1.7) * 3.0)
        });
        for (x, y) in spread.chain(SPECIAL.into_iter().flat_map(|x| SPECIAL.map(|y| (x, y)))) {
            let (x, y) = (f64::from(x as f32), f64::from(y as f32));
            let unary = [math::exp, math::ln, math::sin, math::cos, math::asin, math::acos].map(|function| function(x));
            let exact =
                [unary[0], unary[1], math::pow(x, y), unary[2], unary[3], math::atan2(x, y), unary[4], unary[5]];
            let found = at_level(Level::new(), x, y);
            assert_eq!(format!("{found:?}"), format!("{:?}", at_level(Level::baseline(), x, y)));
            for (index, exact) in exact.into_iter().enumerate() {
                let slack = if index == 2 { 30.0 } else { 4.0 };
                let formats = [(exact, f64::EPSILON, 1e-300), ((exact as f32).into(), f32::EPSILON.into(), 1e-10)];
                for (found, (exact, epsilon, floor)) in found.iter().map(|row| row[index]).zip(formats) {
                    let close = exact.is_finite() && (found - exact).abs() <= slack * epsilon * exact.abs() + floor;
                    let same = found == exact || (found.is_nan() && exact.is_nan());
                    assert!(close || same, "function {index} of {x}, {y} gave {found}, not {exact}");
                }
            }
        }
    }
}
