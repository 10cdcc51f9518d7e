//! Superellipsoids.

use super::prelude::*;
use kinora_kernel::shape::superellipsoid::Superellipsoid;

/// POV-Ray's box for a superellipsoid reaches this far along each axis.
const EXTENT: f64 = 1.0001;

/// Makes a superellipsoid from its two exponents, which are 1 for a sphere and near 0 for a box.
pub fn superellipsoid(east_west: f64, north_south: f64) -> Result<BuiltShape, ShapeError> {
    require_finite("superellipsoid", east_west.is_finite() && north_south.is_finite())?;
    let (source, formula) = ((east_west, north_south).digest(), Superellipsoid::new(east_west, north_south));
    let [bounds, extent] = [1.0, EXTENT].map(|half_size| Aabb::around(DVec3::ZERO, DVec3::splat(half_size)));
    Ok(CurvedShape { name: "superellipsoid", source, bounds, extent, formula }.build())
}

impl Shape for CurvedShape<Superellipsoid> {
    name_and_bounds!();

    fn intersect(&self, rays: &RayPacket, _: NoiseSettings, hits: &mut HitPacket) -> Lanes {
        intersect_with!(self, rays, hits, MinDistance::ALGEBRAIC, |query| self.formula.intersect(query))
    }

    fn contains(&self, points: &Points, active: Lanes, _: NoiseSettings) -> Lanes {
        contains_with!(self, points, active, |lanes, point| self.formula.contains(lanes, point))
    }

    fn normals(&self, points: &Points, _: &HitPacket, active: Lanes, _: NoiseSettings) -> Points {
        normals_with!(points, active, |lanes, point| self.formula.implicit(lanes, point).1)
    }
}
