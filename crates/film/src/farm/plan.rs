//! Plans a farm job: what it has to render, and which chunk holds each frame.

use super::parts::Parts;
use super::{FolderSummary, JobFolder, balance, strip};
use crate::disk::folder_of;
use crate::engine::{BUILD_ID, Composite, Destinations, InputGuard, SideKeys, Writer};
use crate::{Engine, Error, Event, Freshness, Job, Observer, Output, Result, Soundtrack, locked, refuse};
use kinora_base::Digest;
use kinora_render::TILE;
use serde_json::{Value, from_value, json};
use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

/// The most time that a submission spends on sampling the cost of frames.
const MAX_ESTIMATE_SECONDS: f64 = 20.0;

/// The smallest piece of work: a frame, or a band of a still.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WorkUnit {
    /// The frame's number, or the band's top row.
    pub number: u32,
    /// The digest of everything that decides its pixels.
    pub key: Digest,
}

/// The submitter's command, from which each machine builds the same [`Job`].
#[derive(Clone, Debug)]
pub struct Invocation {
    /// The command line, starting with the program's name.
    pub arguments: Vec<String>,
    /// The folder in which the command was given.
    pub working_folder: PathBuf,
    /// The output, without a frame number.
    pub output: PathBuf,
}

/// What a farm job has to render, cut into chunks. Every machine reads it from the [`JobFolder`].
#[derive(Clone, Debug)]
pub struct Plan {
    /// The command that asked for the job.
    pub invocation: Invocation,
    /// All frames of the job, in order.
    pub frames: Vec<WorkUnit>,
    /// The keys of the two sides of each frame that is mixed in a transition, by its number.
    pub sides: BTreeMap<u32, SideKeys>,
    /// Each worker's task. Chunks hold only what was missing, and only one of several equal frames.
    pub chunks: Vec<Vec<WorkUnit>>,
    /// Whether chunks hold bands of the only frame.
    pub is_in_strips: bool,
    /// Whether the scene writes files, so that a worker must evaluate all frames before its own.
    pub keeps_state: bool,
}

/// What a job has left to render and what that will cost, known once all its frames are evaluated.
pub struct Workload {
    frames: Vec<WorkUnit>,
    sides: BTreeMap<u32, SideKeys>,
    missing: Vec<WorkUnit>,
    /// The cost of each missing unit, in seconds of one thread.
    costs: Vec<f64>,
    is_in_strips: bool,
    keeps_state: bool,
}

impl Workload {
    /// Returns the seconds that one thread would take for what is missing.
    pub fn seconds(&self) -> f64 {
        self.costs.iter().sum()
    }

    /// Cuts the work into at most so many chunks of equal cost.
    pub fn into_plan(self, invocation: Invocation, chunks: usize) -> Plan {
        let Self { frames, sides, missing, costs, is_in_strips, keeps_state } = self;
        let chunks = balance::runs(&costs, chunks).into_iter().map(|run| missing[run].to_vec()).collect();
        Plan { invocation, frames, sides, chunks, is_in_strips, keeps_state }
    }
}

impl Engine {
    /// Finds what is missing and what it will cost. Give the engine a [`dry_run`](kinora_lang::Setup::dry_run).
    pub fn workload(&mut self, job: &Job, job_folder: &JobFolder, observe: Observer) -> Result<Workload> {
        kinora_scene::enter_pool!(self.workload(job, job_folder, observe));
        // The pack needs the sounds of every shot, since the movie is made from it.
        self.source.soundtrack(job, &InputGuard::new(job, &self.source)?)?;
        let (frames, sides) = self.keys(job, observe)?;
        if self.source.has_sound && job.drops_sound() {
            observe(Event::NoSoundTrack);
        }
        let keeps_state = self.source.has_written();
        let mut missing = frames.clone();
        // Opening the destinations would make this folder, and without it nothing is current.
        if job.output.reuse && folder_of(folder_of(&job_folder.root)).exists() {
            let destinations = Destinations::open(job)?;
            let can_be_mixed = |number| {
                Composite::<()>::of_kept_sides(
                    job.timeline.blend(number, job.offset)?,
                    *sides.get(&number)?,
                    &destinations,
                )
            };
            missing.retain(|frame| {
                destinations.all().any(|destination| {
                    destination.freshness(frame.number, frame.key) != Freshness::Current
                        && destination.kept(frame.key).is_none()
                }) && can_be_mixed(frame.number).is_none()
            });
        }
        let mut seen = HashSet::new();
        missing.retain(|frame| seen.insert(frame.key));

        // A transition is mixed from whole files, so its frame cannot travel as bands.
        let is_plain = |frame: &WorkUnit| job.timeline.blend(frame.number, job.offset).is_none();
        let is_in_strips = frames.len() == 1 && frames.iter().all(is_plain) && self.options.height > TILE;
        if is_in_strips {
            let bands = |frame: &WorkUnit| strip::bands(frame.key, &self.options, job.output.depth.is_some());
            missing = missing.iter().flat_map(bands).collect();
        }
        if job.output.reuse {
            let parts = Parts::list(job_folder);
            missing.retain(|unit| !parts.has_intact(unit, is_in_strips, &job.output));
        }

        let mut samples = Vec::new();
        if !missing.is_empty() {
            self.source.restart();
            samples = self.estimate(&as_shard(job), MAX_ESTIMATE_SECONDS)?.frames;
            samples.sort_by_key(|&(number, _)| number);
        }
        let units_a_frame = if is_in_strips { self.options.height.div_ceil(TILE) } else { 1 };
        let scale = rayon::current_num_threads() as f64 / f64::from(units_a_frame);
        let costs = missing.iter().map(|unit| balance::interpolate(&samples, unit.number) * scale).collect();
        Ok(Workload { frames, sides, missing, costs, is_in_strips, keeps_state })
    }

    /// Evaluates the job, and returns its frames with their keys, and the keys of the sides of those that are mixed.
    pub(super) fn keys(&mut self, job: &Job, observe: Observer) -> Result<(Vec<WorkUnit>, BTreeMap<u32, SideKeys>)> {
        let found = Mutex::new((Vec::new(), BTreeMap::new()));
        self.run_chosen(
            &Job { stops_at_edit: true, ..as_shard(job) },
            |_| Ok(Destinations::default()),
            observe,
            &|number, key, composite| {
                let (frames, sides) = &mut *locked(&found);
                frames.push(WorkUnit { number, key });
                if composite.blend.is_some() {
                    sides.insert(number, composite.side_keys());
                }
                observe(Event::Traced(1.0));
                observe(Event::Finished { number, reused: false });
                Ok(false)
            },
        )?;
        Ok(found.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    /// Returns the sounds that go into the job's movie.
    pub(super) fn sound_of_movie(&self, job: &Job) -> Result<Soundtrack> {
        match job.output.has_sound_track() {
            true => self.soundtrack(&job.timeline, |_| {}),
            false => Ok(Soundtrack::new(&job.timeline)),
        }
    }

    /// Writes the pack and the plan that this engine made, after checking that the outputs can be made.
    pub fn write_job_folder(&self, plan: &Plan, job: &Job, job_folder: &JobFolder) -> Result<FolderSummary> {
        let (options, sound, cancel) = (&self.options, self.sound_of_movie(job)?, &self.source.setup.cancel);
        kinora_scene::threads::install(move || {
            Writer::new(job, &Destinations::open(job)?, options, &sound, cancel).map(drop)
        })?;
        [JobFolder::FINISHED, JobFolder::PLAN, JobFolder::PACK, JobFolder::LOGS]
            .iter()
            .try_for_each(|name| job_folder.remove(name))?;
        if !job.output.reuse {
            job_folder.remove(JobFolder::PARTS)?;
        }
        let summary = self.pack_found(&job_folder.path(JobFolder::PACK))?;
        fs::create_dir_all(job_folder.path(JobFolder::LOGS)).map_err(Error::writing(&job_folder.root))?;
        plan.save(job_folder)?;
        Ok(summary)
    }
}

/// Returns the same job, but for writing its frames alone and no movie.
pub(super) fn as_shard(job: &Job) -> Job {
    Job { output: Output { is_shard: true, ..job.output.clone() }, ..job.clone() }
}

fn version() -> String {
    BUILD_ID.join("+")
}

impl Plan {
    fn save(&self, job_folder: &JobFolder) -> Result<()> {
        let list = |units: &Vec<WorkUnit>| Value::from_iter(units.iter().map(|unit| json!([unit.number, unit.key.0])));
        let Invocation { arguments, working_folder, output } = &self.invocation;
        let (Some(working_folder), Some(output)) = (working_folder.to_str(), output.to_str()) else {
            refuse!("a farm needs paths that are UTF-8 text, which {} is not", working_folder.join(output).display());
        };
        let plan = json!({
            "version": version(),
            "arguments": arguments,
            "working_folder": working_folder,
            "output": output,
            "frames": list(&self.frames),
            "sides": Value::from_iter(self.sides.iter().map(|(number, keys)| json!([number, keys.map(|key| Some(key?.0))]))),
            "chunks": Value::from_iter(self.chunks.iter().map(list)),
            "is_in_strips": self.is_in_strips,
            "keeps_state": self.keeps_state,
        });
        job_folder.write(JobFolder::PLAN, &plan.to_string())
    }

    /// Reads a plan in order to look at the job, which any version of kinora may do.
    pub fn read(job_folder: &JobFolder) -> Result<Self> {
        Self::parse(Self::json(job_folder)?, job_folder)
    }

    /// Reads a plan in order to work on the job, which only the version that planned it may do.
    pub fn read_for_work(job_folder: &JobFolder) -> Result<Self> {
        let plan = Self::json(job_folder)?;
        if plan["version"] != version() {
            let planner = plan["version"].as_str().unwrap_or("unknown");
            refuse!("this is kinora {}, but the job was planned by version {planner}", version());
        }
        Self::parse(plan, job_folder)
    }

    fn json(job_folder: &JobFolder) -> Result<Value> {
        let path = job_folder.path(JobFolder::PLAN);
        fs::read(&path).and_then(|text| Ok(serde_json::from_slice(&text)?)).map_err(Error::reading(&path))
    }

    fn parse(plan: Value, job_folder: &JobFolder) -> Result<Self> {
        let units =
            |list: Vec<_>| list.into_iter().map(|(number, key)| WorkUnit { number, key: Digest(key) }).collect();
        let sides = |(number, keys): (u32, [Option<_>; 2])| (number, keys.map(|key| key.map(Digest)));
        let field = |name: &str| plan[name].clone();
        let parse = || {
            Ok(Self {
                invocation: Invocation {
                    arguments: from_value(field("arguments"))?,
                    working_folder: from_value(field("working_folder"))?,
                    output: from_value(field("output"))?,
                },
                frames: units(from_value(field("frames"))?),
                sides: from_value::<Option<Vec<_>>>(field("sides"))?.into_iter().flatten().map(sides).collect(),
                chunks: from_value::<Vec<_>>(field("chunks"))?.into_iter().map(units).collect(),
                is_in_strips: from_value(field("is_in_strips"))?,
                keeps_state: from_value(field("keeps_state"))?,
            })
        };
        parse().map_err(Error::reading(&job_folder.path(JobFolder::PLAN)))
    }
}
