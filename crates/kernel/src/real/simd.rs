//! SIMD vectors as [`Real`]s. No lane depends on another, so their widths never change a result.

use super::{Bits, Double, Mask, Operand, Real, Select, Single, binary_methods, unary_methods};
use fearless_simd::{Simd, SimdBase, SimdFloat, SimdMask, SimdNarrow, SimdWiden};
use fearless_simd::{f32x16, f64x4, f64x8, mask32x16, mask64x4, mask64x8, u32x16, u64x4, u64x8};

macro_rules! vector {
    ($vector:ident, $float:ident, $mask:ident, $bits:ident, |$value:ident| $round_to_single:expr) => {
        impl<S: Simd> Real for $vector<S> {
            type Scalar = $float;
            type Mask = $mask<S>;
            type Bits = $bits<S>;

            binary_methods!($mask<S>, |a, b| lt => a.simd_lt(b), le => a.simd_le(b), eq => a.simd_eq(b));
            binary_methods!($mask<S>, |a, b| gt => a.simd_gt(b), ge => a.simd_ge(b), ne => a.simd_ne(b));
            binary_methods!(Self, |a, b| min => SimdBase::min(a, b), min_precise => SimdBase::min_precise(a, b));
            binary_methods!(Self, |a, b| max => SimdBase::max(a, b), max_precise => SimdBase::max_precise(a, b));
            unary_methods!(SimdBase: abs -> Self);
            unary_methods!(SimdFloat: is_nan -> $mask<S>, sqrt -> Self);
            unary_methods!(SimdFloat: floor -> Self, ceil -> Self, trunc -> Self, round_ties_even -> Self);

            #[inline(always)]
            fn copysign(self, sign: Self) -> Self {
                SimdFloat::copysign(self, sign)
            }

            #[inline(always)]
            fn round_to_single(self) -> Self {
                let $value = self;
                $round_to_single
            }

            #[inline(always)]
            fn to_bits(self) -> $bits<S> {
                fearless_simd::Bytes::bitcast(self)
            }

            #[inline(always)]
            fn from_bits(bits: $bits<S>) -> Self {
                fearless_simd::Bytes::bitcast(bits)
            }

            #[inline(always)]
            fn zip_lanes(self, other: Self, function: impl Fn($float, $float) -> $float) -> Self {
                let mut values = self.to_array();
                for (value, other) in values.iter_mut().zip(other.to_array()) {
                    *value = function(*value, other);
                }
                Self::load_array(self.simd, values)
            }

            #[inline(always)]
            fn vectorize<T>(self, body: impl FnOnce() -> T) -> T {
                self.simd.vectorize(body)
            }
        }

        impl<S: Simd> Operand<Self> for $vector<S> {
            #[inline(always)]
            fn splat(self, value: Self) -> Self {
                value
            }
        }

        impl<S: Simd> Operand<$float> for $vector<S> {
            #[inline(always)]
            fn splat(self, value: $float) -> Self {
                SimdBase::splat(self.simd, value)
            }
        }

        impl<S: Simd> Mask for $mask<S> {
            #[inline(always)]
            fn constant(self, value: bool) -> Self {
                SimdMask::splat(fearless_simd::ExtractToken::token(&self), value)
            }

            #[inline(always)]
            fn any(self) -> bool {
                self.any_true()
            }
        }

        impl<S: Simd> Select<$mask<S>> for $vector<S> {
            #[inline(always)]
            fn select(mask: $mask<S>, yes: Self, no: Self) -> Self {
                fearless_simd::Select::select(mask, yes, no)
            }
        }

        impl<S: Simd> Bits for $bits<S> {}
    };
}

vector!(f32x16, f32, mask32x16, u32x16, |value| value);
vector!(f64x4, f64, mask64x4, u64x4, |value| value.narrow(value).widen().0);
vector!(f64x8, f64, mask64x8, u64x8, |value| value.narrow(value).widen().0);

impl<S: Simd> Double for f64x4<S> {}
impl<S: Simd> Double for f64x8<S> {}
impl<S: Simd> Single for f32x16<S> {}
