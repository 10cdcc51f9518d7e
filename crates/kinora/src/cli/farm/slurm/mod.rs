//! `kinora farm slurm` submits job arrays of chunks, and one job that runs after them.

mod batch;
mod limits;
mod queue;

pub use queue::{Queue, active_tasks};

use super::arguments::{Round, Slurm};
use super::shell::{command_line, quote};
use super::{Submitter, finished};
use crate::cli::console::{Console, Stream, print};
use batch::{Batch, FINISH_LOG};
use kinora_base::Digest;
use kinora_film::farm::{JobFolder, Plan};
use kinora_film::{Error, Job, Result, Target, refuse, units};
use kinora_render::Options;
use limits::Limits;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, thread};

/// A chunk of this length dwarfs the scheduler's delay, and still fills gaps in its plans.
const CHUNK_SECONDS: f64 = 120.0;
/// The least and the most chunks, unless the user gives their number.
const USUAL_CHUNKS: [usize; 2] = [4, 1000];
/// The end of what the last job says when it hands over to another.
const HANDOVER: &str = "submitted again.";
/// NFS may hide a file that another machine has made for `acdirmax`, which is 60 s by default.
const NFS_DELAY: Duration = Duration::from_secs(70);
/// The pause between two looks at the disk.
const POLL: Duration = Duration::from_millis(200);

pub fn submit(arguments: &Slurm, console: &Arc<Console>) -> Result<()> {
    let is_dry = arguments.submission.dry_run;
    let limits = Limits::query(arguments).or_else(|error| if is_dry { Ok(Limits::parse("")) } else { Err(error) })?;
    let mut submitter = Submitter::new(&arguments.submission, console)?;
    let plan = submitter.plan(|chosen, seconds| {
        let by_time = (seconds / f64::from(arguments.cpus) / CHUNK_SECONDS).ceil() as usize;
        // Every task counts against the limit of the whole cluster.
        chosen.unwrap_or(by_time.clamp(USUAL_CHUNKS[0], USUAL_CHUNKS[1])).min(limits.jobs / 2)
    })?;
    let job_folder = &submitter.job_folder;
    let name = format!("kinora-{:016x}", Digest::of_bytes(job_folder.root.as_os_str().as_encoded_bytes()).0[0]);
    let finish_minutes = finish_minutes(&plan, &submitter.job, &submitter.engine.options);
    let mut batch = Batch { arguments, job_folder, queue: Queue { name, cluster: None }, finish_minutes };
    let pending: Vec<usize> = plan.chunks.iter().map(Vec::len).collect();
    if is_dry {
        let scripts = batch.scripts().map(|(name, script)| format!("# {name}\n{script}\n")).concat();
        let commands: String =
            batch.commands(&pending, &limits).iter().map(|command| command_line(command) + "\n").collect();
        return print(&format!("{scripts}# In {}\n{commands}", quote(&job_folder.root)));
    }

    submitter.write_job_folder(&plan)?;
    batch.scripts().iter().try_for_each(|(name, script)| job_folder.write(name, script))?;
    batch.queue.save(job_folder)?;
    // Half a submission would render frames that nothing collects.
    let ids = batch.send(&pending, &limits).inspect_err(|_| drop(batch.queue.cancel()))?;
    let advice = format!("kinora farm status {}", quote(&submitter.output));
    let jobs = units::count(ids.len(), "job");
    console.say(Stream::Statistic, &format!("Submitted {jobs} to Slurm ({}). See `{advice}`.", ids.join(", ")));
    // From here on, the queue says whether the job is running.
    submitter.lock = None;
    if arguments.wait { wait(&submitter, &plan, &batch.queue) } else { Ok(()) }
}

/// Returns the minutes to allow the last job, which checks and encodes every frame. This is a generous allowance for
/// one slow core and a network disk, and no estimate: a job that runs out of time delivers no movie.
fn finish_minutes(plan: &Plan, job: &Job, options: &Options) -> u64 {
    const START_MINUTES: u64 = 5;
    const SECONDS_A_FILE: f64 = 0.1;
    let seconds_a_megapixel = if matches!(job.output.target, Target::Movie(_)) { 1.0 } else { 0.2 };
    let megapixels = f64::from(options.width) * f64::from(options.height) / 1e6;
    START_MINUTES + (plan.frames.len() as f64 * (SECONDS_A_FILE + megapixels * seconds_a_megapixel) / 60.0) as u64
}

/// Has the last job of a round submit the unfinished chunks again, with a new last job, if the round brought a frame
/// and none of its tasks was cancelled. Returns whether it did.
pub fn submit_again(
    arguments: &Slurm,
    round: &Round,
    (plan, job, options): (&Plan, &Job, &Options),
    job_folder: &JobFolder,
    console: &Console,
) -> Result<bool> {
    let missing = || plan.pending(job_folder, &job.output).iter().sum::<usize>();
    let Some(queue) = Queue::of(job_folder).filter(|_| !round.after.is_empty() && missing() > 0) else {
        return Ok(false);
    };
    // Earlier submissions had the same name, and what became of them does not count.
    let mut tasks = queue.recent()?;
    tasks.retain(|task| round.after.contains(&task.job));
    if !tasks.is_empty() && tasks.iter().all(|task| task.state == "completed") {
        wait_for_disk(|| missing() == 0);
    }
    if !(1..round.pending).contains(&missing()) || tasks.iter().any(|task| task.state == "cancelled") {
        return Ok(false);
    }
    let (pending, finish_minutes) = (plan.pending(job_folder, &job.output), finish_minutes(plan, job, options));
    Batch { arguments, job_folder, queue, finish_minutes }.send(&pending, &Limits::query(arguments)?)?;
    let chunks = units::count(pending.iter().filter(|&&left| left > 0).count(), "unfinished chunk");
    console.say(Stream::Statistic, &format!("{chunks} {HANDOVER}"));
    Ok(true)
}

/// Waits until something that another machine has written shows here, or until it should have.
fn wait_for_disk(shows: impl Fn() -> bool) {
    let began = Instant::now();
    while !shows() && began.elapsed() < NFS_DELAY {
        thread::sleep(POLL);
    }
}

/// Stays until the job has ended. It asks Slurm ever more rarely, to spare the controller.
fn wait(submitter: &Submitter, plan: &Plan, queue: &Queue) -> Result<()> {
    let (job_folder, began) = (&submitter.job_folder, Instant::now());
    let mut next_query = Duration::ZERO;
    while !job_folder.is_finished() {
        if submitter.setup.cancel.is_set() {
            submitter.console.say(Stream::Fatal, "The job goes on. `kinora farm cancel` stops it.");
            return Err(Error::Cancelled);
        }
        if began.elapsed() >= next_query {
            // A controller that does not answer for a while has not lost the job.
            if queue.active().is_ok_and(|tasks| tasks.is_empty()) {
                check_outcome(submitter, queue)?;
            }
            next_query =
                began.elapsed() + (began.elapsed() / 10).clamp(Duration::from_secs(1), Duration::from_secs(30));
        }
        thread::sleep(POLL);
    }
    submitter.console.say(Stream::Statistic, &finished(plan));
    Ok(())
}

/// Fails with the cause, unless a job that has left the queue has finished.
fn check_outcome(Submitter { job_folder, setup, .. }: &Submitter, queue: &Queue) -> Result<()> {
    let last_job = queue.recent().unwrap_or_default().into_iter().max_by_key(|task| task.job);
    match last_job.as_ref().map(|task| task.state.as_str()) {
        Some("completed") => wait_for_disk(|| job_folder.is_finished() || setup.cancel.is_set()),
        Some("failed") | None => {
            wait_for_disk(|| job_folder.is_finished() || failure(job_folder).is_some() || setup.cancel.is_set())
        }
        Some("timeout") if !job_folder.is_finished() => {
            refuse!("the last job ran out of time\nsubmit it again with a longer --time; no frame is rendered twice")
        }
        Some(_) => {}
    }
    if !job_folder.is_finished() {
        refuse!("{}", failure(job_folder).unwrap_or("the job was stopped\nsubmit it again to go on".into()));
    }
    Ok(())
}

/// Returns the error that the last job ended with, if it did.
pub fn failure(job_folder: &JobFolder) -> Option<String> {
    let log = fs::read_to_string(job_folder.find(FINISH_LOG)?).ok()?;
    let last_round = log.rsplit(HANDOVER).next()?;
    // A job that says it has finished has not failed, though that may not show on the disk yet.
    let said = Some(last_round).filter(|said| !said.contains(": finished, "))?;
    let error = said.split_once("error: ").map_or(said, |(_, error)| error);
    let lines = error.lines().map(|line| line.trim().trim_start_matches("= help: ")).filter(|line| line.len() > 1);
    Some(lines.collect::<Vec<_>>().join("\n")).filter(|error| !error.is_empty())
}
