//! The choice of SIMD instructions, made once per process.
//!
//! Enter lane code with `vectorized!(simd => kernel(simd, ...))`, where `kernel` is marked `#[simd]` and all that it
//! calls is `#[simd]` or `#[inline(always)]`. Results must not depend on the level: give sums across lanes a fixed
//! width, and keep `mul_add`, approximate reciprocals and `min`/`max` of NaNs to conservative culling.

pub use fearless_simd::{Level, dispatch};
use std::sync::LazyLock;

/// Returns the best level of this CPU, or a lower one if `KINORA_SIMD` is `baseline` or `avx2`.
#[inline]
pub fn level() -> Level {
    static LEVEL: LazyLock<Level> = LazyLock::new(|| match std::env::var("KINORA_SIMD").as_deref() {
        Ok("baseline") => Level::baseline(),
        #[cfg(target_arch = "x86_64")]
        Ok("avx2") => Level::new().as_avx2().map_or_else(Level::new, Level::Avx2),
        _ => Level::new(),
    });
    *LEVEL
}

/// Evaluates an expression with the chosen SIMD instructions enabled.
#[macro_export]
macro_rules! vectorized {
    ($simd:pat => $body:expr) => {
        $crate::simd::dispatch!($crate::simd::level(), $simd => $body)
    };
}
