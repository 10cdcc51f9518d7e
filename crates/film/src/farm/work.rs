//! A worker renders one chunk, from the pack into parts.

use super::plan::as_shard;
use super::{JobFolder, Plan, WorkUnit, strip};
use crate::disk::OutputLock;
use crate::engine::{Destinations, render_mean};
use crate::{Engine, Error, Event, Job, Observer, Result, Summary, refuse};
use kinora_base::Digest;
use kinora_render::{Options, Rect, TILE, Watch};
use std::fs;
use std::path::Path;
use std::sync::OnceLock;

impl Engine {
    /// Renders what is not there yet of a chunk. The engine's scene is the packed one, in a dry run.
    pub fn work(
        &mut self,
        job: &Job,
        plan: &Plan,
        job_folder: &JobFolder,
        chunk: usize,
        observe: Observer,
    ) -> Result<Summary> {
        kinora_scene::enter_pool!(self.work(job, plan, job_folder, chunk, observe));
        let Some(units) = plan.chunks.get(chunk) else {
            refuse!("there is no chunk {chunk}: the job has {}, counting from 0", plan.chunks.len());
        };
        let folder = job_folder.path(JobFolder::PARTS).join(chunk.to_string());
        fs::create_dir_all(&folder).map_err(Error::writing(&folder))?;
        let mut job = Job { catch_up: plan.keeps_state, ..as_shard(job) };
        job.output.reuse = true;
        if plan.is_in_strips {
            return self.work_on_strip(&job, plan, units, &folder, observe);
        }
        let is_ours = |number: u32| units.binary_search_by_key(&number, |unit| unit.number).is_ok();
        let last = units.last().map_or(0, |unit| unit.number);
        job.frames.retain(|&number| if plan.keeps_state { number <= last } else { is_ours(number) });
        let choose = |number, key, _: &_| plan.verify(number, key).map(|()| is_ours(number));
        self.run_chosen(&job, |job| Destinations::in_folder(job, &folder), observe, &choose)
    }

    fn work_on_strip(
        &mut self,
        job: &Job,
        plan: &Plan,
        bands: &[WorkUnit],
        folder: &Path,
        observe: Observer,
    ) -> Result<Summary> {
        let moments = OnceLock::new();
        self.run_chosen(job, |_| Ok(Destinations::default()), observe, &|number, key, composite| {
            moments.get_or_init(|| Vec::from_iter(composite.scenes().cloned()));
            plan.verify(number, key).map(|()| false)
        })?;
        let scenes = moments.into_inner().unwrap_or_default();
        let output_lock = OutputLock::take(folder, "strip".as_ref(), &[0])?;
        let progress = |share| observe(Event::Traced(share / scenes.len() as f64));
        let watch = Watch { cancel: self.source.setup.cancel.clone(), progress: Some(&progress), ..Watch::default() };
        for run in bands.chunk_by(|above, below| above.number + TILE == below.number) {
            let region = Rect { left: 0, top: run[0].number, width: u32::MAX, height: TILE * run.len() as u32 };
            let options = Options { region: Some(region), depth: job.output.depth.is_some(), ..self.options.clone() };
            let renderer = &mut self.renderer;
            if let Some(picture) = rayon::scope(|_| render_mean(renderer, &scenes, &options, &watch))? {
                let put = |band: &WorkUnit| {
                    output_lock.write(&folder.join(strip::name(band.key)), &strip::encode(band, &picture))
                };
                run.iter().try_for_each(put)?;
            }
        }
        Ok(Summary { rendered: 1, ..Summary::default() })
    }

    /// Evaluates the first frame as a worker would, so that a job that every worker would refuse is not submitted.
    pub fn verify_first_frame(&mut self, job: &Job, plan: &Plan) -> Result<()> {
        kinora_scene::enter_pool!(self.verify_first_frame(job, plan));
        let job = Job { frames: job.frames.iter().copied().take(1).collect(), ..job.clone() };
        self.keys(&job, &|_| {})?.0.iter().try_for_each(|frame| plan.verify(frame.number, frame.key))
    }
}

impl Plan {
    /// Refuses a frame whose key is not the one in the plan.
    fn verify(&self, number: u32, key: Digest) -> Result<()> {
        let planned = self.frames.binary_search_by_key(&number, |frame| frame.number).map(|at| self.frames[at].key);
        if planned != Ok(key) {
            refuse!(
                "frame {number} is not the one that was planned, so it is not rendered\neither its files were changed, \
                 or its picture depends on `now` or on the folder in `input_file_name`"
            );
        }
        Ok(())
    }
}
