//! Tubes, of which fibres and hair are made: a ball, and a cone that leads from it to the next.

use super::Ray;
use super::sphere::Sphere;
use crate::vector::splat;
use crate::{Double, Mask};
use kinora_base::DVec3;

/// A tube whose squared length is less than this share of its squared radius is only a ball.
const MIN_LENGTH_SQUARED: f64 = 1e-8;

/// Returns the distance of the first hit past `t_min`, or infinity, and its share of the way along the tube.
#[inline(always)]
pub fn intersect<R: Double>([from, to]: [&Sphere; 2], ray: &Ray<R>) -> (R, R) {
    // Measuring from where the ray passes the ball keeps thin fibres precise from afar.
    let (offset, speed_squared) = (ray.origin - from.centre, ray.direction.dot(ray.direction));
    let closest = -offset.dot(ray.direction) / speed_squared;
    let offset = offset + ray.direction * closest;
    let clearance = offset.dot(offset) - from.radius * from.radius;
    let (mut first, half_chord) =
        ((closest.splat(f64::INFINITY), closest.splat(0.0)), (-clearance / speed_squared).sqrt());
    for t in [closest + half_chord, closest - half_chord] {
        first.0 = t.gt(ray.t_min).select(t, first.0);
    }
    let (axis, taper) = (to.centre - from.centre, to.radius - from.radius);
    if axis.length_squared() > MIN_LENGTH_SQUARED * from.radius * from.radius {
        let inv_axis = splat(closest, axis / axis.length_squared());
        let (u, climb) = (offset.dot(inv_axis), ray.direction.dot(inv_axis));
        let (slant_squared, flare) = (axis.length_squared() + taper * taper, from.radius * taper);
        let a = speed_squared - climb * climb * slant_squared;
        let b = -climb * (u * slant_squared + flare);
        let c = clearance - u * (u * slant_squared + 2.0 * flare);
        let root = (b * b - a * c).sqrt();
        for step in [(root - b) / a, (-root - b) / a] {
            let (t, u) = (closest + step, u + climb * step);
            first = (t.gt(ray.t_min) & t.lt(first.0) & u.ge(0.0) & u.le(1.0)).select((t, u), first);
        }
    }
    first
}

/// Returns the normal at a hit that lies at the share `u` of the way along the tube.
#[inline]
pub fn normal([from, to]: [&Sphere; 2], point: DVec3, u: f64) -> DVec3 {
    let (axis, taper) = (to.centre - from.centre, to.radius - from.radius);
    let radial = point - from.centre - axis * u;
    if u > 0.0 && taper != 0.0 { radial - axis * (radial.length() * taper / axis.length_squared()) } else { radial }
}
