//! Tori, and those whose tube overlaps itself with a choice of what becomes of the overlap.

use super::prelude::*;
use kinora_kernel::shape::revolution::{ring, ring_bounds};
use kinora_kernel::shape::torus::{MIN_MAJOR_RADIUS, Torus, TorusSheet, uv};

/// Makes a tube of the `minor` radius about a circle of the `major` one, which lies in the plane y = 0.
pub fn torus(major: f64, minor: f64) -> Result<BuiltShape, ShapeError> {
    require_finite("torus", major.is_finite() && minor.is_finite())?;
    if major > 0.0 && minor < 0.0 {
        let warning = "this torus is left out, because its minor radius is negative";
        return Ok(empty("torus", Aabb::EMPTY).warned(Some(warning)));
    }
    let (major, minor) = (major.abs().max(MIN_MAJOR_RADIUS * minor.abs()), minor.abs());
    let ring = ring([major - minor, major + minor], [-minor, minor]);
    let (bounds, formula) = (ring_bounds(ring), Torus { major, minor, ring: padded(ring, ring) });
    Ok(CurvedShape { name: "torus", source: (major, minor).digest(), bounds, extent: bounds, formula }.build())
}

impl Shape for CurvedShape<Torus> {
    name_and_bounds!();

    fn intersect(&self, rays: &RayPacket, _: NoiseSettings, hits: &mut HitPacket) -> Lanes {
        intersect_with!(self, rays, hits, MinDistance::ALGEBRAIC, |query| self.formula.intersect(query))
    }

    fn contains(&self, points: &Points, active: Lanes, _: NoiseSettings) -> Lanes {
        contains_with!(self, points, active, |_, point| self.formula.contains(point))
    }

    fn is_costly(&self) -> bool {
        false
    }

    fn normals(&self, points: &Points, hits: &HitPacket, active: Lanes, _: NoiseSettings) -> Points {
        map_hits(points, hits, active, |point, _| self.formula.normal(point))
    }

    fn uv(&self, point: DVec3, _: Hit) -> Option<DVec2> {
        Some(uv(self.formula.major, point))
    }
}

/// What becomes of the spindle in which a torus's tube overlaps itself.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub enum Overlap {
    /// The spindle is a hollow.
    Difference,
    /// The spindle is all that is left.
    Intersection,
    /// The spindle is solid, and has no surface.
    Merge,
    /// The spindle is solid, and has a surface.
    Union,
}

/// Makes a torus of two sheets, or a plain one if the tube is too thin to overlap.
pub fn spindle_torus(major: f64, minor: f64, overlap: Overlap) -> Result<BuiltShape, ShapeError> {
    if !(major > MIN_MAJOR_RADIUS * minor && minor > major) {
        return torus(major, minor);
    }
    let tip = (minor * minor - major * major).sqrt();
    let apple = TorusSheet::new(DVec2::X * major, minor, [-minor, minor]);
    let spindle = TorusSheet::new(DVec2::X * -major, minor, [-tip, tip]);
    let bounds = ring_bounds(if overlap == Overlap::Intersection { spindle.ring } else { apple.ring });
    let formula = SpindleTorus { major, apple, spindle, overlap };
    Ok(CurvedShape { name: "torus", source: (major, minor, overlap).digest(), bounds, extent: bounds, formula }.build())
}

#[derive(Debug)]
struct SpindleTorus {
    major: f64,
    apple: TorusSheet,
    spindle: TorusSheet,
    overlap: Overlap,
}

impl Shape for CurvedShape<SpindleTorus> {
    name_and_bounds!();

    fn intersect(&self, rays: &RayPacket, _: NoiseSettings, hits: &mut HitPacket) -> Lanes {
        intersect_with!(self, rays, hits, MinDistance::ALGEBRAIC, |query| {
            if self.formula.overlap != Overlap::Intersection {
                self.formula.apple.intersect(query);
            }
            if self.formula.overlap != Overlap::Merge {
                self.formula.spindle.intersect(query);
            }
        })
    }

    fn contains(&self, points: &Points, active: Lanes, _: NoiseSettings) -> Lanes {
        let SpindleTorus { apple, spindle, overlap, .. } = &self.formula;
        contains_with!(self, points, active, |_, point| match overlap {
            Overlap::Difference => apple.contains(point) & !spindle.contains(point),
            Overlap::Intersection => spindle.contains(point),
            Overlap::Merge | Overlap::Union => apple.contains(point),
        })
    }

    fn is_costly(&self) -> bool {
        false
    }

    fn normals(&self, points: &Points, hits: &HitPacket, active: Lanes, _: NoiseSettings) -> Points {
        let SpindleTorus { apple, spindle, overlap, .. } = &self.formula;
        map_hits(points, hits, active, |point, _| match overlap {
            _ if apple.distance(point) < spindle.distance(point) => apple.normal(point),
            Overlap::Difference => -spindle.normal(point),
            _ => spindle.normal(point),
        })
    }

    fn uv(&self, point: DVec3, _: Hit) -> Option<DVec2> {
        Some(uv(self.formula.major, point))
    }
}
