//! Which objects, and which parts of a picture, take the time.

use super::shrunk;
use crate::{Engine, Job, Result};
use kinora_lang::Provenance;
use kinora_render::{Costs, Picture};
use std::collections::HashMap;

/// Where one frame's tracing time goes.
#[derive(Clone, Debug)]
pub struct Breakdown {
    /// Each place in the source and its share of the time, costliest first. `None` is the sky.
    pub objects: Vec<(Option<Provenance>, f64)>,
    costs: Costs,
}

impl Engine {
    /// Traces a frame in about `most_pixels` or fewer, timing each part.
    pub fn break_down(&mut self, job: &Job, number: u32, most_pixels: f64) -> Result<Breakdown> {
        self.source.catch_up(&Job { frames: vec![number], ..job.clone() })?;
        let scene = self.source.evaluate(&job.timeline.clock(number, job.offset))?.scene;
        let costs = Costs::measure(&scene, &shrunk(&self.options, most_pixels), &self.source.setup.cancel)?;
        let total = costs.objects.iter().map(|(_, seconds)| seconds).sum::<f64>().max(f64::MIN_POSITIVE);
        let mut shares = HashMap::<_, f64>::new();
        for (origin, seconds) in &costs.objects {
            *shares.entry(origin.and_then(|origin| self.source.evaluator.provenance(origin))).or_default() +=
                seconds / total;
        }
        let mut objects = Vec::from_iter(shares);
        objects.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(Breakdown { objects, costs })
    }
}

impl Breakdown {
    /// Makes a picture of the costs. It runs from black for the cheapest parts, through purple and orange, to pale yellow for the costliest.
    pub fn heat_map(&self, [width, height]: [u32; 2]) -> Picture {
        const RAMP: [[f32; 3]; 5] =
            [[0.0, 0.0, 0.02], [0.3, 0.05, 0.45], [0.75, 0.2, 0.3], [0.98, 0.55, 0.05], [1.0, 1.0, 0.7]];
        let Costs { columns, rows, cells, .. } = &self.costs;
        // A cell whose thread was interrupted must not set the scale.
        let mut sorted = cells.clone();
        sorted.sort_by(f32::total_cmp);
        let hottest = sorted[(sorted.len() - 1) * 99 / 100].max(f32::MIN_POSITIVE);
        let colour = |at: u32| {
            let cell =
                |place: u32, cells: u32, side: u32| (u64::from(place) * u64::from(cells) / u64::from(side)) as usize;
            let seconds =
                cells[cell(at / width, *rows, height) * *columns as usize + cell(at % width, *columns, width)];
            let heat = (seconds / hottest).sqrt().min(0.9999) * (RAMP.len() - 1) as f32;
            let [cooler, hotter] = [0, 1].map(|step| kinora_base::Rgb::from(RAMP[heat as usize + step]));
            cooler.lerp(hotter, heat.fract()).extend(1.0).to_array()
        };
        Picture { width, height, pixels: (0..width * height).map(colour).collect(), gamma: None, depth: None }
    }
}
