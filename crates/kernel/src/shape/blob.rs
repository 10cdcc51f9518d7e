//! Blobs: the level surface of a sum of fields, each of which falls from a point or a segment to nothing at its radius.

use super::{Interval, RayQuery, nonzero};
use crate::polynomial::squared;
use crate::roots::DeferredRoots;
use crate::{Double, Mask};
use kinora_base::{DAffine3, DVec3, Triple};

/// One sphere or cylinder of a blob. Its field is its strength times the square of its falloff.
#[derive(Debug)]
pub struct Component {
    /// The transform to the space where its radius is 1, and its segment runs from the origin up the z axis.
    pub to_unit: DAffine3,
    /// The segment's length in that space, which is 0 for a sphere.
    pub length: f64,
    /// The field on the segment.
    pub strength: f64,
    /// Its centre and radius, if it is a round sphere in the blob's space.
    pub sphere: Option<(DVec3, f64)>,
}

/// A falloff along a ray, which at the distance `t` is `peak - curvature * (t - closest)²`.
#[derive(Clone, Copy)]
struct Parabola<R> {
    closest: R,
    peak: R,
    curvature: R,
}

/// The field that one part of a component adds along a ray.
pub struct Term<R> {
    /// Where the term counts. In a lane that misses the part, this lies endlessly far behind.
    interval: Interval<R>,
    falloff: Parabola<R>,
    /// The most that it adds.
    most: R,
    /// A bound on the size of its second derivative.
    bend: R,
    strength: R,
}

impl<R: Double> Term<R> {
    /// Returns a term that counts in no lane. Only the type of `like` matters.
    #[inline(always)]
    pub fn absent(like: R) -> Self {
        let (zero, behind) = (like.splat(0.0), like.splat(f64::NEG_INFINITY));
        let falloff = Parabola { closest: zero, peak: zero, curvature: zero };
        Self { interval: Interval { entry: behind, exit: behind }, falloff, most: zero, bend: zero, strength: zero }
    }

    /// Lists its numbers, so that lanes can be copied from one term to another.
    #[inline(always)]
    pub fn numbers_mut(&mut self) -> [&mut R; 8] {
        let Self { interval, falloff: Parabola { closest, peak, curvature }, most, bend, strength } = self;
        [&mut interval.entry, &mut interval.exit, closest, peak, curvature, most, bend, strength]
    }
}

/// Returns the falloff of the unit sphere along a ray, and 1 over its curvature.
#[inline(always)]
fn unit_falloff<R: Double>(origin: Triple<R>, direction: Triple<R>) -> (Parabola<R>, R) {
    let curvature = direction.dot(direction).max(1e-60);
    let inv_curvature = 1.0 / curvature;
    let closest = -origin.dot(direction) * inv_curvature;
    let gap = origin + direction * closest;
    (Parabola { closest, peak: 1.0 - gap.dot(gap), curvature }, inv_curvature)
}

impl Component {
    /// Returns a point's offset from the segment in unit space, and the falloff: 1 less its square, or else 0.
    #[inline(always)]
    pub fn falloff<R: Double>(&self, point: Triple<R>) -> (Triple<R>, R) {
        let point = point.times_affine(&self.to_unit);
        let offset = Triple { z: point.z - point.z.max(0.0).min(self.length), ..point };
        (offset, (1.0 - offset.dot(offset)).max(0.0))
    }

    /// Returns the field at a point.
    #[inline(always)]
    pub fn field<R: Double>(&self, point: Triple<R>) -> R {
        let (_, falloff) = self.falloff(point);
        falloff * falloff * self.strength
    }

    /// Returns the component's share of the blob's normal: the field's gradient, divided by -4.
    #[inline(always)]
    pub fn normal<R: Double>(&self, point: Triple<R>) -> Triple<R> {
        let (offset, falloff) = self.falloff(point);
        offset.times_matrix(&self.to_unit.matrix3.transpose()) * (falloff * self.strength)
    }

    /// Hands `add` the terms of the parts that any of `lanes` pass through: a sphere, or a cylinder's side and ends.
    /// Each comes with the lanes in which it counts. It lowers `start` to where they begin.
    #[inline(always)]
    pub fn terms<R: Double>(
        &self,
        lanes: R::Mask,
        query: &RayQuery<R>,
        start: &mut R,
        mut add: impl FnMut(R::Mask, Term<R>),
    ) {
        if let Some((centre, radius)) = self.sphere {
            let origin = query.origin - centre;
            let closest = -origin.dot(query.direction);
            let (gap, curvature) = (origin + query.direction * closest, query.splat(1.0 / (radius * radius)));
            let falloff = Parabola { closest, peak: 1.0 - gap.dot(gap) * curvature, curvature };
            return self.term(lanes, (falloff, query.splat(radius * radius)), query.range(), start, &mut add);
        }
        let origin = query.origin.times_affine(&self.to_unit);
        let direction = query.direction.times_matrix(&self.to_unit.matrix3);
        if self.length == 0.0 {
            return self.term(lanes, unit_falloff(origin, direction), query.range(), start, &mut add);
        }
        let (zero, inv_rise, length) = (query.splat(0.0), 1.0 / nonzero(direction.z, 1e-30), self.length);
        let side = unit_falloff(Triple { z: zero, ..origin }, Triple { z: zero, ..direction });
        let lanes = lanes & side.0.peak.gt(0.0);
        if !lanes.any() {
            return;
        }
        for (low, high, end) in [(0.0, length, None), (-2.0, 0.0, Some(0.0)), (length, length + 2.0, Some(length))] {
            let falloff = match end {
                Some(end) => unit_falloff(Triple { z: origin.z - end, ..origin }, direction),
                None => side,
            };
            let within = Interval::slab(origin.z, inv_rise, low, high).overlap(query.range());
            self.term(lanes, falloff, within, start, &mut add);
        }
    }

    #[inline(always)]
    fn term<R: Double>(
        &self,
        lanes: R::Mask,
        (falloff @ Parabola { closest, peak, curvature }, inv_curvature): (Parabola<R>, R),
        within: Interval<R>,
        start: &mut R,
        add: &mut impl FnMut(R::Mask, Term<R>),
    ) {
        let lanes = lanes & peak.gt(0.0);
        if !lanes.any() {
            return;
        }
        let half_chord = (peak * inv_curvature).sqrt();
        let interval = Interval { entry: closest - half_chord, exit: closest + half_chord }.overlap(within);
        let lanes = lanes & interval.entry.lt(interval.exit);
        if lanes.any() {
            let past = closest.max(interval.entry).min(interval.exit) - closest;
            let (highest, behind) = (peak - curvature * past * past, peak.splat(f64::NEG_INFINITY));
            *start = lanes.select(start.min(interval.entry), *start);
            let interval = lanes.select(interval, Interval { entry: behind, exit: behind });
            let (most, strength) = (highest * highest * self.strength.max(0.0), peak.splat(self.strength));
            let bend = peak * curvature * (8.0 * self.strength.abs());
            add(lanes, Term { interval, falloff, most, bend, strength });
        }
    }
}

/// What is known of the field from some distance onwards.
struct FieldAhead<R> {
    /// The field as a polynomial of the distance past there.
    quartic: [R; 5],
    /// Where that polynomial stops being true.
    end: R,
    /// A bound on the field.
    most: R,
    /// A bound on the size of its second derivative, as far as the horizon.
    bend: R,
}

#[inline(always)]
fn field_ahead<R: Double>(terms: &[Term<R>], lanes: R::Mask, start: R, horizon: R) -> FieldAhead<R> {
    let zero = start.splat(0.0);
    let (mut quartic, mut end, mut most, mut bend) = ([zero; 5], start.splat(f64::INFINITY), zero, zero);
    for term @ Term { interval, falloff, .. } in terms {
        let (begun, unfinished) = (interval.entry.le(start), interval.exit.gt(start));
        end = unfinished.select(end.min(begun.select(interval.exit, interval.entry)), end);
        most += unfinished.select(term.most, zero);
        bend += (unfinished & interval.entry.le(horizon)).select(term.bend, zero);
        let counts = lanes & begun & unfinished;
        if counts.any() {
            let past = start - falloff.closest;
            let fall = falloff.curvature * past;
            // The falloff's negative has the same square.
            let square: [R; 5] = squared(&[fall * past - falloff.peak, fall + fall, falloff.curvature]);
            for (sum, coefficient) in quartic.iter_mut().zip(square) {
                *sum += counts.select(coefficient * term.strength, zero);
            }
        }
    }
    FieldAhead { quartic, end, most, bend }
}

/// Returns a distance within which a smooth function cannot reach zero, given a bound on its second derivative.
#[inline(always)]
fn safe_step<R: Double>(value: R, slope: R, bend: R) -> R {
    /// This share of the step is taken, to allow for rounding.
    const SHARE: f64 = 0.98;
    let (outward, bend) = (value.lt(0.0).select(-slope, slope), bend.max(1e-60));
    (outward + (slope * slope + bend * value.abs() * 2.0).sqrt()) / bend * SHARE
}

/// Commits the first distance, from `start` on, at which the sum of the terms is `level`.
///
/// The field is one polynomial until a term begins or ends. Among many terms that is not far, so a step also passes all
/// that the field's curvature proves empty, up to `longest_step`.
#[inline(always)]
pub fn intersect<R: Double>(terms: &[Term<R>], level: f64, longest_step: f64, mut start: R, query: &mut RayQuery<R>) {
    let mut lanes = query.active & start.lt(query.t_max);
    while lanes.any() {
        let (mut roots, mut marching) = (DeferredRoots::new(start), lanes);
        while marching.any() {
            let horizon = start + longest_step;
            let FieldAhead { mut quartic, end, most, bend } = field_ahead(terms, marching, start, horizon);
            lanes &= !marching | (most.ge(level) & start.lt(query.t_max) & end.abs().lt(f64::INFINITY));
            marching &= lanes;
            quartic[0] -= level;
            roots.test_interval(marching, quartic, start, end);
            let mut next = end;
            if (marching & end.lt(horizon)).any() {
                let safe = (start + safe_step(quartic[0], quartic[1], bend)).min_precise(horizon);
                next = safe.gt(end).select(safe, end);
            }
            start = marching.select(next, start);
            marching &= !roots.lanes;
        }
        if let Some((found, t)) = roots.solve() {
            query.commit(found, t);
            lanes &= !found;
        }
    }
}
