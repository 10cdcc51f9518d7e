//! Lathes: a curve of (radius, y), turned about the y axis.

use super::outline::Segment;
use super::revolution::{RadialRay, azimuth, radial};
use super::{Candidates, Interval, RayQuery, nonzero};
use crate::polynomial::{evaluate, shifted, squared, stretched};
use crate::roots::{Roots, solve_quadratic};
use crate::{Double, Mask};
use kinora_base::{DVec2, DVec3};

/// Level rays are tilted by this much, so that a height names a distance.
const MIN_RISE: f64 = 1e-12;
/// The most times that a range is narrowed. The limit only guards against a loop without end.
const MAX_NARROWINGS: usize = 40;
/// Narrowing stops once a step leaves more than this share of the range. It is a choice of when solving the polynomial
/// becomes the cheaper way.
const MAX_SHARE_LEFT: f64 = 0.7;
/// A narrowed range keeps this margin at each end, as a share of the range before.
const MARGIN: f64 = 1e-9;

/// The range of a segment's parameter that is level with an interval of a ray. It runs the way that the ray does.
///
/// A ray that is nearly level meets the front and the back of a lathe at nearly the same point of the profile. Over
/// the whole segment those two roots would be lost in rounding; over this range they lie well apart.
struct ParameterRange<R> {
    /// The distance at which the ray is level with the segment, as a cubic of the share of the range.
    t: [R; 4],
    start: R,
    width: R,
}

impl<R: Double> ParameterRange<R> {
    /// Narrows the range by taking the distance to be linear in it. Returns the share that is left, and how much
    /// distance it had to allow for that being untrue.
    #[inline(always)]
    fn narrow(&mut self, lanes: R::Mask, interval: Interval<R>) -> (R, R) {
        let [constant, linear, square, cube] = self.t;
        let bends = [(square + cube) * 0.25, (square + cube + cube) * 0.25];
        let (below, above) = (bends[0].max(bends[1]).max(0.0), bends[0].min(bends[1]).min(0.0));
        let rise = nonzero(linear + square + cube, 1e-100);
        let inv_rise = 1.0 / rise;
        let margin = rise.splat(MARGIN).copysign(inv_rise);
        let from = ((interval.entry - constant + above) * inv_rise - margin).max(0.0).min(1.0);
        let width = ((interval.exit - constant + below) * inv_rise + margin).max(0.0).min(1.0) - from;
        self.t = lanes.select(stretched(shifted(self.t, from), width), self.t);
        self.start = lanes.select(self.start + self.width * from, self.start);
        self.width = lanes.select(self.width * width, self.width);
        (width.abs(), below - above + rise * margin)
    }
}

/// Commits the first hit on a segment of the profile, which is described by its cubics of the radius and of y.
#[inline(always)]
pub fn intersect<R: Double>(segment: &Candidates<R, 8>, straight: bool, ray: &RadialRay<R>, query: &mut RayQuery<R>) {
    let (radius, mut t, interval) = (segment.cubic(0), segment.cubic(1), segment.interval);
    t[0] -= query.origin.y;
    for coefficient in &mut t {
        *coefficient *= query.inv_direction.y.max(-1.0 / MIN_RISE).min(1.0 / MIN_RISE);
    }
    let (mut range, mut narrowing) =
        (ParameterRange { t, start: query.splat(0.0), width: query.splat(1.0) }, segment.lanes);
    for _ in 0..MAX_NARROWINGS {
        let (share, bend) = range.narrow(narrowing, interval);
        narrowing &= share.lt(MAX_SHARE_LEFT) & share.gt(0.0) & bend.gt(interval.length() + radius[0].abs());
        if !narrowing.any() {
            break;
        }
    }
    let mut lanes = segment.lanes & range.width.ne(0.0);
    let (radius, mut past) = (stretched(shifted(radius, range.start), range.width), range.t);
    past[0] -= ray.closest;
    if straight {
        let (met, shares) = solve_quadratic(
            ray.spread * past[1] * past[1] - radius[1] * radius[1],
            ray.spread * past[0] * past[1] - radius[0] * radius[1],
            ray.gap + ray.spread * past[0] * past[0] - radius[0] * radius[0],
        );
        for share in shares {
            let t = range.t[0] + range.t[1] * share;
            let hit = lanes & met & share.ge(0.0) & share.le(1.0) & interval.contains(t);
            query.commit_part(hit, t, segment.part, range.start + range.width * share);
        }
        return;
    }
    let (mut sextic, radius_squared): ([R; 7], [R; 7]) = (squared(&past), squared(&radius));
    for (coefficient, radius_squared) in sextic.iter_mut().zip(radius_squared) {
        *coefficient = *coefficient * ray.spread - radius_squared;
    }
    sextic[0] += ray.gap;
    let mut roots = Roots::new(lanes, sextic);
    while let Some((found, share)) = roots.next(lanes) {
        let (t, _) = evaluate(&range.t, share);
        query.commit_part(found & interval.contains(t), t, segment.part, range.start + range.width * share);
        lanes = found & t.le(interval.entry);
    }
}

/// Returns the normal at a hit that lies at the parameter `u` of a segment.
#[inline(always)]
pub fn normal(segment: &Segment, point: DVec3, u: f64) -> DVec3 {
    let normal = segment.normal(u);
    (radial(point) * normal.x).with_y(normal.y)
}

/// Returns the uv of such a hit. Each of the profile's curves takes an equal share of v.
pub fn uv(&Segment { span: [start, end], .. }: &Segment, curve_count: f64, point: DVec3, u: f64) -> DVec2 {
    DVec2::new(azimuth(point), (start + (end - start) * u) / curve_count)
}
