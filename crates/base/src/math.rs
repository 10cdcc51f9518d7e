//! Maths functions that give the same bits on every machine, unlike those of the system's library.

pub use libm::{
    acos, acosf, acosh, asin, asinh, atan, atan2, atanh, cbrt, cos, cosf, cosh, exp, expf, hypot, log as ln, log2,
    log10, logf as lnf, pow, powf, sin, sincos as sin_cos, sinf, sinh, tan, tanh,
};
