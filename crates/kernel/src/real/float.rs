//! The two floating-point formats, and what [`crate::math`] needs to know of them.

/// `f32` or `f64`.
pub trait Float: Copy + PartialEq {
    /// The stored bits of the significand.
    const FRACTION_BITS: u32;
    /// The stored exponent of the number 1.
    const EXPONENT_BIAS: u32;
    /// The terms of the exponential's series that reach the format's precision.
    const EXP_TERMS: usize;
    /// The same for the logarithm and the arctangent, whose series differ only in sign.
    const LN_TERMS: usize;
    /// The same for the sine and the cosine.
    const SINE_TERMS: usize;
    /// ln 2 as a sum whose leading part is short enough to be multiplied exactly by a whole number (Cody and Waite).
    const LN_2: [f64; 2];
    /// π/2 as such a sum.
    const HALF_PI: [f64; 3];
    /// The largest angle for which those products are exact.
    const LARGEST_ANGLE: f64;

    /// Rounds a number to this format.
    fn from_f64(value: f64) -> Self;
    /// Widens the number, exactly.
    fn to_f64(self) -> f64;
}

impl Float for f32 {
    const FRACTION_BITS: u32 = 23;
    const EXPONENT_BIAS: u32 = 127;
    const EXP_TERMS: usize = 6;
    const LN_TERMS: usize = 4;
    const SINE_TERMS: usize = 4;
    const LN_2: [f64; 2] = [0.693_359_375, -2.121_944_400_546_905_8e-4];
    const HALF_PI: [f64; 3] = [1.570_312_5, 4.837_512_969_970_703e-4, 7.549_789_954_891_882e-8];
    const LARGEST_ANGLE: f64 = 8192.0;

    #[inline(always)]
    fn from_f64(value: f64) -> Self {
        value as f32
    }

    #[inline(always)]
    fn to_f64(self) -> f64 {
        self.into()
    }
}

impl Float for f64 {
    const FRACTION_BITS: u32 = 52;
    const EXPONENT_BIAS: u32 = 1023;
    const EXP_TERMS: usize = 12;
    const LN_TERMS: usize = 10;
    const SINE_TERMS: usize = 8;
    const LN_2: [f64; 2] = [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10];
    const HALF_PI: [f64; 3] = [1.570_796_326_734_125_6, 6.077_100_506_303_966e-11, 2.022_266_248_795_950_6e-21];
    const LARGEST_ANGLE: f64 = 1e6;

    #[inline(always)]
    fn from_f64(value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn to_f64(self) -> f64 {
        self
    }
}
