//! Plain numbers as [`Real`]s of one lane.

use super::{Bits, Double, Mask, Operand, Real, Select, Single, binary_methods, unary_methods};

impl Mask for bool {
    #[inline(always)]
    fn constant(self, value: bool) -> Self {
        value
    }

    #[inline(always)]
    fn any(self) -> bool {
        self
    }
}

macro_rules! scalar {
    ($float:ident, $bits:ident) => {
        impl Real for $float {
            type Scalar = Self;
            type Mask = bool;
            type Bits = $bits;

            binary_methods!(bool, |a, b| lt => a < b, le => a <= b, gt => a > b, ge => a >= b, eq => a == b, ne => a != b);
            binary_methods!(Self, |a, b| min => if a < b { a } else { b }, max => if a > b { a } else { b });
            binary_methods!(Self, |a, b| min_precise => $float::min(a, b), max_precise => $float::max(a, b));
            unary_methods!($float: is_nan -> bool, to_bits -> $bits, abs -> Self, sqrt -> Self);
            unary_methods!($float: floor -> Self, ceil -> Self, trunc -> Self, round_ties_even -> Self);

            #[inline(always)]
            fn copysign(self, sign: Self) -> Self {
                $float::copysign(self, sign)
            }

            #[inline(always)]
            fn round_to_single(self) -> Self {
                (self as f32).into()
            }

            #[inline(always)]
            fn from_bits(bits: $bits) -> Self {
                $float::from_bits(bits)
            }

            #[inline(always)]
            fn zip_lanes(self, other: Self, function: impl Fn(Self, Self) -> Self) -> Self {
                function(self, other)
            }

            #[inline(always)]
            fn vectorize<T>(self, body: impl FnOnce() -> T) -> T {
                body()
            }
        }

        impl Operand<Self> for $float {
            #[inline(always)]
            fn splat(self, value: Self) -> Self {
                value
            }
        }

        impl Select<bool> for $float {
            #[inline(always)]
            fn select(mask: bool, yes: Self, no: Self) -> Self {
                if mask { yes } else { no }
            }
        }

        impl Bits for $bits {}
    };
}

scalar!(f32, u32);
scalar!(f64, u64);

impl Double for f64 {}
impl Single for f32 {}
