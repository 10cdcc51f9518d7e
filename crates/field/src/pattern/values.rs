//! The raw values of each kind of pattern over a batch, before frequency, phase and wave.

use super::{crackle, fractal, tiles};
use crate::columns::{map_columns, widen, widen_vectors};
use crate::noise::wave_sources;
use crate::{Pattern, PatternKind, TextureContext};
use fearless_simd::SimdNarrow;
use kinora_base::{Column, Triple, Vec3s, vectorized};
use kinora_kernel::math::fract;
use kinora_kernel::pattern::{self as formula, Ripple};
use kinora_kernel::vector::length;

pub(super) type Values = Column<f64>;

/// The two patterns that are sums of [`Ripple`]s.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Water {
    /// All have one frequency.
    Ripples,
    /// Each has a frequency of its own, and the longer ones are higher.
    Waves,
}

impl Pattern {
    pub(super) fn raw_values(&self, context: TextureContext) -> Values {
        use PatternKind::*;
        let points = context.points;
        match &self.kind {
            Plain | Average | UvMapping | ColourSource(_) | Channels { .. } | Facets(_) => Values::zeros(points.len()),
            Named(named) => (named.row.values)(self, named.parameters, context),
            Brick(brick) => map_columns!(Values: p in points => brick.value(p)),
            Crackle(crackle) => crackle::values(crackle, self.generator_in(context), points),
            DensityFile { file, interpolation } => file.values(*interpolation, points),
            Fractal(fractal) => fractal::values(fractal, points),
            Function(function) => {
                map_columns!(Values: value in function.values(points, context.noise) => formula::wrap_above_one(value))
            }
            Gradient(direction) => {
                let direction = direction.normalize_or_zero();
                map_columns!(Values: p in points => formula::gradient(p, direction))
            }
            Image(image) | ImagePattern(image) => image.pattern_values(points),
            Object(solid) => solid.contains(points).iter().map(|&inside| f64::from(inside)).collect(),
            Pavement(pavement) => tiles::pavement::values(pavement, points),
            Pigment(pigment) => pigment.greys(context),
            Slope(slope) => match context.surface {
                Some(surface) => {
                    map_columns!(Values: p in points, position in surface.positions, n in surface.normals => {
                        slope.value(p, position, n)
                    })
                }
                None => Values::zeros(points.len()),
            },
            Spiral1 { arms } => self.spiral(*arms, context),
            Spiral2 { arms } => {
                map_columns!(Values: p in points, spiral in self.spiral(*arms, context) => formula::spiral2(p, spiral))
            }
            Tiling(number) => tiles::tiling_values(*number, points),
            Volume(volume) => volume.values(points),
        }
    }

    /// Returns the sum of the pattern's octaves of scalar noise.
    pub(super) fn scalar_turbulence(&self, context: TextureContext) -> Values {
        widen(&self.turbulence.scalar(self.generator_in(context), context.points))
    }

    /// Adds turbulence to the values themselves, as marble and the spirals do.
    pub(super) fn add_turbulence(&self, values: Values, context: TextureContext) -> Values {
        let amount = self.turbulence.amount.x;
        if amount == 0.0 {
            return values;
        }
        map_columns!(Values: value in values, noise in self.scalar_turbulence(context) => value + noise * amount)
    }

    fn spiral(&self, arms: i32, context: TextureContext) -> Values {
        self.add_turbulence(map_columns!(Values: p in context.points => formula::spiral(p, arms.into())), context)
    }

    pub(super) fn wood(&self, points: &Vec3s) -> Values {
        if self.turbulence.is_zero() {
            return map_columns!(Values: p in points => formula::wood(p));
        }
        let (noise, amount) = (widen_vectors(&self.turbulence.vector(points)), self.turbulence.amount);
        map_columns!(Values: p in points, noise in noise => formula::turbulent_wood(p, noise, amount))
    }

    fn ripples(&self, water: Water, gain: f64, context: TextureContext) -> impl Iterator<Item = Ripple> {
        let count = context.noise.number_of_waves.max(1);
        wave_sources(count).map(move |(centre, frequency)| {
            let frequency = if water == Water::Waves { frequency } else { 1.0 };
            let amplitude = 1.0 / (frequency * f64::from(count)) * gain;
            Ripple { centre, frequency: frequency * f64::from(self.frequency), phase: self.phase.into(), amplitude }
        })
    }

    /// Returns the height of the water.
    pub(super) fn water_heights(&self, water: Water, context: TextureContext) -> Values {
        let mut sums = Values::filled(context.points.len(), 0.5);
        // These gains are POV-Ray's.
        for ripple in self.ripples(water, if water == Water::Waves { 0.2 } else { 0.5 }, context) {
            vectorized!(simd => for group in 0..sums.groups() {
                sums.store(group, sums.load(simd, group) + ripple.height(context.points.load(simd, group)));
            });
        }
        sums
    }

    /// Returns what the water adds to a normal.
    pub(super) fn water_bumps(&self, water: Water, context: TextureContext) -> Vec3s {
        let points = context.points;
        let mut sums = Triple::<Column<f32>>::zeros(points.len());
        for ripple in self.ripples(water, 1.0, context) {
            // Only the phase needs double precision.
            vectorized!(simd => for block in 0..sums.groups() {
                let low = points.load(simd, 2 * block) - ripple.centre;
                let high = points.load(simd, 2 * block + 1) - ripple.centre;
                let (near, far) = (length(low), length(high));
                let phase = fract(ripple.phase_at(near)).narrow(fract(ripple.phase_at(far)));
                let offset = Triple::new(low.x.narrow(high.x), low.y.narrow(high.y), low.z.narrow(high.z));
                sums.store(block, sums.load(simd, block) + ripple.bump(offset, near.narrow(far), phase));
            });
        }
        widen_vectors(&sums)
    }
}
