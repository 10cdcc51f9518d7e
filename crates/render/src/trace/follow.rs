//! The recursion: shade a batch, trace the rays that leave its hits, and fold their colours back.

use super::air::{Purpose, Segments, Veil};
use super::batch::{Batch, Link, Path};
use super::groups::slots_where;
use super::optics::Branches;
use super::spots::{Spots, ends};
use super::{CameraRays, Seen, Walk};
use crate::Cap;
use kinora_base::{Column, Rgbs, math, with_stack};
use kinora_scene::caps;
use kinora_shape::{Hits, MISS};

impl Walk<'_> {
    /// Queues rays from the camera, each inside the objects that hold its origin.
    pub(super) fn camera_queue(&mut self, rays: CameraRays) -> Batch {
        let mut paths: Vec<Path> = rays.seeds.iter().map(|&seed| Path::from_camera(seed)).collect();
        self.nests.start(&rays.origins, &mut paths);
        Batch::new(rays.origins, rays.directions, rays.reach, paths)
    }
    /// What the rays see. `generation` counts the surfaces between them and the camera.
    pub(super) fn follow(&mut self, batch: Batch, generation: u32) -> Seen {
        let hits = self.tracer.stage.world.intersect(&batch.rays);
        self.follow_from(batch, hits, generation)
    }

    /// The same, once it is known what they hit.
    pub(super) fn follow_from(&mut self, batch: Batch, hits: Hits, generation: u32) -> Seen {
        let (mut seen, Branches { batch, links }, veil) = self.shade(batch, hits);
        if !links.is_empty() && generation >= caps::CROSSINGS {
            self.tracer.caps.note(Cap::Crossings);
        } else if !links.is_empty() && !self.tracer.cancel.is_set() {
            // Each generation holds one batch's branches at most, however fast the tree of rays grows.
            let size = if generation < 32 { 1536 } else { 128 };
            for (batch, links) in batch.split(size).into_iter().zip(links.chunks(size)) {
                let beyond = with_stack(|| self.follow(batch, generation + 1));
                fold(&mut seen, &beyond, links);
            }
        }
        if let Some(veil) = veil {
            veil.draw_over(&mut seen);
        }
        seen
    }

    /// All that needs the rays themselves: the colours at their ends, what goes on from there, and what lies between.
    fn shade(&mut self, batch: Batch, hits: Hits) -> (Seen, Branches, Option<Veil>) {
        let count = batch.paths.len();
        let leaves = &hits.leaves[..count];
        let distances = ends(&hits, f64::INFINITY);
        if let Some(witness) = &mut self.witness {
            witness.traced(&batch.rays, &distances);
        }
        let veil = self.veil(&Segments::new(&batch.rays, &batch.paths, Some(&hits)), Purpose::Sight);

        let spots = Spots::new(&self.tracer.stage.world, &batch.rays, &batch.paths, &hits);
        let (mut colours, branches) = spots.as_ref().map(|spots| self.shade_spots(spots)).unwrap_or_default();
        let mut transparency = Column::zeros(count);
        if colours.len() < count {
            let on_surfaces = std::mem::replace(&mut colours, Rgbs::zeros(count));
            if let Some(spots) = &spots {
                colours.scatter(&spots.slots, &on_surfaces);
            }
            let missed = slots_where(count, |slot| leaves[slot] == MISS);
            self.draw_sky(&batch, &missed, &mut colours, &mut transparency);
        }
        (Seen { colours, transparency, distances }, branches, veil)
    }

    fn shade_spots(&mut self, spots: &Spots) -> (Rgbs, Branches) {
        let mut sheets = self.tracer.paint(spots, self.rules.adc_bailout, true);
        if !self.rules.lighting {
            return (sheets.bare_colours(), Branches::default());
        }
        let branches = self.branch(spots, &mut sheets);
        let mut colours = self.light(spots, &sheets);
        self.add_indirect_light(spots, &sheets, &mut colours);
        (colours, branches)
    }
}

fn fold(seen: &mut Seen, beyond: &Seen, links: &[Link]) {
    let (mut colours, transparency, found) =
        (seen.colours.slices_mut(), &mut *seen.transparency, beyond.colours.slices());
    for (branch, (link, clear)) in links.iter().zip(beyond.transparency.iter()).enumerate() {
        let (slot, mut colour) = (link.slot as usize, found.get(branch));
        if link.exponent != 1.0 {
            colour = colour.map(|channel| math::powf(channel.max(0.0), link.exponent));
        }
        colours.set(slot, colours.get(slot) + colour * link.factor);
        transparency[slot] += clear * link.clearness;
    }
}
