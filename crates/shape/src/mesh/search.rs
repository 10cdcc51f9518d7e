//! Keeps the nearest of the triangles that a packet is tested against.

use crate::basic::Facet;
use crate::bvh::reach;
use crate::lanes::{Octet, halves, keep_nearest, kept_distances};
use crate::{Crossings, Lanes, PACKET, Packet};
use fearless_simd::{f32x16, prelude::*};

/// What a search must find out.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Goal {
    Nearest,
    /// Only whether there is a crossing.
    Any,
}

/// A crossing's `part` is the triangle's number, and its `coords` are the weights of the second and third corners.
pub(crate) struct FacetSearch<'a> {
    rays: &'a Packet,
    goal: Goal,
    far: [f64; PACKET],
    best: &'a mut Crossings,
    latest: Crossings,
    crossed: Lanes,
}

impl<'a> FacetSearch<'a> {
    #[inline(always)]
    pub fn new(rays: &'a Packet, goal: Goal, best: &'a mut Crossings) -> Self {
        best.part = [u32::MAX; PACKET];
        Self { rays, goal, far: rays.far, best, latest: Crossings::default(), crossed: 0 }
    }

    /// Returns whether any ray now ends sooner. Crossings lower than `floor` do not count.
    #[inline(always)]
    pub fn test<S: Simd>(&mut self, simd: S, facet: &Facet, number: u32, floor: Option<f64>, lanes: Lanes) -> bool {
        let mut crossed = 0;
        for half in halves(simd, lanes) {
            let rays = Octet { far: half.load(&self.far), ..half.load_rays(self.rays, lanes, None) };
            let Some(mut meeting) = facet.meet(simd, &rays) else { continue };
            if let Some(floor) = floor {
                meeting.crossed &= rays.at(meeting.distance).y.simd_ge(floor);
            }
            crossed |= half.lanes(meeting.crossed);
            if self.goal == Goal::Any {
                half.store(&mut self.far, meeting.crossed.select(-rays.far, rays.far));
                continue;
            }
            half.store(&mut self.latest.distance, meeting.distance);
            for (coords, weights) in self.latest.coords.iter_mut().zip(meeting.weights) {
                let (low, high) = weights.split();
                low.narrow(high).store_array(&mut coords.as_chunks_mut().0[half.index]);
            }
        }
        if crossed != 0 && self.goal == Goal::Nearest {
            let kept = keep_nearest(simd, &mut self.far, &mut self.best.part, (&self.latest.distance, number), crossed);
            self.best.copy_coords(simd, &self.latest, kept);
        }
        self.crossed |= crossed;
        crossed != 0
    }

    #[inline(always)]
    pub fn reach<S: Simd>(&self, simd: S) -> f32x16<S> {
        reach(simd, &self.far)
    }

    /// The lanes that have a crossing.
    #[inline(always)]
    pub fn finish(&mut self) -> Lanes {
        self.best.distance = kept_distances(&self.far);
        self.crossed
    }
}
