//! Surfaces of revolution whose squared radius is a cubic spline of the height.

use super::prelude::*;
use super::spline::Bezier;
use kinora_kernel::shape::revolution::{RadialRay, ring, ring_bounds};
use kinora_kernel::shape::sor::{self, Segment};

/// Makes a `sor` from points of (radius, y). The first and last only set the slope at the ends.
pub fn sor(points: &[DVec2], open: bool) -> Result<BuiltShape, ShapeError> {
    require_finite("sor", points.iter().all(|point| point.is_finite()))?;
    require(points.len() >= 4, || format!("a sor needs at least 4 points, but this has {}", points.len()))?;
    for (number, point) in (1..).zip(points) {
        require(point.x >= 0.0, || format!("point {number} of this sor has the negative radius {}", point.x))?;
    }
    let (mut segments, mut rings) = (Vec::new(), Vec::new());
    for (number, &[before, low, high, after]) in (2..).zip(points.array_windows()) {
        let next = number + 1;
        require(high.y > low.y, || format!("point {next} of this sor must be higher than point {number}"))?;
        require(before.y != high.y && after.y != low.y, || {
            format!("this sor has no slope at point {number} or {next}: the points on either side are at one height")
        })?;
        let handle = |radius: f64, across: DVec2| 2.0 * radius * across.x / across.y * (high.y - low.y) / 3.0;
        let (start, end) = (low.x * low.x, high.x * high.x);
        let squares = Bezier([start, start + handle(low.x, high - before), end - handle(high.x, after - low), end]);
        rings.push(ring(squares.range().map(|square| square.max(0.0).sqrt()), [low.y, high.y]));
        let [a, b, c, d] = squares.polynomial();
        segments.push([a, b, c, d, low.y, 1.0 / (high.y - low.y)]);
    }
    let tree = Tree::new(rings.into_iter().enumerate());
    let bounds = ring_bounds(tree.bounds);
    let formula = Sor { segments, tree, ends: [points[1], points[points.len() - 2]], open };
    Ok(CurvedShape { name: "sor", source: (points, open).digest(), bounds, extent: bounds, formula }.build())
}

#[derive(Debug)]
struct Sor {
    segments: Vec<Segment>,
    tree: Tree,
    ends: [DVec2; 2],
    open: bool,
}

impl Shape for CurvedShape<Sor> {
    name_and_bounds!();

    fn intersect(&self, rays: &RayPacket, _: NoiseSettings, hits: &mut HitPacket) -> Lanes {
        intersect_with!(self, rays, hits, MinDistance::NONE, |query| {
            let (Sor { segments, tree, ends, open }, ray) = (&self.formula, RadialRay::new(query));
            if !open {
                sor::intersect_cap(ends[0], 0, &ray, query);
                sor::intersect_cap(ends[1], 1, &ray, query);
            }
            let mut queue = Queue::new();
            queue.push_rings(tree, &ray, query);
            while let Some(next) = queue.pop(query.t_max, |segment| &segments[segment]) {
                sor::intersect(&next, &ray, query);
            }
        })
    }

    fn contains(&self, points: &Points, active: Lanes, _: NoiseSettings) -> Lanes {
        contains_with!(self, points, active, |lanes, point| {
            let Sor { segments, tree, ends, .. } = &self.formula;
            let lanes = lanes & point.y.simd_ge(ends[0].y) & point.y.simd_le(ends[1].y);
            let mut inside = mask64x8::splat(lanes.token(), false);
            tree.traverse(
                #[inline(always)]
                |ring, segment| {
                    let level = lanes & point.y.simd_ge(ring.min.y) & point.y.simd_le(ring.max.y);
                    if let Some(segment) = segment {
                        inside |= level & sor::contains(&segments[segment], point);
                    }
                    level.any_true()
                },
            );
            inside
        })
    }

    fn normals(&self, points: &Points, hits: &HitPacket, active: Lanes, _: NoiseSettings) -> Points {
        let segments = &self.formula.segments;
        map_hits(points, hits, active, |point, hit| {
            sor::normal(segments, point, hit.part as usize, hit.coords[0].into())
        })
    }

    fn uv(&self, point: DVec3, hit: Hit) -> Option<DVec2> {
        Some(sor::uv(&self.formula.segments, &self.formula.ends, point, hit.part as usize, hit.coords[0].into()))
    }
}
