//! Directions over a hemisphere.

use crate::{Mask, Single};
use kinora_base::Triple;

/// Maps the square from −1 to 1 onto the hemisphere about z, with a density that goes by the cosine. The point goes to
/// the disc by the concentric map of Shirley and Chiu, and from there straight up.
#[inline(always)]
pub fn cosine_hemisphere<R: Single>(u: R, v: R) -> Triple<R> {
    let is_wide = u.abs().gt(v.abs());
    let radius = is_wide.select(u, v);
    let angle = is_wide.select(v, u) / radius * std::f32::consts::FRAC_PI_4;
    // Within an eighth of a turn, three terms of the sine's series are ample.
    let square = angle * angle;
    let sin = angle * (1.0 - square * (u.splat(1f32 / 6f32) - square * (1f32 / 120f32)));
    let cos = (1.0 - sin * sin).sqrt();
    Triple::new(is_wide.select(cos, sin) * radius, is_wide.select(sin, cos) * radius, (1.0 - radius * radius).sqrt())
}

/// Returns two tangents that make an orthonormal basis with a unit normal, by the method of Duff and others.
#[inline(always)]
pub fn tangents<R: Single>(Triple { x, y, z }: Triple<R>) -> [Triple<R>; 2] {
    let sign = z.constant(1.0).copysign(z);
    let a = -1.0 / (sign + z);
    let b = x * y * a;
    [Triple::new(sign * x * x * a + 1.0, sign * b, -(sign * x)), Triple::new(b, sign + y * y * a, -y)]
}
