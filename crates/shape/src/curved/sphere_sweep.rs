//! Sphere sweeps: the union of all the spheres along a spline of centres and radii.

use super::prelude::*;
use super::spline::{Bezier, SplineKind};
use glam::DVec4;
use kinora_kernel::shape::sphere_sweep::{Segment, intersect_curved, intersect_straight};

/// How far a segment may stray from a straight one, as a share of its radius. The choice trades more segments for
/// tighter bounds.
const STRAIGHTNESS: f64 = 0.08;
/// The most times that a segment is halved to straighten it.
const MAX_HALVINGS: u32 = 5;
/// A segment counts as longer by this share of its radius, so that one which hardly moves is not halved for ever.
const MIN_LENGTH: f64 = 0.05;
/// A segment's bounding cylinder is wider by this factor, to allow for rounding.
const CYLINDER_PADDING: f64 = 1.001;

/// Makes a sweep of spheres, which are (centre, radius). Hits nearer than `tolerance` are ignored.
pub fn sphere_sweep(kind: SplineKind, spheres: &[(DVec3, f64)], tolerance: f64) -> Result<BuiltShape, ShapeError> {
    let points: Vec<DVec4> = spheres.iter().map(|&(centre, radius)| centre.extend(radius)).collect();
    require_finite("sphere_sweep", tolerance.is_finite() && points.iter().all(|point| point.is_finite()))?;
    kind.require_points("sphere_sweep", points.len(), kind.points_per_segment())?;
    let mut curves = Vec::new();
    kind.segments(&points).for_each(|curve| cut(curve, MAX_HALVINGS, &mut curves));
    let tree = Tree::new(curves.iter().map(|curve| around(&curve.0, 1.0)).enumerate());
    let (bounds, extent) = (tree.bounds, around(&points, if kind == SplineKind::Cubic { 2.0 } else { 1.0 }));
    let segments = curves.into_iter().map(segment).collect();
    let formula = SphereSweep { segments, tree, straight: kind == SplineKind::Linear, tolerance };
    Ok(CurvedShape { name: "sphere_sweep", source: (kind, points, tolerance).digest(), bounds, extent, formula }
        .build())
}

fn around(spheres: &[DVec4], swelling: f64) -> Aabb {
    let boxes = spheres.iter().map(|sphere| Aabb::around(sphere.truncate(), DVec3::splat(sphere.w * swelling)));
    boxes.fold(Aabb::EMPTY, Aabb::union)
}

/// Returns how far the control points lie from those of a straight segment with the same ends, and the largest radius.
fn stray_and_radius(curve: Bezier<DVec4>) -> (f64, f64) {
    let line = Bezier::line(curve.0[0], curve.0[3]);
    let stray = curve.0[1].distance(line.0[1]).max(curve.0[2].distance(line.0[2]));
    (stray, curve.0.iter().fold(0.0, |most, sphere| sphere.w.abs().max(most)))
}

fn cut(curve: Bezier<DVec4>, halvings: u32, segments: &mut Vec<Bezier<DVec4>>) {
    let (stray, radius) = stray_and_radius(curve);
    if halvings > 0 && stray > STRAIGHTNESS * radius.min(curve.0[0].distance(curve.0[3]) + MIN_LENGTH * radius) {
        for half in curve.split(0.5) {
            cut(half, halvings - 1, segments);
        }
    } else {
        segments.push(curve);
    }
}

fn segment(curve: Bezier<DVec4>) -> Segment {
    let (polynomial, (stray, radius)) = (curve.polynomial(), stray_and_radius(curve));
    let cubics = [0, 1, 2, 3].map(|axis| polynomial.map(|coefficient| coefficient[axis]));
    Segment {
        cubics,
        chord: (curve.0[3] - curve.0[0]).truncate(),
        bounding_radius: (radius + stray) * CYLINDER_PADDING,
    }
}

#[derive(Debug)]
struct SphereSweep {
    segments: Vec<Segment>,
    tree: Tree,
    straight: bool,
    tolerance: f64,
}

impl SphereSweep {
    /// Commits where `lanes` enter segments beyond `exit`, which is a distance, a segment and a parameter on it.
    /// Returns the lanes that are within a segment there, and moves their `exit` to where they leave the last such one.
    #[simd]
    fn advance<S: Simd>(&self, lanes: mask64x8<S>, exit: &mut [f64x8<S>; 3], query: &mut Query8<S>) -> mask64x8<S> {
        let (cursor, mut queue) = (exit[0], Queue::new());
        self.tree.traverse(
            #[inline(always)]
            |bounds, segment| {
                let interval = query.clip(bounds);
                let near = lanes & query.reaches(interval) & interval.exit.simd_ge(cursor);
                let enter = near.any_true();
                if enter && let Some(segment) = segment {
                    queue.push(near & self.segments[segment].may_enter(query), interval, segment);
                }
                enter
            },
        );
        while let Some(next) = queue.pop(query.t_max, |segment| self.segments[segment].cubics.as_flattened()) {
            let span =
                if self.straight { intersect_straight(&next, query) } else { intersect_curved(&next, cursor, query) };
            let ahead = span.entry[0].simd_gt(cursor);
            query.commit_part(next.lanes & ahead, span.entry[0], next.part, span.entry[1]);
            let further = next.lanes & !ahead & span.exit[0].simd_gt(exit[0]);
            *exit = select(further, [span.exit[0], next.part, span.exit[1]], *exit);
        }
        exit[0].simd_gt(cursor)
    }

    #[inline(always)]
    fn intersect<S: Simd>(&self, query: &mut Query8<S>) {
        let (t_max, mut exit) = (query.t_max, [query.splat(0.0); 3]);
        let inside = self.advance(query.active, &mut exit, query);
        // Only the outer surface counts, so a ray within goes from segment to segment until none holds it.
        let mut moving = inside;
        for _ in 1..self.segments.len() {
            moving &= exit[0].simd_lt(t_max);
            if !moving.any_true() {
                break;
            }
            query.reset(moving, exit[0]);
            moving = self.advance(moving, &mut exit, query);
        }
        query.reset(inside, t_max);
        query.commit_part(inside, exit[0], exit[1], exit[2]);
    }
}

impl Shape for CurvedShape<SphereSweep> {
    name_and_bounds!();

    fn intersect(&self, rays: &RayPacket, _: NoiseSettings, hits: &mut HitPacket) -> Lanes {
        let ignored = MinDistance { object: 0.0, world: self.formula.tolerance };
        intersect_with!(self, rays, hits, ignored, |query| self.formula.intersect(query))
    }

    fn contains(&self, points: &Points, active: Lanes, _: NoiseSettings) -> Lanes {
        contains_with!(self, points, active, |lanes, point| {
            let mut outside = lanes;
            self.formula.tree.traverse(
                #[inline(always)]
                |bounds, segment| {
                    let near = outside & Cuboid(*bounds).contains(point);
                    let enter = near.any_true();
                    if enter && let Some(segment) = segment {
                        outside &= !self.formula.segments[segment].contains(near, point);
                    }
                    enter
                },
            );
            !outside
        })
    }

    fn normals(&self, points: &Points, hits: &HitPacket, active: Lanes, _: NoiseSettings) -> Points {
        map_hits(points, hits, active, |point, hit| {
            self.formula.segments[hit.part as usize].normal(point, hit.coords[0].into())
        })
    }
}
