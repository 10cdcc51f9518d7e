//! Rays against rings about the y axis, which bound all shapes of revolution.

use super::beam::{Beam, Stretch};
use super::tree::Queue;
use fearless_simd::{f64x8, mask64x8, prelude::*};
use kinora_base::{Aabb, DVec3};

/// How rays pass the y axis: at distance `s` the squared radius is `gap + spread * (s - closest)²`.
pub struct Passage<S: Simd> {
    pub closest: f64x8<S>,
    pub gap: f64x8<S>,
    pub spread: f64x8<S>,
    reciprocal_spread: f64x8<S>,
}

/// A ring is a rectangle of (radius, y), turned about the axis. These are its least and greatest radii.
#[inline(always)]
fn radii(ring: &Aabb) -> (f64, f64) {
    let larger = |a: f64, b: f64| if a > b { a } else { b };
    (larger(larger(ring.min.x, -ring.max.x), 0.0), larger(ring.max.x, -ring.min.x))
}

pub fn ring(radii: [f64; 2], heights: [f64; 2]) -> Aabb {
    Aabb { min: DVec3::new(radii[0], heights[0], 0.0), max: DVec3::new(radii[1], heights[1], 0.0) }
}

pub fn box_around(ring: Aabb) -> Aabb {
    let (_, outer) = radii(&ring);
    Aabb { min: DVec3::new(-outer, ring.min.y, -outer), max: DVec3::new(outer, ring.max.y, outer) }
}

impl<S: Simd> Passage<S> {
    #[inline(always)]
    pub fn of(beam: &Beam<S>) -> Self {
        let (origin, direction) = (beam.origin, beam.direction);
        let spread = (direction.x * direction.x + direction.z * direction.z).max(1e-60);
        let reciprocal_spread = 1.0 / spread;
        let closest = -(origin.x * direction.x + origin.z * direction.z) * reciprocal_spread;
        let point = beam.at(closest);
        Self { closest, gap: point.x * point.x + point.z * point.z, spread, reciprocal_spread }
    }

    #[inline(always)]
    pub fn squared_radius(&self, distance: f64x8<S>) -> f64x8<S> {
        let past = distance - self.closest;
        self.gap + self.spread * past * past
    }

    /// The squared radius as a polynomial of the share of `stretch`.
    #[inline(always)]
    pub fn squared_radius_over(&self, stretch: Stretch<S>) -> [f64x8<S>; 3] {
        let rate = self.spread * stretch.length();
        [self.squared_radius(stretch.entry), rate * (stretch.entry - self.closest) * 2.0, rate * stretch.length()]
    }

    #[inline(always)]
    fn level_with(beam: &Beam<S>, ring: &Aabb) -> Stretch<S> {
        Stretch::slab(beam.origin.y, beam.reciprocal.y, ring.min.y, ring.max.y).overlap(beam.whole())
    }

    /// Where rays lie within a ring before its hole, and after it. Rays that miss the hole have only the first.
    #[inline(always)]
    pub fn through(&self, beam: &Beam<S>, ring: &Aabb) -> [Stretch<S>; 2] {
        let (inner, outer) = radii(ring);
        let (inner, outer) = (inner * inner - self.gap, outer * outer - self.gap);
        let (holed, never) = (inner.simd_gt(0.0), beam.all(f64::INFINITY));
        let half_hole = (inner.max(0.0) * self.reciprocal_spread).sqrt();
        let half_chord = outer.simd_gt(0.0).select((outer.max(0.0) * self.reciprocal_spread).sqrt(), -never);
        let chord = Stretch { entry: self.closest - half_chord, exit: self.closest + half_chord };
        let solid = Self::level_with(beam, ring).overlap(chord);
        [
            Stretch { exit: solid.exit.min(holed.select(self.closest - half_hole, never)), ..solid },
            Stretch { entry: solid.entry.max(holed.select(self.closest + half_hole, never)), ..solid },
        ]
    }

    /// A step of [`Tree::walk`](super::tree::Tree::walk) over rings, which queues the pieces that `lanes` may cross.
    #[inline(always)]
    pub fn visit(
        &self,
        lanes: mask64x8<S>,
        beam: &Beam<S>,
        queue: &mut Queue<S>,
        ring: &Aabb,
        piece: Option<usize>,
    ) -> bool {
        let (level, (inner, outer)) = (Self::level_with(beam, ring), radii(ring));
        let lanes = lanes & beam.reaches(level);
        if !lanes.any_true() {
            return false;
        }
        let least = self.squared_radius(self.closest.max(level.entry).min(level.exit));
        let most = self.squared_radius(level.entry).max(self.squared_radius(level.exit));
        let lanes = lanes & least.simd_le(outer * outer) & most.simd_ge(inner * inner);
        let enter = lanes.any_true();
        if enter && let Some(piece) = piece {
            for stretch in self.through(beam, ring) {
                queue.push(lanes & beam.reaches(stretch), stretch, piece);
            }
        }
        enter
    }
}
