//! Lemons: cones whose side bulges in an arc.

use super::prelude::*;
use kinora_kernel::shape::{lemon::Lemon, revolution::ring_bounds, torus::TorusSheet};

/// Makes a lemon from the centres and radii of its ends, and the radius of its side's arc.
pub fn lemon(ends: [DVec3; 2], radii: [f64; 2], arc_radius: f64, open: bool) -> Result<BuiltShape, ShapeError> {
    let length = ends[0].distance(ends[1]);
    require_finite("lemon", (length + radii[0] + radii[1] + arc_radius).is_finite())?;
    require(radii[0].min(radii[1]).min(arc_radius) >= 0.0, || "a lemon cannot have a negative radius".into())?;
    if length < crate::analytic::MIN_LENGTH {
        return Err(ShapeError::NoLength("lemon"));
    }
    // The arc's centre lies square to the middle of its chord, and not short of the axis.
    let (middle, half_chord) =
        (DVec2::new(radii[0] + radii[1], length) / 2.0, DVec2::new(radii[1] - radii[0], length) / 2.0);
    let inward = half_chord.perp().normalize();
    let (wanted, least) = ((arc_radius * arc_radius - half_chord.length_squared()).sqrt(), middle.x / -inward.x);
    let centre = middle + inward * wanted.max(least);
    let side = TorusSheet::new(centre, centre.distance(DVec2::X * radii[0]), [0.0, length]);
    let warning = (side.radius > arc_radius * (1.0 + 1e-9))
        .then_some("this lemon's inner radius is too small, so the least that fits is used");

    let (bounds, source) = (ring_bounds(side.ring), (length, radii, arc_radius, open).digest());
    let formula = Lemon { side, caps: (!open).then_some(radii) };
    let built = CurvedShape { name: "lemon", source, bounds, extent: bounds, formula }.build();
    let axis = (ends[1] - ends[0]) / length;
    let across = axis.any_orthonormal_vector();
    let placement = Some(DAffine3::from_cols(across, axis, across.cross(axis), ends[0]));
    Ok(BuiltShape { placement, warning, ..built })
}

impl Shape for CurvedShape<Lemon> {
    name_and_bounds!();

    fn intersect(&self, rays: &RayPacket, _: NoiseSettings, hits: &mut HitPacket) -> Lanes {
        intersect_with!(self, rays, hits, MinDistance::NONE, |query| self.formula.intersect(query))
    }

    fn contains(&self, points: &Points, active: Lanes, _: NoiseSettings) -> Lanes {
        contains_with!(self, points, active, |_, point| self.formula.side.contains(point))
    }

    fn normals(&self, points: &Points, hits: &HitPacket, active: Lanes, _: NoiseSettings) -> Points {
        map_hits(points, hits, active, |point, _| self.formula.normal(point))
    }
}
