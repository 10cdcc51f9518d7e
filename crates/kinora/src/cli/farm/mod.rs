//! Runs `kinora pack`, and the steps of `kinora farm` that are the same for every scheduler.

mod arguments;
mod shell;
mod slurm;
mod ssh;
mod status;

pub use arguments::{Farm, Pack};
pub use status::refuse_if_queued;

use super::arguments::{Command, JobOptions, Program, Task};
use super::console::{Console, Stream};
use super::{INTERRUPTED, launch, signals};
use arguments::{Round, Submission};
use clap::Parser;
use kinora_base::Cancel;
use kinora_film::farm::{Invocation, JobFolder, Plan, gather};
use kinora_film::ini::IniFilm;
use kinora_film::{Engine, Error, Job, Result, Target, refuse, start_threads, units};
use kinora_lang::Setup;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

/// `farm cancel` makes this file to stop a submitter.
const CANCEL: &str = "cancel";

pub fn run(command: &Farm, console: &Arc<Console>) -> Result<()> {
    match command {
        Farm::Slurm(arguments) => slurm::submit(arguments, console),
        Farm::Ssh(arguments) => ssh::run(arguments, console),
        Farm::Status { json, jobs } => status::report(jobs, *json),
        Farm::Cancel(jobs) => status::cancel(jobs, console),
        Farm::Work { job_folder, chunk, threads } => work(&JobFolder::at(job_folder)?, *chunk, *threads, console),
        Farm::Finish { job_folder, threads, round } => finish(&JobFolder::at(job_folder)?, *threads, round, console),
    }
}

pub fn pack(Pack { output, scene }: &Pack, console: &Arc<Console>) -> Result<()> {
    let (engine, job) = scene.dry_run_job(None, scene.plain_options(), console)?;
    let summary = engine.pack(&job, output)?;
    let files = units::count(summary.files, "file");
    console.end_progress();
    summary.notices().for_each(|notice| console.say(Stream::Warning, &notice));
    let packed = match &scene.ini {
        Some(ini) => ini.pack(output)?,
        None => output.join(scene.scene.file_name().unwrap_or_default()),
    };
    console.say(Stream::Statistic, &format!("{}: packed with all that it reads, {files} in all", packed.display()));
    Ok(())
}

/// Plans a job on the user's machine, and prepares its folder for the workers.
struct Submitter<'a> {
    submission: &'a Submission,
    console: &'a Arc<Console>,
    setup: Setup,
    engine: Engine,
    job: Job,
    output: PathBuf,
    job_folder: JobFolder,
    /// Keeps other submitters out. A dry run takes no lock.
    lock: Option<fs::File>,
}

impl<'a> Submitter<'a> {
    fn new(submission: &'a Submission, console: &'a Arc<Console>) -> Result<Self> {
        let options = &submission.job;
        if options.deadline.is_some() || options.selection.shard.is_some() {
            refuse!("a farm takes neither --deadline nor --shard: it shares out the frames itself");
        }
        let setup = options.scene.dry_run_setup(console)?;
        let mut engine = options.engine(setup.clone(), false)?;
        let job = options.job(&mut engine)?;
        let output = match &job.output.target {
            Target::Files(names) => names.unnumbered(),
            Target::Movie(movie) => movie.path.clone(),
            Target::Nowhere | Target::Stdout | Target::Stderr => refuse!("a farm needs an output file"),
        };
        let job_folder = JobFolder::of_output(&output)?;
        let lock = (!submission.dry_run)
            .then(|| job_folder.lock().and_then(|lock| job_folder.remove(CANCEL).map(|()| lock)))
            .transpose()?;
        if !submission.dry_run && !slurm::active_tasks(&job_folder)?.is_empty() {
            refuse!(
                "Slurm is still at work on {}\nsee `kinora farm status` and `kinora farm cancel`",
                output.display()
            );
        }
        Ok(Self { submission, console, setup, engine, job, output, job_folder, lock })
    }

    /// Plans the job and prints what it has to do. `chunks` gives their number, from the user's choice and the seconds
    /// of one thread that the work will take.
    fn plan(&mut self, chunks: impl FnOnce(Option<usize>, f64) -> usize) -> Result<Plan> {
        let Ok(arguments) = launch().arguments.iter().cloned().map(OsString::into_string).collect() else {
            refuse!("a farm needs arguments that are UTF-8 text");
        };
        let working_folder = env::current_dir().map_err(Error::reading(".".as_ref()))?;
        let console = self.console;
        console.begin_progress(self.job.frames.len());
        let workload = self.engine.workload(&self.job, &self.job_folder, &|event| console.observe(event))?;
        console.end_progress();
        let seconds = workload.seconds();
        let chunks = chunks(self.submission.chunks.map(|count| count as usize), seconds);
        let plan = workload.into_plan(Invocation { arguments, working_folder, output: self.output.clone() }, chunks);

        let (missing, all) = (plan.chunks.iter().map(Vec::len).sum(), plan.frames.len());
        let work = match plan.chunks.len() {
            0 => "no frame is missing".into(),
            strips if plan.is_in_strips => units::count(strips, "strip"),
            chunks => {
                format!("{missing} of {} to render, in {}", units::count(all, "frame"), units::count(chunks, "chunk"))
            }
        };
        let time = match missing {
            0usize => String::new(),
            _ => format!(", about {} of one core", units::seconds(seconds)),
        };
        console.say(Stream::Render, &format!("{}: {work}{time}", self.output.display()));
        if plan.keeps_state {
            console.say(Stream::Render, "The scene writes files, so each chunk first evaluates the frames before it.");
        }
        Ok(plan)
    }

    /// Writes all that workers need, and checks that they will accept it.
    fn write_job_folder(&self, plan: &Plan) -> Result<()> {
        let summary = self.engine.write_job_folder(plan, &self.job, &self.job_folder)?;
        summary.notices().for_each(|notice| self.console.say(Stream::Warning, &notice));
        let silent = Setup { sink: Arc::new(|_| {}), ..self.setup.clone() };
        if let Some(ini) = &self.submission.job.scene.ini {
            ini.pack(&self.job_folder.path(JobFolder::PACK))?;
        }
        let (mut engine, job) = packed(&options_in_pack(plan, &self.job_folder)?, silent, &self.job_folder)?;
        engine.verify_first_frame(&job, plan)?;
        if self.job_folder.path(CANCEL).exists() {
            return Err(Error::Cancelled);
        }
        self.job_folder.remove(JobFolder::PROGRAM)?;
        if self.submission.program.is_none() {
            let path = self.job_folder.path(JobFolder::PROGRAM);
            put_program(&path).map_err(Error::writing(&path))?;
        }
        Ok(())
    }
}

/// Puts this kinora at `path`, so that a job does not mind where it is installed. A copy outlives an upgrade too.
fn put_program(path: &Path) -> std::io::Result<()> {
    let Some(command) = &launch().command else {
        let own = env::current_exe()?.canonicalize()?;
        return fs::hard_link(&own, path).or_else(|_| fs::copy(&own, path).map(drop));
    };
    let words: Vec<_> = command.iter().map(shell::quote).collect();
    fs::write(path, format!("#!/bin/sh\nexec {} \"$@\"\n", words.join(" ")))?;
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(())
}

fn command_of(plan: &Plan) -> Option<Farm> {
    let Command::Task(task) = Program::try_parse_from(&plan.invocation.arguments).ok()?.command else { return None };
    if let Task::Farm(farm) = *task { Some(farm) } else { None }
}

/// Returns the submitter's options.
fn options_of(plan: &Plan) -> Result<JobOptions> {
    let mut options = match command_of(plan) {
        Some(Farm::Slurm(arguments)) => arguments.submission.job,
        Some(Farm::Ssh(arguments)) => arguments.submission.job,
        _ => refuse!("the plan of {} does not hold a farm command", plan.invocation.output.display()),
    };
    options.output.output = Some(plan.invocation.output.clone());
    Ok(options)
}

/// Returns the submitter's options, changed to name the scene in the pack, and with what the pack's INI file says.
fn options_in_pack(plan: &Plan, job_folder: &JobFolder) -> Result<JobOptions> {
    let mut options = options_of(plan)?;
    let scene = &mut options.scene;
    if IniFilm::is_named_by(&scene.scene) {
        scene.scene = job_folder.path(JobFolder::PACK).join(IniFilm::PACKED_NAME);
        scene.read_ini(&|_| {})?;
    }
    scene.scene = scene.scene.file_name().unwrap_or_default().into();
    Ok(options)
}

/// Loads the scene from the pack, as every worker does.
fn packed(options: &JobOptions, setup: Setup, job_folder: &JobFolder) -> Result<(Engine, Job)> {
    let setup = Setup { working_folder: job_folder.path(JobFolder::PACK), dry_run: true, ..setup };
    let mut engine = options.engine(setup, false)?;
    let job = options.job(&mut engine)?;
    Ok((engine, job))
}

fn work(job_folder: &JobFolder, chunk: Option<usize>, threads: Option<u16>, console: &Arc<Console>) -> Result<()> {
    let plan = Plan::read_for_work(job_folder)?;
    let Some(chunk) = chunk else { return Ok(()) };
    let mut options = options_in_pack(&plan, job_folder)?;
    options.scene.evaluation.threads = threads.or(options.scene.evaluation.threads);
    let (engine, job) = super::leak(packed(&options, options.scene.setup(console)?, job_folder)?);
    console.begin_progress(plan.chunks.get(chunk).filter(|_| !plan.is_in_strips).map_or(1, Vec::len));
    let summary = engine.work(job, &plan, job_folder, chunk, &|event| console.observe(event))?;
    console.sum_up(summary, &format!("chunk {chunk}"));
    Ok(())
}

fn finish(job_folder: &JobFolder, threads: Option<u16>, round: &Round, console: &Arc<Console>) -> Result<()> {
    start_threads(threads.map(usize::from));
    let plan = Plan::read_for_work(job_folder)?;
    // The scheduler may start this again.
    if job_folder.is_finished() {
        return Ok(());
    }
    let folder: &Path = &plan.invocation.working_folder;
    env::set_current_dir(folder).map_err(Error::reading(folder))?;
    // The film's shots and sounds may depend on the job's declarations.
    let options = options_in_pack(&plan, job_folder)?;
    let (mut engine, job) = packed(&options, options.scene.applied_to(Setup::default(), &|_| {})?, job_folder)?;
    if let Some(Farm::Slurm(arguments)) = command_of(&plan) {
        match slurm::submit_again(&arguments, round, (&plan, &job, &engine.options), job_folder, console) {
            Ok(true) => return Ok(()),
            Ok(false) => {}
            Err(error) => console.warn(format!("unfinished chunks could not be submitted from this node: {error}")),
        }
    }
    deliver(&job, &mut engine, &plan, job_folder, &signals::cancel_on_interrupt(INTERRUPTED), console)
}

fn deliver(
    job: &Job,
    engine: &mut Engine,
    plan: &Plan,
    job_folder: &JobFolder,
    cancel: &Cancel,
    console: &Console,
) -> Result<()> {
    console.begin_progress(plan.frames.len());
    gather(job, engine, plan, job_folder, cancel, &|event| console.observe(event))?;
    console.end_progress();
    console.say(Stream::Statistic, &finished(plan));
    Ok(())
}

fn finished(plan: &Plan) -> String {
    format!("{}: finished, {} checked", plan.invocation.output.display(), units::count(plan.frames.len(), "frame"))
}
