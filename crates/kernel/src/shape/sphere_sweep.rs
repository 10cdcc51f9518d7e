//! Sphere sweeps: the union of all the spheres along a spline of centres and radii.
//!
//! A sweep is cut into segments that are nearly convex. A ray enters a segment where it first enters one of its
//! spheres, so the search is for the least of those distances along the segment. Unlike the roots of the envelope's
//! polynomial, that stays well defined when the ray is square to the curve.

use super::{Candidates, RayQuery};
use crate::polynomial::{self, derivative, evaluate, squared};
use crate::roots::{Bracket, Roots, solve_quadratic};
use crate::vector::splat;
use crate::{Double, Mask, Real};
use kinora_base::{DVec3, Triple};

/// A nearly convex part of a sweep.
#[derive(Debug)]
pub struct Segment {
    /// The cubics of x, y, z and the radius.
    pub cubics: [[f64; 4]; 4],
    /// The way from the first sphere's centre to the last's.
    pub chord: DVec3,
    /// The segment lies within this distance of the chord's line.
    pub bounding_radius: f64,
}

impl Segment {
    /// Tells whether the ray's line passes through the segment's bounding cylinder.
    #[inline(always)]
    pub fn may_enter<R: Double>(&self, query: &RayQuery<R>) -> R::Mask {
        let ([x, y, z, _], across) = (&self.cubics, query.direction.cross(splat(query.t_max, self.chord)));
        let gap = across.dot(query.origin - DVec3::new(x[0], y[0], z[0]));
        (gap * gap).le(across.dot(across) * (self.bounding_radius * self.bounding_radius))
    }

    /// Tells in which of `lanes` a point is inside one of the spheres.
    #[inline(always)]
    pub fn contains<R: Double>(&self, lanes: R::Mask, point: Triple<R>) -> R::Mask {
        let [centre @ .., radius] = &self.cubics;
        let mut clearance: [R; 7] = squared(&polynomial::splat(point.x, radius));
        for (centre, coordinate) in centre.iter().zip(point.into_array()) {
            let mut offset = polynomial::splat(point.x, centre);
            offset[0] -= coordinate;
            for (clearance, square) in clearance.iter_mut().zip(squared::<R, 4, 7>(&offset)) {
                *clearance -= square;
            }
        }
        let in_first = lanes & !clearance[0].lt(0.0);
        match Roots::new(lanes, clearance).next(!in_first) {
            Some((in_later, _)) => in_first | in_later,
            None => in_first,
        }
    }

    /// Returns the normal at a hit on the sphere at the parameter `u`.
    #[inline]
    pub fn normal(&self, point: DVec3, u: f64) -> DVec3 {
        point - DVec3::from([0, 1, 2].map(|axis| evaluate(&self.cubics[axis], u).0))
    }
}

/// Where a ray enters and leaves a segment. Each is a distance, and the parameter of the sphere that is hit there.
pub struct Span<R> {
    /// Where the ray enters.
    pub entry: [R; 2],
    /// Where the ray leaves.
    pub exit: [R; 2],
}

impl<R: Double> Span<R> {
    #[inline(always)]
    fn include(&mut self, lanes: R::Mask, t: R, u: R) {
        self.entry = (lanes & t.lt(self.entry[0])).select([t, u], self.entry);
        self.exit = (lanes & t.gt(self.exit[0])).select([t, u], self.exit);
    }

    /// Includes the sphere at `u`, which the ray hits at `middle` ± √`clearance`.
    #[inline(always)]
    fn include_sphere(&mut self, lanes: R::Mask, middle: R, clearance: R, u: R) {
        let (lanes, half_chord) = (lanes & clearance.gt(0.0), clearance.max(0.0).sqrt());
        self.include(lanes, middle - half_chord, u);
        self.include(lanes, middle + half_chord, u);
    }
}

/// Takes a segment into ray space. Returns two polynomials of its parameter: how far along the ray the centre lies, and
/// the clearance, which is the squared radius less the centre's squared distance from the ray. Also returns the span
/// of the spheres at the two ends.
#[inline(always)]
fn in_ray_space<R: Double, const N: usize, const M: usize>(
    segment: &Candidates<R, 16>,
    query: &RayQuery<R>,
) -> ([R; N], [R; M], Span<R>) {
    let (zero, one) = (query.splat(0.0), query.splat(1.0));
    let (mut middle, mut offset, mut radius) = ([zero; N], [query.origin; N], [zero; N]);
    for power in 0..N {
        let centre = Triple::new(segment.cubic(0)[power], segment.cubic(1)[power], segment.cubic(2)[power]);
        let centre = if power == 0 { centre - query.origin } else { centre };
        middle[power] = centre.dot(query.direction);
        (offset[power], radius[power]) = (centre - query.direction * middle[power], segment.cubic(3)[power]);
    }
    let mut clearance: [R; M] = squared(&radius);
    for low in 0..N {
        for high in low..N {
            let product = offset[low].dot(offset[high]);
            clearance[low + high] -= if low == high { product } else { product + product };
        }
    }
    let mut span = Span { entry: [zero + f64::INFINITY, zero], exit: [zero - f64::INFINITY, zero] };
    span.include_sphere(segment.lanes, middle[0], clearance[0], zero);
    span.include_sphere(segment.lanes, evaluate(&middle, one).0, evaluate(&clearance, one).0, one);
    (middle, clearance, span)
}

/// Finds where a ray enters and leaves a straight segment, which is described by its cubics.
#[inline(always)]
pub fn intersect_straight<R: Double>(segment: &Candidates<R, 16>, query: &RayQuery<R>) -> Span<R> {
    let ([start, speed], [constant, linear, square], mut span) = in_ray_space(segment, query);
    // On the cone, the sphere that is hit at `past` beyond the first middle is the one that reaches furthest.
    let (half_linear, steepness) = (linear * 0.5, speed * speed - square);
    let (met, roots) = solve_quadratic(square, half_linear * speed, steepness * constant + half_linear * half_linear);
    let inv_steepness = 1.0 / steepness;
    for past in roots {
        let u = (half_linear + past * speed) * inv_steepness;
        span.include(segment.lanes & met & steepness.gt(0.0) & u.ge(0.0) & u.le(1.0), start + past, u);
    }
    span
}

/// Does the same for a curved segment. The exit is complete only for rays that enter by the distance `cursor`.
#[inline(always)]
pub fn intersect_curved<R: Double>(segment: &Candidates<R, 16>, cursor: R, query: &RayQuery<R>) -> Span<R> {
    outlined!(cursor, {
        let (middle, clearance, mut span) = in_ray_space::<R, 4, 7>(segment, query);
        let (widening, one, mut lanes) = (derivative(&clearance), cursor.splat(1.0), segment.lanes);
        let [start_met, end_met] = [clearance[0].gt(0.0), evaluate(&clearance, one).0.gt(0.0)];
        let (one_end_met, towards_it) = (start_met ^ end_met, end_met.select(one, -one));
        for side in [-2.0, 2.0] {
            let speed = [middle[1] * side, middle[2] * (2.0 * side), middle[3] * (3.0 * side)];
            let envelope = Envelope { clearance: &clearance, widening: &widening, speed, one_end_met, towards_it };
            let (at_middle, _) = envelope.gain(one.splat(0.5));
            let end = at_middle.gt(0.0).select(one, one.splat(0.0));
            let (at_end, _) = envelope.gain(end);
            let peaked = lanes & (at_end.gt(0.0) ^ at_middle.gt(0.0));
            if peaked.any() {
                let bracket = Bracket { low: end.min(0.5), high: end.max(0.5), rising: !peaked };
                let guess = (end - 0.5) * at_middle / (at_middle - at_end) + 0.5;
                let u = bracket.newton(
                    peaked,
                    guess,
                    #[inline(always)]
                    |u| envelope.gain(u),
                );
                span.include_sphere(peaked, evaluate(&middle, u).0, evaluate(&clearance, u).0, u);
            }
            lanes &= span.entry[0].le(cursor);
            if !lanes.any() {
                break;
            }
        }
        span
    })
}

/// How far one way along a ray the spheres of a segment reach.
struct Envelope<'a, R: Real> {
    clearance: &'a [R; 7],
    /// The derivative of the clearance.
    widening: &'a [R; 6],
    /// Twice the speed at which the centre moves that way.
    speed: [R; 3],
    /// The lanes whose ray meets the sphere at just one end.
    one_end_met: R::Mask,
    /// The way to that end.
    towards_it: R,
}

impl<R: Double> Envelope<'_, R> {
    /// Returns a value, and its slope, that is positive where later spheres reach further or, if they miss, come closer.
    #[inline(always)]
    fn gain(&self, u: R) -> (R, R) {
        let (clearance, _) = evaluate(self.clearance, u);
        let ((widening, widening_slope), (speed, speed_slope)) = (evaluate(self.widening, u), evaluate(&self.speed, u));
        let half = clearance.max(0.0).sqrt();
        let half_slope = clearance.gt(0.0).select(widening * 0.5 / half, half);
        // Spheres that miss may first draw further away, which must not lead the search from those that hit.
        let astray = self.one_end_met & clearance.le(0.0) & (widening * self.towards_it).le(0.0);
        let gain = (widening + speed * half, widening_slope + speed_slope * half + speed * half_slope);
        astray.select((self.towards_it, half), gain)
    }
}
