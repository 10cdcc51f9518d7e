//! Algebraic surfaces: the zeros of a polynomial in x, y and z.

use super::RayQuery;
use crate::polynomial::shifted;
use crate::roots::{DeferredRoots, signs_differ};
use crate::vector::splat;
use crate::{Double, Mask};
use kinora_base::{DVec3, Triple, math};

/// The highest order that POV-Ray accepts.
pub const MAX_ORDER: usize = 35;
/// As in POV-Ray, points where the polynomial is below this are inside.
const INSIDE_BELOW: f64 = 1e-4;
/// As in POV-Ray, hits beyond this distance are not seen.
const MAX_DISTANCE: f64 = 1e7;
/// The intervals that are searched are as long as they can be while losing no more than about so many digits. It is a
/// choice between fewer intervals and truer roots, as is [`CORE_STEP`].
const DIGITS_LOST: f64 = 5.0;
/// Near the origin, the length of an interval times the order is so many radii of the core.
const CORE_STEP: f64 = 8.0;

/// A step of Horner's rule, nested once for each axis, with a running sum for each.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// Adds to the sum for z.
    Add(f64),
    /// Multiplies an axis's sum by that coordinate.
    Multiply(usize),
    /// Moves the next axis's sum into this one's.
    Collect(usize),
}

/// An algebraic surface. The caller chooses how its list of steps is stored.
#[derive(Debug)]
pub struct Poly<Steps> {
    steps: Steps,
    degree: usize,
    size: f64,
    /// Beyond the core, an interval's far end is so many times further out than its near one.
    growth: f64,
    /// Within the core, an interval is this share of the core's radius.
    core_step: f64,
}

impl<Steps: AsRef<[Step]>> Poly<Steps> {
    /// Makes a surface whose highest terms take over at about `size` from the origin. That region is its core.
    pub fn new(steps: Steps, degree: usize, size: f64) -> Self {
        debug_assert!(degree <= MAX_ORDER);
        let order = degree.max(4) as f64;
        let growth = (1.0 + math::pow(10.0, DIGITS_LOST / order)) / 2.0;
        Self { steps, degree, size, growth, core_step: CORE_STEP / order }
    }

    /// Commits the first hit.
    #[inline(always)]
    pub fn intersect<R: Double>(&self, query: &mut RayQuery<R>) {
        match self.degree {
            0..=4 => outlined!(query.t_max, self.march::<R, 5>(query)),
            5..=8 => outlined!(query.t_max, self.march::<R, 9>(query)),
            _ => outlined!(query.t_max, self.march::<R, { MAX_ORDER + 1 }>(query)),
        }
    }

    /// Tells whether a point is inside.
    #[inline(always)]
    pub fn contains<R: Double>(&self, point: Triple<R>) -> R::Mask {
        self.along::<R, 1>(point, point)[0].lt(INSIDE_BELOW)
    }

    /// Returns the gradient, which at a hit is a normal.
    #[inline(always)]
    pub fn normal<R: Double>(&self, point: Triple<R>) -> Triple<R> {
        let axes = Triple::new(DVec3::X, DVec3::Y, DVec3::Z);
        axes.map(
            #[inline(always)]
            |axis: DVec3| self.along::<R, 2>(point, splat(point.x, axis))[1],
        )
    }

    /// Returns the lowest `N` coefficients of the polynomial along a line.
    #[inline(always)]
    fn along<R: Double, const N: usize>(&self, origin: Triple<R>, direction: Triple<R>) -> [R; N] {
        outlined!(origin.x, {
            let zeros = [origin.x.splat(0.0); N];
            let (origin, direction, mut sums) = (origin.into_array(), direction.into_array(), [zeros; 3]);
            for &step in self.steps.as_ref() {
                match step {
                    Step::Add(coefficient) => sums[2][0] += coefficient,
                    Step::Multiply(axis) => {
                        let (sum, origin, direction) = (&mut sums[axis], origin[axis], direction[axis]);
                        for power in (1..N).rev() {
                            sum[power] = sum[power] * origin + sum[power - 1] * direction;
                        }
                        sum[0] *= origin;
                    }
                    Step::Collect(axis) => {
                        let inner = std::mem::replace(&mut sums[axis + 1], zeros);
                        for (sum, inner) in sums[axis].iter_mut().zip(inner) {
                            *sum += inner;
                        }
                    }
                }
            }
            sums[0]
        })
    }

    /// The polynomial is formed where the ray passes nearest the origin, which keeps its digits however far away
    /// the ray starts, and is searched in intervals that grow with their distance from there.
    #[inline(always)]
    fn march<R: Double, const N: usize>(&self, query: &mut RayQuery<R>) {
        let closest = -query.origin.dot(query.direction);
        let centre = query.at(closest);
        let polynomial: [R; N] = self.along(centre, query.direction);
        let core = (centre.dot(centre) + self.size * self.size).sqrt();
        let (mut lanes, mut start) = (query.active, -closest);
        while lanes.any() {
            let (mut roots, mut marching) = (DeferredRoots::new(start), lanes);
            while marching.any() {
                let ahead = shifted(polynomial, start);
                // By Descartes' rule, coefficients of one sign leave no root ahead.
                lanes &= !marching | (signs_differ(&ahead) & (start + closest).lt(query.t_max.min(MAX_DISTANCE)));
                marching &= lanes;
                let outside_core = start.lt(0.0).select((start / self.growth).min(-core), start * self.growth);
                let end = (start.ge(-core) & start.lt(core)).select(start + core * self.core_step, outside_core);
                roots.test_interval(marching, ahead, start + closest, end + closest);
                start = marching.select(end, start);
                marching &= !roots.lanes;
            }
            if let Some((found, t)) = roots.solve() {
                query.commit(found, t);
                lanes &= !found;
            }
        }
    }
}
