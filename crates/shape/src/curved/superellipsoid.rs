//! The points at which a nested pair of p-norms is 1.

use super::beam::{Beam, BlindSpot};
use super::roots::{Bracket, LAST_STEP};
use super::shape::{Curved, Shape, normals_by_eights};
use super::{BuiltShape, ShapeError, require_finite};
use crate::lanes::Points;
use crate::{Crossings, Lanes};
use fearless_simd::{f64x8, mask64x8, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{Aabb, Content, DVec3, Triple, math, vectorized};
use kinora_kernel::math::{exp, ln};

const MOST_STEPS: usize = 60;
/// How often a pinched shape is sampled in each octant that a ray passes.
const SAMPLES: usize = 12;

pub fn superellipsoid(east_west: f64, north_south: f64) -> Result<BuiltShape, ShapeError> {
    require_finite("superellipsoid", east_west.is_finite() && north_south.is_finite())?;
    let body = Superellipsoid { across: Norm::new(east_west), along: Norm::new(north_south) };
    let (bounds, extent) = (Aabb::around(DVec3::ZERO, DVec3::ONE), Aabb::around(DVec3::ZERO, DVec3::splat(1.0001)));
    Ok(Shape { name: "superellipsoid", source: (east_west, north_south).digest(), bounds, extent, body }.made())
}

/// (aᵖ + bᵖ)^(1/p), worked out from the ratio of a and b so that it never overflows.
#[derive(Debug)]
struct Norm {
    power: f64,
    /// The power, if it is whole and small enough to be reached by multiplying.
    whole: Option<u32>,
    /// Below this ratio the smaller number does not count.
    negligible: f64,
}

impl Norm {
    fn new(roundness: f64) -> Self {
        // Beyond these limits the shape is a box, or has vanished.
        let power = 2.0 / roundness.clamp(1e-6, 100.0);
        let whole = (power.fract() == 0.0 && power <= 1024.0).then_some(power as u32);
        Self { power, whole, negligible: math::exp(-38.0 / power) }
    }

    /// The norm of two sizes, and its slope with each.
    #[inline(always)]
    fn of<S: Simd>(&self, lanes: mask64x8<S>, a: f64x8<S>, b: f64x8<S>) -> [f64x8<S>; 3] {
        let (zero, one) = (f64x8::splat(lanes.token(), 0.0), f64x8::splat(lanes.token(), 1.0));
        let large = a.max(b).max(1e-100);
        let ratio = (a.min(b) / large).max(1e-100);
        let counts = ratio.simd_gt(self.negligible);
        let (mut growth, mut large_slope, mut small_slope) = (one, one, zero);
        if (lanes & counts).any_true() {
            let share = counts.select(self.raise(ratio), zero);
            growth = self.root(share + 1.0);
            large_slope = growth / (share + 1.0);
            small_slope = large_slope * share / ratio;
        }
        let first = a.simd_ge(b);
        [large * growth, first.select(large_slope, small_slope), first.select(small_slope, large_slope)]
    }

    #[inline(always)]
    fn raise<S: Simd>(&self, base: f64x8<S>) -> f64x8<S> {
        // Tiny results are not used, and would be slow to compute.
        let base = base.max(self.negligible);
        let Some(whole) = self.whole else { return exp(ln(base) * self.power) };
        let mut result = base;
        for bit in (0..whole.ilog2()).rev() {
            result *= result;
            if whole >> bit & 1 == 1 {
                result *= base;
            }
        }
        result
    }

    #[inline(always)]
    fn root<S: Simd>(&self, mut value: f64x8<S>) -> f64x8<S> {
        match self.whole {
            Some(whole @ (1 | 2 | 4 | 8 | 16)) => {
                for _ in 0..whole.ilog2() {
                    value = value.sqrt();
                }
                value
            }
            _ => exp(ln(value) * (1.0 / self.power)),
        }
    }
}

#[derive(Debug)]
struct Superellipsoid {
    /// Joins x and y.
    across: Norm,
    /// Joins that and z.
    along: Norm,
}

impl Superellipsoid {
    /// The norm less 1, and its gradient.
    #[simd]
    fn excess<S: Simd>(&self, lanes: mask64x8<S>, point: Triple<f64x8<S>>) -> (f64x8<S>, Triple<f64x8<S>>) {
        let [across, by_x, by_y] = self.across.of(lanes, point.x.abs(), point.y.abs());
        let [norm, by_across, by_z] = self.along.of(lanes, across, point.z.abs());
        let (by_x, by_y) = (by_x * by_across, by_y * by_across);
        (norm - 1.0, Triple::new(by_x.copysign(point.x), by_y.copysign(point.y), by_z.copysign(point.z)))
    }

    #[inline(always)]
    fn excess_along<S: Simd>(&self, lanes: mask64x8<S>, beam: &Beam<S>, distance: f64x8<S>) -> (f64x8<S>, f64x8<S>) {
        let (excess, gradient) = self.excess(lanes, beam.at(distance));
        (excess, gradient.dot(beam.direction))
    }

    /// On a convex shape Newton's method, started outside, never overshoots. Rays from within start at their far end.
    #[inline(always)]
    fn search_convex<S: Simd>(&self, mut lanes: mask64x8<S>, beam: &mut Beam<S>) {
        let (mut excess, mut slope) = self.excess_along(lanes, beam, beam.all(0.0));
        let inside = lanes & excess.simd_lt(0.0);
        let mut distance = inside.select(beam.exit, beam.all(0.0));
        if inside.any_true() {
            (excess, slope) = self.excess_along(lanes, beam, distance);
        }
        for _ in 0..MOST_STEPS {
            lanes &= slope.simd_lt(0.0) ^ inside;
            let step = excess / slope;
            distance -= step;
            let arrived = lanes & step.abs().simd_lt(LAST_STEP);
            beam.offer(arrived, distance);
            lanes &= !arrived & (inside | distance.simd_le(beam.limit));
            if !lanes.any_true() {
                break;
            }
            (excess, slope) = self.excess_along(lanes, beam, distance);
        }
    }

    /// A pinched shape is thin only at the coordinate planes, so rays are sampled on those and evenly between them.
    #[inline(always)]
    fn search_pinched<S: Simd>(&self, mut lanes: mask64x8<S>, beam: &mut Beam<S>) {
        let Triple { x, y, z } = -(beam.origin * beam.reciprocal);
        let planes = [x.min(y).min(z), x.min(y).max(x.max(y).min(z)), x.max(y).max(z), beam.exit];
        let (zero, mut found) = (beam.all(0.0), mask64x8::splat(lanes.token(), false));
        let mut bracket = Bracket { low: zero, high: zero, rising: self.contains(lanes, beam.origin) };
        let (mut start, concave) = (zero, self.across.power <= 1.0 && self.along.power <= 1.0);
        for plane in planes {
            let end = plane.max(0.0).min(beam.exit);
            let crossing = lanes & end.simd_gt(start) & start.simd_le(beam.limit);
            // A ray from outside cannot dip into a concave face and out again, nor into an octant that it passes wide of.
            let mut intricate = crossing & bracket.rising;
            if !concave && crossing.any_true() {
                let nearest = beam.at(start).zip(
                    beam.at(end),
                    #[inline(always)]
                    |first, last| first.abs().min(last.abs()),
                );
                intricate |= crossing & self.contains(crossing, nearest);
            }
            for sample in 1..=SAMPLES {
                let sampled = lanes & if sample == SAMPLES { crossing } else { intricate };
                if !sampled.any_true() {
                    continue;
                }
                let distance = end - (end - start) * ((SAMPLES - sample) as f64 / SAMPLES as f64);
                let changed = sampled & (self.contains(sampled, beam.at(distance)) ^ bracket.rising);
                bracket.high = changed.select(distance, bracket.high);
                bracket.low = (sampled & !changed).select(distance, bracket.low);
                found |= changed;
                lanes &= !changed;
            }
            start = end;
        }
        if found.any_true() {
            let distance = bracket.refine(
                found,
                (bracket.low + bracket.high) * 0.5,
                #[inline(always)]
                |distance| self.excess_along(found, beam, distance),
            );
            beam.offer(found, distance);
        }
    }
}

impl Curved for Superellipsoid {
    fn blind_spot(&self) -> BlindSpot {
        BlindSpot::ALGEBRAIC
    }

    #[simd]
    fn search<S: Simd>(&self, lanes: mask64x8<S>, beam: &mut Beam<S>) {
        if self.across.power >= 1.0 && self.along.power >= 1.0 {
            self.search_convex(lanes, beam);
        } else {
            self.search_pinched(lanes, beam);
        }
    }

    #[inline(always)]
    fn contains<S: Simd>(&self, lanes: mask64x8<S>, point: Triple<f64x8<S>>) -> mask64x8<S> {
        self.excess(lanes, point).0.simd_lt(0.0)
    }

    fn normals(&self, points: &Points, _: &Crossings, active: Lanes) -> Points {
        vectorized!(simd => normals_by_eights(simd, points, active, |lanes, point| self.excess(lanes, point).1))
    }
}
