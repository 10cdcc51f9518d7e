//! CSG by point tests: a crossing counts if the other operands of each group above its leaf agree.

use super::{Part, World};
use crate::basic::{self, Cuboid};
use crate::lanes::{Half, Points, halves};
use crate::{Bvh, Crossings, Goal, Lanes, Operation, PACKET, Packet, each_lane};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use kinora_base::{Aabb, DVec3, random, with_stack};
use std::ops::Range;

/// Fewer operands are quicker to test in turn than through a BVH.
const INDEXED_FROM: usize = 4;
/// More operands than this make a throng, which is worth arranging with care.
const FEW_OPERANDS: usize = 32;
/// In a throng, a BVH is no help with an operand whose box fills more than this share of its group's.
const BULKY_SHARE: f64 = 0.25;
/// A ray gives up on a shape whose crossings have been refused so often.
const REFUSAL_LIMIT: usize = 10_000;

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
    pub gates: Vec<Gate>,
    pub parent: Option<u32>,
    pub first_leaf: u32,
}

/// A `bounded_by` solid.
#[derive(Debug)]
pub(super) struct Gate {
    pub solid: Member,
    /// Its leaves, among the world's limits.
    pub limits: Range<usize>,
}

/// A solid with boxes that hold all of its inside and all of its outside.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounded {
    pub member: Member,
    pub inside: Aabb,
    pub outside: Aabb,
    /// Whether testing a point costs much more than testing a box.
    pub costly: bool,
}

/// One operand settles a point: it is in a union if it is in one, and out of an intersection if it is out of one.
#[derive(Debug, Default)]
pub(super) struct Operands {
    settled_by_outside: bool,
    listed: Vec<Bounded>,
    /// Those that can settle only the points in a box, such as the holes of a difference.
    indexed: Vec<Member>,
    bvh: Bvh,
}

/// Mixes up a throng. A loop writes neighbours one after another, so in that order those which settle a point would
/// often all come late, and the first few would say little about the bounds of the whole.
pub(super) fn shuffle(operands: &mut [Bounded]) {
    let Some(later) = operands.get_mut(FEW_OPERANDS..) else { return };
    for place in 1..later.len() {
        later.swap(place, random::mix(0, place as u32) as usize % (place + 1));
    }
}

impl Operands {
    /// `whole` holds the inside of their group.
    pub fn new(operation: Operation, mut listed: Vec<Bounded>, whole: Aabb) -> Self {
        let settled_by_outside = operation == Operation::Intersection;
        let region = |operand: &Bounded| if settled_by_outside { operand.outside } else { operand.inside };
        let volume = |bounds: Aabb| bounds.size().max(DVec3::ZERO).element_product();
        let is_throng = listed.len() > FEW_OPERANDS;
        let is_bulky = |region: Aabb| is_throng && volume(region.intersection(whole)) > BULKY_SHARE * volume(whole);
        let is_local = |operand: &Bounded| !region(operand).is_unbounded() && !is_bulky(region(operand));
        let mut local = Vec::new();
        if listed.iter().filter(|operand| is_local(operand)).count() >= INDEXED_FROM {
            local.extend(listed.extract_if(.., |operand| is_local(operand)));
        }
        listed.sort_by_key(|operand| operand.costly);
        listed.shrink_to_fit();
        let bvh = Bvh::from_fn(local.len(), |operand| region(&local[operand]));
        Self { settled_by_outside, listed, indexed: local.iter().map(|operand| operand.member).collect(), bvh }
    }

    pub fn len(&self) -> usize {
        self.listed.len() + self.indexed.len()
    }

    /// Visits the operands that may settle some of the points. The visitor returns the lanes that need no more.
    pub fn each_near(&self, points: &Points, lanes: Lanes, visit: &mut dyn FnMut(Member, Lanes) -> Lanes) {
        self.listed.iter().for_each(|operand| _ = visit(operand.member, lanes));
        self.bvh.traverse_points(points, lanes, &mut |operand, lanes| visit(self.indexed[operand], lanes));
    }
}

impl World {
    #[simd]
    pub(super) fn holds<S: Simd>(&self, simd: S, member: Member, points: &Points, lanes: Lanes) -> Lanes {
        let part = match member {
            Member::Leaf(leaf) => &self.leaves[leaf as usize],
            Member::Limit(limit) => &self.limits[limit as usize],
            Member::Group(group) => {
                let operands = &self.groups[group as usize].operands;
                let settled = with_stack(|| self.settled(simd, operands, None, points, lanes));
                return if operands.settled_by_outside { lanes & !settled } else { settled };
            }
        };
        let held = part.shape.contains(simd, points, lanes, self.noise);
        if part.inverted { lanes & !held } else { held }
    }

    /// The points that some operand other than `skipped` settles.
    #[simd]
    pub(super) fn settled<S: Simd>(
        &self,
        simd: S,
        operands: &Operands,
        skipped: Option<Member>,
        points: &Points,
        lanes: Lanes,
    ) -> Lanes {
        let flip = if operands.settled_by_outside { Lanes::MAX } else { 0 };
        let mut open = lanes;
        for operand in operands.listed.iter().filter(|operand| Some(operand.member) != skipped) {
            let (mut asked, mut held) = (open, 0);
            if operand.costly {
                asked = basic::contains(simd, &Cuboid(operand.inside), None, points, open);
                held = asked & !basic::contains(simd, &Cuboid(operand.outside), None, points, asked);
                asked &= !held;
            }
            if asked != 0 {
                held |= self.holds(simd, operand.member, points, asked);
            }
            open &= !(held ^ flip);
            if open == 0 {
                return lanes;
            }
        }
        operands.bvh.around_with(simd, points, open, &mut |operand, asked| {
            let member = operands.indexed[operand];
            let settled =
                if Some(member) == skipped { 0 } else { asked & (self.holds(simd, member, points, asked) ^ flip) };
            open &= !settled;
            settled
        });
        lanes & !open
    }

    /// Finds the first crossing of a part that counts, on each of `lanes`.
    #[inline(always)]
    pub(super) fn cross<S: Simd>(
        &self,
        simd: S,
        (member, part): (Member, &Part),
        rays: &mut Packet,
        (lanes, goal): (Lanes, Goal),
        found: &mut Crossings,
    ) -> Lanes {
        if part.guarded {
            self.cross_guarded(simd, (member, part), rays, lanes, found)
        } else {
            part.shape.cross(simd, rays, lanes, (goal, self.noise), found).lanes
        }
    }

    #[simd]
    fn cross_guarded<S: Simd>(
        &self,
        simd: S,
        (member, part): (Member, &Part),
        rays: &mut Packet,
        lanes: Lanes,
        found: &mut Crossings,
    ) -> Lanes {
        let asking = (Goal::Nearest, self.noise);
        let crossed = part.shape.cross(simd, rays, lanes, asking, found);
        if crossed.lanes == 0 {
            return 0;
        }
        let mut counted = self.counting(simd, member, part.parent, rays, (&found.distance, crossed.lanes));
        let mut refused = crossed.again & !counted;
        if refused == 0 {
            return counted;
        }

        let near = rays.near;
        let mut later = *found;
        for _ in 0..REFUSAL_LIMIT {
            for half in halves(simd, refused) {
                half.store_lanes(&mut rays.near, refused, half.load(&later.distance));
            }
            if part.shape.form().is_some() {
                each_lane(refused).for_each(|lane| rays.refused[lane] = rays.refused[lane].saturating_add(1));
            }
            let crossed = part.shape.cross(simd, rays, refused, asking, &mut later);
            let counts = if crossed.lanes == 0 {
                0
            } else {
                self.counting(simd, member, part.parent, rays, (&later.distance, crossed.lanes))
            };
            for half in halves(simd, counts) {
                half.store_lanes(&mut found.distance, counts, half.load(&later.distance));
            }
            found.copy_notes(simd, &later, counts);
            counted |= counts;
            refused = crossed.again & !counts;
            if refused == 0 {
                break;
            }
        }
        (rays.near, rays.refused) = (near, [0; PACKET]);
        counted
    }

    /// Which crossings of a member count, given all the groups above it.
    #[simd]
    fn counting<S: Simd>(
        &self,
        simd: S,
        mut member: Member,
        mut parent: Option<u32>,
        rays: &Packet,
        (distances, mut lanes): (&[f64; PACKET], Lanes),
    ) -> Lanes {
        let mut points = Points::default();
        for half in Half::both(simd) {
            half.store_vectors(&mut points, half.load_rays(rays, lanes, None).at(half.load(distances)));
        }
        while let Some(number) = parent.filter(|_| lanes != 0) {
            let group = &self.groups[number as usize];
            if group.operation != Operation::Union {
                lanes &= !self.settled(simd, &group.operands, Some(member), &points, lanes);
            }
            for gate in &group.gates {
                // A ray that reaches a point inside the gate has surely met it.
                let doubtful = lanes & !self.holds(simd, gate.solid, &points, lanes);
                if doubtful != 0 {
                    lanes &= !with_stack(|| self.missing_gate(simd, gate, rays, doubtful));
                }
            }
            (member, parent) = (Member::Group(number), group.parent);
        }
        lanes
    }

    /// The rays that neither start in a gate nor cross it.
    #[simd]
    fn missing_gate<S: Simd>(&self, simd: S, gate: &Gate, rays: &Packet, mut lanes: Lanes) -> Lanes {
        lanes &= !self.holds(simd, gate.solid, &rays.origin, lanes);
        let mut whole = Packet { near: [0.0; PACKET], far: [f64::INFINITY; PACKET], refused: [0; PACKET], ..*rays };
        for limit in gate.limits.clone() {
            if lanes != 0 {
                let part = (Member::Limit(limit as u32), &self.limits[limit]);
                lanes &= !self.cross_guarded(simd, part, &mut whole, lanes, &mut Crossings::default());
            }
        }
        lanes
    }
}
