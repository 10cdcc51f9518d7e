//! Eggs: two spheres, joined by the inner sheet of a torus.

use super::prelude::*;
use kinora_kernel::shape::revolution::{ring, ring_bounds};
use kinora_kernel::shape::{ovus::Ovus, torus::TorusSheet};

/// Makes an egg. The spheres' centres lie `distance` apart, and the side's profile is an arc of `arc_radius` that touches both.
pub fn ovus([bottom, top]: [f64; 2], distance: Option<f64>, arc_radius: Option<f64>) -> Result<BuiltShape, ShapeError> {
    let (rise, arc_radius) = (distance.unwrap_or(bottom), arc_radius.unwrap_or(2.0 * bottom.max(top)));
    require_finite("ovus", [bottom, top, rise, arc_radius].iter().all(|length| length.is_finite()))?;
    require(bottom >= 0.0 && top >= 0.0, || format!("an ovus needs positive radii, but these are {bottom} and {top}"))?;
    require(rise >= 0.0, || format!("an ovus needs a positive distance, but this is {rise}"))?;
    let just_a_sphere = Some("this ovus is just a sphere, because one of its spheres holds the other");
    if top >= bottom + rise {
        return Ok(BuiltShape::of(Primitive::Sphere { centre: DVec3::Y * rise, radius: top }).warned(just_a_sphere));
    }
    let least = (bottom + top + rise) / 2.0;
    require(arc_radius >= least, || format!("this ovus needs a `radius` of at least {least}, but has {arc_radius}"))?;
    if bottom > top + rise {
        return Ok(BuiltShape::of(Primitive::Sphere { centre: DVec3::ZERO, radius: bottom }).warned(just_a_sphere));
    }
    let (to_bottom, to_top) = (arc_radius - bottom, arc_radius - top);
    let height = (to_bottom * to_bottom - to_top * to_top + rise * rise) / (2.0 * rise);
    let offset = (to_bottom * to_bottom - height * height).max(0.0).sqrt();
    let joints = [-height * bottom / to_bottom, rise + (rise - height) * top / to_top];
    let side = TorusSheet::new(DVec2::new(-offset, height), arc_radius, joints);
    let bounds = ring_bounds(ring([0.0, arc_radius - offset], [-bottom, rise + top]));
    let (source, formula) = ([bottom, top, rise, arc_radius].digest(), Ovus { bottom, top, rise, side });
    Ok(CurvedShape { name: "ovus", source, bounds, extent: bounds, formula }.build())
}

impl Shape for CurvedShape<Ovus> {
    name_and_bounds!();

    fn intersect(&self, rays: &RayPacket, _: NoiseSettings, hits: &mut HitPacket) -> Lanes {
        intersect_with!(self, rays, hits, MinDistance::NONE, |query| self.formula.intersect(query))
    }

    fn contains(&self, points: &Points, active: Lanes, _: NoiseSettings) -> Lanes {
        contains_with!(self, points, active, |_, point| self.formula.contains(point))
    }

    fn normals(&self, points: &Points, hits: &HitPacket, active: Lanes, _: NoiseSettings) -> Points {
        map_hits(points, hits, active, |point, _| self.formula.normal(point))
    }

    fn uv(&self, point: DVec3, _: Hit) -> Option<DVec2> {
        Some(self.formula.uv(point))
    }
}
