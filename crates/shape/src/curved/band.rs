//! An arc of a circle, turned about the y axis: one sheet of a torus whose tube overlaps itself.

use super::beam::Beam;
use super::ring::{Passage, ring};
use super::roots::Roots;
use super::shape::{outward, padding};
use super::torus::torus_quartic;
use fearless_simd::{f64x8, mask64x8, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{Aabb, DVec2, DVec3, Triple};

#[derive(Debug)]
pub struct Band {
    /// The arc's centre, as radius and height. Beyond the axis it makes a spindle, and on this side an apple.
    centre: DVec2,
    pub radius: f64,
    pub heights: [f64; 2],
    /// Holds the surface, without padding.
    pub ring: Aabb,
}

#[inline(always)]
pub fn lowered<S: Simd>(point: Triple<f64x8<S>>, by: f64) -> Triple<f64x8<S>> {
    Triple { y: point.y - by, ..point }
}

impl Band {
    pub fn new(centre: DVec2, radius: f64, heights: [f64; 2]) -> Self {
        // With the centre on the axis the two sheets would coincide, and rounding would decide each ray.
        let centre = if centre.x.abs() < 1e-5 * radius { centre.with_x(-1e-5 * radius) } else { centre };
        let below_widest = centre.y - centre.y.max(heights[0]).min(heights[1]);
        let widest = centre.x + (radius * radius - below_widest * below_widest).max(0.0).sqrt();
        Self { centre, radius, heights, ring: ring([0.0, widest], heights) }
    }

    /// Offers the beam the first crossing of each of `lanes`.
    #[simd]
    pub fn search<S: Simd>(&self, lanes: mask64x8<S>, beam: &mut Beam<S>) {
        let [stretch, _] = Passage::of(beam).through(beam, &self.ring.grown(padding(self.ring)));
        let mut lanes = lanes & beam.reaches(stretch);
        let entry = lowered(beam.at(stretch.entry), self.centre.y);
        let quartic = torus_quartic([self.centre.x, self.radius], entry, beam.direction, stretch.length());
        let mut roots = Roots::new(lanes, quartic);
        while let Some((found, share)) = roots.next(lanes) {
            let distance = stretch.entry + stretch.length() * share;
            let point = lowered(beam.at(distance), self.centre.y);
            // On the torus this is twice the centre's radius times the point's, with the sign of the sheet.
            let excess = point.dot(point) + (self.centre.x * self.centre.x - self.radius * self.radius);
            let on_sheet = (excess * self.centre.x.signum()).simd_ge(-1e-12 * self.radius * self.radius);
            beam.offer(found & on_sheet, distance);
            lanes = found & !on_sheet;
        }
    }

    #[inline(always)]
    pub fn contains<S: Simd>(&self, point: Triple<f64x8<S>>) -> mask64x8<S> {
        let (across, up) = ((point.x * point.x + point.z * point.z).sqrt() - self.centre.x, point.y - self.centre.y);
        point.y.simd_ge(self.heights[0])
            & point.y.simd_le(self.heights[1])
            & (across * across + up * up).simd_le(self.radius * self.radius)
    }

    pub fn normal(&self, point: DVec3) -> DVec3 {
        point.with_y(point.y - self.centre.y) - outward(point) * self.centre.x
    }

    /// How far a point lies off the arc's circle.
    pub fn distance(&self, point: DVec3) -> f64 {
        (DVec2::new(point.with_y(0.0).length(), point.y).distance(self.centre) - self.radius).abs()
    }
}
