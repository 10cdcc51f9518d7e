//! Flat loops of straight edges, filled by the even–odd rule.

use super::beam::Beam;
use super::outline::{Outline, SAME_POINT, straight_loops};
use super::shape::{Curved, Shape, nothing};
use super::{BuiltShape, ShapeError, require, require_finite};
use crate::lanes::Points;
use crate::{Crossings, Lanes, PACKET};
use fearless_simd::{f64x8, mask64x8, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{Aabb, Content, DAffine3, DMat3, DVec3, Triple};

/// POV-Ray thickens a box by this much on each side if it is thinner than this.
const THIN: f64 = 1e-3;

pub fn polygon(points: &[DVec3]) -> Result<BuiltShape, ShapeError> {
    require_finite("polygon", points.iter().all(|point| point.is_finite()))?;
    require(points.len() >= 3, || format!("a polygon needs at least 3 points, but this has {}", points.len()))?;
    let bounds = Aabb::of_points(points.iter().copied());
    let dropped = |warning| Ok(nothing("polygon", thickened(bounds)).warned(Some(warning)));
    let Some(to_plane) = frame(points) else {
        return dropped("this polygon is left out, because its points lie on one line");
    };
    let in_plane = points.iter().map(|&point| to_plane.transform_point3(point));
    if in_plane.clone().any(|point| point.z.abs() > SAME_POINT + 1e-14 * bounds.magnitude()) {
        return dropped("this polygon is left out, because its points do not lie in one plane");
    }
    let (edges, was_open) = straight_loops(&in_plane.map(DVec3::truncate).collect::<Vec<_>>());
    let body = Polygon { outline: Outline::new(&[edges]), to_plane, points: points.into() };
    let made = Shape { name: "polygon", source: points.digest(), bounds, extent: bounds, body }.made();
    Ok(made.warned(was_open.then_some("this polygon does not end where it began, so it was closed")))
}

/// A rigid map that takes the points to z = 0. The first three that are not in line decide which side is +z.
fn frame(points: &[DVec3]) -> Option<DAffine3> {
    let offsets = || points.iter().map(|&point| point - points[0]);
    let longest = |a: &DVec3, b: &DVec3| a.length_squared().total_cmp(&b.length_squared());
    let first_edge = offsets().find(|offset| offset.length() > SAME_POINT)?.normalize();
    let side = offsets().map(|offset| first_edge.cross(offset)).find(|normal| normal.length() > SAME_POINT)?;
    // The points that lie furthest apart give the most accurate plane.
    let across = offsets().max_by(longest)?.normalize();
    let normal = offsets().map(|offset| across.cross(offset)).max_by(longest)?.try_normalize()?;
    let normal = normal * normal.dot(side).signum();
    let turn = DMat3::from_cols(across, normal.cross(across), normal).transpose();
    Some(DAffine3::from_mat3_translation(turn, -(turn * points[0])))
}

fn thickened(bounds: Aabb) -> Aabb {
    let margin = DVec3::select(bounds.size().cmplt(DVec3::splat(THIN)), DVec3::splat(THIN), DVec3::ZERO);
    Aabb { min: bounds.min - margin, max: bounds.max + margin }
}

#[derive(Debug)]
struct Polygon {
    outline: Outline,
    to_plane: DAffine3,
    points: Box<[DVec3]>,
}

impl Curved for Polygon {
    const HAS_INSIDE: bool = false;

    #[simd]
    fn search<S: Simd>(&self, lanes: mask64x8<S>, beam: &mut Beam<S>) {
        let origin = beam.origin.times_affine(&self.to_plane);
        let direction = beam.direction.times_matrix(&self.to_plane.matrix3);
        let distance = -origin.z / direction.z;
        let lanes = lanes & beam.wants(distance);
        if lanes.any_true() {
            let point = origin + direction.scaled(distance);
            beam.offer(self.outline.contains(lanes, point.x, point.y), distance);
        }
    }

    fn contains<S: Simd>(&self, lanes: mask64x8<S>, _: Triple<f64x8<S>>) -> mask64x8<S> {
        mask64x8::splat(lanes.token(), false)
    }

    fn normals(&self, _: &Points, _: &Crossings, _: Lanes) -> Points {
        Triple::from(self.to_plane.matrix3.row(2)).map(|component| [component; PACKET])
    }

    fn extent(&self, _: Aabb, placed: &DAffine3) -> Aabb {
        thickened(Aabb::of_points(self.points.iter().map(|&point| placed.transform_point3(point))))
    }
}
