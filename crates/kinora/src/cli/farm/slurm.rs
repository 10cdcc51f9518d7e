//! `kinora farm slurm`: job arrays of chunks, and one job after them.

use super::arguments::Slurm;
use super::shell::{ask, quote, spell};
use super::{Draft, finished};
use crate::cli::console::{Console, Stream, print};
use kinora_base::Digest;
use kinora_film::farm::{Plan, Yard};
use kinora_film::{Error, Job, Result, refuse, units};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

/// Long enough to dwarf the scheduler's delay, and short enough to fill gaps in its plans.
const CHUNK_SECONDS: f64 = 120.0;
const USUAL_CHUNKS: [usize; 2] = [4, 1000];
/// Holds the name of the jobs that were submitted.
const JOB_NAME: &str = "slurm-name";
/// Holds the number of frames that were missing when jobs were last submitted.
const AWAITED: &str = "slurm-awaited";
/// Ends what the last job says when it hands over to another.
const HANDOVER: &str = "submitted again.";
const CHUNK_SCRIPT: &str = "chunk.sh";
const FINISH_SCRIPT: &str = "finish.sh";
const FINISH_LOG: &str = "logs/finish.log";

#[derive(Debug, PartialEq)]
struct Limits {
    /// The most tasks of one array, whose indices start at 0. Zero if there are no arrays.
    array: usize,
    jobs: usize,
}

impl Limits {
    fn ask() -> Result<Self> {
        ask(Command::new("scontrol").args(["show", "config"])).map(|config| Self::parse(&config))
    }

    /// From the output of `scontrol show config`, with Slurm's defaults for what it lacks.
    fn parse(config: &str) -> Self {
        let number = |name: &str| {
            let value = config.split_once(name)?.1.trim_start().strip_prefix('=')?.trim_start();
            value.split(|letter: char| !letter.is_ascii_digit()).next()?.parse::<usize>().ok()
        };
        let array = number("MaxArraySize").unwrap_or(1001).min(number("max_array_tasks").unwrap_or(usize::MAX));
        Self { array, jobs: number("MaxJobCount").unwrap_or(10_000) }
    }
}

pub fn submit(arguments: &Slurm, console: &Arc<Console>) -> Result<()> {
    let is_dry = arguments.submission.dry_run;
    let limits = Limits::ask().or_else(|error| if is_dry { Ok(Limits::parse("")) } else { Err(error) })?;
    let mut draft = Draft::new(&arguments.submission, console)?;
    let plan = draft.plan(|wish, seconds| {
        let by_time = (seconds / f64::from(arguments.cpus) / CHUNK_SECONDS).ceil() as usize;
        // Every task counts against the limit of the whole cluster.
        wish.unwrap_or(by_time.clamp(USUAL_CHUNKS[0], USUAL_CHUNKS[1])).min(limits.jobs / 2)
    })?;
    let yard = &draft.yard;
    let name = format!("kinora-{:016x}", Digest::of_bytes(yard.folder.as_os_str().as_encoded_bytes()).0[0]);
    let batch = Batch { arguments, yard, name };
    let awaited: Vec<usize> = plan.chunks.iter().map(Vec::len).collect();
    if is_dry {
        let (mut text, arrays) = (String::new(), batch.arrays(&awaited, limits.array));
        batch.scripts().iter().for_each(|(name, script)| text += &format!("# {name}\n{script}\n"));
        let ids: Vec<_> = (1..=arrays.len()).map(|number| format!("ARRAY{number}")).collect();
        text += &format!("# In {}\n", quote(&yard.folder));
        arrays.iter().chain([&batch.finisher(&ids)]).for_each(|command| text += &(spell(command) + "\n"));
        return print(&text);
    }

    draft.lay_out(&plan)?;
    batch.scripts().iter().try_for_each(|(name, script)| yard.write(name, script))?;
    yard.write(JOB_NAME, &batch.name)?;
    // Half a submission would render frames that nothing collects.
    let ids = batch.send(&awaited, &limits).inspect_err(|_| drop(cancel(yard)))?;
    let advice = format!("kinora farm status {}", quote(&draft.output));
    let jobs = units::count(ids.len(), "job");
    console.say(Stream::Statistic, &format!("Submitted {jobs} to Slurm ({}). See `{advice}`.", ids.join(", ")));
    // From here on, the queue says whether the job is running.
    draft._held = None;
    if arguments.wait { wait(&draft, &plan) } else { Ok(()) }
}

/// For the last job: submits unfinished chunks again, with a new last job, as long as each round brings a frame and no
/// task was cancelled. Returns whether it did.
pub fn submit_again(arguments: &Slurm, plan: &Plan, job: &Job, yard: &Yard, console: &Console) -> Result<bool> {
    let Some(name) = job_name(yard).filter(|name| env::var("SLURM_JOB_NAME").as_ref() == Ok(name)) else {
        return Ok(false);
    };
    let awaited = plan.awaited(yard, &job.output);
    let before = fs::read_to_string(yard.path(AWAITED)).ok().and_then(|count| count.parse().ok()).unwrap_or(0);
    if !(1..before).contains(&awaited.iter().sum::<usize>()) || !queue(&name, &["--states=CANCELLED"])?.is_empty() {
        return Ok(false);
    }
    Batch { arguments, yard, name }.send(&awaited, &Limits::ask()?)?;
    let chunks = units::count(awaited.iter().filter(|&&left| left > 0).count(), "unfinished chunk");
    console.say(Stream::Statistic, &format!("{chunks} {HANDOVER}"));
    Ok(true)
}

struct Batch<'a> {
    arguments: &'a Slurm,
    yard: &'a Yard,
    name: String,
}

impl Batch<'_> {
    fn scripts(&self) -> [(&'static str, String); 2] {
        let program = match &self.arguments.submission.program {
            Some(name) if !name.contains('/') => quote(name),
            Some(path) => quote(std::path::absolute(path).unwrap_or(path.into())),
            None => quote(self.yard.path(Yard::PROGRAM)),
        };
        let (start, yard) = (format!("#!/bin/sh\nexec {program} farm"), quote(&self.yard.folder));
        let threads = self.arguments.submission.job.scene.evaluation.threads.unwrap_or(self.arguments.cpus);
        [
            (CHUNK_SCRIPT, format!("{start} work {yard} $(($1 + ${{SLURM_ARRAY_TASK_ID:-0}})) --threads {threads}\n")),
            (FINISH_SCRIPT, format!("{start} finish {yard}\n")),
        ]
    }

    /// Users' text goes in arguments, never in `#SBATCH` lines, which have quoting rules of their own.
    fn sbatch(&self, log: &str) -> Command {
        let Slurm { partition, account, time, memory, cpus, sbatch, .. } = self.arguments;
        let mut command = Command::new("sbatch");
        command.current_dir(&self.yard.folder).args(["--parsable", "--open-mode=append"]);
        for (option, value) in [("partition", partition), ("account", account), ("time", time), ("mem", memory)] {
            command.args(value.iter().map(|value| format!("--{option}={value}")));
        }
        command.arg(format!("--cpus-per-task={cpus}")).args(sbatch);
        command.args([format!("--job-name={}", self.name), format!("--output={}/{log}", literal(&self.yard.folder))]);
        command
    }

    /// Submits the chunks of which anything is `awaited`, and the last job. Returns the jobs' numbers.
    fn send(&self, awaited: &[usize], limits: &Limits) -> Result<Vec<String>> {
        self.yard.write(AWAITED, &awaited.iter().sum::<usize>().to_string())?;
        let send = |mut command| Ok(ask(&mut command)?.trim().split(';').next().unwrap_or_default().to_string());
        let mut ids = self.arrays(awaited, limits.array).into_iter().map(send).collect::<Result<Vec<_>>>()?;
        ids.push(send(self.finisher(&ids))?);
        Ok(ids)
    }

    /// Each gives the script the number of the chunk that its indices count from.
    fn arrays(&self, awaited: &[usize], most_tasks: usize) -> Vec<Command> {
        let at_once = self.arguments.at_once.map(|count| format!("%{count}")).unwrap_or_default();
        let array = |(first, awaited): (usize, &[usize])| {
            let indices: Vec<usize> = (0..awaited.len()).filter(|&index| awaited[index] > 0).collect();
            let runs = indices.chunk_by(|one, next| one + 1 == *next);
            let runs: Vec<_> = runs.map(|run| format!("{}-{}", run[0], run[run.len() - 1])).collect();
            let mut command = self.sbatch(if most_tasks > 0 { "logs/%A_%a.log" } else { "logs/%j.log" });
            if most_tasks > 0 {
                command.arg(format!("--array={}{at_once}", runs.join(",")));
            }
            command.arg(CHUNK_SCRIPT).arg(first.to_string());
            (!runs.is_empty()).then_some(command)
        };
        (0..).step_by(most_tasks.max(1)).zip(awaited.chunks(most_tasks.max(1))).filter_map(array).collect()
    }

    /// It runs however the chunks ended, to deliver what there is and to say what is not.
    fn finisher(&self, arrays: &[String]) -> Command {
        let mut command = self.sbatch(FINISH_LOG);
        if !arrays.is_empty() {
            command.arg(format!("--dependency=afterany:{}", arrays.join(":")));
        }
        command.arg(FINISH_SCRIPT);
        command
    }
}

/// A folder in one of Slurm's file name patterns, which it expands even in the working folder. A backslash anywhere
/// turns expansion off, and then all tasks share one log.
fn literal(folder: &Path) -> String {
    let text = folder.to_string_lossy();
    if text.contains('\\') { text.replace('\\', r"\\") } else { text.replace('%', "%%") }
}

/// Looks at the disk often, and asks Slurm ever more rarely.
fn wait(draft: &Draft, plan: &Plan) -> Result<()> {
    let (yard, began) = (&draft.yard, Instant::now());
    let mut next_question = Duration::ZERO;
    while !yard.is_finished() || began.elapsed() >= next_question {
        if draft.setup.cancel.is_set() {
            draft.console.say(Stream::Fatal, "The job goes on. `kinora farm cancel` stops it.");
            return Err(Error::Cancelled);
        }
        if began.elapsed() >= next_question {
            // A controller that does not answer for a while has not lost the job.
            if tasks(yard).is_ok_and(|tasks| tasks.is_empty()) {
                break;
            }
            next_question =
                began.elapsed() + (began.elapsed() / 10).clamp(Duration::from_secs(1), Duration::from_secs(30));
        }
        thread::sleep(Duration::from_millis(200));
    }
    if !yard.is_finished() {
        refuse!("{}", failure(yard).unwrap_or("the job was stopped\nsubmit it again to go on".into()));
    }
    draft.console.say(Stream::Statistic, &finished(plan));
    Ok(())
}

/// What the last job said, if it ran.
pub fn failure(yard: &Yard) -> Option<String> {
    let log = fs::read_to_string(yard.path(FINISH_LOG)).ok()?;
    let log = log.rsplit(HANDOVER).next()?;
    let error = log.split_once("error: ").map_or(log, |(_, error)| error);
    let lines = error.lines().map(|line| line.trim().trim_start_matches("= help: ")).filter(|line| line.len() > 1);
    Some(lines.collect::<Vec<_>>().join("\n")).filter(|error| !error.is_empty())
}

/// The state of each of the job's tasks that is still in the queue.
pub fn tasks(yard: &Yard) -> Result<Vec<String>> {
    job_name(yard).map_or(Ok(Vec::new()), |name| queue(&name, &[]))
}

fn queue(name: &str, options: &[&str]) -> Result<Vec<String>> {
    let mut squeue = Command::new("squeue");
    let states = ask(squeue.args(["--noheader", "--array", "--format=%T", &format!("--name={name}")]).args(options))?;
    Ok(states.lines().map(str::to_lowercase).collect())
}

pub fn cancel(yard: &Yard) -> Result<()> {
    job_name(yard).map_or(Ok(()), |name| ask(Command::new("scancel").arg(format!("--name={name}"))).map(drop))
}

/// Leaves the yard to another scheduler.
pub fn forget(yard: &Yard) -> Result<()> {
    yard.remove(JOB_NAME)
}

/// Without a name, squeue and scancel would mean every job.
fn job_name(yard: &Yard) -> Option<String> {
    fs::read_to_string(yard.path(JOB_NAME)).ok().filter(|name| name.starts_with("kinora-") && !yard.is_finished())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_array_is_bound_by_its_indices_and_by_its_count() {
        assert_eq!(Limits::parse(""), Limits { array: 1001, jobs: 10_000 });
        let config = "MaxArraySize            = 50\nMaxJobCount             = 900\n";
        assert_eq!(Limits::parse(config), Limits { array: 50, jobs: 900 });
        assert_eq!(Limits::parse(&format!("{config}SchedulerParameters     = max_array_tasks=7,defer\n")).array, 7);
    }
}
