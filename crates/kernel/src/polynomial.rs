//! Polynomials of one variable, as arrays of coefficients from the constant upwards.

use crate::Double;
use std::ops::{Add, Mul};

/// Returns a polynomial of plain numbers in every lane. Only the type of `like` matters.
#[inline(always)]
pub fn splat<R: Double>(like: R, &[a, b, c, d]: &[f64; 4]) -> [R; 4] {
    [like.splat(a), like.splat(b), like.splat(c), like.splat(d)]
}

/// Returns the value and the slope at `x`, by Horner's rule.
#[inline(always)]
pub fn evaluate<R: Double, const N: usize>(polynomial: &[R; N], x: R) -> (R, R) {
    let mut slope = polynomial[N - 1];
    let mut value = slope * x + polynomial[N - 2];
    for power in (0..N - 2).rev() {
        slope = slope * x + value;
        value = value * x + polynomial[power];
    }
    (value, slope)
}

/// Returns the derivative. `M` is `N - 1`.
#[inline(always)]
pub fn derivative<R: Double, const N: usize, const M: usize>(polynomial: &[R; N]) -> [R; M] {
    const { assert!(M == N - 1) };
    let mut derivative = [polynomial[1]; M];
    for power in 1..M {
        derivative[power] = polynomial[power + 1] * (power + 1) as f64;
    }
    derivative
}

/// Returns the polynomial of `x + by`.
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

/// Returns the polynomial of `x * by`.
#[inline(always)]
pub fn stretched<T: Copy + Mul<U, Output = T>, U: Double, const N: usize>(mut polynomial: [T; N], by: U) -> [T; N] {
    let mut factor = by;
    for coefficient in &mut polynomial[1..] {
        *coefficient = *coefficient * factor;
        factor *= by;
    }
    polynomial
}

/// Returns the square. `M` is `2 * N - 1`.
#[inline(always)]
pub fn squared<R: Double, const N: usize, const M: usize>(polynomial: &[R; N]) -> [R; M] {
    const { assert!(M == 2 * N - 1) };
    let mut square = [polynomial[0]; M];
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
