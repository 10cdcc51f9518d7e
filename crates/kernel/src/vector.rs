//! Geometry of points and directions, beyond the arithmetic that a [`Triple`] has itself.

use crate::{Double, Real};
use kinora_base::Triple;

/// Returns a plain vector or colour in every lane. Only the type of `like` matters.
#[inline(always)]
pub fn splat<R: Real>(like: R, vector: impl Into<Triple<R::Scalar>>) -> Triple<R> {
    let Triple { x, y, z } = vector.into();
    Triple::new(like.splat(x), like.splat(y), like.splat(z))
}

/// Returns the Euclidean length.
#[inline(always)]
pub fn length<R: Real>(vector: Triple<R>) -> R {
    vector.dot(vector).sqrt()
}

/// Returns the length of the vector (`a`, `b`), such as a point's distance from an axis.
#[inline(always)]
pub fn hypot<R: Real>(a: R, b: R) -> R {
    (a * a + b * b).sqrt()
}

/// Scales a vector to unit length. A zero vector stays zero.
#[inline(always)]
pub fn normalize<R: Double>(vector: Triple<R>) -> Triple<R> {
    vector * (1.0 / length(vector).max(f64::MIN_POSITIVE))
}

/// Returns the absolute value of each component.
#[inline(always)]
pub fn abs<R: Real>(vector: Triple<R>) -> Triple<R> {
    Triple::new(vector.x.abs(), vector.y.abs(), vector.z.abs())
}

/// Returns the sum of the components' absolute values.
#[inline(always)]
pub fn l1_norm<R: Real>(vector: Triple<R>) -> R {
    vector.x.abs() + vector.y.abs() + vector.z.abs()
}

/// Mirrors a direction in a surface that has this unit normal.
#[inline(always)]
pub fn reflect<R: Real>(direction: Triple<R>, normal: Triple<R>) -> Triple<R> {
    direction - normal * (direction.dot(normal) * normal.x.constant(2.0))
}
