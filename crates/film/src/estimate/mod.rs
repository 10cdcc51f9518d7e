//! What a job will cost, from a few tiles of a few frames.

mod breakdown;
mod deadline;
mod encoding;

pub use breakdown::Breakdown;
pub use deadline::Sampling;

use crate::engine::{Concurrency, SCENE_AND_STAGE, bytes_in_use};
use crate::{Engine, Job, Result};
use kinora_base::Content;
use kinora_lang::Clock;
use kinora_render::{Effort, Options, Renderer, TILE, Watch};
use kinora_scene::Scene;
use std::time::{Duration, Instant};

/// The part of a job's time that its estimate may take, and the seconds that it may take however short the job.
const BUDGET_SHARE: f64 = 0.025;
const SHORTEST_BUDGET: f64 = 1.2;
const MAX_ROUNDS: usize = 16;
const MIN_TILES: u32 = 6;

/// What a job is expected to cost.
#[derive(Clone, Debug)]
pub struct Estimate {
    /// Wall time for the whole job, with nothing reused from earlier runs.
    pub seconds: f64,
    /// The size of all files that the job writes.
    pub disk_bytes: f64,
    /// The memory for the pictures in the pipeline and any further frames beside them. It leaves out the one scene
    /// that the estimate has loaded already.
    pub picture_bytes: f64,
    /// The frames that were sampled and the wall time of each, costliest first.
    pub frames: Vec<(u32, f64)>,
}

impl Engine {
    /// Estimates a job. That takes a few percent of the job's time, and about `most_seconds` at most. Give the engine a
    /// [`dry_run`](kinora_lang::Setup::dry_run) if the scene must leave no files.
    pub fn estimate(&mut self, job: &Job, most_seconds: f64) -> Result<Estimate> {
        kinora_scene::enter_pool!(self.estimate(job, most_seconds));
        if job.frames.is_empty() {
            return Ok(Estimate { seconds: 0.0, disk_bytes: 0.0, picture_bytes: 0.0, frames: Vec::new() });
        }
        let (started, bytes_before) = (Instant::now(), bytes_in_use());
        self.prepare(job);
        self.source.catch_up(job)?;
        let catching_up = started.elapsed().as_secs_f64();
        let mut sampler = Sampler::new(self, job, started, most_seconds);
        let (moments, moments_a_frame) = (sampler.moments(), sampler.moments_a_frame);

        let mut first = sampler.sample(0, [sampler.sparsest(), 0])?;
        let evaluated_bytes = sampler.evaluated_bytes;
        let (encoding, bytes) = encoding::cost(&sampler.scene, &sampler.engine.options, &job.output, &sampler.watch)?;
        let in_order = sampler.engine.source.has_written();
        let wall = |stages: Stages| stages.wall(encoding / moments_a_frame as f64, in_order);
        let samples = if moments > 1 { sampler.sample_film(&mut first)? } else { sampler.refine_still(&mut first)? };

        let opening = catching_up + first.evaluating + first.preparing + first.tracing_all / threads() + encoding;
        let each = samples.iter().map(|&(_, stages)| wall(stages)).sum::<f64>() / samples.len() as f64;
        let mut frames: Vec<_> = (samples.iter())
            .map(|&(moment, stages)| (job.frames[moment / moments_a_frame], wall(stages) * moments_a_frame as f64))
            .collect();
        frames.dedup_by_key(|(number, _)| *number);
        frames.sort_by(|a, b| b.1.total_cmp(&a.1));
        // The pipeline holds three pictures, and the kept tiles and an encoder's copies take about three more.
        // Averaging the moments of a blurred frame takes one more.
        let pictures = job.frames.len().min(6) + usize::from(moments_a_frame > 1);
        let picture_bytes = (pictures * size_of::<[f32; 4]>()) as f64 * pixels(&self.options);
        let scene_bytes =
            evaluated_bytes.zip(bytes_before).map_or(0, |(now, before)| SCENE_AND_STAGE * now.saturating_sub(before));
        let typical = Stages::mean(&Vec::from_iter(samples.iter().map(|&(_, stages)| stages)));
        let further_frames = self.frames_at_once(job, [first, typical], evaluated_bytes, picture_bytes) - 1;
        // A dissolve or a wipe traces the outgoing shot too.
        let has_two_sides =
            |number: &&u32| job.timeline.blend(**number, job.offset).is_some_and(|blend| blend.shows() == [true; 2]);
        let second_sides = job.frames.iter().filter(has_two_sides).count();
        Ok(Estimate {
            seconds: opening + each * (moments + second_sides * moments_a_frame - 1) as f64,
            disk_bytes: bytes * job.frames.len() as f64,
            picture_bytes: picture_bytes
                + further_frames as f64 * (scene_bytes as f64 + picture_bytes / pictures as f64),
            frames,
        })
    }

    /// How many frames the busiest stage would take side by side.
    fn frames_at_once(
        &self,
        job: &Job,
        samples: [Stages; 2],
        evaluated_bytes: Option<u64>,
        picture_bytes: f64,
    ) -> usize {
        let mut concurrency =
            Concurrency::new(rayon::current_num_threads(), job.frames.len(), self.source.setup.limits.memory);
        for stages in samples {
            let [evaluating, preparing, tracing] = [stages.evaluating, stages.preparing, stages.tracing]
                .map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or_default());
            concurrency.note_evaluating(evaluating, || evaluated_bytes);
            concurrency.note_tracing(Effort {
                preparing,
                tracing,
                pixels_traced: pixels(&self.options) as usize,
                ..Effort::default()
            });
            concurrency.note_frame(|| Some(bytes_in_use()? + picture_bytes as u64));
        }
        concurrency.renderers().max(if self.source.has_written() { 1 } else { concurrency.evaluators() })
    }
}

/// The seconds that one moment of a film takes at each stage. Tracing is summed over threads.
#[derive(Clone, Copy, Default)]
struct Stages {
    evaluating: f64,
    preparing: f64,
    tracing: f64,
    /// The tracing time if no tiles could be kept from earlier moments.
    tracing_all: f64,
}

impl Stages {
    fn mean(all: &[Self]) -> Self {
        let mean = |stage: fn(&Self) -> f64| all.iter().map(stage).sum::<f64>() / all.len().max(1) as f64;
        Self {
            evaluating: mean(|stages| stages.evaluating),
            preparing: mean(|stages| stages.preparing),
            tracing: mean(|stages| stages.tracing),
            tracing_all: mean(|stages| stages.tracing_all),
        }
    }

    /// All stages share the threads, but a scene that writes files is evaluated one frame at a time.
    fn wall(self, encoding: f64, in_order: bool) -> f64 {
        let threads = threads();
        let cores = std::thread::available_parallelism().map_or(1.0, |cores| cores.get() as f64);
        let all = self.evaluating + self.preparing + self.tracing * (cores / threads).min(1.0) + encoding;
        (all / cores.min(threads)).max(if in_order { self.evaluating } else { 0.0 })
    }
}

/// Times moments of a job, in rising order. In a blurred film, each frame has several.
struct Sampler<'a> {
    engine: &'a mut Engine,
    job: &'a Job,
    watch: Watch<'static>,
    started: Instant,
    most_seconds: f64,
    moments_a_frame: usize,
    /// The first moment that has not been evaluated.
    next: usize,
    writes_files: bool,
    scene: Scene,
    /// The memory in use after the first evaluation.
    evaluated_bytes: Option<u64>,
}

impl<'a> Sampler<'a> {
    fn new(engine: &'a mut Engine, job: &'a Job, started: Instant, most_seconds: f64) -> Self {
        let watch = Watch { cancel: engine.source.setup.cancel.clone(), ..Watch::default() };
        let (moments_a_frame, scene) = (job.clocks(0).len(), Scene::default());
        Self {
            engine,
            job,
            watch,
            started,
            most_seconds,
            moments_a_frame,
            next: 0,
            writes_files: false,
            scene,
            evaluated_bytes: None,
        }
    }

    fn moments(&self) -> usize {
        self.job.frames.len() * self.moments_a_frame
    }

    /// The seconds that are left for sampling, if all moments are like this one.
    fn spare(&self, typical: Stages) -> f64 {
        let budget = (typical.wall(0.0, false) * self.moments() as f64 * BUDGET_SHARE).max(SHORTEST_BUDGET);
        budget.min(self.most_seconds) - self.started.elapsed().as_secs_f64()
    }

    /// The widest spacing of the tiles in a sample.
    fn sparsest(&self) -> u32 {
        let Options { width, height, .. } = self.engine.options;
        (width.div_ceil(TILE) * height.div_ceil(TILE) / MIN_TILES).max(1)
    }

    /// The spacing of tiles at which a sample takes `seconds`, if all tiles would take `tracing`.
    fn one_in(&self, tracing: f64, seconds: f64) -> u32 {
        ((tracing / threads() / seconds.max(1e-9)).ceil() as u32).clamp(1, self.sparsest())
    }

    fn refine_still(&mut self, first: &mut Stages) -> Result<Vec<(usize, Stages)>> {
        let one_in = self.one_in(first.tracing, self.spare(*first) - first.preparing);
        if one_in < self.sparsest() {
            self.engine.renderer = Renderer::default();
            // Meshes have their BVHs by now.
            *first = Stages { evaluating: first.evaluating, preparing: first.preparing, ..self.trace([one_in, 0])? };
        }
        Ok(vec![(0, *first)])
    }

    /// Samples the middles of equal stretches, each after the moment before it, whose tiles it may keep.
    fn sample_film(&mut self, first: &mut Stages) -> Result<Vec<(usize, Stages)>> {
        let second = self.sample(1, [self.sparsest(), 0])?;
        let later = self.moments() - 2;
        let least = second.evaluating + second.preparing + first.tracing / f64::from(self.sparsest()) / threads();
        let rounds = ((self.spare(second) / (2.0 * least)) as usize).clamp(3, MAX_ROUNDS).min(later / 2);
        let (mut cold, mut warm, mut samples) = (vec![*first], vec![second], Vec::new());
        for round in 0..rounds {
            let (typical, tracing_all) = (Stages::mean(&warm), Stages::mean(&cold).tracing_all);
            let seconds =
                self.spare(typical) / (rounds - round) as f64 - 2.0 * (typical.evaluating + typical.preparing);
            let lattice = [self.one_in(tracing_all + typical.tracing, seconds), round as u32 + 1];
            let moment = (2 + later * (2 * round + 1) / (2 * rounds)).max(self.next + 1);
            cold.push(self.sample(moment - 1, lattice)?);
            let stages = self.sample(moment, lattice)?;
            warm.push(stages);
            samples.push((moment, stages));
        }
        // A few tiles of the first frame say less about it than all these.
        first.tracing_all = Stages::mean(&cold).tracing_all;
        Ok(if samples.is_empty() { vec![(1, second)] } else { samples })
    }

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
            // A job's first stage also makes the frame's key.
            self.scene.digest();
            evaluating = started.elapsed().as_secs_f64();
        }
        self.evaluated_bytes = self.evaluated_bytes.or_else(bytes_in_use);
        self.next = moment + 1;
        Ok(Stages { evaluating, ..self.trace(lattice)? })
    }

    fn trace(&mut self, [one_in, phase]: [u32; 2]) -> Result<Stages> {
        let Engine { renderer, options, .. } = &mut *self.engine;
        // A phase of a small picture can be empty.
        for phase in phase..phase + one_in {
            let effort = renderer.rehearse(&self.scene, options, [one_in, phase], &self.watch)?;
            let scaled = |covered: usize| effort.tracing.as_secs_f64() * pixels(options) / covered.max(1) as f64;
            if let covered @ 1.. = effort.pixels_traced + effort.pixels_kept {
                let (tracing, tracing_all) = (scaled(covered), scaled(effort.pixels_traced));
                return Ok(Stages { evaluating: 0.0, preparing: effort.preparing.as_secs_f64(), tracing, tracing_all });
            }
        }
        Ok(Stages::default())
    }
}

fn threads() -> f64 {
    rayon::current_num_threads() as f64
}

fn pixels(options: &Options) -> f64 {
    f64::from(options.width) * f64::from(options.height)
}

/// The same view with its area cut to about the given number of pixels, without anti-aliasing if it is smaller.
fn shrunk(options: &Options, most_pixels: f64) -> Options {
    let scale = (most_pixels / pixels(options)).sqrt().min(1.0);
    let [width, height] = [options.width, options.height].map(|side| (f64::from(side) * scale).ceil().max(1.0) as u32);
    Options { width, height, region: None, antialias: options.antialias.filter(|_| scale == 1.0), ..options.clone() }
}
