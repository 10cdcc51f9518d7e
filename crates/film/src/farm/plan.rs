//! What a farm job has to render, and who renders which part.

use super::parts::Parts;
use super::{Yard, balance, strip};
use crate::disk::folder_of;
use crate::engine::{BUILD_ID, Destinations, InputGuard, Load, SideKeys, Writer};
use crate::{Engine, Error, Event, Freshness, Job, Output, Result, Soundtrack, refuse};
use kinora_base::Digest;
use kinora_render::TILE;
use serde_json::{Value, from_value, json};
use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

const LONGEST_ESTIMATE: f64 = 20.0;

/// A frame, or a band of a still.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit {
    pub number: u32,
    pub key: Digest,
}

/// How the job was asked for, from which each machine builds the same [`Job`].
#[derive(Clone, Debug)]
pub struct Order {
    pub arguments: Vec<String>,
    pub working_folder: PathBuf,
    pub output: PathBuf,
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub order: Order,
    pub frames: Vec<Unit>,
    /// The keys of the two sides of each frame that is mixed in a transition, by its number.
    pub sides: BTreeMap<u32, SideKeys>,
    /// Only what was missing, and only one of equal frames.
    pub chunks: Vec<Vec<Unit>>,
    /// Whether chunks hold bands of the only frame.
    pub is_in_strips: bool,
    /// Whether the scene writes files, so that a worker must evaluate all frames before its own.
    pub keeps_state: bool,
}

/// A job whose frames have all been evaluated.
pub struct Survey {
    frames: Vec<Unit>,
    sides: BTreeMap<u32, SideKeys>,
    missing: Vec<Unit>,
    /// For each of those, in seconds of one thread.
    costs: Vec<f64>,
    is_in_strips: bool,
    keeps_state: bool,
}

impl Survey {
    /// What is missing would take so long on one thread.
    pub fn seconds(&self) -> f64 {
        self.costs.iter().sum()
    }

    pub fn into_plan(self, order: Order, chunks: usize) -> Plan {
        let Self { frames, sides, missing, costs, is_in_strips, keeps_state } = self;
        let chunks = balance::runs(&costs, chunks).into_iter().map(|run| missing[run].to_vec()).collect();
        Plan { order, frames, sides, chunks, is_in_strips, keeps_state }
    }
}

impl Engine {
    /// Finds what is missing and what it will cost. Give the engine a [`dry_run`](kinora_lang::Setup::dry_run).
    pub fn survey(&mut self, job: &Job, yard: &Yard, observe: &(dyn Fn(Event) + Sync)) -> Result<Survey> {
        // The pack needs the sounds of every shot, since the movie is made from it.
        self.source.soundtrack(job, &InputGuard::new(job, &self.source)?)?;
        let (frames, sides) = self.keys(job, observe)?;
        if self.source.has_sound && job.drops_sound() {
            observe(Event::NoSoundTrack);
        }
        let keeps_state = self.source.has_written();
        let mut missing = frames.clone();
        // Opening the destinations would make this folder, and without it nothing is current.
        if job.output.reuse && folder_of(folder_of(&yard.folder)).exists() {
            let destinations = Destinations::open(job)?;
            let can_be_mixed = |number| {
                Load::<()>::of_kept_sides(job.timeline.blend(number, job.offset)?, *sides.get(&number)?, &destinations)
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
        let is_plain = |frame: &Unit| job.timeline.blend(frame.number, job.offset).is_none();
        let is_in_strips = frames.len() == 1 && frames.iter().all(is_plain) && self.options.height > TILE;
        if is_in_strips {
            let bands = |frame: &Unit| strip::bands(frame.key, &self.options, job.output.depth.is_some());
            missing = missing.iter().flat_map(bands).collect();
        }
        if job.output.reuse {
            let parts = Parts::list(yard);
            missing.retain(|unit| !parts.has_whole(unit, is_in_strips, &job.output));
        }

        let mut samples = Vec::new();
        if !missing.is_empty() {
            self.source.restart();
            samples = self.estimate(&as_shard(job), LONGEST_ESTIMATE)?.frames;
            samples.sort_by_key(|&(number, _)| number);
        }
        let units_a_frame = if is_in_strips { self.options.height.div_ceil(TILE) } else { 1 };
        let scale = rayon::current_num_threads() as f64 / f64::from(units_a_frame);
        let costs = missing.iter().map(|unit| balance::interpolate(&samples, unit.number) * scale).collect();
        Ok(Survey { frames, sides, missing, costs, is_in_strips, keeps_state })
    }

    /// Evaluates the job, and returns its frames with their keys, and the keys of the sides of those that are mixed.
    pub(super) fn keys(
        &mut self,
        job: &Job,
        observe: &(dyn Fn(Event) + Sync),
    ) -> Result<(Vec<Unit>, BTreeMap<u32, SideKeys>)> {
        let found = Mutex::new((Vec::new(), BTreeMap::new()));
        self.run_chosen(
            &Job { stops_at_edit: true, ..as_shard(job) },
            |_| Ok(Destinations::default()),
            observe,
            &|number, key, load| {
                let (frames, sides) = &mut *found.lock().unwrap_or_else(PoisonError::into_inner);
                frames.push(Unit { number, key });
                if load.blend.is_some() {
                    sides.insert(number, load.side_keys());
                }
                observe(Event::Traced(1.0));
                observe(Event::Finished { number, reused: false });
                Ok(false)
            },
        )?;
        Ok(found.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    /// The sounds that go into the job's movie.
    pub(super) fn sound_of_movie(&self, job: &Job) -> Result<Soundtrack> {
        match job.output.has_sound_track() {
            true => self.soundtrack(&job.timeline, |_| {}),
            false => Ok(Soundtrack::new(&job.timeline)),
        }
    }

    /// Fills the yard for a plan of this engine's, after checking that its outputs can be made.
    pub fn lay_out(&self, plan: &Plan, job: &Job, yard: &Yard) -> Result<()> {
        Writer::new(
            job,
            &Destinations::open(job)?,
            &self.options,
            &self.sound_of_movie(job)?,
            &self.source.setup.cancel,
        )?;
        [Yard::FINISHED, Yard::PLAN, Yard::PACK, Yard::LOGS].iter().try_for_each(|name| yard.remove(name))?;
        if !job.output.reuse {
            yard.remove(Yard::PARTS)?;
        }
        self.pack_found(&yard.path(Yard::PACK))?;
        fs::create_dir_all(yard.path(Yard::LOGS)).map_err(Error::writing(&yard.folder))?;
        plan.save(yard)
    }
}

pub(super) fn as_shard(job: &Job) -> Job {
    Job { output: Output { is_shard: true, ..job.output.clone() }, ..job.clone() }
}

fn version() -> String {
    BUILD_ID.join("+")
}

impl Plan {
    fn save(&self, yard: &Yard) -> Result<()> {
        let list = |units: &Vec<Unit>| Value::from_iter(units.iter().map(|unit| json!([unit.number, unit.key.0])));
        let Order { arguments, working_folder, output } = &self.order;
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
        yard.write(Yard::PLAN, &plan.to_string())
    }

    /// For looking at a job, which any version may.
    pub fn read(yard: &Yard) -> Result<Self> {
        Self::parse(Self::json(yard)?, yard)
    }

    /// For working on a job, which only the version that planned it may.
    pub fn accept(yard: &Yard) -> Result<Self> {
        let plan = Self::json(yard)?;
        if plan["version"] != version() {
            let planner = plan["version"].as_str().unwrap_or("unknown");
            refuse!("this is kinora {}, but the job was planned by version {planner}", version());
        }
        Self::parse(plan, yard)
    }

    fn json(yard: &Yard) -> Result<Value> {
        let path = yard.path(Yard::PLAN);
        fs::read(&path).and_then(|text| Ok(serde_json::from_slice(&text)?)).map_err(Error::reading(&path))
    }

    fn parse(plan: Value, yard: &Yard) -> Result<Self> {
        let units = |list: Vec<_>| list.into_iter().map(|(number, key)| Unit { number, key: Digest(key) }).collect();
        let sides = |(number, keys): (u32, [Option<_>; 2])| (number, keys.map(|key| key.map(Digest)));
        let field = |name: &str| plan[name].clone();
        let parse = || {
            Ok(Self {
                order: Order {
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
        parse().map_err(Error::reading(&yard.path(Yard::PLAN)))
    }
}
