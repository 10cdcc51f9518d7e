//! Elementary functions, with C's special cases and the same bits at every SIMD level.
//!
//! Each is good to a few units in the last place, except that the relative error of [`pow`] grows with the logarithm
//! of its result. They may differ by that much from `kinora_base::math`, which the scene language uses.

use crate::{Float, Mask, Real};
use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, FRAC_PI_4, FRAC_PI_8, LOG2_E, PI, SQRT_2, TAU};

const MAX_TERMS: usize = 12;

/// Returns the coefficients `sign^(k+1) / n`, or `/ n!`, for n = `first + k * stride`.
const fn coefficients(first: usize, stride: usize, sign: f64, factorial: bool) -> [f64; MAX_TERMS] {
    let (mut table, mut numerator, mut term) = ([0.0; MAX_TERMS], 1.0, 0);
    while term < MAX_TERMS {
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

/// Sums the first `terms` (an even number) of a power series, in pairs to halve the chain of dependent operations.
#[inline(always)]
fn series<R: Real>(x: R, coefficients: &[f64; MAX_TERMS], terms: usize) -> R {
    let square = x * x;
    let mut sum = x * x.constant(coefficients[terms - 1]) + x.constant(coefficients[terms - 2]);
    for pair in (0..terms / 2 - 1).rev() {
        sum = sum * square + (x * x.constant(coefficients[2 * pair + 1]) + x.constant(coefficients[2 * pair]));
    }
    sum
}

/// Returns the number that rounds another to a whole one when it is added. That then stands in the sum's lowest bits.
#[inline(always)]
fn rounder<R: Real>(like: R) -> R {
    like.constant((3u64 << (R::Scalar::FRACTION_BITS - 1)) as f64)
}

/// Returns two to the power of a whole number within the format's normal range.
#[inline(always)]
fn two_to<R: Real>(whole: R) -> R {
    R::from_bits(
        (whole + (rounder(whole) + whole.constant(R::Scalar::EXPONENT_BIAS.into()))).to_bits()
            << R::Scalar::FRACTION_BITS,
    )
}

/// Returns e to the power of `x`.
#[inline(always)]
pub fn exp<R: Real>(x: R) -> R {
    let limit = x.constant(f64::from(R::Scalar::EXPONENT_BIAS));
    let x = x.gt(limit).select(limit, x.lt(-limit).select(-limit, x));
    let whole = (x * x.constant(LOG2_E) + rounder(x)) - rounder(x);
    let rest = (x - whole * x.constant(R::Scalar::LN_2[0])) - whole * x.constant(R::Scalar::LN_2[1]);
    let tail = rest * rest * series(rest, &const { coefficients(2, 1, 1.0, true) }, R::Scalar::EXP_TERMS);
    // Two factors reach infinity and the subnormal numbers.
    let half = (whole * x.constant(0.5) + rounder(x)) - rounder(x);
    (tail + rest + x.constant(1.0)) * two_to(half) * two_to(whole - half)
}

/// Returns the natural logarithm.
#[inline(always)]
pub fn ln<R: Real>(x: R) -> R {
    let (zero, one, unit) = (x.constant(0.0), x.constant(1.0), x.constant((1u64 << R::Scalar::FRACTION_BITS) as f64));
    // Scaling small numbers up makes subnormal ones normal.
    let small = x.lt(one);
    let bits = small.select(x * unit, x).to_bits();
    let stored_exponent = R::from_bits((bits >> R::Scalar::FRACTION_BITS) | unit.to_bits()) - unit;
    let bias = small.select(
        x.constant((R::Scalar::EXPONENT_BIAS + R::Scalar::FRACTION_BITS).into()),
        x.constant(R::Scalar::EXPONENT_BIAS.into()),
    );
    let fraction = R::from_bits((bits & !x.constant(f64::NEG_INFINITY).to_bits()) | one.to_bits());
    let high = fraction.gt(x.constant(SQRT_2));
    let fraction = high.select(fraction * x.constant(0.5), fraction);
    let exponent = stored_exponent - bias + high.select(one, zero);
    let ratio = (fraction - one) / (fraction + one);
    let (twice, square) = (ratio + ratio, ratio * ratio);
    let tail = twice * square * series(square, &const { coefficients(3, 2, 1.0, false) }, R::Scalar::LN_TERMS);
    let value =
        exponent * x.constant(R::Scalar::LN_2[0]) + (twice + (tail + exponent * x.constant(R::Scalar::LN_2[1])));
    let special = x.eq(zero).select(x.constant(f64::NEG_INFINITY), x.lt(zero).select(x.constant(f64::NAN), x));
    (x.gt(zero) & x.lt(x.constant(f64::INFINITY))).select(value, special)
}

/// Returns `base` to the power of `exponent`.
#[inline(always)]
pub fn pow<R: Real>(base: R, exponent: R) -> R {
    let (zero, one) = (base.constant(0.0), base.constant(1.0));
    let size = (exponent.eq(zero) | base.abs().eq(one)).select(one, exp(exponent * ln(base.abs())));
    let half = exponent * base.constant(0.5);
    let whole = exponent.floor().eq(exponent);
    let signed = (whole & half.floor().lt(half)).select(size.copysign(base), size);
    (!whole & base.lt(zero) & base.gt(base.constant(f64::NEG_INFINITY))).select(base.constant(f64::NAN), signed)
}

/// Like [`pow`], for an exponent that all lanes share. The usual ones are exact, and need no logarithm.
#[inline(always)]
pub fn powf<R: Real>(base: R, exponent: f64) -> R {
    match exponent {
        0.0 => base.constant(1.0),
        1.0 => base,
        2.0 => base * base,
        _ => pow(base, base.constant(exponent)),
    }
}

/// Returns the sine and the cosine of an angle in radians.
#[inline(always)]
pub fn sin_cos<R: Real>(angle: R) -> (R, R) {
    let marked = angle * angle.constant(FRAC_2_PI) + rounder(angle);
    let quarters = marked - rounder(angle);
    let [high, middle, low] = R::Scalar::HALF_PI;
    let rest = ((angle - quarters * angle.constant(high)) - quarters * angle.constant(middle))
        - quarters * angle.constant(low);
    let square = rest * rest;
    let sine = rest + rest * square * series(square, &const { coefficients(3, 2, -1.0, true) }, R::Scalar::SINE_TERMS);
    let cosine =
        square * series(square, &const { coefficients(2, 2, -1.0, true) }, R::Scalar::SINE_TERMS) + angle.constant(1.0);
    // The two lowest bits of the number of quarter turns each move to the sign's place.
    let sign_place = 8 * size_of::<R::Scalar>() as u32 - 1;
    let (odd, opposite) = (marked.to_bits() << sign_place, (marked.to_bits() >> 1) << sign_place);
    let swapped = R::from_bits(odd | angle.constant(1.0).to_bits()).lt(angle.constant(0.0));
    let sine_cosine = (
        R::from_bits(swapped.select(cosine, sine).to_bits() ^ opposite),
        R::from_bits(swapped.select(sine, cosine).to_bits() ^ opposite ^ odd),
    );
    let large = angle.abs().gt(angle.constant(R::Scalar::LARGEST_ANGLE));
    if large.any() { large.select(sin_cos_by_lane(angle), sine_cosine) } else { sine_cosine }
}

#[cold]
#[inline(never)]
fn sin_cos_by_lane<R: Real>(angle: R) -> (R, R) {
    let exact = |angle: R::Scalar| kinora_base::math::sin_cos(angle.to_f64());
    (angle.map_lanes(|angle| Float::from_f64(exact(angle).0)), angle.map_lanes(|angle| Float::from_f64(exact(angle).1)))
}

/// Returns the sine of an angle in radians.
#[inline(always)]
pub fn sin<R: Real>(angle: R) -> R {
    sin_cos(angle).0
}

/// Returns the cosine of an angle in radians.
#[inline(always)]
pub fn cos<R: Real>(angle: R) -> R {
    sin_cos(angle).1
}

/// Returns the angle from the x axis to the point (`x`, `y`), from -π to π.
#[inline(always)]
pub fn atan2<R: Real>(y: R, x: R) -> R {
    const TAN_PI_16: f64 = 0.198_912_367_379_658;
    const TAN_3_PI_16: f64 = 0.668_178_637_919_299;
    let (zero, one, infinity) = (x.constant(0.0), x.constant(1.0), x.constant(f64::INFINITY));
    let steep = y.abs().gt(x.abs());
    let (rise, run) = (steep.select(x, y).abs(), steep.select(y, x).abs());
    let endless = run.eq(infinity);
    let rise = endless.select(rise.eq(infinity).select(one, rise * zero), rise);
    let run = (endless | run.eq(zero)).select(one, run);
    // The angle is measured from the nearest of 0, pi/8 and pi/4.
    let (past_first, past_second) = (rise.gt(run * x.constant(TAN_PI_16)), rise.gt(run * x.constant(TAN_3_PI_16)));
    let slope = past_second.select(one, past_first.select(x.constant(SQRT_2 - 1.0), zero));
    let start = past_second.select(x.constant(FRAC_PI_4), past_first.select(x.constant(FRAC_PI_8), zero));
    let rest = (rise - slope * run) / (run + slope * rise);
    let square = rest * rest;
    let angle = start
        + (rest + rest * square * series(square, &const { coefficients(3, 2, -1.0, false) }, R::Scalar::LN_TERMS));
    let angle = steep.select(x.constant(FRAC_PI_2) - angle, angle);
    one.copysign(x).lt(zero).select(x.constant(PI) - angle, angle).copysign(y)
}

/// Returns the arcsine, from -π/2 to π/2.
#[inline(always)]
pub fn asin<R: Real>(x: R) -> R {
    atan2(x, ((x.constant(1.0) - x) * (x.constant(1.0) + x)).sqrt())
}

/// Returns the arccosine, from 0 to π.
#[inline(always)]
pub fn acos<R: Real>(x: R) -> R {
    atan2(((x.constant(1.0) - x) * (x.constant(1.0) + x)).sqrt(), x)
}

/// Returns the sine of an angle given in whole turns. It is good to 1e-11, or in single precision to 1e-7.
#[inline(always)]
pub fn sin_turns<R: Real>(turns: R) -> R {
    // Each term of Taylor's series is the one before times -angle² over one of these.
    let divisors = &[210.0, 156.0, 110.0, 72.0, 42.0, 20.0, 6.0][if R::Scalar::FRACTION_BITS < 52 { 2 } else { 0 }..];
    // Counting in turns makes the reduction to a quarter turn exact.
    let turns = turns - turns.round_ties_even();
    let angle = turns.abs().min(turns.constant(0.5) - turns.abs()).copysign(turns) * turns.constant(TAU);
    let (square, mut series) = (angle * angle, turns.constant(1.0));
    for divisor in divisors {
        series = series * (square * turns.constant(-1.0 / divisor)) + turns.constant(1.0);
    }
    angle * series
}

/// Returns [`atan2`] in whole turns, from -½ to ½.
#[inline(always)]
pub fn atan2_turns<R: Real>(y: R, x: R) -> R {
    atan2(y, x) * x.constant(1.0 / TAU)
}

/// Returns the part above the next whole number down, which is never negative.
#[inline(always)]
pub fn fract<R: Real>(x: R) -> R {
    x - x.floor()
}

/// Returns the remainder of a division by a positive number, which is never negative.
#[inline(always)]
pub fn modulo<R: Real>(x: R, period: f64) -> R {
    x - (x / x.constant(period)).floor() * x.constant(period)
}

/// Returns C's `fmod`: the remainder that has the sign of the dividend.
#[inline(always)]
pub fn fmod<R: Real>(dividend: R, divisor: R) -> R {
    let (size, period) = (dividend.abs(), divisor.abs());
    let rest = size - (size / period).floor() * period;
    // Rounding can carry the quotient up to the next whole number.
    let rest = rest.lt(rest.constant(0.0)).select(rest + period, rest);
    size.lt(period).select(size, rest).copysign(dividend)
}

/// Rises from 0 to 1 and falls back in each unit.
#[inline(always)]
pub fn triangle_wave<R: Real>(x: R) -> R {
    (x - x.round_ties_even()).abs() * x.constant(2.0)
}

/// Rises from 0 to 1 as `x` does, but starts and ends level. It does not clamp.
#[inline(always)]
pub fn smoothstep<R: Real>(x: R) -> R {
    x * x * (x.constant(3.0) - (x + x))
}

/// Clamps a number to the range from 0 to 1.
#[inline(always)]
pub fn saturate<R: Real>(x: R) -> R {
    x.max(x.constant(0.0)).min(x.constant(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::{Level, SimdBase, dispatch, f32x16, f64x8};
    use kinora_base::math as libm;

    const SPECIAL: [f64; 13] =
        [0.0, -0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 0.5, 1e9, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];

    #[inline(always)]
    fn results<R: Real>(like: R, x: f64, y: f64) -> [R; 8] {
        let (x, y) = (like.constant(x), like.constant(y));
        [exp(x), ln(x), pow(x, y), sin(x), cos(x), atan2(x, y), asin(x), acos(x)]
    }

    fn in_lanes(level: Level, x: f64, y: f64) -> [[f64; 8]; 2] {
        dispatch!(level, simd => [
            results(f64x8::splat(simd, 0.0), x, y).map(|lanes| lanes[3]),
            results(f32x16::splat(simd, 0.0), x, y).map(|lanes| lanes[3].into()),
        ])
    }

    #[test]
    fn results_are_those_of_libm_and_the_same_for_plain_numbers_and_at_every_level() {
        let spread = (0..4000).map(|step| {
            let step = f64::from(step);
            (libm::sin(step) * libm::pow(10.0, step % 9.0 - 4.0), libm::cos(step * 1.7) * 3.0)
        });
        for (x, y) in spread.chain(SPECIAL.into_iter().flat_map(|x| SPECIAL.map(|y| (x, y)))) {
            let (x, y) = (x.round_to_single(), y.round_to_single());
            let unary = [libm::exp, libm::ln, libm::sin, libm::cos, libm::asin, libm::acos].map(|function| function(x));
            let exact =
                [unary[0], unary[1], libm::pow(x, y), unary[2], unary[3], libm::atan2(x, y), unary[4], unary[5]];
            let found = [results(0.0f64, x, y), results(0.0f32, x, y).map(f64::from)];
            for level in [Level::new(), Level::baseline()] {
                assert_eq!(format!("{found:?}"), format!("{:?}", in_lanes(level, x, y)));
            }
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

    #[test]
    fn the_sine_of_turns_is_as_exact_as_it_says() {
        for step in -1000..1000 {
            let turns = f64::from(step) / 256.0;
            assert!((sin_turns(turns) - libm::sin(turns * TAU)).abs() < 1e-11);
            assert!((f64::from(sin_turns(turns as f32)) - libm::sin(turns * TAU)).abs() < 2e-7);
        }
    }
}
