//! Keeps the closest of the hits that a packet finds on a surface, one lane at a time.

use crate::prelude::*;

/// The closest hit so far of each ray of a packet.
pub(super) struct ClosestHits<'a> {
    mode: TraceMode,
    /// Each hit's distance, or else the ray's end. It is negative once a ray needs no more.
    pub t_max: [f64; PACKET],
    hits: &'a mut HitPacket,
    pub hit_lanes: Lanes,
}

impl<'a> ClosestHits<'a> {
    #[inline(always)]
    pub fn new(rays: &RayPacket, hits: &'a mut HitPacket) -> Self {
        Self { mode: rays.mode, t_max: rays.t_max, hits, hit_lanes: 0 }
    }

    /// Keeps a hit if it is the closest. Ties are settled by the hits themselves, so the order of committing does not
    /// matter.
    #[inline(always)]
    pub fn commit(&mut self, lane: usize, hit: Hit) {
        let wins_tie = || {
            let best = self.hits.get(lane);
            self.hit_lanes & 1 << lane != 0 && (hit.part, hit.coords) < (best.part, best.coords)
        };
        if hit.distance < self.t_max[lane] || hit.distance == self.t_max[lane] && wins_tie() {
            self.hits.set(lane, hit);
            self.t_max[lane] = if self.mode == TraceMode::AnyHit { -1.0 } else { hit.distance };
            self.hit_lanes |= 1 << lane;
        }
    }
}
