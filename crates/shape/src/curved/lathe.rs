//! Lathes: a curve of (radius, y), turned about the y axis.

use super::outline::{Outline, Region};
use super::prelude::*;
use super::spline::{SplineKind, reported_bounds};
use kinora_kernel::shape::lathe;
use kinora_kernel::shape::revolution::{RadialRay, radius_squared, ring_bounds};

/// Makes a lathe from the points of its profile, which are (radius, y).
pub fn lathe(kind: SplineKind, points: &[DVec2]) -> Result<BuiltShape, ShapeError> {
    require_finite("lathe", points.iter().all(|point| point.is_finite()))?;
    kind.require_points("lathe", points.len(), kind.points_per_segment())?;
    for (number, point) in (2..).zip(&points[1..points.len() - 1]) {
        require(point.x >= 0.0, || {
            format!("point {number} of this lathe has radius {}, but only the first and last may be negative", point.x)
        })?;
    }
    let curves: Vec<_> = kind.segments(points).collect();
    let (curve_count, reported) = (curves.len() as f64, reported_bounds(kind, &curves));
    let (extent, bore) = (ring_bounds(reported), reported.min.x);
    let region = Region::new(&curves);
    let rings = Tree::new(region.segment_bounds());
    let profile = Outline::new([region.into()]);
    let (bounds, straight) = (ring_bounds(profile.bounds()), profile.segments().all(|segment| segment.straight));
    let formula = Lathe { straight, profile, rings, curve_count, bore };
    Ok(CurvedShape { name: "lathe", source: (kind, points).digest(), bounds, extent, formula }.build())
}

#[derive(Debug)]
struct Lathe {
    profile: Outline,
    /// The tree of the rings that the profile's segments sweep.
    rings: Tree,
    curve_count: f64,
    /// The profile's least radius. Where that does not reach the axis, POV-Ray leaves a hole through the inside.
    bore: f64,
    straight: bool,
}

impl Shape for CurvedShape<Lathe> {
    name_and_bounds!();

    fn intersect(&self, rays: &RayPacket, _: NoiseSettings, hits: &mut HitPacket) -> Lanes {
        intersect_with!(self, rays, hits, MinDistance::NONE, |query| {
            let (Lathe { profile, rings, straight, .. }, ray) = (&self.formula, RadialRay::new(query));
            let (segments, mut queue) = (profile.segments_of(0), Queue::new());
            queue.push_rings(rings, &ray, query);
            while let Some(next) = queue.pop(query.t_max, |segment| segments[segment].cubics.as_flattened()) {
                lathe::intersect(&next, *straight, &ray, query);
            }
        })
    }

    fn contains(&self, points: &Points, active: Lanes, _: NoiseSettings) -> Lanes {
        contains_with!(self, points, active, |lanes, point| {
            let radius = radius_squared(point).sqrt();
            radius.simd_ge(self.formula.bore) & self.formula.profile.contains(lanes, radius, point.y)
        })
    }

    fn normals(&self, points: &Points, hits: &HitPacket, active: Lanes, _: NoiseSettings) -> Points {
        map_hits(points, hits, active, |point, hit| {
            lathe::normal(self.formula.profile.segment(hit.part as usize), point, hit.coords[0].into())
        })
    }

    fn uv(&self, point: DVec3, hit: Hit) -> Option<DVec2> {
        let Lathe { profile, curve_count, .. } = &self.formula;
        Some(lathe::uv(profile.segment(hit.part as usize), *curve_count, point, hit.coords[0].into()))
    }
}
