//! What the operators and built-in functions work out, for the interpreter and its formulas alike.

use crate::numeric::{Numeric, is_true};
use crate::source::{Symbol, Token};
use kinora_base::{DVec3, axis_rotation, math};
use kinora_syntax::keyword::Keyword::{self, *};
use std::f64::consts::PI;

/// The shares of red, green and blue in POV-Ray's `.gray`.
pub const GREY_WEIGHTS: [f64; 3] = [0.297, 0.589, 0.114];

/// The outcomes for which a comparison is true.
#[derive(Clone, Copy)]
pub struct Comparison(u8);

impl Comparison {
    const LESS: u8 = 1;
    const GREATER: u8 = 2;
    const NEAR: u8 = 4;
    const APART: u8 = 8;

    #[inline(always)]
    pub fn of(operator: Token) -> Self {
        Self(match operator {
            Token::Less => Self::LESS,
            Token::LessOrEqual => Self::LESS | Self::NEAR,
            Token::Equal => Self::NEAR,
            Token::NotEqual => Self::APART,
            Token::GreaterOrEqual => Self::GREATER | Self::NEAR,
            _ => Self::GREATER,
        })
    }

    #[inline(always)]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        let order = (Self::LESS * u8::from(a < b)) | (Self::GREATER * u8::from(a > b));
        f64::from(self.0 & (order | if is_true(a - b) { Self::APART } else { Self::NEAR }) != 0)
    }
}

#[inline(always)]
pub fn and(a: f64, b: f64) -> f64 {
    f64::from(is_true(a) & is_true(b))
}

#[inline(always)]
pub fn or(a: f64, b: f64) -> f64 {
    f64::from(is_true(a) | is_true(b))
}

#[inline(always)]
pub fn not(a: f64) -> f64 {
    f64::from(!is_true(a))
}

#[inline(always)]
pub fn constant(name: Keyword) -> Option<Numeric> {
    Some(match name {
        X => DVec3::X.into(),
        Y => DVec3::Y.into(),
        Z => DVec3::Z.into(),
        T => Numeric::new(&[0.0, 0.0, 0.0, 1.0]),
        U => Numeric::new(&[1.0, 0.0]),
        V => Numeric::new(&[0.0, 1.0]),
        Pi => Numeric::float(PI),
        True | Yes | On => Numeric::float(1.0),
        False | No | Off => Numeric::ZERO,
        _ => return None,
    })
}

/// Returns the name that `clock` or one of its kin is kept under.
#[inline(always)]
pub fn frame_symbol(name: Keyword) -> Option<Symbol> {
    Some(match name {
        Clock => Symbol::CLOCK,
        ClockDelta => Symbol::CLOCK_DELTA,
        ClockOn => Symbol::CLOCK_ON,
        FrameNumber => Symbol::FRAME_NUMBER,
        InitialClock => Symbol::INITIAL_CLOCK,
        FinalClock => Symbol::FINAL_CLOCK,
        InitialFrame => Symbol::INITIAL_FRAME,
        FinalFrame => Symbol::FINAL_FRAME,
        _ => return None,
    })
}

/// Returns the component that `.x` or one of its kin selects.
#[inline(always)]
pub fn selected_component(name: Keyword) -> Option<usize> {
    Some(match name {
        X | U | Red => 0,
        Y | V | Green => 1,
        Z | Blue => 2,
        T | Filter => 3,
        Transmit => 4,
        _ => return None,
    })
}

/// Converts to `int` as C does on x86, which scenes rely on to truncate.
#[inline(always)]
pub fn truncated(value: f64) -> i32 {
    if value.abs() < 2_147_483_648.0 { value as i32 } else { i32::MIN }
}

/// Returns the built-in function of one float with this name. Outside its domain, each gives NaN or an infinity.
#[inline(always)]
pub fn of_one_float(name: Keyword) -> Option<fn(f64) -> f64> {
    Some(match name {
        Abs => f64::abs,
        Acos => math::acos,
        Acosh => math::acosh,
        Asin => math::asin,
        Asinh => math::asinh,
        Atan => math::atan,
        Atanh => math::atanh,
        Ceil => f64::ceil,
        Cos => math::cos,
        Cosh => math::cosh,
        Degrees => |a| a / PI * 180.0,
        Exp => math::exp,
        Floor => f64::floor,
        Int => |a| truncated(a).into(),
        Ln => math::ln,
        Log => math::log10,
        Radians => |a| a * PI / 180.0,
        Sin => math::sin,
        Sinh => math::sinh,
        Sqrt => f64::sqrt,
        Tan => math::tan,
        Tanh => math::tanh,
        _ => return None,
    })
}

/// Returns the built-in function of two floats with this name. `atan2` and `pow` give NaN at the origin.
#[inline(always)]
pub fn of_two_floats(name: Keyword) -> Option<fn(f64, f64) -> f64> {
    Some(match name {
        Atan2 => |a, b| if is_true(a) || is_true(b) { math::atan2(a, b) } else { f64::NAN },
        Pow => |a, b| match (a, b) {
            (_, 2.0) => a * a,
            (0.0, 0.0) => f64::NAN,
            _ => math::pow(a, b),
        },
        Div => |a, b| truncated(a / b).into(),
        Mod => remainder,
        _ => return None,
    })
}

/// Computes C's `fmod`, with a quick way for the whole numbers that loops count with.
fn remainder(a: f64, b: f64) -> f64 {
    let (whole_a, whole_b) = (a as u32, b as u32);
    if f64::from(whole_a) == a && f64::from(whole_b) == b && whole_b != 0 { (whole_a % whole_b).into() } else { a % b }
}

/// Returns the step of a built-in function that takes any number of floats.
#[inline(always)]
pub fn fold(name: Keyword) -> Option<fn(f64, f64) -> f64> {
    Some(match name {
        Min => f64::min,
        Max => f64::max,
        BitwiseAnd => |a, b| (truncated(a) & truncated(b)).into(),
        BitwiseOr => |a, b| (truncated(a) | truncated(b)).into(),
        BitwiseXor => |a, b| (truncated(a) ^ truncated(b)).into(),
        _ => return None,
    })
}

#[inline(always)]
pub fn select(test: f64, [negative, zero, positive]: [f64; 3]) -> f64 {
    match test {
        ..0.0 => negative,
        0.0 => zero,
        _ => positive,
    }
}

#[inline(always)]
pub fn normalised(vector: DVec3) -> Option<DVec3> {
    let length = vector.length();
    (length != 0.0).then(|| vector / length)
}

/// Rotates a point about an axis, which is of unit length or zero.
#[inline(always)]
pub fn turned_about(point: DVec3, axis: DVec3, degrees: f64) -> DVec3 {
    if axis == DVec3::ZERO { point } else { axis_rotation(axis, degrees.to_radians()) * point }
}

/// Advances a random stream's state, and returns the value of `rand`.
#[inline(always)]
pub fn draw(state: &mut f64) -> f64 {
    *state = (*state as u32).wrapping_mul(1_812_433_253).wrapping_add(12_345).into();
    *state / f64::from(u32::MAX)
}

/// Converts a subscript to an index, if it is in range.
#[inline(always)]
pub fn index(subscript: f64, size: usize) -> Option<usize> {
    // The signed conversions are single instructions.
    (subscript > -1.0 && subscript < size as i64 as f64).then_some(subscript as i64 as usize)
}
