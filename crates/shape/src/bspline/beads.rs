//! Rays against fibres and points, which are both beads: balls, some joined to the next by a tapering tube.

use super::Nearest;
use crate::bvh::reach;
use crate::lanes::{Octet, Points, broadcast, halves, point_of, set_point, splat};
use crate::{Bvh, Crossing, Crossings, Goal, Lanes, Packet, each_lane};
use fearless_simd::{f64x8, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{Aabb, DVec2, DVec3, vectorized};

/// Long tubes get several boxes, of about this many radii in length, while there are no more than `BOX_BUDGET`.
const BOX_LENGTH: f64 = 12.0;
const BOX_BUDGET: usize = 1 << 19;

#[derive(Clone, Copy, Debug)]
pub(super) struct Bead {
    pub centre: DVec3,
    pub radius: f64,
    pub uv: DVec2,
    pub is_joined: bool,
}

/// A bead, and the one that its tube leads to or else itself. A crossing's first coordinate is its share of the way.
#[inline(always)]
pub(super) fn link(beads: &[Bead], number: usize) -> [&Bead; 2] {
    [&beads[number], &beads[number + usize::from(beads[number].is_joined)]]
}

#[derive(Debug)]
pub(super) struct BeadIndex(Bvh);

impl BeadIndex {
    pub fn new(beads: &[Bead]) -> Self {
        let most = (BOX_BUDGET / beads.len().max(1)).clamp(1, 8);
        let boxes_of = |number: usize| {
            let [from, to] = link(beads, number);
            let pieces = ((from.centre.distance(to.centre) / (BOX_LENGTH * from.radius)) as usize).clamp(1, most);
            let end = move |piece: usize| from.centre.lerp(to.centre, piece as f64 / pieces as f64);
            (0..pieces).map(move |piece| (number, Aabb::new(end(piece), end(piece + 1)).grown(from.radius)))
        };
        let boxes: Vec<_> = (0..beads.len()).flat_map(boxes_of).collect();
        Self(Bvh::numbered(boxes.len(), |place| boxes[place]))
    }

    pub fn search(&self, beads: &[Bead], rays: &Packet, goal: Goal, found: &mut Crossings) -> Lanes {
        vectorized!(simd => self.search_with(simd, beads, rays, Nearest::new(rays, goal, found)))
    }

    #[simd]
    fn search_with<S: Simd>(&self, simd: S, beads: &[Bead], rays: &Packet, mut nearest: Nearest) -> Lanes {
        let Some((mut walk, root)) = self.0.start(simd, rays, rays.active) else { return 0 };
        walk.run(
            root,
            nearest.goal,
            #[inline(always)]
            |part, lanes| {
                let mut any = 0;
                for half in halves(simd, lanes) {
                    let rays = half.load_rays(rays, lanes, None);
                    let (distances, shares) = cross(simd, link(beads, part as usize), &rays);
                    let crossed = half.lanes(rays.spans(distances));
                    for lane in each_lane(crossed) {
                        let coords = [shares[lane % 8] as f32, 0.0];
                        nearest.offer(lane, Crossing { distance: distances[lane % 8], part, coords });
                    }
                    any |= crossed;
                }
                if any == 0 { None } else { Some(reach(simd, &nearest.far)) }
            },
        );
        nearest.crossed
    }
}

/// The first crossing past `near`, or infinity, and its share of the way along the tube.
#[inline(always)]
fn cross<S: Simd>(simd: S, [from, to]: [&Bead; 2], rays: &Octet<S>) -> (f64x8<S>, f64x8<S>) {
    // Measuring from where the ray passes the bead keeps thin fibres precise from afar.
    let (offset, speed) = (rays.origin - broadcast(simd, from.centre), rays.direction.dot(rays.direction));
    let passing = -offset.dot(rays.direction) / speed;
    let offset = offset + rays.direction.scaled(passing);
    let clearance = offset.dot(offset) - from.radius * from.radius;
    let (mut best, mut best_share) = (splat(simd, f64::INFINITY), splat(simd, 0.0));
    let depth = (-clearance / speed).sqrt();
    for distance in [passing + depth, passing - depth] {
        best = distance.simd_gt(rays.near).select(distance, best);
    }
    let axis = to.centre - from.centre;
    let length_squared = axis.length_squared();
    if length_squared > 1e-8 * from.radius * from.radius {
        let per_axis = broadcast(simd, axis / length_squared);
        let (share, climb, taper) = (offset.dot(per_axis), rays.direction.dot(per_axis), to.radius - from.radius);
        let (stretch, lean) = (length_squared + taper * taper, from.radius * taper);
        let square = speed - climb * climb * stretch;
        let linear = -climb * (share * stretch + lean);
        let constant = clearance - share * (share * stretch + 2.0 * lean);
        let root = (linear * linear - square * constant).sqrt();
        for step in [(root - linear) / square, (-root - linear) / square] {
            let (distance, share) = (passing + step, share + climb * step);
            let nearer = distance.simd_gt(rays.near) & distance.simd_lt(best) & share.simd_ge(0.0) & share.simd_le(1.0);
            (best, best_share) = (nearer.select(distance, best), nearer.select(share, best_share));
        }
    }
    (best, best_share)
}

pub(super) fn normals(beads: &[Bead], points: &Points, crossings: &Crossings, active: Lanes) -> Points {
    let mut normals = Points::default();
    for lane in each_lane(active) {
        let ([from, to], share) = (link(beads, crossings.part[lane] as usize), crossings.coords[0][lane]);
        let (axis, taper) = (to.centre - from.centre, to.radius - from.radius);
        let mut normal = point_of(points, lane) - from.centre - axis * f64::from(share);
        if share > 0.0 && taper != 0.0 {
            normal -= axis * (normal.length() * taper / axis.length_squared());
        }
        set_point(&mut normals, lane, normal);
    }
    normals
}

pub(super) fn uv(beads: &[Bead], crossing: Crossing) -> DVec2 {
    let [from, to] = link(beads, crossing.part as usize);
    from.uv.lerp(to.uv, crossing.coords[0].into())
}
