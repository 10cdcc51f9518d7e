//! The surfaces that straight rays cross one after another, as shadow rays do in glass.
//!
//! Tracing anew from each surface would test every leaf on the way once for each surface before it. So one traversal
//! finds several hits of each ray, which are then handed out in turn.

use super::csg::Member;
use super::trace::{self, CLEAR_OF_PLANE};
use super::{Prim, World};
use crate::prelude::*;
use crate::{Hits, MISS, Ray, Rays};
use std::cell::RefCell;
use std::ops::Range;

/// A ray's first traversal looks for this many hits, and later ones for more. The choice trades the work wasted on a
/// ray that is stopped early for the traversals that a long one needs.
const FIRST_HITS: u32 = 12;

impl Prim {
    /// Tells whether nothing is looked for behind a hit on it, since its further hits cost as much as a traversal.
    fn ends_search(&self) -> bool {
        self.geometry.shape().is_costly()
    }
}

/// The hits that rays have found, in no order. They include each ray's first `most`.
#[derive(Default)]
pub(super) struct HitLog {
    most: u32,
    entries: Vec<Entry>,
    tallies: Vec<Tally>,
}

struct Entry {
    leaf: u32,
    /// The place of the same ray's entry before this one.
    earlier: u32,
    hit: Hit,
}

/// What one ray has in a log.
#[derive(Clone, Copy, Default)]
struct Tally {
    latest: u32,
    count: u32,
    farthest: f64,
}

impl HitLog {
    fn entries_of(&self, slot: usize) -> impl Iterator<Item = &Entry> {
        let Tally { mut latest, count, .. } = self.tallies[slot];
        (0..count).map(move |_| {
            let entry = &self.entries[latest as usize];
            latest = entry.earlier;
            entry
        })
    }

    /// Adds the hits on a leaf of the packet with this number, and returns whether any ray may now end sooner.
    #[simd]
    pub fn add_hits<S: Simd>(
        &mut self,
        simd: S,
        world: &World,
        leaf: u32,
        (rays, block): (&mut RayPacket, usize),
        mut lanes: Lanes,
    ) -> bool {
        let (prim, gaps, mut shortened) = (&world.leaves[leaf as usize], rays.t_min, false);
        if prim.is_split {
            // A mailbox may forget, and a hit that counted twice would make the result depend on the packet.
            lanes = lanes_where(lanes, |lane| self.entries_of(block * PACKET + lane).all(|entry| entry.leaf != leaf));
        }
        let mut hits = HitPacket::default();
        for _ in 0..self.most {
            if lanes == 0 {
                break;
            }
            let found = world.intersect_prim(simd, (Member::Leaf(leaf), prim), rays, lanes, &mut hits);
            let ends_search = found.lanes != 0 && prim.ends_search();
            for lane in each_lane(found.lanes) {
                let (tally, hit) = (&mut self.tallies[block * PACKET + lane], hits.get(lane));
                self.entries.push(Entry { leaf, earlier: tally.latest, hit });
                let (latest, farthest) = (self.entries.len() as u32 - 1, tally.farthest.max(hit.distance));
                *tally = Tally { latest, count: tally.count + 1, farthest };
                if ends_search || tally.count == self.most {
                    let end = if ends_search { hit.distance } else { farthest };
                    rays.t_max[lane] = rays.t_max[lane].min(end.next_up());
                    shortened = true;
                }
            }
            lanes = if ends_search { 0 } else { found.more & found.lanes };
            for half in halves(simd, lanes) {
                half.store_lanes(&mut rays.t_min, lanes, half.load(&hits.distance) + half.load(&gaps));
            }
        }
        rays.t_min = gaps;
        shortened
    }
}

/// What lies ahead of rays that go straight on from each hit. A ray's `t_min` is also the least gap between its hits.
pub struct Crossings {
    /// Leaves and their hits, whose distances count from the hit before. A [`MISS`] ends a ray.
    found: Vec<(u32, Hit)>,
    /// The part of `found` that each ray has yet to pass.
    ahead: Vec<Range<u32>>,
    /// How many times hits have been asked for.
    rounds: u32,
}

impl Crossings {
    /// Starts with nothing known of so many rays.
    pub fn new(count: usize) -> Self {
        Self { found: Vec::with_capacity(4 * count), ahead: vec![0..0; count], rounds: 0 }
    }

    /// Returns what [`World::intersect`] would, but for rounding. Each ray must start at its hit of the last call.
    ///
    /// Where the hit after is known too, `skips` is asked with the ray's slot and the two leaves. If it says so, the ray
    /// passes the first of them unreported.
    pub fn next_hits(&mut self, world: &World, rays: &Rays, mut skips: impl FnMut(usize, [u32; 2]) -> bool) -> Hits {
        self.look_ahead(world, rays);
        let mut hits = Hits::missed(self.ahead.len());
        let Hits { leaves, distances, parts, coords: [first, second] } = &mut hits;
        let (leaves, distances, parts) = (&mut leaves[..], &mut distances[..], &mut parts[..]);
        let (first, second) = (&mut first[..], &mut second[..]);
        for (slot, ahead) in self.ahead.iter_mut().enumerate() {
            let mut known = &self.found[ahead.start as usize..ahead.end as usize];
            while let [(leaf, hit), (next, _), ..] = *known
                && skips(slot, [leaf, next])
            {
                distances[slot] += hit.distance;
                known = &known[1..];
            }
            let (leaf, Hit { distance, part, coords }) = known[0];
            (leaves[slot], parts[slot], [first[slot], second[slot]]) = (leaf, part, coords);
            distances[slot] += distance;
            ahead.start = ahead.end + 1 - known.len() as u32;
        }
        hits
    }

    /// Keeps only the rays in some slots, which are renumbered in that order.
    pub fn keep(&mut self, slots: &[u32]) {
        self.ahead = slots.iter().map(|&slot| self.ahead[slot as usize].clone()).collect();
    }

    /// Traces the rays that have nothing known ahead of them.
    fn look_ahead(&mut self, world: &World, rays: &Rays) {
        self.rounds += 1;
        let unknown: Vec<u32> =
            (0..).zip(&self.ahead).filter(|(_, ahead)| ahead.is_empty()).map(|(slot, _)| slot).collect();
        if unknown.is_empty() {
            return;
        }
        let gathered = (unknown.len() < self.ahead.len()).then(|| rays.gather(&unknown));
        let (rays, most) = (gathered.as_ref().unwrap_or(rays), FIRST_HITS * self.rounds);
        let (entries, tallies) = (Vec::with_capacity(4 * unknown.len()), vec![Tally::default(); unknown.len()]);
        let log = RefCell::new(HitLog { most, entries, tallies });
        vectorized!(simd => trace::cross(simd, world, rays, &log));
        let (log, mut order) = (log.into_inner(), Vec::new());
        for (traced, slot) in unknown.into_iter().enumerate() {
            order.clear();
            order.extend(log.entries_of(traced).map(|entry| {
                let share = if world.leaves[entry.leaf as usize].is_lone_plane() { CLEAR_OF_PLANE } else { 1.0 };
                (entry.hit.distance * share, entry)
            }));
            let rank = |entry: &Entry| {
                let (origin, direction) = (rays.origins.get(traced), rays.directions.get(traced));
                let (t_min, t_max) = (rays.t_min[traced], rays.t_max[traced]);
                world.tie_rank(entry.leaf, Ray { origin, direction, t_min, t_max })
            };
            order.sort_unstable_by(|a, b| {
                let by_rank = || rank(a.1).partial_cmp(&rank(b.1)).unwrap_or(std::cmp::Ordering::Equal);
                a.0.total_cmp(&b.0).then_with(by_rank)
            });
            let first = self.found.len() as u32;
            self.add_ray(world, &order, most as usize, rays.t_min[traced]);
            self.ahead[slot as usize] = first..self.found.len() as u32;
        }
    }

    /// Adds what is sure of one ray's sorted hits, and at least a miss.
    fn add_ray(&mut self, world: &World, order: &[(f64, &Entry)], most: usize, gap: f64) {
        let (first, mut reached, mut is_whole) = (self.found.len(), 0.0, order.len() < most);
        for &(_, &Entry { leaf, hit, .. }) in order.iter().take(most) {
            if hit.distance - reached > gap {
                self.found.push((leaf, Hit { distance: hit.distance - reached, ..hit }));
                reached = hit.distance;
            }
            if world.leaves[leaf as usize].ends_search() {
                is_whole = false;
                break;
            }
        }
        if is_whole || self.found.len() == first {
            self.found.push((MISS, Hit::default()));
        }
    }
}
