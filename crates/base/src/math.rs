//! Maths functions that give the same bits on every machine, unlike those of the system's library.

pub use libm::{
    acos, acosh, asin, asinh, atan, atan2, atanh, cbrt, cos, cosf, cosh, exp, expf, hypot, log as ln, log10, pow, powf,
    sin, sincos as sin_cos, sinh, tan, tanh,
};
