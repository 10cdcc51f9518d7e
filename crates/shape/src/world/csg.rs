//! CSG by point tests: a hit counts if the other operands of each group above its leaf agree.

use super::{Prim, World};
use crate::analytic::driver::{self, HitLanes};
use crate::prelude::*;
use crate::{Bvh, Operation};
use kinora_base::{random, with_stack};
use kinora_kernel::shape::cuboid::Cuboid;
use std::ops::Range;

/// Fewer operands are quicker to test in turn than through a BVH. This and the next two numbers are estimates of where
/// an index starts to pay.
const INDEXED_FROM: usize = 4;
/// A group with more operands than this is large, and worth arranging with care.
const FEW_OPERANDS: usize = 32;
/// In a large group, a BVH is no help with an operand whose box fills more than this share of the group's.
const MAX_LOCAL_SHARE: f64 = 0.25;
/// A ray gives up on a shape whose hits have been rejected so often.
const MAX_REJECTIONS: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Member {
    Leaf(u32),
    /// A leaf of a `clipped_by` or `bounded_by` solid, which is never seen.
    Limit(u32),
    Group(u32),
}

#[derive(Debug)]
pub(super) struct Group {
    pub operation: Operation,
    pub operands: Operands,
    pub bounded_by: Vec<BoundingSolid>,
    pub parent: Option<u32>,
    pub first_leaf: u32,
}

/// A `bounded_by` solid.
#[derive(Debug)]
pub(super) struct BoundingSolid {
    pub solid: Member,
    /// Its leaves, among the world's limits.
    pub limits: Range<usize>,
}

/// A solid with boxes that hold all of its inside and all of its outside.
#[derive(Clone, Copy, Debug)]
pub(super) struct Operand {
    pub member: Member,
    pub inside: Aabb,
    pub outside: Aabb,
    /// Whether testing a point costs much more than testing a box.
    pub costly: bool,
}

/// A group's operands. One of them decides a point: it is in a union if it is in one, and out of an intersection if it
/// is out of one.
#[derive(Debug, Default)]
pub(super) struct Operands {
    decided_by_outside: bool,
    /// The operands that are tested in turn. The costly ones come last.
    listed: Box<[Member]>,
    /// For each costly one, the boxes of its inside and of its outside.
    boxes: Box<[[Aabb; 2]]>,
    indexed: Option<Box<Indexed>>,
}

/// The operands that can decide only the points in a box, such as the holes of a difference.
#[derive(Debug)]
struct Indexed {
    members: Box<[Member]>,
    bvh: Bvh,
}

/// Shuffles a large group. A loop writes neighbours one after another, so in that order those which decide a point
/// would often all come late, and the first few would say little about the bounds of the whole.
pub(super) fn shuffle(operands: &mut [Operand]) {
    let Some(later) = operands.get_mut(FEW_OPERANDS..) else { return };
    for place in 1..later.len() {
        later.swap(place, random::mix(0, place as u32) as usize % (place + 1));
    }
}

impl Operands {
    /// Arranges operands for point tests. `whole` holds the inside of their group.
    pub fn new(operation: Operation, operands: &[Operand], whole: Aabb) -> Self {
        let decided_by_outside = operation == Operation::Intersection;
        let region = |operand: &Operand| if decided_by_outside { operand.outside } else { operand.inside };
        let volume = |bounds: Aabb| bounds.size().max(DVec3::ZERO).element_product();
        let is_large = operands.len() > FEW_OPERANDS;
        let fills_group =
            |region: Aabb| is_large && volume(region.intersection(whole)) > MAX_LOCAL_SHARE * volume(whole);
        let is_local = |operand: &Operand| !region(operand).is_unbounded() && !fills_group(region(operand));
        let has_index = operands.iter().filter(|operand| is_local(operand)).count() >= INDEXED_FROM;
        let (local, mut listed): (Vec<&Operand>, Vec<_>) =
            operands.iter().partition(|operand| has_index && is_local(operand));
        listed.sort_by_key(|operand| operand.costly);
        let members =
            |operands: &[&Operand]| -> Box<[Member]> { operands.iter().map(|operand| operand.member).collect() };
        let indexed = has_index.then(|| {
            let bvh = Bvh::from_fn(local.len(), |operand| region(local[operand]));
            Box::new(Indexed { members: members(&local), bvh })
        });
        let costly = &listed[listed.partition_point(|operand| !operand.costly)..];
        let boxes = costly.iter().map(|operand| [operand.inside, operand.outside]).collect();
        Self { decided_by_outside, listed: members(&listed), boxes, indexed }
    }

    pub fn len(&self) -> usize {
        self.listed.len() + self.indexed.as_ref().map_or(0, |indexed| indexed.members.len())
    }

    pub fn members(&self) -> impl Iterator<Item = Member> {
        self.listed.iter().chain(self.indexed.iter().flat_map(|indexed| indexed.members.iter())).copied()
    }

    /// Visits the operands that may decide some of the points. The visitor returns the lanes that need no more.
    pub fn each_near(&self, points: &Points, lanes: Lanes, visit: &mut dyn FnMut(Member, Lanes) -> Lanes) {
        for &member in &self.listed {
            visit(member, lanes);
        }
        if let Some(Indexed { members, bvh }) = self.indexed.as_deref() {
            bvh.traverse_points(points, lanes, &mut |operand, lanes| visit(members[operand], lanes));
        }
    }
}

#[inline(always)]
fn in_box<S: Simd>(simd: S, bounds: &Aabb, points: &Points, lanes: Lanes) -> Lanes {
    driver::contains(simd, None, points, lanes, &Cuboid(*bounds))
}

impl World {
    #[simd]
    pub(super) fn member_contains<S: Simd>(&self, simd: S, member: Member, points: &Points, lanes: Lanes) -> Lanes {
        let prim = match member {
            Member::Leaf(leaf) => &self.leaves[leaf as usize],
            Member::Limit(limit) => &self.limits[limit as usize],
            Member::Group(group) => {
                let operands = &self.groups[group as usize].operands;
                let decided = with_stack(|| self.decided(simd, operands, None, points, lanes));
                return if operands.decided_by_outside { lanes & !decided } else { decided };
            }
        };
        let inside = prim.geometry.contains(simd, points, lanes, self.noise);
        if prim.inverted { lanes & !inside } else { inside }
    }

    /// Returns the points that some operand other than `skipped` decides.
    #[simd]
    pub(super) fn decided<S: Simd>(
        &self,
        simd: S,
        operands: &Operands,
        skipped: Option<Member>,
        points: &Points,
        lanes: Lanes,
    ) -> Lanes {
        let flip = if operands.decided_by_outside { Lanes::MAX } else { 0 };
        let mut open = lanes;
        let first_costly = operands.listed.len() - operands.boxes.len();
        for (place, &member) in operands.listed.iter().enumerate() {
            if Some(member) == skipped {
                continue;
            }
            let (mut asked, mut inside) = (open, 0);
            if let Some([around_inside, around_outside]) = operands.boxes.get(place.wrapping_sub(first_costly)) {
                asked = in_box(simd, around_inside, points, open);
                inside = asked & !in_box(simd, around_outside, points, asked);
                asked &= !inside;
            }
            if asked != 0 {
                inside |= self.member_contains(simd, member, points, asked);
            }
            open &= !(inside ^ flip);
            if open == 0 {
                return lanes;
            }
        }
        let Some(Indexed { members, bvh }) = operands.indexed.as_deref() else { return lanes & !open };
        bvh.traverse_points_with(simd, points, open, &mut |operand, asked| {
            let member = members[operand];
            let decided = if Some(member) == skipped {
                0
            } else {
                asked & (self.member_contains(simd, member, points, asked) ^ flip)
            };
            open &= !decided;
            decided
        });
        lanes & !open
    }

    /// Finds, on each of `lanes`, the first hit on a primitive that counts.
    #[inline(always)]
    pub(super) fn intersect_prim<S: Simd>(
        &self,
        simd: S,
        (member, prim): (Member, &Prim),
        rays: &mut RayPacket,
        lanes: Lanes,
        hits: &mut HitPacket,
    ) -> HitLanes {
        if prim.filtered {
            // A hit that does not count may hide one that does, so the hits are needed in order.
            let mode = std::mem::take(&mut rays.mode);
            let found = self.intersect_filtered(simd, (member, prim), rays, lanes, hits);
            rays.mode = mode;
            found
        } else {
            prim.geometry.intersect(simd, rays, lanes, self.noise, hits)
        }
    }

    #[simd]
    fn intersect_filtered<S: Simd>(
        &self,
        simd: S,
        (member, prim): (Member, &Prim),
        rays: &mut RayPacket,
        lanes: Lanes,
        hits: &mut HitPacket,
    ) -> HitLanes {
        let found = prim.geometry.intersect(simd, rays, lanes, self.noise, hits);
        if found.lanes == 0 {
            return found;
        }
        let mut accepted = self.accepted(simd, member, prim.parent, rays, (&hits.distance, found.lanes));
        let (mut rejected, mut more) = (found.more & !accepted, found.more & accepted);
        if rejected == 0 {
            return HitLanes { lanes: accepted, more };
        }

        debug_assert!(rays.rejected == [0; PACKET], "the rejections of an earlier shape were left behind");
        let t_min = rays.t_min;
        let mut later = *hits;
        for _ in 0..MAX_REJECTIONS {
            for half in halves(simd, rejected) {
                half.store_lanes(&mut rays.t_min, rejected, half.load(&later.distance));
            }
            if !prim.geometry.is_in_place() {
                for lane in each_lane(rejected) {
                    rays.rejected[lane] = rays.rejected[lane].saturating_add(1);
                }
            }
            let found = prim.geometry.intersect(simd, rays, rejected, self.noise, &mut later);
            let accepted_now = if found.lanes == 0 {
                0
            } else {
                self.accepted(simd, member, prim.parent, rays, (&later.distance, found.lanes))
            };
            for half in halves(simd, accepted_now) {
                half.store_lanes(&mut hits.distance, accepted_now, half.load(&later.distance));
            }
            hits.copy_parts(simd, &later, accepted_now);
            accepted |= accepted_now;
            (rejected, more) = (found.more & !accepted_now, more | found.more & accepted_now);
            if rejected == 0 {
                break;
            }
        }
        (rays.t_min, rays.rejected) = (t_min, [0; PACKET]);
        HitLanes { lanes: accepted, more }
    }

    /// Returns which hits of a member count, given all the groups above it.
    #[simd]
    fn accepted<S: Simd>(
        &self,
        simd: S,
        mut member: Member,
        mut parent: Option<u32>,
        rays: &RayPacket,
        (distances, mut lanes): (&[f64; PACKET], Lanes),
    ) -> Lanes {
        let mut points = Points::default();
        for half in Half::both(simd) {
            half.store_vectors(&mut points, rays.load(half, lanes, None).at(half.load(distances)));
        }
        while let Some(number) = parent.filter(|_| lanes != 0) {
            let group = &self.groups[number as usize];
            if group.operation != Operation::Union {
                lanes &= !self.decided(simd, &group.operands, Some(member), &points, lanes);
            }
            for bound in &group.bounded_by {
                // A ray that reaches a point inside the bounding solid has surely met it.
                let doubtful = lanes & !self.member_contains(simd, bound.solid, &points, lanes);
                if doubtful != 0 {
                    lanes &= !with_stack(|| self.missing_bound(simd, bound, rays, doubtful));
                }
            }
            (member, parent) = (Member::Group(number), group.parent);
        }
        lanes
    }

    /// Returns the rays that neither start in a bounding solid nor hit it.
    #[simd]
    fn missing_bound<S: Simd>(&self, simd: S, bound: &BoundingSolid, rays: &RayPacket, mut lanes: Lanes) -> Lanes {
        lanes &= !self.member_contains(simd, bound.solid, &rays.origin, lanes);
        debug_assert!(rays.mode == TraceMode::ClosestHit);
        let mut whole =
            RayPacket { t_min: [0.0; PACKET], t_max: [f64::INFINITY; PACKET], rejected: [0; PACKET], ..*rays };
        for limit in bound.limits.clone() {
            if lanes != 0 {
                let prim = (Member::Limit(limit as u32), &self.limits[limit]);
                lanes &= !self.intersect_filtered(simd, prim, &mut whole, lanes, &mut HitPacket::default()).lanes;
            }
        }
        lanes
    }
}
