//! Polygons: flat loops of straight edges, filled by the even–odd rule.

use super::outline::{Outline, Region, SAME_POINT, straight_loops};
use super::prelude::*;

/// POV-Ray thickens a box by this much on each side if it is thinner than this.
const THIN: f64 = 1e-3;

/// Makes a polygon. A loop ends where its first point recurs.
pub fn polygon(points: &[DVec3]) -> Result<BuiltShape, ShapeError> {
    require_finite("polygon", points.iter().all(|point| point.is_finite()))?;
    require(points.len() >= 3, || format!("a polygon needs at least 3 points, but this has {}", points.len()))?;
    let bounds = Aabb::of_points(points.iter().copied());
    let dropped = |warning| Ok(empty("polygon", thickened(bounds)).warned(Some(warning)));
    let Some(to_plane) = frame(points) else {
        return dropped("this polygon is left out, because its points lie on one line");
    };
    let in_plane = points.iter().map(|&point| to_plane.transform_point3(point));
    if in_plane.clone().any(|point| point.z.abs() > SAME_POINT + 1e-14 * bounds.magnitude()) {
        return dropped("this polygon is left out, because its points do not lie in one plane");
    }
    let (edges, was_open) = straight_loops(&in_plane.map(DVec3::truncate).collect::<Vec<_>>());
    let formula = Polygon { outline: Outline::new([Region::new(&edges).into()]), to_plane, points: points.into() };
    let built = CurvedShape { name: "polygon", source: points.digest(), bounds, extent: bounds, formula }.build();
    Ok(built.warned(was_open.then_some("this polygon does not end where it began, so it was closed")))
}

/// Returns a rigid map that takes the points to z = 0. The first three that are not in line decide which side is +z.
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

impl Shape for CurvedShape<Polygon> {
    name_and_bounds!(no_extent);

    fn intersect(&self, rays: &RayPacket, _: NoiseSettings, hits: &mut HitPacket) -> Lanes {
        intersect_with!(self, rays, hits, MinDistance::NONE, |query| {
            let origin = query.origin.times_affine(&self.formula.to_plane);
            let direction = query.direction.times_matrix(&self.formula.to_plane.matrix3);
            let t = -origin.z / direction.z;
            let (lanes, point) = (query.active & query.in_range(t), origin + direction * t);
            if lanes.any_true() {
                query.commit(self.formula.outline.contains(lanes, point.x, point.y), t);
            }
        })
    }

    fn normals(&self, points: &Points, hits: &HitPacket, active: Lanes, _: NoiseSettings) -> Points {
        map_hits(points, hits, active, |_, _| self.formula.to_plane.matrix3.row(2))
    }

    fn has_inside(&self) -> bool {
        false
    }

    fn extent(&self, to_world: &DAffine3) -> Aabb {
        thickened(Aabb::of_points(self.formula.points.iter().map(|&point| to_world.transform_point3(point))))
    }
}
