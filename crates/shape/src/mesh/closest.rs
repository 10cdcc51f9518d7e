//! Keeps the nearest of the triangles that a packet is tested against.

use crate::bvh::rounded_t_max;
use crate::prelude::*;
use fearless_simd::{i32x16, i64x8};
use kinora_kernel::shape::triangle::Facet;

/// The closest triangle so far of each ray. Whether a small one is hit is hard to predict, so a test takes no branch on
/// it.
#[repr(align(64))]
pub(crate) struct ClosestFacets<'a> {
    rays: &'a RayPacket,
    /// The distance of the closest hit, or else of the ray's end.
    distances: [f64; PACKET],
    /// The number of the triangle that was hit, which is negative until there is one.
    numbers: [f64; PACKET],
    weights: [[f64; PACKET]; 2],
}

impl<'a> ClosestFacets<'a> {
    #[inline(always)]
    pub fn new(rays: &'a RayPacket) -> Self {
        Self { rays, distances: rays.t_max, numbers: [-1.0; PACKET], weights: [[0.0; PACKET]; 2] }
    }

    /// Tests a triangle, and returns whether any ray hits it. Hits lower than `floor` do not count. Of two at one
    /// distance, the lower number wins.
    #[inline(always)]
    pub fn test<S: Simd>(&mut self, simd: S, facet: &Facet, number: u32, floor: Option<f64>, lanes: Lanes) -> bool {
        let mut any_hit = false;
        each_register!(group in simd, lanes => {
            let rays = self.rays.load(group, lanes, None);
            let (mut hit, t, weights) = facet.intersect(&rays);
            if let Some(floor) = floor {
                hit &= rays.at(t).y.simd_ge(floor);
            }
            any_hit |= hit.any_true();
            let (best, best_number) = (group.load(&self.distances), group.load(&self.numbers));
            let number = kinora_kernel::Real::constant(t, number.into());
            if self.rays.mode == TraceMode::AnyHit {
                group.store(&mut self.distances, hit.select(kinora_kernel::Real::constant(t, -1.0), best));
                group.store(&mut self.numbers, hit.select(number, best_number));
                continue;
            }
            let wins_tie = t.simd_eq(best) & number.simd_lt(best_number);
            let nearer = hit & (t.simd_lt(best) | wins_tie);
            group.store(&mut self.distances, nearer.select(t, best));
            group.store(&mut self.numbers, nearer.select(number, best_number));
            for (best, weights) in self.weights.iter_mut().zip(weights) {
                group.store(best, nearer.select(weights, group.load(best)));
            }
        });
        any_hit
    }

    #[inline(always)]
    pub fn rounded_t_max<S: Simd>(&self, simd: S) -> f32x16<S> {
        rounded_t_max(simd, &self.distances)
    }

    /// Returns the lanes that have a hit. Its `part` is the triangle's number, and its `coords` are the weights of the
    /// second and third corners.
    #[inline(always)]
    pub fn finish<S: Simd>(&self, simd: S, hits: &mut HitPacket) -> Lanes {
        let [low, high] = Half::both(simd);
        hits.distance = self.distances;
        for (coords, weights) in hits.coords.iter_mut().zip(&self.weights) {
            low.load(weights).narrow(high.load(weights)).store_array(coords);
        }
        let (first, last) = (low.load(&self.numbers), high.load(&self.numbers));
        let numbers: i32x16<S> = first.to_int::<i64x8<S>>().narrow(last.to_int());
        numbers.cast_unsigned().store_array(&mut hits.part);
        low.lanes(first.simd_ge(0.0)) | high.lanes(last.simd_ge(0.0))
    }
}
