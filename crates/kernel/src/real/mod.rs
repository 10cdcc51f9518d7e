//! The numbers that formulas are generic over.

mod float;
mod mask;
mod scalar;
mod simd;

pub use float::Float;
pub use mask::{Mask, Select, repeat_while, select};

use std::ops::{Add, AddAssign, BitAnd, BitOr, BitXor, Div, Mul, MulAssign, Neg, Not, Shl, Shr, Sub, SubAssign};

/// One floating-point number, or one in each lane of a SIMD vector: `f32`, `f64`, `f32x16`, `f64x4` or `f64x8`.
///
/// A formula that has literals in it takes a [`Double`] or a [`Single`], which fix their type. No lane's result may
/// depend on another lane.
pub trait Real: Copy + Neg<Output = Self> + Operand<Self> + Operand<Self::Scalar> + Select<Self::Mask> {
    /// The type of one lane.
    type Scalar: Float;
    /// The result of a comparison.
    type Mask: Mask;
    /// Unsigned integers of the same width.
    type Bits: Bits;

    /// Returns `value`, rounded to this precision, in every lane. Only the type of `self` matters.
    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        self.splat(Self::Scalar::from_f64(value))
    }

    /// Tells where `self < other`. Like all comparisons but [`Self::ne`], it is false for NaN.
    fn lt<T>(self, other: T) -> Self::Mask
    where
        Self: Operand<T>;
    /// Tells where `self <= other`.
    fn le<T>(self, other: T) -> Self::Mask
    where
        Self: Operand<T>;
    /// Tells where `self > other`.
    fn gt<T>(self, other: T) -> Self::Mask
    where
        Self: Operand<T>;
    /// Tells where `self >= other`.
    fn ge<T>(self, other: T) -> Self::Mask
    where
        Self: Operand<T>;
    /// Tells where `self == other`.
    fn eq<T>(self, other: T) -> Self::Mask
    where
        Self: Operand<T>;
    /// Tells where `self != other`.
    fn ne<T>(self, other: T) -> Self::Mask
    where
        Self: Operand<T>;
    /// Tells where the number is NaN.
    fn is_nan(self) -> Self::Mask;

    /// Returns the lesser number. What a NaN gives depends on the processor.
    fn min<T>(self, other: T) -> Self
    where
        Self: Operand<T>;
    /// Returns the greater number. What a NaN gives depends on the processor.
    fn max<T>(self, other: T) -> Self
    where
        Self: Operand<T>;
    /// Returns the lesser number, ignoring a NaN.
    fn min_precise<T>(self, other: T) -> Self
    where
        Self: Operand<T>;
    /// Returns the greater number, ignoring a NaN.
    fn max_precise<T>(self, other: T) -> Self
    where
        Self: Operand<T>;

    /// Returns the absolute value.
    fn abs(self) -> Self;
    /// Returns the magnitude of `self` with the sign of `sign`.
    fn copysign(self, sign: Self) -> Self;
    /// Returns the square root.
    fn sqrt(self) -> Self;
    /// Rounds down.
    fn floor(self) -> Self;
    /// Rounds up.
    fn ceil(self) -> Self;
    /// Rounds towards zero.
    fn trunc(self) -> Self;
    /// Rounds to the nearest whole number, and halves to the even one.
    fn round_ties_even(self) -> Self;
    /// Rounds to the nearest number that an `f32` can hold.
    fn round_to_single(self) -> Self;

    /// Reinterprets the number as an integer.
    fn to_bits(self) -> Self::Bits;
    /// Reverses [`Self::to_bits`].
    fn from_bits(bits: Self::Bits) -> Self;

    /// Applies a function of plain numbers to each lane in turn, for the few that have no vector form.
    fn zip_lanes(self, other: Self, function: impl Fn(Self::Scalar, Self::Scalar) -> Self::Scalar) -> Self;

    /// Like [`Self::zip_lanes`], for a function of one number.
    #[inline(always)]
    fn map_lanes(self, function: impl Fn(Self::Scalar) -> Self::Scalar) -> Self {
        self.zip_lanes(
            self,
            #[inline(always)]
            |value, _| function(value),
        )
    }

    /// Looks up `table[self]`. An index out of range takes the nearer end, and NaN the first entry.
    #[inline(always)]
    fn gather<const N: usize>(self, table: &[Self::Scalar; N]) -> Self {
        self.map_lanes(
            #[inline(always)]
            |index| table[(index.to_f64() as usize).min(N - 1)],
        )
    }

    /// Runs `body` with the instruction set of `self`, but leaves the compiler free to make a call of it. That keeps a
    /// long formula from being copied into each of its callers. Mark the closure `#[inline(always)]`.
    fn vectorize<T>(self, body: impl FnOnce() -> T) -> T;
}

/// Declares the [`Real`]s of one precision.
macro_rules! precision {
    ($(#[$doc:meta])* $name:ident: $float:ty) => {
        $(#[$doc])*
        pub trait $name:
            Real<Scalar = $float>
            + Operand<$float>
            + Literal<
                Type = $float,
                Type: Sub<Self, Output = Self> + Div<Self, Output = Self> + Sub<$float, Output = $float> + Div<$float, Output = $float>,
            >
        {
        }
    };
}

precision!(
    /// A [`Real`] of double precision, for positions and distances.
    Double: f64
);
precision!(
    /// A [`Real`] of single precision, for colours and noise.
    Single: f32
);

/// Lets generic code write `1.0 - x` and `1.0 / x`. Rust implies a bound on a supertrait's associated type, whereas
/// every formula would have to repeat a `where` clause. The scalar's own operators are bounded too, or those on
/// `Self` would hide them.
pub trait Literal {
    /// The type of a literal.
    type Type;
}

impl<R: Real> Literal for R {
    type Type = R::Scalar;
}

/// Says that `T` can stand on the right of an operator or a comparison: it is the number's own type, or one lane's.
pub trait Operand<T>:
    Sized
    + Add<T, Output = Self>
    + Sub<T, Output = Self>
    + Mul<T, Output = Self>
    + Div<T, Output = Self>
    + AddAssign<T>
    + SubAssign<T>
    + MulAssign<T>
{
    /// Returns `value` in every lane. Only the type of `self` matters.
    fn splat(self, value: T) -> Self;
}

/// The bit pattern of a [`Real`].
pub trait Bits:
    Copy
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
{
}

/// Implements the methods of [`Real`] that take an [`Operand`], each by an expression of two numbers of one type.
macro_rules! binary_methods {
    ($output:ty, |$a:ident, $b:ident| $($name:ident => $body:expr),*) => {$(
        #[inline(always)]
        fn $name<T>(self, other: T) -> $output
        where
            Self: Operand<T>,
        {
            let ($a, $b): (Self, Self) = (self, Operand::splat(self, other));
            $body
        }
    )*};
}
use binary_methods;

/// Implements methods of [`Real`] that take no argument by those of the same name at `$path`.
macro_rules! unary_methods {
    ($path:ident: $($name:ident -> $output:ty),*) => {$(
        #[inline(always)]
        fn $name(self) -> $output {
            $path::$name(self)
        }
    )*};
}
use unary_methods;
