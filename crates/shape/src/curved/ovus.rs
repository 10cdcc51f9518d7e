//! An egg: two spheres, joined by a band from the inner sheet of a spindle torus.

use super::band::{Band, lowered};
use super::beam::Beam;
use super::ring::{box_around, ring};
use super::roots::quadratic_roots;
use super::shape::{Curved, Shape, normals_singly, turn};
use super::{BuiltShape, ShapeError, require, require_finite};
use crate::lanes::Points;
use crate::{Crossing, Crossings, Lanes, Primitive};
use fearless_simd::{f64x8, mask64x8, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{Content, DVec2, DVec3, Triple, math};
use std::f64::consts::PI;

/// The spheres' centres lie `distance` apart, and the band's profile is an arc of `arc_radius` that touches both.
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
    let band = Band::new(DVec2::new(-offset, height), arc_radius, joints);
    let bounds = box_around(ring([0.0, arc_radius - offset], [-bottom, rise + top]));
    let (source, body) = ([bottom, top, rise, arc_radius].digest(), Ovus { bottom, top, rise, band });
    Ok(Shape { name: "ovus", source, bounds, extent: bounds, body }.made())
}

#[derive(Debug)]
struct Ovus {
    bottom: f64,
    top: f64,
    rise: f64,
    band: Band,
}

impl Curved for Ovus {
    #[simd]
    fn search<S: Simd>(&self, lanes: mask64x8<S>, beam: &mut Beam<S>) {
        let joints = self.band.heights;
        for (height, radius, joint, side) in
            [(0.0, self.bottom, joints[0], -1.0), (self.rise, self.top, joints[1], 1.0)]
        {
            let start = lowered(beam.origin, height);
            let (met, distances) =
                quadratic_roots([start.dot(start) - radius * radius, start.dot(beam.direction), beam.all(1.0)]);
            for distance in distances {
                beam.offer(lanes & met & ((beam.at(distance).y - joint) * side).simd_ge(0.0), distance);
            }
        }
        self.band.search(lanes, beam);
    }

    #[inline(always)]
    fn contains<S: Simd>(&self, _: mask64x8<S>, point: Triple<f64x8<S>>) -> mask64x8<S> {
        let from_top = lowered(point, self.rise);
        point.dot(point).simd_le(self.bottom * self.bottom)
            | from_top.dot(from_top).simd_le(self.top * self.top)
            | self.band.contains(point)
    }

    fn normals(&self, points: &Points, crossings: &Crossings, active: Lanes) -> Points {
        normals_singly(points, crossings, active, |point, _| match point.y {
            y if y <= self.band.heights[0] => point,
            y if y >= self.band.heights[1] => point.with_y(y - self.rise),
            _ => self.band.normal(point),
        })
    }

    fn uv(&self, point: DVec3, _: Crossing) -> Option<DVec2> {
        let latitude = math::atan2(point.y - self.top / 2.0, point.with_y(0.0).length());
        Some(DVec2::new(turn(point), 0.5 + latitude / PI))
    }
}
