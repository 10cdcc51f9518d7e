//! A tube about a circle in the plane y = 0.

use super::beam::{Beam, BlindSpot, Stretch};
use super::ring::{Passage, box_around, ring};
use super::roots::{Roots, squared};
use super::shape::{Curved, Shape, normals_singly, nothing, outward, padding};
use super::{BuiltShape, ShapeError, require_finite};
use crate::lanes::Points;
use crate::{Crossing, Crossings, Lanes};
use fearless_simd::{f64x8, mask64x8, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{Aabb, Content, DVec2, DVec3, Triple, math};
use std::f64::consts::TAU;

pub fn torus(major: f64, minor: f64) -> Result<BuiltShape, ShapeError> {
    require_finite("torus", major.is_finite() && minor.is_finite())?;
    if major > 0.0 && minor < 0.0 {
        return Ok(
            nothing("torus", Aabb::EMPTY).warned(Some("this torus is left out, because its minor radius is negative"))
        );
    }
    // Without a major radius the two sheets of the surface would coincide, and rounding would decide each ray.
    let (major, minor) = (major.abs().max(1e-5 * minor.abs()), minor.abs());
    let ring = ring([major - minor, major + minor], [-minor, minor]);
    let bounds = box_around(ring);
    let body = Torus { major, minor, ring: ring.grown(padding(ring)) };
    Ok(Shape { name: "torus", source: (major, minor).digest(), bounds, extent: bounds, body }.made())
}

#[derive(Debug)]
struct Torus {
    major: f64,
    minor: f64,
    ring: Aabb,
}

/// A torus's equation as a polynomial of the share of `stretch`, for rays that are at `entry` when it begins.
///
/// The form (|p|² − R² − r²)² + 4R²(y² − r²) keeps its digits even when the tube is thin.
#[inline(always)]
pub fn torus_quartic<S: Simd>(
    [major, minor]: [f64; 2],
    entry: Triple<f64x8<S>>,
    direction: Triple<f64x8<S>>,
    length: f64x8<S>,
) -> [f64x8<S>; 5] {
    let shell =
        [entry.dot(entry) - (major * major + minor * minor), entry.dot(direction) * length * 2.0, length * length];
    let mut quartic: [_; 5] = squared(&shell);
    let (height, rise) = (entry.y * (2.0 * major), direction.y * length * (2.0 * major));
    quartic[0] += height * height - 4.0 * major * major * minor * minor;
    quartic[1] += height * rise * 2.0;
    quartic[2] += rise * rise;
    quartic
}

impl Curved for Torus {
    fn blind_spot(&self) -> BlindSpot {
        BlindSpot::ALGEBRAIC
    }

    #[simd]
    fn search<S: Simd>(&self, lanes: mask64x8<S>, beam: &mut Beam<S>) {
        let [front, back] = Passage::of(beam).through(beam, &self.ring);
        let has_front = front.exists();
        for (stretch, lanes) in [(Stretch::choose(has_front, front, back), lanes), (back, lanes & has_front)] {
            let lanes = lanes & beam.reaches(stretch);
            if lanes.any_true() {
                let radii = [self.major, self.minor];
                let quartic = torus_quartic(radii, beam.at(stretch.entry), beam.direction, stretch.length());
                if let Some((found, share)) = Roots::new(lanes, quartic).next(lanes) {
                    beam.offer(found, stretch.entry + stretch.length() * share);
                }
            }
        }
    }

    #[inline(always)]
    fn contains<S: Simd>(&self, _: mask64x8<S>, point: Triple<f64x8<S>>) -> mask64x8<S> {
        let across = (point.x * point.x + point.z * point.z).sqrt() - self.major;
        (across * across + point.y * point.y).simd_le(self.minor * self.minor)
    }

    fn normals(&self, points: &Points, crossings: &Crossings, active: Lanes) -> Points {
        normals_singly(points, crossings, active, |point, _| point - outward(point) * self.major)
    }

    fn uv(&self, point: DVec3, _: Crossing) -> Option<DVec2> {
        Some(torus_uv(self.major, point))
    }
}

pub fn torus_uv(major: f64, point: DVec3) -> DVec2 {
    let across = point.with_y(0.0).length() - major;
    0.5 + DVec2::new(-math::atan2(point.z, point.x), math::atan2(point.y, across)) / TAU
}
