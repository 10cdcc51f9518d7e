//! The raw value of each kind of pattern, before frequency, phase and wave.

use super::tiles;
use crate::lanes::{Points, cycle, lanes, length, triangle, turns, widen, widen_vectors, wrap};
use crate::noise::wave_sources;
use crate::{Pattern, PatternKind, TextureContext};
use fearless_simd::{f64x8, prelude::*};
use kinora_base::{Column, DVec3, Triple, Vec3s, vectorized};

pub(super) type Values = Column<f64>;

/// One of the circular waves that `ripples` and `waves` add up.
struct CircularWave {
    centre: DVec3,
    frequency: f64,
    height: f64,
}

impl Pattern {
    pub(super) fn raw_values(&self, context: TextureContext) -> Values {
        use PatternKind::*;
        let points = context.points;
        match &self.kind {
            Plain | Average | UvMapping | ColourSource(_) | Channels { .. } | Facets(_) => Values::zeros(points.len()),
            Named(named) => (named.row.values)(self, named.settings, context),
            Crackle(crackle) => crackle.values(self.generator_in(context), points),
            DensityFile { file, interpolation } => file.values(*interpolation, points),
            Fractal(fractal) => fractal.values(points),
            Function(function) => {
                lanes!(Values: value in function.values(points, context.noise) => wrap_above_one(value))
            }
            Gradient(direction) => {
                let DVec3 { x, y, z } = direction.normalize_or_zero();
                lanes!(Values: p in points => wrap_above_one(p.x * x + p.y * y + p.z * z))
            }
            Image(image) | ImagePattern(image) => image.pattern_values(points),
            Pavement(pavement) => pavement.values(points),
            Pigment(pigment) => pigment.greys(context),
            Slope(slope) => slope.values(context),
            Spiral1 { arms } => self.spiral(*arms, context),
            Spiral2 { arms } => lanes!(Values: p in points, spiral in self.spiral(*arms, context) => {
                triangle((p.x * p.x + p.y * p.y).sqrt()) + triangle(spiral)
            }),
            Tiling(number) => tiles::tiling_values(*number, points),
            Brick(brick) => brick.values(points),
            Object(solid) => solid.contains(points).iter().map(|&inside| f64::from(inside)).collect(),
        }
    }

    /// Adds turbulence to the values themselves, as marble and the spirals do.
    pub(super) fn stirred(&self, values: Values, context: TextureContext) -> Values {
        let amount = self.turbulence.amount.x;
        if amount == 0.0 {
            return values;
        }
        let noise = widen(&self.turbulence.scalar(self.generator_in(context), context.points));
        lanes!(Values: value in values, noise in noise => value + noise * amount)
    }

    fn spiral(&self, arms: i32, context: TextureContext) -> Values {
        let points = context.points;
        let plain = lanes!(Values: p in points, angle in turns(&points.y, &points.x) => {
            let distance = (p.x * p.x + p.y * p.y).sqrt();
            p.z + distance + distance.simd_eq(0.0).select(distance, wrap(angle + 0.25)) * f64::from(arms)
        });
        self.stirred(plain, context)
    }

    pub(super) fn wood(&self, context: TextureContext) -> Values {
        let points = context.points;
        if self.turbulence.is_still() {
            return lanes!(Values: p in points => (p.x * p.x + p.y * p.y).sqrt());
        }
        let amount = self.turbulence.amount;
        lanes!(Values: p in points, push in widen_vectors(&self.turbulence.vector(points)) => {
            let (x, y) = (p.x + cycle((p.x + push.x) * amount.x), p.y + cycle((p.y + push.y) * amount.y));
            (x * x + y * y).sqrt()
        })
    }

    /// Those of `ripples` all have one frequency, and those of `waves` are `varied`.
    fn waves(&self, context: TextureContext, varied: bool) -> impl Iterator<Item = CircularWave> {
        let count = context.noise.number_of_waves.max(1);
        wave_sources(count).map(move |(centre, frequency)| {
            let frequency = if varied { frequency } else { 1.0 };
            let height = 1.0 / (frequency * f64::from(count));
            CircularWave { centre, frequency: frequency * f64::from(self.frequency), height }
        })
    }

    pub(super) fn wave_heights(&self, context: TextureContext, varied: bool, gain: f64) -> Values {
        let phase = f64::from(self.phase);
        let mut sums = Values::filled(context.points.len(), 0.5);
        for wave in self.waves(context, varied) {
            vectorized!(simd => for group in 0..sums.groups() {
                let distance = length(context.points.load(simd, group) - Points::broadcast(simd, wave.centre));
                let height = cycle(distance * wave.frequency + phase) * (wave.height * gain);
                sums.store(group, sums.load(simd, group) + height);
            });
        }
        sums
    }

    /// What the waves add to a normal.
    pub(super) fn swell(&self, context: TextureContext, varied: bool) -> Vec3s {
        let phase = f64::from(self.phase);
        let mut sums = Triple::<Column<f32>>::zeros(context.points.len());
        for wave in self.waves(context, varied) {
            // Only the phase needs double precision.
            vectorized!(simd => for block in 0..sums.groups() {
                let centre = Points::broadcast(simd, wave.centre);
                let (low, high) = (context.points.load(simd, 2 * block) - centre, context.points.load(simd, 2 * block + 1) - centre);
                let distances = (length(low), length(high));
                let turns = wrap(distances.0 * wave.frequency + phase).narrow(wrap(distances.1 * wave.frequency + phase));
                let gain = cycle(turns) * wave.height as f32 / distances.0.narrow(distances.1).max(1e-20);
                let outward = Triple::new(low.x.narrow(high.x), low.y.narrow(high.y), low.z.narrow(high.z));
                sums.store(block, sums.load(simd, block) + outward.scaled(gain));
            });
        }
        widen_vectors(&sums)
    }
}

#[inline(always)]
fn wrap_above_one<S: Simd>(value: f64x8<S>) -> f64x8<S> {
    value.simd_gt(1.0).select(wrap(value), value)
}

/// The way from the middle of a point's cell, scaled by a Bezier curve of its length.
#[inline(always)]
pub(super) fn quilt<S: Simd>(point: Points<S>, control0: f32, control1: f32) -> Points<S> {
    let offset = Triple::new(wrap(point.x) - 0.5, wrap(point.y) - 0.5, wrap(point.z) - 0.5);
    let out = length(offset);
    let back = 1.0 - out;
    let curve = out * (out * out + back * (back * f64::from(control0) + out * f64::from(control1)) * 3.0);
    offset.scaled(curve * 1.154_700_538)
}
