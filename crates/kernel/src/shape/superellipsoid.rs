//! Superellipsoids: the points at which a nested pair of p-norms is 1.

use super::RayQuery;
use crate::math::{exp, ln};
use crate::roots::{Bracket, NEWTON_TOLERANCE};
use crate::{Double, Mask, vector};
use kinora_base::Triple;

/// The most Newton steps for one hit. The limit only ends a search that does not converge.
const MAX_NEWTON_STEPS: usize = 60;
/// A shape that is not convex is sampled so often in each octant that a ray passes. It is a choice: fewer samples are
/// quicker, and miss more of the thin edges.
const SAMPLES: usize = 12;
/// A term with a smaller logarithm than this is lost in rounding when it is added to 1.
const LN_NEGLIGIBLE: f64 = -38.0;
/// Whole powers up to this are reached by multiplying.
const MAX_WHOLE_POWER: f64 = 1024.0;

/// The norm (aᵖ + bᵖ)^(1/p), worked out from the ratio of a and b so that it never overflows.
#[derive(Debug)]
struct Norm {
    power: f64,
    /// The power, if it is reached by multiplying.
    whole: Option<u32>,
    /// Below this ratio the smaller number does not count.
    negligible: f64,
}

impl Norm {
    fn new(roundness: f64) -> Self {
        // Beyond these limits the shape is a box, or has vanished.
        let power = 2.0 / roundness.clamp(1e-6, 100.0);
        let whole = (power.fract() == 0.0 && power <= MAX_WHOLE_POWER).then_some(power as u32);
        Self { power, whole, negligible: kinora_base::math::exp(LN_NEGLIGIBLE / power) }
    }

    /// Returns the norm of two sizes, and its slope with each.
    #[inline(always)]
    fn of<R: Double>(&self, lanes: R::Mask, a: R, b: R) -> (R, (R, R)) {
        let large = a.max(b).max(1e-100);
        let ratio = (a.min(b) / large).max(1e-100);
        let counts = ratio.gt(self.negligible);
        let (mut growth, mut large_slope, mut small_slope) = (a.splat(1.0), a.splat(1.0), a.splat(0.0));
        if (lanes & counts).any() {
            let share = counts.select(self.raise(ratio), a.splat(0.0));
            growth = self.root(share + 1.0);
            large_slope = growth / (share + 1.0);
            small_slope = large_slope * share / ratio;
        }
        (large * growth, a.ge(b).select((large_slope, small_slope), (small_slope, large_slope)))
    }

    #[inline(always)]
    fn raise<R: Double>(&self, base: R) -> R {
        // Tiny results are not used, and would be slow to compute.
        let base = base.max(self.negligible);
        let Some(whole) = self.whole else { return exp(ln(base) * self.power) };
        let mut result = base;
        for bit in (0..whole.ilog2()).rev() {
            result = if whole >> bit & 1 == 1 { result * result * base } else { result * result };
        }
        result
    }

    #[inline(always)]
    fn root<R: Double>(&self, mut value: R) -> R {
        let Some(whole @ (1 | 2 | 4 | 8 | 16)) = self.whole else { return exp(ln(value) * (1.0 / self.power)) };
        for _ in 0..whole.ilog2() {
            value = value.sqrt();
        }
        value
    }
}

/// A superellipsoid that fills the cube from -1 to 1.
#[derive(Debug)]
pub struct Superellipsoid {
    /// The norm that joins x and y.
    east_west: Norm,
    /// The norm that joins that and z.
    north_south: Norm,
}

impl Superellipsoid {
    /// Makes the shape from POV-Ray's two exponents, which are 1 for a sphere.
    pub fn new(east_west: f64, north_south: f64) -> Self {
        Self { east_west: Norm::new(east_west), north_south: Norm::new(north_south) }
    }

    /// Commits the first hit.
    #[inline(always)]
    pub fn intersect<R: Double>(&self, query: &mut RayQuery<R>) {
        let is_convex = self.east_west.power >= 1.0 && self.north_south.power >= 1.0;
        if is_convex { self.intersect_convex(query) } else { self.intersect_pinched(query) }
    }

    /// Tells whether a point is inside. The answer holds only in `lanes`.
    #[inline(always)]
    pub fn contains<R: Double>(&self, lanes: R::Mask, point: Triple<R>) -> R::Mask {
        self.implicit(lanes, point).0.lt(0.0)
    }

    /// Returns the norm less 1, and its gradient, which at a hit is a normal. They hold only in `lanes`.
    #[inline(always)]
    pub fn implicit<R: Double>(&self, lanes: R::Mask, point: Triple<R>) -> (R, Triple<R>) {
        outlined!(point.x, {
            let (across, (by_x, by_y)) = self.east_west.of(lanes, point.x.abs(), point.y.abs());
            let (norm, (by_across, by_z)) = self.north_south.of(lanes, across, point.z.abs());
            let (by_x, by_y) = (by_x * by_across, by_y * by_across);
            (norm - 1.0, Triple::new(by_x.copysign(point.x), by_y.copysign(point.y), by_z.copysign(point.z)))
        })
    }

    #[inline(always)]
    fn implicit_along<R: Double>(&self, lanes: R::Mask, query: &RayQuery<R>, t: R) -> (R, R) {
        let (value, gradient) = self.implicit(lanes, query.at(t));
        (value, gradient.dot(query.direction))
    }

    /// Commits a hit by Newton's method, which from outside never overshoots. Rays from within start at their far end.
    #[inline(always)]
    fn intersect_convex<R: Double>(&self, query: &mut RayQuery<R>) {
        let mut lanes = query.active;
        let (mut value, mut slope) = self.implicit_along(lanes, query, query.splat(0.0));
        let inside = lanes & value.lt(0.0);
        let mut t = inside.select(query.t_exit, query.splat(0.0));
        if inside.any() {
            (value, slope) = self.implicit_along(lanes, query, t);
        }
        for _ in 0..MAX_NEWTON_STEPS {
            lanes &= slope.lt(0.0) ^ inside;
            let step = value / slope;
            t -= step;
            let converged = lanes & step.abs().lt(NEWTON_TOLERANCE);
            query.commit(converged, t);
            lanes &= !converged & (inside | t.le(query.t_max));
            if !lanes.any() {
                break;
            }
            (value, slope) = self.implicit_along(lanes, query, t);
        }
    }

    /// Commits a hit on a pinched shape, which is thin only at the coordinate planes. Rays are sampled on those and
    /// evenly between them.
    #[inline(always)]
    fn intersect_pinched<R: Double>(&self, query: &mut RayQuery<R>) {
        let Triple { x, y, z } = -(query.origin * query.inv_direction);
        let planes = [x.min(y).min(z), x.min(y).max(x.max(y).min(z)), x.max(y).max(z), query.t_exit];
        let (mut lanes, mut found, mut start) = (query.active, query.active.constant(false), query.splat(0.0));
        let mut bracket = Bracket { low: start, high: start, rising: self.contains(lanes, query.origin) };
        let is_concave = self.east_west.power <= 1.0 && self.north_south.power <= 1.0;
        for plane in planes {
            let end = plane.max(0.0).min(query.t_exit);
            let in_octant = lanes & end.gt(start) & start.le(query.t_max);
            // A ray from outside cannot dip into a concave face and out again, nor into an octant that it passes wide of.
            let mut may_dip = in_octant & bracket.rising;
            if !is_concave && in_octant.any() {
                let nearest = vector::abs(query.at(start)).zip(vector::abs(query.at(end)), R::min);
                may_dip |= in_octant & self.contains(in_octant, nearest);
            }
            for sample in 1..=SAMPLES {
                let sampled = lanes & if sample == SAMPLES { in_octant } else { may_dip };
                if sampled.any() {
                    let t = end - (end - start) * ((SAMPLES - sample) as f64 / SAMPLES as f64);
                    let changed = sampled & (self.contains(sampled, query.at(t)) ^ bracket.rising);
                    bracket.high = changed.select(t, bracket.high);
                    bracket.low = (sampled & !changed).select(t, bracket.low);
                    (found, lanes) = (found | changed, lanes & !changed);
                }
            }
            start = end;
        }
        if found.any() {
            let middle = (bracket.low + bracket.high) * 0.5;
            let t = bracket.newton(
                found,
                middle,
                #[inline(always)]
                |t| self.implicit_along(found, query, t),
            );
            query.commit(found, t);
        }
    }
}
