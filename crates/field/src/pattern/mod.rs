//! Patterns: from a point, through warps and a formula, to a number between 0 and 1.

mod crackle;
mod fractal;
mod kind;
mod table;
#[cfg(test)]
mod tests;
mod tiles;
mod values;

pub use kind::{Crackle, Facets, PatternKind};
pub use table::Named;

pub(crate) use crackle::nearest_sites;

use crate::columns::map_columns;
use crate::{TextureContext, Turbulence, Warp};
use kinora_base::{Column, Content, DAffine3, DMat3, Transform, Vec3s};
use kinora_kernel::pattern::{Wave, repeat};
use kinora_kernel::vector::normalize;
use std::borrow::Cow;

/// A pattern with its modifiers, as pigments, normals, textures and densities share it.
#[derive(Clone, Debug, Content)]
pub struct Pattern {
    /// The formula. Change it with [`Self::set_kind`].
    pub kind: PatternKind,
    /// The transforms and warps in the order written. A point goes through them from last to first.
    pub warps: Vec<Warp>,
    /// The plain `turbulence` keyword, which acts after all warps wherever it was written.
    pub turbulence: Turbulence,
    /// How many times the map repeats as the value goes from 0 to 1.
    pub frequency: f32,
    /// How far the map is shifted.
    pub phase: f32,
    /// The shape that is given to the value.
    pub wave: Wave,
    /// The noise generator, from 1 to 3, or 0 for the scene's. A second `noise_generator` is combined with the first by
    /// bitwise or.
    pub generator: u8,
    /// Whether scaling a normal or a patterned texture also changes the steepness of its bumps.
    pub no_bump_scale: bool,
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
    /// Makes a pattern as its keyword alone would.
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

    /// Moves the pattern by a transform.
    pub fn transform(&mut self, by: &DAffine3) {
        match self.warps.last_mut() {
            Some(Warp::Transform(last)) => *last = last.then(by),
            _ => {
                self.warps.reserve_exact(1);
                self.warps.push(Warp::Transform(Transform::new(*by)));
            }
        }
    }

    /// Tells whether the pattern needs the context's surface.
    pub fn reads_surface(&self) -> bool {
        match &self.kind {
            PatternKind::Named(named) => named.row.reads_surface,
            PatternKind::Slope(_) | PatternKind::UvMapping => true,
            PatternKind::ColourSource(colouring) => colouring.is_over_uv(),
            PatternKind::Pigment(pigment) => pigment.reads_surface(),
            _ => false,
        }
    }

    /// Returns the pattern's values after frequency, phase and wave, which are what a map is looked up with.
    pub fn values(&self, context: TextureContext) -> Column<f64> {
        self.inner_values(context.at(&self.inner_points(context.points)))
    }

    /// Takes points through the warps and turbulence, to where the formula and the entries of a map are evaluated.
    pub(crate) fn inner_points<'a>(&self, points: &'a Vec3s) -> Cow<'a, Vec3s> {
        let mut points = crate::warp::apply_all(&self.warps, points);
        if !self.turbulence.is_zero() && !self.kind.row().is_some_and(|row| row.applies_turbulence) {
            self.turbulence.displace(points.to_mut());
        }
        points
    }

    /// Like [`Self::values`], for points that [`Self::inner_points`] returned.
    pub(crate) fn inner_values(&self, context: TextureContext) -> Column<f64> {
        let (frequency, phase) = (f64::from(self.frequency), f64::from(self.phase));
        let ramp = map_columns!(Column<f64>: raw in self.raw_values(context) => repeat(raw, frequency, phase));
        if self.wave == Wave::Ramp { ramp } else { map_columns!(Column<f64>: ramp in ramp => self.wave.apply(ramp)) }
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

    /// Takes normals into the space of its map's entries. They come out of unit length, unless `no_bump_scale` is set.
    pub fn normals_to_inner(&self, normals: &Vec3s) -> Vec3s {
        self.transform_inward(normals, !self.no_bump_scale)
    }

    pub(crate) fn transform_inward(&self, normals: &Vec3s, normalise: bool) -> Vec3s {
        let to_outer = self.transforms().rev().map(|step| step.to_outer.matrix3).reduce(|outer, inner| outer * inner);
        transform_normals(normals, to_outer, normalise)
    }

    /// Reverses [`Self::normals_to_inner`]. The normals come out of unit length.
    pub fn normals_to_outer(&self, normals: &Vec3s) -> Vec3s {
        let to_inner = self.transforms().map(|step| step.to_inner.matrix3).reduce(|inner, outer| inner * outer);
        transform_normals(normals, to_inner, true)
    }
}

/// Normals go through the transpose of the matrix that takes points the other way.
fn transform_normals(normals: &Vec3s, reverse: Option<DMat3>, normalise: bool) -> Vec3s {
    let matrix = reverse.map(|matrix| matrix.transpose());
    map_columns!(Vec3s: normal in normals => {
        let normal = if let Some(matrix) = &matrix { normal.times_matrix(matrix) } else { normal };
        if normalise { normalize(normal) } else { normal }
    })
}
