//! Gouraud filling of drafts: the usual shading runs at a surface's samples, and pixels blend the four around them.
//!
//! Blending would smear whatever is finer than the samples. So patterned textures, and cells in which the colour bends
//! sharply (the edge of a shadow, a small highlight, a silhouette), are left to be shaded at each pixel.

use super::groups::{gather, slots_where};
use super::materials::{LayerMaterial, LayerPigment, Material};
use super::{CameraRays, Integrator, MAX_DISTANCE, Radiance, RayQueue, Wavefront};
use crate::raster::Samples;
use glam::Vec4;
use kinora_base::{Column, random};
use kinora_field::PatternKind;
use kinora_shape::Hits;
use rayon::prelude::*;
use std::ops::RangeInclusive;

/// The sizes, in pixels, of the cells that are worth filling. Smaller ones are quicker to shade, and larger ones could
/// hide a whole shadow.
const AREAS: RangeInclusive<u32> = 2..=64;
/// How far a sample's colour may lie from the line between its neighbours', as a share of its brightness plus `DARK`.
/// The choice trades a draft's speed for smeared detail.
const BEND: f32 = 0.06;
/// This is added to the brightness, so that dark samples are not held to a tolerance of nothing.
const DARK: f32 = 0.1;
/// The most samples that are shaded at once.
const BATCH: usize = 1024;

/// The fills of all the surfaces that have one, sorted by leaf.
#[derive(Default)]
pub(super) struct Fills(Vec<Fill>);

struct Fill {
    leaf: u32,
    width: usize,
    /// Red, green, blue and transparency, at the samples that were shaded.
    values: Vec<Vec4>,
    /// Whether each cell is filled.
    is_filled: Vec<bool>,
}

impl Fills {
    pub fn new(integrator: &Integrator) -> Self {
        let stage = integrator.stage;
        let fill = |leaf: usize| {
            let (samples, surface) = (Samples::of(&stage.world, leaf)?, &stage.surfaces[leaf]);
            let textures = [surface.outside].into_iter().chain(stage.attributes_of(leaf as u32).inside);
            let mut materials = textures.map(|instance| &integrator.materials.by_texture[instance.texture as usize]);
            materials.all(is_smooth).then(|| Fill::new(integrator, leaf as u32, &samples))
        };
        Self((0..stage.surfaces.len()).into_par_iter().filter_map(fill).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    fn value(&self, hits: &Hits, slot: usize) -> Option<Vec4> {
        let fill = &self.0[self.0.binary_search_by_key(&hits.leaves[slot], |fill| fill.leaf).ok()?];
        let cell = Samples::cell_of(hits.parts[slot]).filter(|&cell| fill.is_filled[cell])?;
        let line = |start: usize| fill.values[start].lerp(fill.values[start + 1], hits.coords[0][slot]);
        Some(line(cell).lerp(line(cell + fill.width), hits.coords[1][slot]))
    }
}

/// Tells whether a material varies no faster than its surface does.
fn is_smooth(material: &Material) -> bool {
    let is_even = |layer: &LayerMaterial| match layer.pigment {
        LayerPigment::Uniform(_) => true,
        LayerPigment::Varied(pigment) => {
            matches!(&pigment.pattern.kind, PatternKind::ColourSource(blend) if blend.is_over_uv())
        }
    };
    match material {
        Material::Flat { .. } => true,
        Material::Layers(layers) => layers.iter().all(|layer| layer.normal.is_none() && is_even(layer)),
        Material::Patterned { .. } => false,
    }
}

impl Fill {
    fn new(integrator: &Integrator, leaf: u32, samples: &Samples) -> Self {
        let ([us, vs], areas) = (samples.parameters(), samples.areas());
        let (width, count) = (us.len(), areas.len());
        let corners = |cell: usize| [cell, cell + 1, cell + width, cell + width + 1];
        let cells = slots_where(count, |cell| AREAS.contains(&areas[cell]));
        let mut is_corner = vec![false; count];
        cells.iter().flat_map(|&cell| corners(cell as usize)).for_each(|sample| is_corner[sample] = true);
        // A corner is judged by its neighbours.
        let neighbours = |at: usize| [at, at.wrapping_sub(1), at + 1, at.wrapping_sub(width), at + width];
        let wanted = slots_where(count, |at| neighbours(at).iter().any(|&near| is_corner.get(near) == Some(&true)));
        let shaded: Vec<_> = wanted.par_chunks(BATCH).map(|batch| shade(integrator, leaf, samples, batch)).collect();
        let mut values = vec![Vec4::ZERO; count];
        for (batch, radiance) in wanted.chunks(BATCH).zip(&shaded) {
            batch.iter().enumerate().for_each(|(slot, &sample)| values[sample as usize] = radiance.value(slot));
        }

        let is_linear_along = |sample: usize, parameters: &[f64], place: usize, step: usize| {
            let here = values[sample];
            let bend = match (place > 0, place + 1 < parameters.len()) {
                (true, true) => {
                    let [before, at, after] = [place - 1, place, place + 1].map(|place| parameters[place]);
                    here - values[sample - step].lerp(values[sample + step], ((at - before) / (after - before)) as f32)
                }
                // On an edge, only a jump can be told.
                (true, false) => (here - values[sample - step]) / 2.0,
                (false, _) => (here - values[sample + step]) / 2.0,
            };
            bend.abs().cmple(Vec4::splat(BEND * (here.max_element() + DARK))).all()
        };
        let is_linear = |at| is_linear_along(at, us, at % width, 1) && is_linear_along(at, vs, at / width, width);
        let is_linear: Vec<bool> = (0..count).map(|sample| is_corner[sample] && is_linear(sample)).collect();
        let mut is_filled = vec![false; count];
        for cell in cells.into_iter().map(|cell| cell as usize) {
            is_filled[cell] = corners(cell).iter().all(|&sample| is_linear[sample]);
        }
        Self { leaf, width, values, is_filled }
    }
}

/// Returns what the camera would see at some of a surface's samples, were nothing before them.
fn shade(integrator: &Integrator, leaf: u32, samples: &Samples, numbers: &[u32]) -> Radiance {
    let rays: Vec<_> = numbers.iter().map(|&sample| samples.sight(sample as usize)).collect();
    let (count, mut wavefront) = (rays.len(), integrator.wavefront(integrator.config, None));
    let hits = Hits {
        leaves: Column::filled(count, leaf),
        distances: Column::from_fn(count, |slot| rays[slot].2.distance),
        parts: Column::from_fn(count, |slot| rays[slot].2.part),
        coords: [0, 1].map(|way| Column::from_fn(count, |slot| rays[slot].2.coords[way])),
    };
    let (origins, directions) = (rays.iter().map(|ray| ray.0).collect(), rays.iter().map(|ray| ray.1).collect());
    let seeds = numbers.iter().map(|&sample| random::mix(leaf, sample)).collect();
    let queue = wavefront.camera_queue(CameraRays { origins, directions, seeds, t_max: MAX_DISTANCE });
    wavefront.trace_from_hits(queue, hits, 0)
}

impl Wavefront<'_> {
    /// Returns the radiance along camera rays. Those that hit a filled cell blend its corners, and the rest are traced.
    pub fn fill_or_trace(&mut self, queue: RayQueue) -> Radiance {
        let (count, hits) = (queue.paths.len(), self.integrator.stage.world.intersect(&queue.rays));
        let (mut radiance, mut rest) = (Radiance::clear(count), Vec::with_capacity(count));
        for slot in 0..count {
            match self.integrator.fills.value(&hits, slot) {
                Some(value) => radiance.set_value(slot, value),
                None => rest.push(slot as u32),
            }
        }
        if rest.len() == count {
            return self.trace_from_hits(queue, hits, 0);
        }
        radiance.distances = hits.distances.clone();
        if !rest.is_empty() {
            let (origins, directions) = (queue.rays.origins.gather(&rest), queue.rays.directions.gather(&rest));
            let others = RayQueue::new(origins, directions, queue.rays.t_max[0], gather(&queue.paths, &rest));
            radiance.scatter(&rest, &self.trace_from_hits(others, hits.gather(&rest), 0));
        }
        radiance
    }
}
