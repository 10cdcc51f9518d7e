//! The surfaces that straight rays cross one after another, as shadow rays do in glass.
//!
//! Tracing anew from each surface would test every leaf on the way once for each surface before it. So one traversal
//! finds several hits of each ray, which are then handed out in turn.

use super::csg::Member;
use super::trace::{self, CLEAR_OF_PLANE, next_up};
use super::{Prim, World};
use crate::prelude::*;
use crate::{Hits, MISS, Rays};
use std::ops::Range;

/// A ray's first traversal looks for so many hits. Later ones look for as many more as it has passed, so that a ray
/// which is stopped early wastes little, and a long one needs few traversals.
const FIRST_HITS: u32 = 12;

impl Prim {
    /// Tells whether nothing is looked for behind a hit on it, since its further hits cost as much as a traversal.
    fn ends_search(&self) -> bool {
        self.geometry.shape().is_some_and(Shape::is_costly)
    }
}

/// The hits that a packet has found, in no order. They include each ray's first `most`.
#[derive(Clone)]
pub(super) struct HitLog {
    most: u32,
    entries: Vec<(u32, Lanes, HitPacket)>,
    counts: [u32; PACKET],
    farthest: [f64; PACKET],
}

impl HitLog {
    pub fn new(most: u32) -> Self {
        Self { most, entries: Vec::new(), counts: [0; PACKET], farthest: [0.0; PACKET] }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.entries.clear();
        (self.counts, self.farthest) = ([0; PACKET], [0.0; PACKET]);
    }

    /// Adds the hits on a leaf, and returns whether any ray now ends sooner.
    #[simd]
    pub fn add_hits<S: Simd>(
        &mut self,
        simd: S,
        world: &World,
        leaf: u32,
        rays: &mut RayPacket,
        mut lanes: Lanes,
    ) -> bool {
        let (prim, gaps, mut shortened) = (&world.leaves[leaf as usize], rays.t_min, 0);
        if prim.is_split {
            // A mailbox may forget, and a hit that counted twice would make the result depend on the packet.
            lanes = self.entries.iter().filter(|entry| entry.0 == leaf).fold(lanes, |lanes, entry| lanes & !entry.1);
        }
        for _ in 0..self.most {
            let (mut hits, request) = (HitPacket::default(), (lanes, TraceMode::ClosestHit));
            let found = world.intersect_prim(simd, (Member::Leaf(leaf), prim), rays, request, &mut hits);
            if found.lanes == 0 {
                break;
            }
            let counts = u32x16::load_array_ref(simd, &self.counts);
            let counts = to_mask(simd, found.lanes).select(counts + 1, counts);
            counts.store_array(&mut self.counts);
            let filled = found.lanes & counts.simd_eq(self.most).to_bitmask() as Lanes;
            let ended = if prim.ends_search() { found.lanes } else { 0 };
            for half in halves(simd, found.lanes) {
                let distance = half.load(&hits.distance);
                let farthest = distance.max(half.load(&self.farthest));
                half.store_lanes(&mut self.farthest, found.lanes, farthest);
                let t_max = next_up(half.mask(ended).select(distance, farthest)).min(half.load(&rays.t_max));
                half.store_lanes(&mut rays.t_max, filled | ended, t_max);
                half.store_lanes(&mut rays.t_min, found.lanes, distance + half.load(&gaps));
            }
            self.entries.push((leaf, found.lanes, hits));
            (lanes, shortened) = (found.more & !ended, shortened | filled | ended);
            if lanes == 0 {
                break;
            }
        }
        rays.t_min = gaps;
        shortened != 0
    }
}

/// What lies ahead of rays that go straight on from each hit. A ray's `t_min` is also the least gap between its hits.
pub struct Crossings {
    /// Leaves and their hits, whose distances count from the hit before. A [`MISS`] ends a ray.
    found: Vec<(u32, Hit)>,
    /// The part of `found` that each ray has yet to pass.
    ahead: Vec<Range<u32>>,
    /// How many surfaces each ray has passed.
    passed: u32,
    /// Room to sort one ray's entries of a log by their distances.
    order: Vec<(f64, usize)>,
}

impl Crossings {
    /// Starts with nothing known of so many rays.
    pub fn new(count: usize) -> Self {
        Self { found: vec![(MISS, Hit::default())], ahead: vec![0..0; count], passed: 0, order: Vec::new() }
    }

    /// Returns what [`World::intersect`] would, but for rounding. Each ray must start at its hit of the last call.
    pub fn next_hits(&mut self, world: &World, rays: &Rays) -> Hits {
        let unknown: Vec<u32> =
            (0..).zip(&self.ahead).filter(|(_, ahead)| ahead.is_empty()).map(|(slot, _)| slot).collect();
        if !unknown.is_empty() {
            unknown.iter().for_each(|&slot| self.ahead[slot as usize] = 0..1);
            let gathered = (unknown.len() < self.ahead.len()).then(|| rays.gather(&unknown));
            let (rays, most) = (gathered.as_ref().unwrap_or(rays), FIRST_HITS + self.passed);
            vectorized!(simd => trace::cross(simd, world, rays, (&unknown, most), self));
        }
        self.passed += 1;
        let mut hits = Hits::missed(self.ahead.len());
        let Hits { leaves, distances, parts, coords: [first, second] } = &mut hits;
        let (leaves, distances, parts) = (&mut leaves[..], &mut distances[..], &mut parts[..]);
        let (first, second) = (&mut first[..], &mut second[..]);
        for (slot, ahead) in self.ahead.iter_mut().enumerate() {
            let (leaf, Hit { distance, part, coords }) = self.found[ahead.start as usize];
            (leaves[slot], distances[slot], parts[slot], [first[slot], second[slot]]) = (leaf, distance, part, coords);
            ahead.start += 1;
        }
        hits
    }

    /// Keeps only the rays in some slots, which are renumbered in that order.
    pub fn keep(&mut self, slots: &[u32]) {
        self.ahead = slots.iter().map(|&slot| self.ahead[slot as usize].clone()).collect();
    }

    /// Puts the hits of a packet in order, as those of the rays in the first of `slots`.
    pub(super) fn add_packet(&mut self, world: &World, rays: &RayPacket, log: &HitLog, slots: &[u32]) {
        for (lane, &slot) in slots.iter().take(PACKET).enumerate() {
            self.order.clear();
            for (entry, (leaf, _, hits)) in log.entries.iter().enumerate().filter(|(_, entry)| entry.1 >> lane & 1 == 1)
            {
                let share = if world.leaves[*leaf as usize].is_lone_plane() { CLEAR_OF_PLANE } else { 1.0 };
                self.order.push((hits.distance[lane] * share, entry));
            }
            let rank = |entry: usize| world.tie_rank(log.entries[entry].0, rays.ray(lane));
            self.order.sort_unstable_by(|a, b| {
                let by_rank = || rank(a.1).partial_cmp(&rank(b.1)).unwrap_or(std::cmp::Ordering::Equal);
                a.0.total_cmp(&b.0).then_with(by_rank)
            });
            let (first, mut reached, mut is_whole) = (self.found.len(), 0.0, self.order.len() < log.most as usize);
            for &(_, entry) in self.order.iter().take(log.most as usize) {
                let (leaf, _, hits) = &log.entries[entry];
                let hit = hits.get(lane);
                if hit.distance - reached > rays.t_min[lane] {
                    self.found.push((*leaf, Hit { distance: hit.distance - reached, ..hit }));
                    reached = hit.distance;
                }
                if world.leaves[*leaf as usize].ends_search() {
                    is_whole = false;
                    break;
                }
            }
            if is_whole || self.found.len() == first {
                self.found.push((MISS, Hit::default()));
            }
            self.ahead[slot as usize] = first as u32..self.found.len() as u32;
        }
    }
}
