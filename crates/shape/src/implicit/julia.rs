//! A three-dimensional slice of a four-dimensional Julia set.

use super::{Container, JuliaFormula};
use crate::lanes::{Octet, Points, Vectors, broadcast, halves, splat};
use crate::{Crossings, Form, Lanes, Packet, Primitive};
use fearless_simd::{f64x8, mask64x8, prelude::*};
use fearless_simd_macros::simd;
use glam::DVec4;
use kinora_base::{Aabb, Content, DVec3, math, vectorized};
use kinora_field::{Function, NoiseSettings};

const LANES: usize = 8;
/// A change from outside to inside is narrowed down to this length.
const TOLERANCE: f64 = 1e-7;
/// The share of the estimated distance to the set that a ray dares to skip.
const DARING: f64 = 0.4;

#[derive(Clone, Copy, Debug, Content)]
pub struct JuliaFractal {
    pub parameter: DVec4,
    pub hypercomplex: bool,
    pub formula: JuliaFormula,
    pub max_iteration: u32,
    /// Rays look for the set this many times in each unit of length.
    pub precision: f64,
    /// Of unit length, with a fourth component that is not 0.
    pub slice: DVec4,
    pub slice_distance: f64,
}

impl JuliaFractal {
    /// With POV-Ray's defaults.
    pub fn new(parameter: DVec4) -> Self {
        Self {
            parameter,
            hypercomplex: false,
            formula: JuliaFormula::Square,
            max_iteration: 20,
            precision: 20.0,
            slice: DVec4::W,
            slice_distance: 0.0,
        }
    }

    pub fn build(mut self) -> Primitive {
        // POV-Ray squares where it is asked for a hypercomplex cube.
        if self.hypercomplex && self.formula == JuliaFormula::Cube {
            self.formula = JuliaFormula::Square;
        }
        let radius = if self.hypercomplex { 4.0 } else { (1.0 + self.parameter.length()).min(2.0) };
        Primitive::form(Julia { shape: self, radius, log_radius: math::ln(radius), function: self.formula.function() })
    }
}

#[derive(Debug, Content)]
struct Julia {
    shape: JuliaFractal,
    /// An orbit that leaves this sphere has escaped.
    radius: f64,
    log_radius: f64,
    #[content(skip)]
    function: Option<Function>,
}

/// A quaternion, or the two complex numbers that a hypercomplex one is made of.
type State<S> = [f64x8<S>; 4];

/// The ends of eight points' orbits.
struct Orbits<S: Simd> {
    escaped: mask64x8<S>,
    /// The iterations made.
    lengths: f64x8<S>,
    squared_size: f64x8<S>,
    /// At most how fast the size grows as the point moves, squared. Only for squares and cubes.
    squared_growth: f64x8<S>,
}

impl Julia {
    #[inline(always)]
    fn state<S: Simd>(&self, [x, y, z, w]: State<S>) -> State<S> {
        if self.shape.hypercomplex { [x - w, y + z, x + w, y - z] } else { [x, y, z, w] }
    }

    #[inline(always)]
    fn applied<S: Simd>(&self, [a, b, c, d]: State<S>) -> State<S> {
        if let Some(function) = &self.function {
            let [real, imaginary] = interpreted(function, [[*a, *c], [*b, *d]]);
            let load = f64x8::load_array;
            return [
                load(a.simd, real[0]),
                load(a.simd, imaginary[0]),
                load(a.simd, real[1]),
                load(a.simd, imaginary[1]),
            ];
        }
        if self.shape.hypercomplex {
            let (first, second) = (self.power(a, b * b), self.power(c, d * d));
            return [first.0, b * first.1, second.0, d * second.1];
        }
        let (real, factor) = self.power(a, b * b + c * c + d * d);
        [real, b * factor, c * factor, d * factor]
    }

    /// The real part of a square or cube, and the factor for its imaginary parts.
    #[inline(always)]
    fn power<S: Simd>(&self, real: f64x8<S>, imaginary_squared: f64x8<S>) -> (f64x8<S>, f64x8<S>) {
        match self.shape.formula {
            JuliaFormula::Cube => {
                (real * (real * real - imaginary_squared * 3.0), real * real * 3.0 - imaginary_squared)
            }
            _ => (real * real - imaginary_squared, real + real),
        }
    }

    /// Follows each point for its own number of iterations, or until it is further out than `radius`.
    #[simd]
    fn orbits<S: Simd>(&self, simd: S, points: Vectors<S>, iterations: f64x8<S>, radius: f64) -> Orbits<S> {
        let JuliaFractal { parameter, hypercomplex, formula, slice, slice_distance, .. } = self.shape;
        let w = (slice_distance - points.dot(broadcast(simd, slice.truncate()))) * (1.0 / slice.w);
        let mut state = self.state([points.x, points.y, points.z, w]);
        let [x, y, z, w] = parameter.to_array();
        let parameter = self.state([splat(simd, x), splat(simd, y), splat(simd, z), splat(simd, w)]);
        let (zero, mut running) = (splat(simd, 0.0), mask64x8::splat(simd, true));
        let first_growth = (if hypercomplex { 2.0 } else { 1.0 }) / (slice.w * slice.w);
        let mut orbits =
            Orbits { escaped: !running, lengths: zero, squared_size: zero, squared_growth: splat(simd, first_growth) };
        loop {
            let (first, second) =
                (state[0] * state[0] + state[1] * state[1], state[2] * state[2] + state[3] * state[3]);
            let (squared_size, largest) = match hypercomplex {
                true => ((first + second) * 0.5, first.simd_gt(second).select(first, second)),
                false => (first + second, first + second),
            };
            orbits.squared_size = running.select(squared_size, orbits.squared_size);
            orbits.escaped |= running & !squared_size.simd_le(radius * radius);
            running &= !orbits.escaped & orbits.lengths.simd_lt(iterations);
            if !running.any_true() {
                return orbits;
            }
            let growth = if formula == JuliaFormula::Cube { largest * largest * 9.0 } else { largest * 4.0 };
            orbits.squared_growth = running.select(orbits.squared_growth * growth, orbits.squared_growth);
            orbits.lengths = running.select(orbits.lengths + 1.0, orbits.lengths);
            let [a, b, c, d] = self.applied(state);
            state = [a + parameter[0], b + parameter[1], c + parameter[2], d + parameter[3]];
        }
    }

    fn last_iteration(&self) -> f64 {
        f64::from(self.shape.max_iteration.saturating_sub(1))
    }

    /// Lanes that are not `wanted` stop at once.
    #[inline(always)]
    fn escapes<S: Simd>(&self, simd: S, points: Vectors<S>, wanted: mask64x8<S>) -> Orbits<S> {
        let iterations = wanted.select(splat(simd, self.last_iteration()), splat(simd, 0.0));
        self.orbits(simd, points, iterations, self.radius)
    }

    /// How many steps a ray can take from points that escaped without passing any of the set.
    #[inline(always)]
    fn safe_steps<S: Simd>(&self, orbits: &Orbits<S>) -> f64x8<S> {
        let one = splat(orbits.lengths.simd, 1.0);
        if self.function.is_some() {
            return one;
        }
        // An orbit that escapes sooner must shrink further before it counts as inside.
        let is_last = orbits.lengths.simd_ge(self.last_iteration());
        let inner_log = is_last.select(one, one * 0.5) * self.log_radius;
        let log = kinora_kernel::math::ln(orbits.squared_size) * 0.5 - inner_log;
        let steps =
            (log * (orbits.squared_size / orbits.squared_growth).sqrt() * (DARING * self.shape.precision)).floor();
        (orbits.escaped & steps.simd_gt(one)).select(steps, one)
    }

    /// Steps along rays and narrows down their first change of side. Infinity means none.
    #[simd]
    fn march<S: Simd>(&self, simd: S, rays: &Octet<S>) -> f64x8<S> {
        let step = (1.0 / self.shape.precision) / rays.direction.dot(rays.direction).sqrt();
        let [entry, end] = Container::Sphere { centre: DVec3::ZERO, radius: self.radius + TOLERANCE }.span(simd, rays);
        let start = entry.simd_gt(rays.near + TOLERANCE).select(entry, rays.near + TOLERANCE);
        let mut marching = rays.active & start.simd_lt(end);
        let mut orbits = self.escapes(simd, rays.at(start), marching);
        let (started_outside, mut changed) = (orbits.escaped, mask64x8::splat(simd, false));
        let (mut steps, mut before, mut after) = (splat(simd, 0.0), start, start);
        while marching.any_true() {
            steps += self.safe_steps(&orbits);
            (before, after) = (marching.select(after, before), marching.select(start + steps * step, after));
            orbits = self.escapes(simd, rays.at(after), marching);
            changed |= marching & (orbits.escaped ^ started_outside);
            marching &= !changed & after.simd_lt(end) & after.simd_lt(rays.far) & after.simd_gt(before);
        }
        let tolerance = step * (TOLERANCE * self.shape.precision);
        loop {
            let middle = (before + after) * 0.5;
            let wide = changed & (after - before).simd_gt(tolerance) & middle.simd_gt(before) & middle.simd_lt(after);
            if !wide.any_true() {
                return changed.select(started_outside.select(after, before), splat(simd, f64::INFINITY));
            }
            let beyond = self.escapes(simd, rays.at(middle), wide).escaped ^ started_outside;
            (before, after) = ((wide & !beyond).select(middle, before), (wide & beyond).select(middle, after));
        }
    }

    /// The gradient of the size of the last iterate.
    #[simd]
    fn gradients<S: Simd>(&self, simd: S, points: Vectors<S>, wanted: mask64x8<S>) -> Vectors<S> {
        let most = wanted.select(splat(simd, self.shape.max_iteration.into()), splat(simd, 0.0));
        let iterations = self.orbits(simd, points, most, self.radius).lengths;
        let mut gradients = points;
        for (gradient, axis) in gradients.as_mut().into_array().into_iter().zip(DVec3::AXES) {
            let offset = broadcast(simd, axis * (TOLERANCE / 100.0));
            let ahead = self.orbits(simd, points + offset, iterations, f64::INFINITY).squared_size;
            *gradient = ahead - self.orbits(simd, points - offset, iterations, f64::INFINITY).squared_size;
        }
        gradients
    }
}

#[inline(never)]
fn interpreted(function: &Function, [real, imaginary]: [[[f64; LANES]; 2]; 2]) -> [[[f64; LANES]; 2]; 2] {
    let mut parts = [[[0.0; LANES]; 2]; 2];
    let results = &mut parts.each_mut().map(|part| part.as_flattened_mut());
    function.evaluate(&[real.as_flattened(), imaginary.as_flattened()], results, NoiseSettings::default());
    parts
}

impl Form for Julia {
    fn name(&self) -> &'static str {
        "julia_fractal"
    }

    fn bounds(&self) -> Aabb {
        Aabb::around(DVec3::ZERO, DVec3::splat(self.radius))
    }

    fn first_crossings(&self, rays: &Packet, _: NoiseSettings, found: &mut Crossings) -> Lanes {
        let mut crossed = 0;
        vectorized!(simd => for half in halves(simd, rays.active) {
            let octet = half.load_rays(rays, rays.active, None);
            let distances = self.march(simd, &octet);
            half.store(&mut found.distance, distances);
            crossed |= half.lanes(octet.spans(distances));
        });
        crossed
    }

    fn contains(&self, points: &Points, active: Lanes, _: NoiseSettings) -> Lanes {
        let mut inside = active;
        vectorized!(simd => for half in halves(simd, active) {
            inside &= !half.lanes(self.escapes(simd, half.load_vectors(points), half.mask(active)).escaped);
        });
        inside
    }

    fn normals(&self, points: &Points, _: &Crossings, active: Lanes, _: NoiseSettings) -> Points {
        let mut normals = Points::default();
        vectorized!(simd => for half in halves(simd, active) {
            half.store_vectors(&mut normals, self.gradients(simd, half.load_vectors(points), half.mask(active)));
        });
        normals
    }
}
