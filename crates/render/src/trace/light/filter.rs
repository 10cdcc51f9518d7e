//! Shadows of things that light can pass through.

use super::Lamp;
use super::shadow::rays_along;
use crate::Cap;
use crate::trace::air::{Purpose, Segments};
use crate::trace::batch::Path;
use crate::trace::groups::{gather, pick, slots_where};
use crate::trace::interiors::{Meetings, fade};
use crate::trace::sheets::Sheets;
use crate::trace::spots::Spots;
use crate::trace::{Tracer, Walk};
use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::lanes::{each_lane, lanes_within, to_mask};
use kinora_base::{BLOCK, Column, Rgb, Rgbs, vectorized};
use kinora_kernel::select;
use kinora_kernel::shade::colour;
use kinora_scene::caps;
use kinora_shape::Rays;

/// Less light than this is none.
const DARK: f32 = 1e-7;

impl Walk<'_> {
    /// Walks rays from one see-through surface to the next, dimming their `slots` of `passing`. The witness has already
    /// been told of their whole length.
    pub(super) fn filter(
        &mut self,
        lamp: &Lamp,
        mut rays: Rays,
        mut paths: Vec<Path>,
        mut slots: Vec<u32>,
        purpose: Purpose,
        passing: &mut Rgbs,
    ) {
        let (tracer, mut passing) = (self.tracer, passing.slices_mut());
        let mut dim = |slot: u32, factor: Rgb| {
            let left = passing.get(slot as usize) * factor;
            let is_alive = left.abs().element_sum() > DARK;
            passing.set(slot as usize, if is_alive { left } else { Rgb::ZERO });
            is_alive
        };
        for _ in (0..caps::CROSSINGS).take_while(|_| !tracer.cancel.is_set()) {
            let hits = tracer.stage.world.intersect(&rays);
            if let Some(veil) = self.veil(&Segments::new(&rays, &paths, Some(&hits)), purpose) {
                for (&slot, factor) in slots.iter().zip(veil.factors.iter()) {
                    dim(slot, factor);
                }
            }
            let Some(spots) = Spots::new(&tracer.stage.world, &rays, &paths, &hits) else { return };
            let sheets = tracer.paint(&spots, 0.0, tracer.has_caustics);
            let (mut factors, mut beyond) = (self.transmissions(&spots, &sheets), spots.paths.to_vec());
            vectorized!(simd => cross(simd, self, &spots, &sheets, &mut factors, &mut beyond));
            let (factors, leaves) = (factors.slices(), &spots.hits.leaves[..]);
            let alive = slots_where(spots.len(), |spot| {
                let is_replaced = beyond[spot].takes_photons && tracer.photons_replace_shadow(lamp, leaves[spot]);
                dim(slots[spots.slots[spot] as usize], if is_replaced { Rgb::ZERO } else { factors.get(spot) })
            });
            if alive.is_empty() {
                return;
            }
            let (before, far, distances) = (gather(&spots.slots, &alive), &rays.t_max[..], &hits.distances[..]);
            let left = |index: usize| far[before[index] as usize] - distances[before[index] as usize];
            let (origins, directions) = (pick(&spots.points, &alive), pick(&spots.directions, &alive));
            let onward = rays_along(origins.into_owned(), directions.into_owned(), Column::from_fn(alive.len(), left));
            (rays, paths, slots) = (onward, gather(&beyond, &alive), gather(&slots, &before));
        }
        if !tracer.cancel.is_set() {
            tracer.caps.note(Cap::Crossings);
        }
    }

    /// What passes all the layers at each spot, with faked caustics.
    pub(in crate::trace) fn transmissions(&self, spots: &Spots, sheets: &Sheets) -> Rgbs {
        let each = vectorized!(simd => through_sheets(simd, self.tracer, spots, sheets));
        sheets.blend(each, |upper, lower| upper * lower)
    }
}

#[simd]
fn through_sheets<S: Simd>(simd: S, tracer: &Tracer, spots: &Spots, sheets: &Sheets) -> Rgbs {
    let mut factors = Rgbs::zeros(sheets.len());
    for block in 0..sheets.block_count() {
        let (mut factor, mut caustics) = (sheets.load_colours(simd, block).transmittance(), [0.0; BLOCK]);
        for lane in each_lane(if tracer.has_caustics { sheets.lanes(block) } else { 0 }) {
            caustics[lane] = tracer.interior_of(spots.leaf(sheets.spot(block * BLOCK + lane))).caustics;
        }
        let caustics = f32x16::load_array(simd, caustics);
        if caustics.simd_ne(0.0).any_true() {
            let normal = sheets.narrowed_normals(simd, spots.normals(), block);
            let cosine = normal.dot(sheets.fetch_narrowed(simd, &spots.directions, block));
            factor = factor * colour::fake_caustics(cosine, caustics);
        }
        factors.store(block, factor);
    }
    factors
}

/// Takes the `paths` through the spots' surfaces, and fades the `factors` of those that leave an interior.
#[simd]
fn cross<S: Simd>(simd: S, walk: &mut Walk, spots: &Spots, sheets: &Sheets, factors: &mut Rgbs, paths: &mut [Path]) {
    for block in 0..factors.groups() {
        let (meetings, mut left) = (Meetings::new(walk, spots, sheets, block), lanes_within(spots.len(), block));
        while let Some((nest, region, alike)) = meetings.next_alike(simd, &mut left) {
            let boundary = walk.nests.boundary(nest, region);
            each_lane(alike).for_each(|lane| paths[block * BLOCK + lane].nest = boundary.beyond);
            if boundary.fades() && boundary.own.fade_power > 0.0 {
                let before = factors.load(simd, block);
                let faded = before * fade(simd, boundary.own, &spots.hits.distances.blocks()[block]);
                factors.store(block, select(to_mask(simd, alike), faded, before));
            }
        }
    }
}
