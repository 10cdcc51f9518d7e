//! The raw value of each kind of pattern, before frequency, phase and wave.

use super::{lists, slope, tiles};
use crate::lanes::{
    EPSILON, Points, cycle, each_point, lanes, length, power, radius, saturate, triangle, turns, widen, widen_vectors,
    wrap,
};
use crate::noise::{cell_draws, granite, wave_sources, wrinkles};
use crate::warp::cube_face;
use crate::{Pattern, PatternKind, Probe, noise};
use fearless_simd::{f64x8, prelude::*};
use kinora_base::{Column, DVec3, Triple, vectorized};
use std::f64::consts::TAU;

type Values = Column<f64>;

/// One of the circular waves that `ripples` and `waves` add up.
pub(crate) struct CircularWave {
    pub centre: DVec3,
    pub frequency: f64,
    pub height: f64,
}

impl Pattern {
    pub(super) fn raw_values(&self, probe: Probe) -> Values {
        use PatternKind::*;
        let (points, generator) = (probe.points, self.generator_in(probe));
        match &self.kind {
            Plain | Average | UvMapping | Colouring(_) | Facets(_) => Values::zeros(points.len()),
            Agate { turbulence } => {
                let swirl = 1.3 * f64::from(*turbulence);
                let bands = lanes!(Values: z in points.z, noise in widen(&self.turbulence.scalar(generator, points)) => {
                    (cycle(noise * swirl + z * 1.1) * 0.5 + 0.5).max(0.0)
                });
                power(&bands, 0.77)
            }
            Aoi => slope::angles_of_incidence(probe),
            Boxed => lanes!(Values: p in points => saturate(1.0 - p.x.abs().max(p.y.abs()).max(p.z.abs()))),
            Bozo | Bumps | Spotted => widen(&noise(generator, points)),
            Cells => each_point!(p in points => {
                f64::from(cell_draws((p + EPSILON).floor().as_ivec3().as_uvec3().to_array())[0])
            }),
            Crackle(crackle) => crackle.values(generator, points),
            Cylindrical => lanes!(Values: p in points => saturate(1.0 - radius(p))),
            DensityFile { file, interpolation } => file.values(*interpolation, points),
            Dents => lanes!(Values: depth in widen(&noise(generator, points)) => depth * depth * depth),
            Fractal(fractal) => fractal.values(points),
            Function(function) => {
                lanes!(Values: value in function.values(points, probe.noise) => wrap_above_one(value))
            }
            Gradient(direction) => {
                let DVec3 { x, y, z } = direction.normalize_or_zero();
                lanes!(Values: p in points => wrap_above_one(p.x * x + p.y * y + p.z * z))
            }
            Granite => widen(&granite(generator, points)),
            Image(image) | ImagePattern(image) => image.pattern_values(points),
            Leopard => lanes!(Values: p in points => {
                let sum = cycle(p.x * (1.0 / TAU)) + cycle(p.y * (1.0 / TAU)) + cycle(p.z * (1.0 / TAU));
                sum * sum * (1.0 / 9.0)
            }),
            Marble => self.stirred(points.x.clone(), probe),
            Onion => lanes!(Values: p in points => wrap(length(p))),
            Pavement(pavement) => pavement.values(points),
            Pigment(pigment) => pigment.greys(probe),
            Planar => lanes!(Values: y in points.y => saturate(1.0 - y.abs())),
            Quilted { control0, control1 } => lanes!(Values: p in points => {
                let puff = quilt(p, *control0, *control1);
                (puff.x.abs() + puff.y.abs() + puff.z.abs()) * (1.0 / 3.0)
            }),
            Radial => lanes!(Values: p in points, angle in turns(&points.x, &points.z) => {
                p.x.abs().max(p.z.abs()).simd_lt(0.001).select(f64x8::splat(angle.simd, 0.25), angle + 0.75)
            }),
            Ripples => self.wave_heights(probe, 0.5),
            Slope(slope) => slope.values(probe),
            Spherical => lanes!(Values: p in points => saturate(1.0 - length(p))),
            Spiral1 { arms } => self.spiral(*arms, probe),
            Spiral2 { arms } => lanes!(Values: p in points, spiral in self.spiral(*arms, probe) => {
                triangle((p.x * p.x + p.y * p.y).sqrt()) + triangle(spiral)
            }),
            Tiling(number) => tiles::tiling_values(*number, points),
            Waves => self.wave_heights(probe, 0.2),
            Wood => self.wood(probe),
            Wrinkles => widen(&wrinkles(generator, points)),

            Brick(brick) => brick.values(points),
            Checker => lanes!(Values: p in points => {
                wrap(((p.x + EPSILON).floor() + (p.y + EPSILON).floor() + (p.z + EPSILON).floor()) * 0.5) * 2.0
            }),
            Cubic => each_point!(p in points => cube_face(p) as f64),
            Hexagon => each_point!(p in points => lists::hexagon(p.x, p.z).into()),
            Object(solid) => solid.contains(points).iter().map(|&inside| f64::from(inside)).collect(),
            Square => lanes!(Values: p in points => {
                let (column, row) = (wrap(p.x.floor() * 0.5) * 2.0, wrap(p.z.floor() * 0.5) * 2.0);
                column.simd_eq(0.0).select(row, 3.0 - row)
            }),
            Triangular => each_point!(p in points => lists::triangular(p.x, p.z).into()),
        }
    }

    /// Adds turbulence to the values themselves, as marble and the spirals do.
    fn stirred(&self, values: Values, probe: Probe) -> Values {
        let amount = self.turbulence.amount.x;
        if amount == 0.0 {
            return values;
        }
        let noise = widen(&self.turbulence.scalar(self.generator_in(probe), probe.points));
        lanes!(Values: value in values, noise in noise => value + noise * amount)
    }

    fn spiral(&self, arms: i32, probe: Probe) -> Values {
        let points = probe.points;
        let plain = lanes!(Values: p in points, angle in turns(&points.y, &points.x) => {
            let distance = (p.x * p.x + p.y * p.y).sqrt();
            p.z + distance + distance.simd_eq(0.0).select(distance, wrap(angle + 0.25)) * f64::from(arms)
        });
        self.stirred(plain, probe)
    }

    fn wood(&self, probe: Probe) -> Values {
        let points = probe.points;
        if self.turbulence.is_still() {
            return lanes!(Values: p in points => (p.x * p.x + p.y * p.y).sqrt());
        }
        let amount = self.turbulence.amount;
        lanes!(Values: p in points, push in widen_vectors(&self.turbulence.vector(points)) => {
            let (x, y) = (p.x + cycle((p.x + push.x) * amount.x), p.y + cycle((p.y + push.y) * amount.y));
            (x * x + y * y).sqrt()
        })
    }

    pub(crate) fn waves(&self, probe: Probe) -> impl Iterator<Item = CircularWave> {
        let count = probe.noise.number_of_waves.max(1);
        wave_sources(count).map(move |(centre, frequency)| {
            let frequency = if matches!(self.kind, PatternKind::Waves) { frequency } else { 1.0 };
            let height = 1.0 / (frequency * f64::from(count));
            CircularWave { centre, frequency: frequency * f64::from(self.frequency), height }
        })
    }

    fn wave_heights(&self, probe: Probe, gain: f64) -> Values {
        let phase = f64::from(self.phase);
        let mut sums = Values::filled(probe.points.len(), 0.5);
        for wave in self.waves(probe) {
            vectorized!(simd => for group in 0..sums.groups() {
                let distance = length(probe.points.load(simd, group) - Points::broadcast(simd, wave.centre));
                let height = cycle(distance * wave.frequency + phase) * (wave.height * gain);
                sums.store(group, sums.load(simd, group) + height);
            });
        }
        sums
    }
}

#[inline(always)]
fn wrap_above_one<S: Simd>(value: f64x8<S>) -> f64x8<S> {
    value.simd_gt(1.0).select(wrap(value), value)
}

/// The way from the middle of a point's cell, scaled by a Bezier curve of its length.
#[inline(always)]
pub(crate) fn quilt<S: Simd>(point: Points<S>, control0: f32, control1: f32) -> Points<S> {
    let offset = Triple::new(wrap(point.x) - 0.5, wrap(point.y) - 0.5, wrap(point.z) - 0.5);
    let out = length(offset);
    let back = 1.0 - out;
    let curve = out * (out * out + back * (back * f64::from(control0) + out * f64::from(control1)) * 3.0);
    offset.scaled(curve * 1.154_700_538)
}
