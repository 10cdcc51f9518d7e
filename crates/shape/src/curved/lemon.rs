//! A cone whose side bulges in an arc.

use super::band::Band;
use super::beam::Beam;
use super::ring::box_around;
use super::shape::{Curved, Shape, normals_singly};
use super::{BuiltShape, ShapeError, require, require_finite};
use crate::lanes::Points;
use crate::{Crossings, Lanes};
use fearless_simd::{f64x8, mask64x8, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{Content, DAffine3, DVec2, DVec3, Triple};

pub fn lemon(ends: [DVec3; 2], radii: [f64; 2], arc_radius: f64, open: bool) -> Result<BuiltShape, ShapeError> {
    let length = ends[0].distance(ends[1]);
    require_finite("lemon", (length + radii[0] + radii[1] + arc_radius).is_finite())?;
    require(radii[0].min(radii[1]).min(arc_radius) >= 0.0, || "a lemon cannot have a negative radius".into())?;
    if length < 1e-10 {
        return Err(ShapeError::NoLength("lemon"));
    }
    // The arc's centre lies square to the middle of its chord, and not short of the axis.
    let (middle, half_chord) =
        (DVec2::new(radii[0] + radii[1], length) / 2.0, DVec2::new(radii[1] - radii[0], length) / 2.0);
    let inward = half_chord.perp().normalize();
    let (wanted, least) = ((arc_radius * arc_radius - half_chord.length_squared()).sqrt(), middle.x / -inward.x);
    let centre = middle + inward * wanted.max(least);
    let band = Band::new(centre, centre.distance(DVec2::X * radii[0]), [0.0, length]);
    let warning = (band.radius > arc_radius * (1.0 + 1e-9))
        .then_some("this lemon's inner radius is too small, so the least that fits is used");

    let (bounds, source) = (box_around(band.ring), (length, radii, arc_radius, open).digest());
    let made = Shape { name: "lemon", source, bounds, extent: bounds, body: Lemon { band, radii, open } }.made();
    let axis = (ends[1] - ends[0]) / length;
    let across = axis.any_orthonormal_vector();
    let placement = Some(DAffine3::from_cols(across, axis, across.cross(axis), ends[0]));
    Ok(BuiltShape { placement, warning, ..made })
}

#[derive(Debug)]
struct Lemon {
    band: Band,
    radii: [f64; 2],
    open: bool,
}

impl Curved for Lemon {
    #[simd]
    fn search<S: Simd>(&self, lanes: mask64x8<S>, beam: &mut Beam<S>) {
        for (height, radius) in self.band.heights.into_iter().zip(self.radii).filter(|_| !self.open) {
            let distance = (height - beam.origin.y) * beam.reciprocal.y;
            let point = beam.at(distance);
            beam.offer(lanes & (point.x * point.x + point.z * point.z).simd_lt(radius * radius), distance);
        }
        self.band.search(lanes, beam);
    }

    #[inline(always)]
    fn contains<S: Simd>(&self, _: mask64x8<S>, point: Triple<f64x8<S>>) -> mask64x8<S> {
        self.band.contains(point)
    }

    fn normals(&self, points: &Points, crossings: &Crossings, active: Lanes) -> Points {
        normals_singly(points, crossings, active, |point, _| match self.band.distance(point) {
            to_side if point.y.abs() < to_side => -DVec3::Y,
            to_side if (point.y - self.band.heights[1]).abs() < to_side => DVec3::Y,
            _ => self.band.normal(point),
        })
    }
}
