//! Complex numbers.

use crate::{Double, Select, select};
use std::ops::{Add, Div, Mul, Sub};

/// A complex number. An `f64` on the right of an operator is a real one.
#[derive(Clone, Copy)]
pub struct Complex<R> {
    /// The real part.
    pub re: R,
    /// The imaginary part.
    pub im: R,
}

impl<R: Double> Complex<R> {
    /// Returns the square of the modulus.
    #[inline(always)]
    pub fn norm(self) -> R {
        self.re * self.re + self.im * self.im
    }
}

macro_rules! operator {
    ($operator:ident $method:ident, |$a:ident, $b:ident: $other:ty| $re:expr, $im:expr) => {
        impl<R: Double> $operator<$other> for Complex<R> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $b: $other) -> Self {
                let $a = self;
                Self { re: $re, im: $im }
            }
        }
    };
}

operator!(Add add, |a, b: Self| a.re + b.re, a.im + b.im);
operator!(Add add, |a, b: f64| a.re + b, a.im);
operator!(Sub sub, |a, b: f64| a.re - b, a.im);
operator!(Mul mul, |a, b: f64| a.re * b, a.im * b);
operator!(Mul mul, |a, b: Self| a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
operator!(Div div, |a, b: Self| (a.re * b.re + a.im * b.im) / b.norm(), (a.im * b.re - a.re * b.im) / b.norm());

impl<M: Copy, R: Select<M>> Select<M> for Complex<R> {
    #[inline(always)]
    fn select(mask: M, yes: Self, no: Self) -> Self {
        Self { re: select(mask, yes.re, no.re), im: select(mask, yes.im, no.im) }
    }
}
