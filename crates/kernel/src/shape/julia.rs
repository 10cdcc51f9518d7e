//! Three-dimensional slices of four-dimensional Julia sets.

use super::container::Container;
use super::{Interval, Ray};
use crate::math::ln;
use crate::vector::{length, splat};
use crate::{Double, Mask, Real};
use kinora_base::{DVec3, Triple};

/// A change from outside to inside is narrowed down to this length, as in POV-Ray.
const TOLERANCE: f64 = 1e-7;
/// A ray skips this share of the estimated distance to the set. It is a choice: the estimate is no bound, so a larger
/// share is quicker but may step over thin parts.
const SAFETY_FACTOR: f64 = 0.4;

/// A function of a complex number that is no plain power, and that the caller evaluates.
pub trait ComplexFunction<R> {
    /// Applies the function to two numbers, each a real and an imaginary part.
    fn apply(&self, numbers: [R; 4]) -> [R; 4];
}

/// A slice of a Julia set.
#[derive(Debug)]
pub struct Julia<F> {
    /// The constant that each iteration adds.
    pub parameter: [f64; 4],
    /// Whether the numbers are hypercomplex, and not quaternions.
    pub hypercomplex: bool,
    /// Whether the power that is iterated is the cube, and not the square.
    pub cube: bool,
    /// The function that is iterated in place of a power. It needs hypercomplex numbers.
    pub function: Option<F>,
    /// The most iterations of an orbit.
    pub max_iteration: u32,
    /// Rays look for the set this many times in each unit of length.
    pub precision: f64,
    /// The slice holds the points whose product with this unit vector is `slice_distance`.
    pub slice: [f64; 4],
    /// The slice's distance from the origin.
    pub slice_distance: f64,
    /// An orbit that leaves the sphere of this radius has escaped.
    pub radius: f64,
    /// The natural logarithm of `radius`.
    pub ln_radius: f64,
}

/// The end of a point's orbit.
struct Orbit<R: Real> {
    escaped: R::Mask,
    iterations: R,
    size_squared: R,
    /// A bound on how fast the size grows as the point moves, squared. It holds only for powers.
    growth_squared: R,
}

impl<F> Julia<F> {
    /// Returns the distance of the ray's first change of side, or infinity if it has none.
    #[inline(always)]
    pub fn intersect<R: Double>(&self, ray: &Ray<R>) -> R
    where
        F: ComplexFunction<R>,
    {
        let step = (1.0 / self.precision) / length(ray.direction);
        let Interval { entry, exit } =
            Container::Sphere { centre: DVec3::ZERO, radius: self.radius + TOLERANCE }.clip(ray);
        let start = entry.gt(ray.t_min + TOLERANCE).select(entry, ray.t_min + TOLERANCE);
        let mut marching = ray.active & start.lt(exit);
        let mut orbit = self.escape(marching, ray.at(start));
        let (started_outside, mut changed) = (orbit.escaped, marching.constant(false));
        let (mut steps, mut before, mut after) = (step.splat(0.0), start, start);
        while marching.any() {
            steps += self.safe_steps(&orbit);
            (before, after) = marching.select((after, start + steps * step), (before, after));
            orbit = self.escape(marching, ray.at(after));
            changed |= marching & (orbit.escaped ^ started_outside);
            marching &= !changed & after.lt(exit) & after.lt(ray.t_max) & after.gt(before);
        }
        let tolerance = step * (TOLERANCE * self.precision);
        loop {
            let middle = (before + after) * 0.5;
            let wide = changed & (after - before).gt(tolerance) & middle.gt(before) & middle.lt(after);
            if !wide.any() {
                return changed.select(started_outside.select(after, before), step.splat(f64::INFINITY));
            }
            let beyond = self.escape(wide, ray.at(middle)).escaped ^ started_outside;
            (before, after) = ((wide & !beyond).select(middle, before), (wide & beyond).select(middle, after));
        }
    }

    /// Tells whether a point is inside. The answer holds only in `lanes`.
    #[inline(always)]
    pub fn contains<R: Double>(&self, lanes: R::Mask, point: Triple<R>) -> R::Mask
    where
        F: ComplexFunction<R>,
    {
        !self.escape(lanes, point).escaped
    }

    /// Returns the normal at a hit in `lanes`, which is the gradient of the size of the last iterate.
    #[inline(always)]
    pub fn normal<R: Double>(&self, lanes: R::Mask, point: Triple<R>) -> Triple<R>
    where
        F: ComplexFunction<R>,
    {
        let limit = lanes.select(point.x.splat(f64::from(self.max_iteration)), point.x.splat(0.0));
        let (iterations, mut gradient) = (self.orbit(point, limit, self.radius).iterations, point);
        for (slope, axis) in gradient.as_mut().into_array().into_iter().zip(DVec3::AXES) {
            let offset = axis * (TOLERANCE / 100.0);
            let ahead = self.orbit(point + offset, iterations, f64::INFINITY).size_squared;
            *slope = ahead - self.orbit(point - offset, iterations, f64::INFINITY).size_squared;
        }
        gradient
    }

    /// Returns a quaternion as it is, and a hypercomplex number as the two complex ones that it is made of.
    #[inline(always)]
    fn decompose<R: Double>(&self, [x, y, z, w]: [R; 4]) -> [R; 4] {
        if self.hypercomplex { [x - w, y + z, x + w, y - z] } else { [x, y, z, w] }
    }

    /// Returns the real part of a square or cube, and the factor for its imaginary parts.
    #[inline(always)]
    fn power<R: Double>(&self, re: R, im_squared: R) -> (R, R) {
        match self.cube {
            true => (re * (re * re - im_squared * 3.0), re * re * 3.0 - im_squared),
            false => (re * re - im_squared, re + re),
        }
    }

    /// Follows a point for up to `limit` iterations, or until it is further out than `radius`.
    #[inline(always)]
    fn orbit<R: Double>(&self, point: Triple<R>, limit: R, radius: f64) -> Orbit<R>
    where
        F: ComplexFunction<R>,
    {
        outlined!(limit, {
            let ([x, y, z, slice_w], zero, none) = (self.slice, limit.splat(0.0), limit.is_nan().constant(false));
            let w = (self.slice_distance - point.dot(splat(zero, DVec3::new(x, y, z)))) * (1.0 / slice_w);
            let ([mut a, mut b, mut c, mut d], parameter) =
                (self.decompose([point.x, point.y, point.z, w]), self.decompose(self.parameter));
            let growth_squared = zero.splat((if self.hypercomplex { 2.0 } else { 1.0 }) / (slice_w * slice_w));
            let (mut orbit, mut running) =
                (Orbit { escaped: none, iterations: zero, size_squared: zero, growth_squared }, !none);
            loop {
                let (first, second) = (a * a + b * b, c * c + d * d);
                let (size_squared, largest) = match self.hypercomplex {
                    true => ((first + second) * 0.5, first.gt(second).select(first, second)),
                    false => (first + second, first + second),
                };
                orbit.size_squared = running.select(size_squared, orbit.size_squared);
                orbit.escaped |= running & !size_squared.le(radius * radius);
                running &= !orbit.escaped & orbit.iterations.lt(limit);
                if !running.any() {
                    return orbit;
                }
                let growth = if self.cube { largest * largest * 9.0 } else { largest * 4.0 };
                orbit.growth_squared = running.select(orbit.growth_squared * growth, orbit.growth_squared);
                orbit.iterations = running.select(orbit.iterations + 1.0, orbit.iterations);
                [a, b, c, d] = if let Some(function) = &self.function {
                    function.apply([a, b, c, d])
                } else if self.hypercomplex {
                    let (first, second) = (self.power(a, b * b), self.power(c, d * d));
                    [first.0, b * first.1, second.0, d * second.1]
                } else {
                    let (re, factor) = self.power(a, b * b + c * c + d * d);
                    [re, b * factor, c * factor, d * factor]
                };
                [a, b, c, d] = [a + parameter[0], b + parameter[1], c + parameter[2], d + parameter[3]];
            }
        })
    }

    #[inline(always)]
    fn last_iteration(&self) -> f64 {
        f64::from(self.max_iteration.saturating_sub(1))
    }

    /// Follows the points in `lanes` until they escape. The others stop at once.
    #[inline(always)]
    fn escape<R: Double>(&self, lanes: R::Mask, point: Triple<R>) -> Orbit<R>
    where
        F: ComplexFunction<R>,
    {
        self.orbit(point, lanes.select(point.x.splat(self.last_iteration()), point.x.splat(0.0)), self.radius)
    }

    /// Returns how many steps a ray can take from a point that escaped, without passing any of the set.
    #[inline(always)]
    fn safe_steps<R: Double>(&self, orbit: &Orbit<R>) -> R {
        let one = orbit.iterations.splat(1.0);
        if self.function.is_some() {
            return one;
        }
        // An orbit that escapes sooner must shrink further before it counts as inside.
        let inner = orbit.iterations.ge(self.last_iteration()).select(one, one * 0.5) * self.ln_radius;
        let estimate = (ln(orbit.size_squared) * 0.5 - inner) * (orbit.size_squared / orbit.growth_squared).sqrt();
        let steps = (estimate * (SAFETY_FACTOR * self.precision)).floor();
        (orbit.escaped & steps.gt(one)).select(steps, one)
    }
}
