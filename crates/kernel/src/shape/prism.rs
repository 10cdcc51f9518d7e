//! Prisms: an outline in the x-y plane, swept along z. In a conic one the section at each height is the outline
//! times that height.

use super::outline::Segment;
use super::{Candidates, Interval, RayQuery, nonzero};
use crate::polynomial::evaluate;
use crate::roots::Roots;
use crate::{Double, Mask};
use kinora_base::{Aabb, DMat3, DVec2, Triple};

/// The number of the first wall's part. Parts 0 and 1 are the caps.
pub const FIRST_WALL: usize = 2;

/// Projects a point onto the outline's plane. Its z is left as it is.
#[inline(always)]
pub fn project<R: Double>(point: Triple<R>, conic: bool) -> Triple<R> {
    if conic { Triple { z: point.z, ..point * (1.0 / point.z) } } else { point }
}

/// A ray as a line in the outline's plane, in homogeneous coordinates whose weight is z.
pub struct ProjectedRay<R> {
    /// The ray's origin.
    pub origin: Triple<R>,
    direction: Triple<R>,
    /// The line holds the points whose dot product with this, as (x, y, 1), is zero.
    line: Triple<R>,
    conic: bool,
    /// Where the ray lies between the planes of the caps.
    pub between_caps: Interval<R>,
    /// The part of that which lies within the query's range.
    pub level: Interval<R>,
    /// The number of the cap whose plane the ray meets first.
    pub first_cap: R,
}

impl<R: Double> ProjectedRay<R> {
    /// Projects a query's ray. `to_prism` turns it into the prism's frame, where the caps lie at `heights`.
    #[inline(always)]
    pub fn new(query: &RayQuery<R>, to_prism: &DMat3, heights: [f64; 2], conic: bool) -> Self {
        let (mut origin, mut direction) = (query.origin.times_matrix(to_prism), query.direction.times_matrix(to_prism));
        let inv_rise = 1.0 / nonzero(direction.z, 1e-30);
        let (base, top) = ((heights[0] - origin.z) * inv_rise, (heights[1] - origin.z) * inv_rise);
        if !conic {
            (origin.z, direction.z) = (query.splat(1.0), query.splat(0.0));
        }
        let (between_caps, line) = (Interval::between(base, top), origin.cross(direction));
        let first_cap = base.lt(top).select(query.splat(0.0), query.splat(1.0));
        Self { origin, direction, line, conic, between_caps, level: between_caps.overlap(query.range()), first_cap }
    }

    /// Returns the point of the plane that the ray is over at the distance `t`.
    #[inline(always)]
    pub fn at(&self, t: R) -> Triple<R> {
        project(self.origin + self.direction * t, self.conic)
    }

    /// Returns the distance at which the ray is over a point of its line.
    #[inline(always)]
    fn distance_to(&self, x: R, y: R) -> R {
        let Self { origin, direction, .. } = *self;
        let (dx, dy) = (direction.x - x * direction.z, direction.y - y * direction.z);
        ((x * origin.z - origin.x) * dx + (y * origin.z - origin.y) * dy) / (dx * dx + dy * dy)
    }

    /// Returns a number whose sign tells on which side of the line a point lies.
    #[inline(always)]
    fn side_of(&self, point: DVec2) -> R {
        self.line.x * point.x + self.line.y * point.y + self.line.z
    }

    /// Returns the least and greatest x, then y, that the ray is over between the caps and before `t_max`.
    #[inline(always)]
    pub fn rectangle(&self, t_max: R) -> [R; 4] {
        let (first, last, far) =
            (self.at(self.level.entry), self.at(self.level.exit.min(t_max)), t_max.splat(f64::INFINITY));
        let sides = [first.x.min(last.x), first.x.max(last.x), first.y.min(last.y), first.y.max(last.y)];
        // A ray that passes the height of a cone's apex runs off to infinity and back.
        (first.z * last.z).gt(0.0).select(sides, [-far, far, -far, far])
    }

    /// Tells whether both the line and its [`Self::rectangle`] meet some bounds in the plane.
    #[inline(always)]
    pub fn may_enter(&self, [left, right, bottom, top]: [R; 4], bounds @ Aabb { min, max }: &Aabb) -> R::Mask {
        let half_size = bounds.size() * 0.5;
        let reach = self.line.x.abs() * half_size.x + self.line.y.abs() * half_size.y;
        let overlaps = (left.le(max.x) & right.ge(min.x)) & (bottom.le(max.y) & top.ge(min.y));
        self.side_of(bounds.centre().truncate()).abs().le(reach) & overlaps
    }

    /// Commits a hit on the wall of a straight segment, which has this number in the outline.
    #[inline(always)]
    pub fn intersect_flat_wall(&self, lanes: R::Mask, segment: &Segment, number: usize, query: &mut RayQuery<R>) {
        let [start, end] = segment.ends;
        let (before, after) = (self.side_of(start), self.side_of(end));
        let lanes = lanes & (before.lt(0.0) ^ after.lt(0.0));
        if !lanes.any() {
            return;
        }
        let u = before / (before - after);
        let t = self.distance_to(u * (end.x - start.x) + start.x, u * (end.y - start.y) + start.y);
        let hit = lanes & self.level.contains(t);
        query.commit_part(hit, t, t.splat(f64::from((FIRST_WALL + number) as u32)), u);
    }

    /// Commits the hits on the wall of a segment that is described by its cubics of x and y.
    #[inline(always)]
    pub fn intersect_curved_wall(&self, segment: &Candidates<R, 8>, query: &mut RayQuery<R>) {
        let (x, y) = (segment.cubic(0), segment.cubic(1));
        let mut side = x;
        for power in 0..4 {
            side[power] = self.line.x * x[power] + self.line.y * y[power];
        }
        side[0] += self.line.z;
        let mut roots = Roots::new(segment.lanes, side);
        while let Some((found, u)) = roots.next(segment.lanes) {
            let t = self.distance_to(evaluate(&x, u).0, evaluate(&y, u).0);
            query.commit_part(found & self.level.contains(t), t, segment.part + FIRST_WALL as f64, u);
        }
    }
}
