//! Rays against fibres, hair and points. All are vertices with a radius, some joined to the next by a tapering tube.

use super::ClosestHits;
use crate::Bvh;
use crate::bvh::rounded_t_max;
use crate::prelude::*;
use kinora_kernel::shape::{sphere::Sphere, tube};

/// Long tubes get several boxes, of about this many radii in length. The choice trades memory for tighter boxes.
const BOX_LENGTH: f64 = 12.0;
/// Tubes get several boxes only while there are no more than this many in all.
const BOX_BUDGET: usize = 1 << 19;

/// A point, or a vertex of a fibre or a hair.
#[derive(Clone, Copy, Debug)]
pub struct CurveVertex {
    /// Its place and thickness.
    pub ball: Sphere,
    /// The place on the surface that it belongs to.
    pub uv: DVec2,
    /// Whether a tube leads from it to the next vertex.
    pub is_joined: bool,
}

/// Returns a vertex, and the one that its tube leads to or else itself. A hit's first coordinate is its share of the way.
#[inline(always)]
fn link(vertices: &[CurveVertex], number: usize) -> [&CurveVertex; 2] {
    [&vertices[number], &vertices[number + usize::from(vertices[number].is_joined)]]
}

#[inline(always)]
fn balls(vertices: &[CurveVertex], number: usize) -> [&Sphere; 2] {
    let [from, to] = link(vertices, number);
    [&from.ball, &to.ball]
}

#[derive(Debug)]
pub(super) struct CurveBvh(Bvh);

impl CurveBvh {
    pub fn new(vertices: &[CurveVertex]) -> Self {
        let most = (BOX_BUDGET / vertices.len().max(1)).clamp(1, 8);
        let boxes_of = |number: usize| {
            let [from, to] = balls(vertices, number);
            let pieces = ((from.centre.distance(to.centre) / (BOX_LENGTH * from.radius)) as usize).clamp(1, most);
            let end = move |piece: usize| from.centre.lerp(to.centre, piece as f64 / pieces as f64);
            (0..pieces).map(move |piece| (number, Aabb::new(end(piece), end(piece + 1)).grown(from.radius)))
        };
        let boxes: Vec<_> = (0..vertices.len()).flat_map(boxes_of).collect();
        Self(Bvh::numbered(boxes.len(), |place| boxes[place]))
    }

    #[simd]
    pub fn search<S: Simd>(
        &self,
        simd: S,
        vertices: &[CurveVertex],
        rays: &RayPacket,
        mut closest: ClosestHits,
    ) -> Lanes {
        let Some((mut traversal, root)) = self.0.start(simd, rays, rays.active) else { return 0 };
        traversal.run(
            root,
            #[inline(always)]
            |part, lanes| {
                let mut any = 0;
                for half in halves(simd, lanes) {
                    let rays = rays.load(half, lanes, None);
                    let (distances, shares) = tube::intersect(balls(vertices, part as usize), &rays);
                    let hit_lanes = half.lanes(rays.in_range(distances));
                    for lane in each_lane(hit_lanes) {
                        let coords = [shares[lane % 8] as f32, 0.0];
                        closest.commit(lane, Hit { distance: distances[lane % 8], part, coords });
                    }
                    any |= hit_lanes;
                }
                if any == 0 { None } else { Some(rounded_t_max(simd, &closest.t_max)) }
            },
        );
        closest.hit_lanes
    }
}

pub(super) fn normals(vertices: &[CurveVertex], points: &Points, hits: &HitPacket, active: Lanes) -> Points {
    map_hits(points, hits, active, |point, hit| {
        tube::normal(balls(vertices, hit.part as usize), point, hit.coords[0].into())
    })
}

pub(super) fn uv(vertices: &[CurveVertex], hit: Hit) -> DVec2 {
    let [from, to] = link(vertices, hit.part as usize);
    from.uv.lerp(to.uv, hit.coords[0].into())
}
