//! Surfaces of revolution whose squared radius is a cubic spline of the height.

use super::revolution::{RadialRay, azimuth, radius_squared};
use super::{Candidates, RayQuery};
use crate::Double;
use crate::polynomial::{derivative, evaluate, shifted, splat, stretched};
use crate::roots::Roots;
use kinora_base::{DVec2, DVec3, Triple};

/// The number of the first segment's part. Parts 0 and 1 are the base and the cap.
const FIRST_SEGMENT: usize = 2;

/// A segment is its squared radius as a cubic of the share of its height, then its base and 1 over its height.
pub type Segment = [f64; 6];

/// Commits a hit on the base or the cap, whose rim is (radius, y).
#[inline(always)]
pub fn intersect_cap<R: Double>(rim: DVec2, part: usize, ray: &RadialRay<R>, query: &mut RayQuery<R>) {
    let t = (rim.y - query.origin.y) * query.inv_direction.y;
    query.commit_part(query.active & ray.radius_squared(t).lt(rim.x * rim.x), t, t.splat(part as f64), t.splat(0.0));
}

/// Commits the first hit on a [`Segment`].
#[inline(always)]
pub fn intersect<R: Double>(segment: &Candidates<R, 6>, ray: &RadialRay<R>, query: &mut RayQuery<R>) {
    let &Candidates { lanes, interval, part, numbers: [.., base, inv_height] } = segment;
    let start = (query.at(interval.entry).y - base) * inv_height;
    let rise = query.direction.y * interval.length() * inv_height;
    let mut cubic = stretched(shifted(segment.cubic(0), start), rise);
    for (coefficient, of_ray) in cubic.iter_mut().zip(ray.radius_squared_over(interval)) {
        *coefficient -= of_ray;
    }
    if let Some((found, share)) = Roots::new(lanes, cubic).next(lanes) {
        query.commit_part(found, interval.lerp(share), part + FIRST_SEGMENT as f64, start + rise * share);
    }
}

/// Tells whether a point that is level with a segment lies within it.
#[inline(always)]
pub fn contains<R: Double>(&[ref cubic @ .., base, inv_height]: &Segment, point: Triple<R>) -> R::Mask {
    radius_squared(point).le(evaluate(&splat(point.y, cubic), (point.y - base) * inv_height).0)
}

/// Returns the normal at a hit on a part, which on a segment lies at the share `u` of its height.
#[inline]
pub fn normal(segments: &[Segment], point: DVec3, part: usize, u: f64) -> DVec3 {
    let Some(segment) = part.checked_sub(FIRST_SEGMENT) else { return [DVec3::NEG_Y, DVec3::Y][part] };
    let [ref cubic @ .., _, inv_height] = segments[segment];
    point.with_y(-0.5 * evaluate::<_, 3>(&derivative(cubic), u).0 * inv_height)
}

/// Returns the uv of such a hit, given the rims of the base and the cap. The side takes v from 0 to 1.
pub fn uv(segments: &[Segment], rims: &[DVec2; 2], point: DVec3, part: usize, u: f64) -> DVec2 {
    let v = match part {
        0 => point.with_y(0.0).length() / rims[0].x - 1.0,
        1 => 2.0 - point.with_y(0.0).length() / rims[1].x,
        _ => ((part - FIRST_SEGMENT) as f64 + u) / segments.len() as f64,
    };
    DVec2::new(azimuth(point), v)
}
