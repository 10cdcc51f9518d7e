//! Keeps the nearest of the triangles that a packet is tested against.

use crate::basic::Facet;
use crate::bvh::reach;
use crate::lanes::{Half, halves, splat};
use crate::{Crossings, Goal, Lanes, PACKET, Packet};
use fearless_simd::{f32x16, i32x16, i64x8, prelude::*};

/// Whether a small triangle is hit is hard to predict, so a test takes no branch on it.
#[repr(align(64))]
pub(crate) struct FacetSearch<'a> {
    rays: &'a Packet,
    goal: Goal,
    /// Of the nearest crossing, or else of the ray's end.
    distances: [f64; PACKET],
    /// Negative until there is a crossing.
    numbers: [f64; PACKET],
    weights: [[f64; PACKET]; 2],
}

impl<'a> FacetSearch<'a> {
    #[inline(always)]
    pub fn new(rays: &'a Packet, goal: Goal) -> Self {
        Self { rays, goal, distances: rays.far, numbers: [-1.0; PACKET], weights: [[0.0; PACKET]; 2] }
    }

    /// Returns whether any ray crosses. Crossings lower than `floor` do not count. Of two at one distance, the lower number wins.
    #[inline(always)]
    pub fn test<S: Simd>(&mut self, simd: S, facet: &Facet, number: u32, floor: Option<f64>, lanes: Lanes) -> bool {
        let (number, mut crossed) = (splat(simd, number.into()), false);
        for half in halves(simd, lanes) {
            let rays = half.load_rays(self.rays, lanes, None);
            let mut meeting = facet.meet(simd, &rays);
            if let Some(floor) = floor {
                meeting.crossed &= rays.at(meeting.distance).y.simd_ge(floor);
            }
            crossed |= meeting.crossed.any_true();
            let (best, best_number) = (half.load(&self.distances), half.load(&self.numbers));
            if self.goal == Goal::Any {
                half.store(&mut self.distances, meeting.crossed.select(splat(simd, -1.0), best));
                half.store(&mut self.numbers, meeting.crossed.select(number, best_number));
                continue;
            }
            let wins_tie = meeting.distance.simd_eq(best) & number.simd_lt(best_number);
            let nearer = meeting.crossed & (meeting.distance.simd_lt(best) | wins_tie);
            half.store(&mut self.distances, nearer.select(meeting.distance, best));
            half.store(&mut self.numbers, nearer.select(number, best_number));
            for (best, weights) in self.weights.iter_mut().zip(meeting.weights) {
                half.store(best, nearer.select(weights, half.load(best)));
            }
        }
        crossed
    }

    #[inline(always)]
    pub fn reach<S: Simd>(&self, simd: S) -> f32x16<S> {
        reach(simd, &self.distances)
    }

    /// Returns the lanes that have a crossing. Its `part` is the triangle's number, and its `coords` are the weights
    /// of the second and third corners.
    #[inline(always)]
    pub fn finish<S: Simd>(&self, simd: S, found: &mut Crossings) -> Lanes {
        let [low, high] = Half::both(simd);
        found.distance = self.distances;
        for (coords, weights) in found.coords.iter_mut().zip(&self.weights) {
            low.load(weights).narrow(high.load(weights)).store_array(coords);
        }
        let (first, last) = (low.load(&self.numbers), high.load(&self.numbers));
        let numbers: i32x16<S> = first.to_int::<i64x8<S>>().narrow(last.to_int());
        numbers.cast_unsigned().store_array(&mut found.part);
        low.lanes(first.simd_ge(0.0)) | high.lanes(last.simd_ge(0.0))
    }
}
