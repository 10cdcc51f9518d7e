//! What is left of a shape that POV-Ray ignores.

use super::prelude::*;

#[derive(Debug)]
struct Empty;

/// Makes a shape with an extent, but neither surface nor inside.
pub fn empty(name: &'static str, extent: Aabb) -> BuiltShape {
    CurvedShape { name, source: extent.digest(), bounds: Aabb::EMPTY, extent, formula: Empty }.build()
}

impl Shape for CurvedShape<Empty> {
    name_and_bounds!();

    fn intersect(&self, _: &RayPacket, _: NoiseSettings, _: &mut HitPacket) -> Lanes {
        0
    }

    fn contains(&self, _: &Points, _: Lanes, _: NoiseSettings) -> Lanes {
        0
    }

    fn normals(&self, points: &Points, _: &HitPacket, _: Lanes, _: NoiseSettings) -> Points {
        *points
    }
}
