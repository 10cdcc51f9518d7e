//! Patterns: from a point, through warps and a formula, to a number between 0 and 1.

mod crackle;
mod formulas;
mod fractal;
mod kind;
mod lists;
mod slope;
mod table;
#[cfg(test)]
mod tests;
mod tiles;

pub use kind::{Brick, Crackle, Facets, Fractal, FractalFormula, PatternKind, Pavement, Slope};
pub use table::Named;

pub(crate) use crackle::{Metric, nearest_sites};

use crate::lanes::{cycle, lanes, power, triangle, unit, wrap};
use crate::{TextureContext, Turbulence, Warp};
use fearless_simd::prelude::*;
use kinora_base::{Column, Content, DAffine3, DMat3, Transform, Vec3s};
use std::borrow::Cow;

#[derive(Clone, Debug, Content)]
pub struct Pattern {
    /// Change it with [`Self::set_kind`].
    pub kind: PatternKind,
    /// In the order written. A point goes through them from last to first.
    pub warps: Vec<Warp>,
    /// The plain `turbulence` keyword, which acts after all warps wherever it was written.
    pub turbulence: Turbulence,
    pub frequency: f32,
    pub phase: f32,
    pub wave: Wave,
    /// 1 to 3, or 0 for the scene's. A second `noise_generator` is combined with the first by bitwise or.
    pub generator: u8,
    /// For normals and patterned textures: scaling changes the steepness of bumps too.
    pub no_bump_scale: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Content)]
pub enum Wave {
    #[default]
    Ramp,
    Triangle,
    Sine,
    Scallop,
    Cubic,
    Poly(f32),
}

impl Default for Pattern {
    fn default() -> Self {
        Self {
            kind: PatternKind::Plain,
            warps: Vec::new(),
            turbulence: Turbulence::default(),
            frequency: 1.0,
            phase: 0.0,
            wave: Wave::Ramp,
            generator: 0,
            no_bump_scale: false,
        }
    }
}

impl Pattern {
    pub fn new(kind: PatternKind) -> Self {
        let mut pattern = Self::default();
        pattern.set_kind(kind);
        pattern
    }

    /// Does what the pattern's keyword does: some also set the wave or the frequency, and those outlive the kind.
    pub fn set_kind(&mut self, kind: PatternKind) {
        use PatternKind::{Image, ImagePattern, Named, Spiral1, Spiral2};
        let (wave, is_unwrapped) = match &kind {
            Named(named) => (named.row.wave, named.row.is_unwrapped),
            Spiral1 { .. } | Spiral2 { .. } => (Some(Wave::Triangle), false),
            _ => (None, matches!(kind, ImagePattern(_) | Image(_))),
        };
        self.wave = wave.unwrap_or(self.wave);
        if is_unwrapped || kind.list_len().is_some() {
            self.frequency = 0.0;
        }
        self.kind = kind;
    }

    pub fn transform(&mut self, by: &DAffine3) {
        match self.warps.last_mut() {
            Some(Warp::Transform(last)) => *last = last.then(by),
            _ => {
                self.warps.reserve_exact(1);
                self.warps.push(Warp::Transform(Transform::new(*by)));
            }
        }
    }

    pub fn reads_surface(&self) -> bool {
        match &self.kind {
            PatternKind::Named(named) => named.row.reads_surface,
            PatternKind::Slope(_) | PatternKind::UvMapping => true,
            PatternKind::ColourSource(colouring) => colouring.is_over_uv(),
            PatternKind::Pigment(pigment) => pigment.reads_surface(),
            _ => false,
        }
    }

    /// Its values after frequency, phase and wave: what a map is looked up with.
    pub fn values(&self, context: TextureContext) -> Column<f64> {
        self.inner_values(context.at(&self.inner_points(context.points)))
    }

    /// The points after warps and turbulence: where the formula and the entries of a map are evaluated.
    pub(crate) fn inner_points<'a>(&self, points: &'a Vec3s) -> Cow<'a, Vec3s> {
        let mut points = Cow::Borrowed(points);
        for warp in self.warps.iter().rev() {
            points = Cow::Owned(warp.apply(points));
        }
        if !self.turbulence.is_still() && !self.kind.row().is_some_and(|row| row.stirs_itself) {
            self.turbulence.displace(points.to_mut());
        }
        points
    }

    /// [`Self::values`] at points that are already inner ones.
    pub(crate) fn inner_values(&self, context: TextureContext) -> Column<f64> {
        // A little over 1, so that a value of exactly 1 does not wrap.
        const PERIOD: f64 = 1.00001;
        let (frequency, phase) = (f64::from(self.frequency), f64::from(self.phase));
        let ramp = lanes!(Column<f64>: raw in self.raw_values(context) => {
            let value = if frequency == 0.0 {
                raw
            } else {
                let shifted = raw * frequency + phase;
                shifted - (shifted * (1.0 / PERIOD)).trunc() * PERIOD
            };
            value.simd_lt(0.0).select(wrap(value), value)
        });
        self.wave.shape(ramp)
    }

    pub(crate) fn generator_in(&self, context: TextureContext) -> u8 {
        if self.generator == 0 { context.noise.generator } else { self.generator }
    }

    fn transforms(&self) -> impl DoubleEndedIterator<Item = &Transform> {
        self.warps.iter().filter_map(|warp| match warp {
            Warp::Transform(transform) => Some(transform),
            _ => None,
        })
    }

    /// Normals as the entries of its map see them. Unit length, unless `no_bump_scale` is set.
    pub fn normals_to_inner(&self, normals: &Vec3s) -> Vec3s {
        self.turn_inward(normals, !self.no_bump_scale)
    }

    pub(crate) fn turn_inward(&self, normals: &Vec3s, normalise: bool) -> Vec3s {
        let to_outer = self.transforms().rev().map(|step| step.to_outer.matrix3).reduce(|outer, inner| outer * inner);
        turn_normals(normals, to_outer, normalise)
    }

    /// The way back from [`Self::normals_to_inner`]. Unit length.
    pub fn normals_to_outer(&self, normals: &Vec3s) -> Vec3s {
        let to_inner = self.transforms().map(|step| step.to_inner.matrix3).reduce(|inner, outer| inner * outer);
        turn_normals(normals, to_inner, true)
    }
}

/// Normals go through the transpose of the matrix that takes points the other way.
fn turn_normals(normals: &Vec3s, reverse: Option<DMat3>, normalise: bool) -> Vec3s {
    let matrix = reverse.map(|matrix| matrix.transpose());
    lanes!(Vec3s: normal in normals => {
        let turned = if let Some(matrix) = &matrix { normal.times_matrix(matrix) } else { normal };
        if normalise { unit(turned) } else { turned }
    })
}

impl Wave {
    fn shape(self, ramp: Column<f64>) -> Column<f64> {
        match self {
            Self::Ramp => ramp,
            Self::Triangle => lanes!(Column<f64>: value in ramp => triangle(value)),
            Self::Sine => lanes!(Column<f64>: value in ramp => cycle(value) * 0.5 + 0.5),
            Self::Scallop => lanes!(Column<f64>: value in ramp => cycle(value * 0.5).abs()),
            Self::Cubic => lanes!(Column<f64>: value in ramp => value * value * (3.0 - value * 2.0)),
            Self::Poly(exponent) => power(&ramp, exponent.into()),
        }
    }
}
