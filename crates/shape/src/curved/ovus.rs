//! An egg: two spheres, joined by a band from the inner sheet of a spindle torus.

use super::beam::Beam;
use super::ring::{Passage, box_around, ring};
use super::roots::{Roots, quadratic_roots};
use super::shape::{Curved, Shape, Vectors, normals_singly, outward, padding, turn};
use super::torus::torus_quartic;
use super::{Made, ShapeError, require, require_finite};
use crate::{Crossing, Crossings, Lanes, Primitive};
use fearless_simd::{f64x8, mask64x8, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{Aabb, Content, DVec2, DVec3, Triple, math};
use std::f64::consts::PI;

pub fn ovus(bottom: f64, top: f64) -> Result<Made, ShapeError> {
    require_finite("ovus", bottom.is_finite() && top.is_finite())?;
    require(bottom >= 0.0 && top >= 0.0, || format!("an ovus needs positive radii, but these are {bottom} and {top}"))?;
    if top >= 2.0 * bottom {
        return Ok(Made {
            primitive: Primitive::Sphere { centre: DVec3::Y * bottom, radius: top },
            warning: Some("this ovus is just a sphere, because its top radius is at least twice its bottom radius"),
        });
    }
    // The band's profile is an arc that touches both spheres, about a point on the far side of the axis.
    let arc_radius = 2.0 * bottom.max(top);
    let (to_bottom, to_top) = (arc_radius - bottom, arc_radius - top);
    let arc_height = (to_bottom * to_bottom - to_top * to_top + bottom * bottom) / (2.0 * bottom);
    let arc_offset = (to_bottom * to_bottom - arc_height * arc_height).max(0.0).sqrt();
    let joints = [-arc_height * bottom / to_bottom, bottom + (bottom - arc_height) * top / to_top];
    let widest = arc_radius - arc_offset;
    let band = ring([0.0, widest], joints);
    let bounds = box_around(ring([0.0, widest], [-bottom, bottom + top]));
    let body = Ovus { bottom, top, arc_radius, arc_height, arc_offset, joints, band: band.grown(padding(bounds)) };
    Ok(Shape { name: "ovus", source: (bottom, top).digest(), bounds, extent: bounds, body }.made())
}

#[derive(Debug)]
struct Ovus {
    bottom: f64,
    top: f64,
    arc_radius: f64,
    arc_height: f64,
    arc_offset: f64,
    /// The heights at which the band meets the spheres.
    joints: [f64; 2],
    band: Aabb,
}

#[inline(always)]
fn lowered<S: Simd>(point: Triple<f64x8<S>>, by: f64) -> Triple<f64x8<S>> {
    Triple { y: point.y - by, ..point }
}

impl Curved for Ovus {
    #[simd]
    fn search<S: Simd>(&self, lanes: mask64x8<S>, beam: &mut Beam<S>) {
        for (height, radius, joint, side) in
            [(0.0, self.bottom, self.joints[0], -1.0), (self.bottom, self.top, self.joints[1], 1.0)]
        {
            let start = lowered(beam.origin, height);
            let (met, distances) =
                quadratic_roots([start.dot(start) - radius * radius, start.dot(beam.direction), beam.all(1.0)]);
            for distance in distances {
                beam.offer(lanes & met & ((beam.at(distance).y - joint) * side).simd_ge(0.0), distance);
            }
        }
        let [stretch, _] = Passage::of(beam).through(beam, &self.band);
        let mut lanes = lanes & beam.reaches(stretch);
        let entry = lowered(beam.at(stretch.entry), self.arc_height);
        let quartic = torus_quartic([self.arc_offset, self.arc_radius], entry, beam.direction, stretch.length());
        let mut roots = Roots::new(lanes, quartic);
        while let Some((found, share)) = roots.next(lanes) {
            let distance = stretch.entry + stretch.length() * share;
            let point = lowered(beam.at(distance), self.arc_height);
            let inner_sheet = (point.dot(point) + self.arc_offset * self.arc_offset)
                .simd_le(self.arc_radius * self.arc_radius * (1.0 + 1e-12));
            beam.offer(found & inner_sheet, distance);
            lanes = found & !inner_sheet;
        }
    }

    #[inline(always)]
    fn contains<S: Simd>(&self, _: mask64x8<S>, point: Triple<f64x8<S>>) -> mask64x8<S> {
        let from_top = lowered(point, self.bottom);
        let (across, up) =
            ((point.x * point.x + point.z * point.z).sqrt() + self.arc_offset, point.y - self.arc_height);
        let in_band = point.y.simd_ge(self.joints[0]) & point.y.simd_le(self.joints[1]);
        point.dot(point).simd_le(self.bottom * self.bottom)
            | from_top.dot(from_top).simd_le(self.top * self.top)
            | (in_band & (across * across + up * up).simd_le(self.arc_radius * self.arc_radius))
    }

    fn normals(&self, points: &Vectors, crossings: &Crossings, active: Lanes) -> Vectors {
        normals_singly(points, crossings, active, |point, _| match point.y {
            y if y <= self.joints[0] => point,
            y if y >= self.joints[1] => point.with_y(y - self.bottom),
            y => point.with_y(y - self.arc_height) + outward(point) * self.arc_offset,
        })
    }

    fn uv(&self, point: DVec3, _: Crossing) -> Option<DVec2> {
        let latitude = math::atan2(point.y - self.top / 2.0, point.with_y(0.0).length());
        Some(DVec2::new(turn(point), 0.5 + latitude / PI))
    }
}
