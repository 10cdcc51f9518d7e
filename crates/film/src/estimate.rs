//! What a job will cost, from a few tiles of a few frames.

use crate::{Encoder, Engine, ImageKind, Job, MovieKind, Result, Target};
use kinora_lang::{Clock, Provenance};
use kinora_render::{Costs, Options, Picture, Renderer, TILE, Watch};
use kinora_scene::Scene;
use std::collections::HashMap;
use std::time::Instant;

/// The part of a job's time that its estimate may take, and the seconds that it may take however short the job.
const BUDGET_SHARE: f64 = 0.025;
const SHORTEST_BUDGET: f64 = 1.0;
const MOST_ROUNDS: usize = 16;
const FEWEST_TILES: u32 = 6;

#[derive(Clone, Debug)]
pub struct Estimate {
    /// Wall time for the whole job, with nothing reused from earlier runs.
    pub seconds: f64,
    pub disk_bytes: f64,
    /// For the pictures in the pipeline. The scene itself took the same room during the estimate.
    pub picture_bytes: f64,
    /// The frames that were sampled and the wall time of each, costliest first.
    pub frames: Vec<(u32, f64)>,
}

/// Where one frame's tracing time goes.
#[derive(Clone, Debug)]
pub struct Breakdown {
    /// Each place in the source and its share of the time, costliest first. `None` is the sky.
    pub objects: Vec<(Option<Provenance>, f64)>,
    costs: Costs,
}

/// The seconds that one moment of a film takes at each stage. Tracing is summed over threads.
#[derive(Clone, Copy, Default)]
struct Stages {
    evaluating: f64,
    preparing: f64,
    tracing: f64,
    /// Tracing, if no tiles could be kept from earlier moments.
    tracing_all: f64,
}

impl Stages {
    /// The stages overlap, so this is the slowest of them, or all of them if they have to share cores.
    fn wall(self, encoding: f64) -> f64 {
        let threads = rayon::current_num_threads() as f64;
        let cores = std::thread::available_parallelism().map_or(1.0, |cores| cores.get() as f64);
        let all = self.evaluating + self.preparing + self.tracing * (cores / threads).min(1.0) + encoding;
        (self.preparing + self.tracing / threads).max(self.evaluating).max(encoding).max(all / cores)
    }
}

struct Sampler<'a> {
    engine: &'a mut Engine,
    job: &'a Job,
    /// In a blurred film, each frame has several.
    moments_a_frame: usize,
    /// The first moment that has not been evaluated.
    next: usize,
    writes_files: bool,
    scene: Scene,
}

impl Sampler<'_> {
    fn clock(&self, moment: usize) -> Clock {
        let mut clocks = self.job.clocks(self.job.frames[moment / self.moments_a_frame]);
        clocks.nth(moment % self.moments_a_frame).unwrap_or_default()
    }

    fn sample(&mut self, moment: usize, lattice: [u32; 2]) -> Result<Stages> {
        let mut evaluating = 0.0;
        for moment in if self.writes_files { self.next } else { moment }..=moment {
            let (clock, started) = (self.clock(moment), Instant::now());
            let frame = self.engine.source.evaluate(&clock)?;
            self.writes_files |= !frame.files_written.is_empty();
            self.scene = frame.scene;
            kinora_base::Content::digest(&self.scene);
            evaluating = started.elapsed().as_secs_f64();
        }
        self.next = moment + 1;
        let Engine { renderer, options, source } = &mut *self.engine;
        let watch = Watch { cancel: source.setup.cancel.clone(), progress: None };
        // A phase of a small picture can be empty.
        for phase in lattice[1]..lattice[1] + lattice[0] {
            let effort = renderer.rehearse(&self.scene, options, [lattice[0], phase], &watch)?;
            let covered = effort.pixels_traced + effort.pixels_kept;
            if covered > 0 {
                let tracing = effort.tracing.as_secs_f64() * pixels(options) / covered as f64;
                let preparing = effort.preparing.as_secs_f64();
                let tracing_all = tracing * covered as f64 / effort.pixels_traced.max(1) as f64;
                return Ok(Stages { evaluating, preparing, tracing, tracing_all });
            }
        }
        Ok(Stages::default())
    }

    /// The seconds to encode a frame and the bytes to store it, scaled up from a thumbnail.
    fn encoding(&mut self) -> Result<(f64, f64)> {
        let (options, output) = (&self.engine.options, &self.job.output);
        let small = Options { depth: output.depth.is_some(), ..shrunk(options, 4096.0) };
        let watch = Watch { cancel: self.engine.source.setup.cancel.clone(), progress: None };
        let picture = Renderer::default().render(&self.scene, &small, &watch)?;
        let growth = pixels(options) / pixels(&small);
        let (mut seconds, mut bytes) = (0.0, 0.0);
        for format in [&output.format].into_iter().chain(output.depth.iter().map(|(_, format)| format)) {
            let mut encoder = Encoder::new(format.clone());
            // The first time builds tables.
            let size = encoder.encode(&picture).map_or(0, |file| file.len()) as f64;
            let started = Instant::now();
            drop(encoder.encode(&picture));
            seconds += started.elapsed().as_secs_f64() * growth;
            // A larger picture has less detail in each pixel, so it packs better.
            let is_plain = matches!(format.kind, ImageKind::Ppm | ImageKind::Tga | ImageKind::Bmp);
            bytes += size * kinora_base::math::pow(growth, if is_plain { 1.0 } else { 0.9 });
        }
        // Each kind's work and size, roughly, against those of the frame that is kept for it.
        let (work, size) = match &output.target {
            Target::Movie(movie) if !output.is_shard => match movie.kind {
                MovieKind::Gif => (3.0, 0.3),
                MovieKind::Apng => (1.5, 1.0),
                MovieKind::Mp4 => (6.0, 0.05),
                MovieKind::WebM => (20.0, 0.05),
                MovieKind::Mov => (15.0, 0.8),
                MovieKind::Mpeg1 => (3.0, 0.1),
            },
            _ => (0.0, 0.0),
        };
        Ok((seconds * (1.0 + work), bytes * (1.0 + size)))
    }
}

fn pixels(options: &Options) -> f64 {
    f64::from(options.width) * f64::from(options.height)
}

/// The same view in at most about so many pixels, without anti-aliasing if it is smaller.
fn shrunk(options: &Options, most_pixels: f64) -> Options {
    let scale = (most_pixels / pixels(options)).sqrt().min(1.0);
    let [width, height] = [options.width, options.height].map(|side| (f64::from(side) * scale).ceil() as u32);
    Options { width, height, region: None, antialias: options.antialias.filter(|_| scale == 1.0), ..options.clone() }
}

impl Engine {
    /// Takes a few percent of the job's time, and about `most_seconds` at most. Give the engine a
    /// [`dry_run`](kinora_lang::Setup::dry_run) if the scene must leave no files.
    pub fn estimate(&mut self, job: &Job, most_seconds: f64) -> Result<Estimate> {
        let Some(&first_frame) = job.frames.first() else {
            return Ok(Estimate { seconds: 0.0, disk_bytes: 0.0, picture_bytes: 0.0, frames: Vec::new() });
        };
        let started = Instant::now();
        self.prepare(job);
        self.source.catch_up(job)?;
        let catching_up = started.elapsed().as_secs_f64();
        let moments_a_frame = job.clocks(first_frame).len();
        let moments = job.frames.len() * moments_a_frame;
        let tiles = self.options.width.div_ceil(TILE) * self.options.height.div_ceil(TILE);
        let (sparsest, threads) = ((tiles / FEWEST_TILES).max(1), rayon::current_num_threads() as f64);
        let mut sampler =
            Sampler { engine: self, job, moments_a_frame, next: 0, writes_files: false, scene: Scene::default() };

        let mut first = sampler.sample(0, [sparsest, 0])?;
        let (encoding, bytes) = sampler.encoding()?;
        let wall = |stages: Stages| stages.wall(encoding / moments_a_frame as f64);
        // The time that is left for sampling, if the job takes so long.
        let spare = |seconds: f64| {
            (seconds * BUDGET_SHARE).max(SHORTEST_BUDGET).min(most_seconds) - started.elapsed().as_secs_f64()
        };
        let one_in =
            |tracing: f64, seconds: f64| ((tracing / threads / seconds.max(1e-9)).ceil() as u32).clamp(1, sparsest);

        let mut samples: Vec<(usize, Stages)> = Vec::new();
        if moments == 1 {
            let lattice = [one_in(first.tracing, spare(wall(first))), 0];
            let watch = Watch { cancel: sampler.engine.source.setup.cancel.clone(), progress: None };
            let effort = Renderer::default().rehearse(&sampler.scene, &sampler.engine.options, lattice, &watch)?;
            let covered = effort.pixels_traced.max(1) as f64;
            first.tracing = effort.tracing.as_secs_f64() * pixels(&sampler.engine.options) / covered;
        } else {
            let second = sampler.sample(1, [sparsest, 0])?;
            let overhead = 2.0 * (second.evaluating + second.preparing + first.tracing / f64::from(sparsest) / threads);
            let affordable = spare(wall(second) * moments as f64) / overhead;
            let rounds = (affordable as usize).clamp(3, MOST_ROUNDS).min((moments - 2) / 2);
            let (mut whole_frames, mut typical) = (vec![first.tracing], second);
            for round in 0..rounds {
                // The middles of equal stretches, each measured after the moment before, whose tiles it may keep.
                let moment = (2 + (moments - 2) * (2 * round + 1) / (2 * rounds)).max(sampler.next + 1);
                let seconds = spare(wall(typical) * moments as f64) / (rounds - round) as f64;
                let tracing = mean(whole_frames.iter().copied()) + typical.tracing;
                let lattice =
                    [one_in(tracing, seconds - 2.0 * (typical.evaluating + typical.preparing)), round as u32 + 1];
                let before = sampler.sample(moment - 1, lattice)?;
                whole_frames.push(before.tracing_all);
                samples.push((moment, sampler.sample(moment, lattice)?));
                let stage = |of: fn(&Stages) -> f64| mean(samples.iter().map(|(_, stages)| of(stages)));
                typical = Stages {
                    evaluating: stage(|stages| stages.evaluating),
                    preparing: stage(|stages| stages.preparing),
                    tracing: stage(|stages| stages.tracing),
                    ..typical
                };
            }
            first.tracing = mean(whole_frames.into_iter());
            if samples.is_empty() {
                samples.push((1, second));
            }
        }

        let opening = catching_up + first.evaluating + first.preparing + first.tracing / threads + encoding;
        let seconds = opening + mean(samples.iter().map(|&(_, stages)| wall(stages))) * (moments - 1) as f64;
        let frame = |&(moment, stages): &(usize, Stages)| {
            (job.frames[moment / moments_a_frame], wall(stages) * moments_a_frame as f64)
        };
        let mut frames: Vec<_> = samples.iter().map(frame).collect();
        frames.dedup_by_key(|(number, _)| *number);
        frames.extend(frames.is_empty().then_some((first_frame, seconds)));
        frames.sort_by(|a, b| b.1.total_cmp(&a.1));
        let pictures = job.frames.len().min(4) + usize::from(moments_a_frame > 1);
        let picture_bytes = (pictures * size_of::<[f32; 4]>()) as f64 * pixels(&self.options);
        Ok(Estimate { seconds, disk_bytes: bytes * job.frames.len() as f64, picture_bytes, frames })
    }

    /// Traces a frame in at most about so many pixels, timing each part.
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

/// 0 for none.
fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len().max(1);
    values.sum::<f64>() / count as f64
}

impl Breakdown {
    /// From black for the cheapest parts, through purple and orange, to pale yellow for the costliest.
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
