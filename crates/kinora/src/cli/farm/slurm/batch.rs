//! The scripts and the sbatch commands of one round of a submission.

use super::limits::{Limits, longer_time};
use super::queue::Queue;
use crate::cli::farm::arguments::Slurm;
use crate::cli::farm::shell::{output_of, quote};
use kinora_film::farm::JobFolder;
use kinora_film::{Result, refuse};
use std::path::Path;
use std::process::Command;

const CHUNK_SCRIPT: &str = "chunk.sh";
const FINISH_SCRIPT: &str = "finish.sh";
/// The log of the last job.
pub const FINISH_LOG: &str = "logs/finish.log";

/// Submits job arrays of chunks, and a last job that waits for them.
pub struct Batch<'a> {
    /// The user's options.
    pub arguments: &'a Slurm,
    /// The farm job.
    pub job_folder: &'a JobFolder,
    /// The name of the jobs, and their cluster once one has been chosen.
    pub queue: Queue,
    /// The minutes that the last job should be allowed.
    pub finish_minutes: u64,
}

impl Batch<'_> {
    /// Returns the name and text of each script.
    pub fn scripts(&self) -> [(&'static str, String); 2] {
        let program = match &self.arguments.submission.program {
            Some(name) if !name.contains('/') => quote(name),
            Some(path) => quote(std::path::absolute(path).unwrap_or(path.into())),
            None => quote(self.job_folder.path(JobFolder::PROGRAM)),
        };
        let job_folder = quote(&self.job_folder.root);
        let refresh = "# Listing the folder makes NFS forget the names that it has cached as absent.";
        let start = format!("#!/bin/sh\n{refresh}\nls {job_folder} >/dev/null\nexec {program} farm");
        let threads = self.arguments.submission.job.scene.evaluation.threads.unwrap_or(self.arguments.cpus);
        [
            (
                CHUNK_SCRIPT,
                format!("{start} work {job_folder} $(($1 + ${{SLURM_ARRAY_TASK_ID:-0}})) --threads {threads}\n"),
            ),
            (FINISH_SCRIPT, format!("{start} finish {job_folder} --threads {threads} \"$@\"\n")),
        ]
    }

    /// Users' text goes in arguments, never in `#SBATCH` lines, which have quoting rules of their own.
    fn sbatch(&self, log: &str) -> Command {
        let Slurm { partition, account, time, memory, cpus, sbatch, .. } = self.arguments;
        let mut command = Command::new("sbatch");
        // These would change the shape of the jobs, make sbatch wait, or send a job's errors past its log.
        for name in ["SBATCH_ARRAY_INX", "SLURM_ARRAY_TASK_ID", "SBATCH_WAIT", "SBATCH_ERROR"] {
            command.env_remove(name);
        }
        command.current_dir(&self.job_folder.root).args(["--parsable", "--open-mode=append"]);
        for (option, value) in [("partition", partition), ("account", account), ("time", time), ("mem", memory)] {
            command.args(value.iter().map(|value| format!("--{option}={value}")));
        }
        command.arg(format!("--cpus-per-task={cpus}")).args(sbatch);
        // A job can wait only for jobs of its own cluster, so all go where the first went.
        command.args(self.queue.cluster.iter().map(|cluster| format!("--clusters={cluster}")));
        command.arg(format!("--job-name={}", self.queue.name));
        command.arg(format!("--output={}/{log}", literal(&self.job_folder.root)));
        command
    }

    /// Submits the chunks of which anything is `pending`, and the last job. Returns the jobs' ids.
    pub fn send(&mut self, pending: &[usize], limits: &Limits) -> Result<Vec<String>> {
        let mut ids = Vec::new();
        for array in arrays(pending, limits) {
            ids.push(self.submit(self.array_command(&array, limits))?);
        }
        let (time, total) = (longer_time(self.arguments, self.finish_minutes), pending.iter().sum());
        let last = match self.submit(self.finish_command(&ids, total, time)) {
            // An account or a QOS may allow less time than the partition does.
            Err(_) if time.is_some() => self.submit(self.finish_command(&ids, total, None)),
            result => result,
        };
        ids.push(last?);
        Ok(ids)
    }

    /// Returns the commands that [`Self::send`] would run, with names for the ids.
    pub fn commands(&self, pending: &[usize], limits: &Limits) -> Vec<Command> {
        let mut commands: Vec<_> = arrays(pending, limits).map(|array| self.array_command(&array, limits)).collect();
        let ids: Vec<_> = (1..=commands.len()).map(|number| format!("ARRAY{number}")).collect();
        let time = longer_time(self.arguments, self.finish_minutes);
        commands.push(self.finish_command(&ids, pending.iter().sum(), time));
        commands
    }

    fn submit(&mut self, mut command: Command) -> Result<String> {
        let reply = output_of(&mut command)?;
        // A site's wrapper may print a notice before the id.
        let line = reply.lines().last().unwrap_or_default().trim();
        let (id, cluster) = line.split_once(';').map_or((line, None), |(id, cluster)| (id, Some(cluster.to_owned())));
        if id.parse::<u64>().is_err() {
            refuse!("sbatch gave no job id, but said: {}", reply.trim());
        }
        if cluster.is_some() && self.queue.cluster.is_none() {
            self.queue.cluster = cluster;
            self.queue.save(self.job_folder)?;
        }
        Ok(id.into())
    }

    fn array_command(&self, Array { first_chunk, indices }: &Array, limits: &Limits) -> Command {
        let mut command = self.sbatch(if limits.array > 0 { "logs/%A_%a.log" } else { "logs/%j.log" });
        if limits.array > 0 {
            let runs = indices.chunk_by(|one, next| one + 1 == *next);
            let runs: Vec<_> = runs.map(|run| format!("{}-{}", run[0], run[run.len() - 1])).collect();
            let at_once = self.arguments.at_once.map(|count| format!("%{count}")).unwrap_or_default();
            command.arg(format!("--array={}{at_once}", runs.join(",")));
        }
        command.arg(CHUNK_SCRIPT).arg(first_chunk.to_string());
        command
    }

    /// The last job runs however the chunks ended, to deliver what there is and to say what is not.
    fn finish_command(&self, arrays: &[String], pending: usize, minutes: Option<u64>) -> Command {
        let mut command = self.sbatch(FINISH_LOG);
        command.args(minutes.map(|minutes| format!("--time={minutes}")));
        if arrays.is_empty() {
            command.arg(FINISH_SCRIPT);
        } else {
            command.args([&format!("--dependency=afterany:{}", arrays.join(":")), FINISH_SCRIPT]);
            command.args([format!("--after={}", arrays.join(",")), format!("--pending={pending}")]);
        }
        command
    }
}

/// One job array. Its script adds a task's index to `first_chunk`, since Slurm bounds the indices.
struct Array {
    first_chunk: usize,
    indices: Vec<usize>,
}

fn arrays(pending: &[usize], limits: &Limits) -> impl Iterator<Item = Array> {
    let size = limits.array.max(1);
    let array = move |(number, pending): (usize, &[usize])| Array {
        first_chunk: number * size,
        indices: (0..pending.len()).filter(|&index| pending[index] > 0).collect(),
    };
    pending.chunks(size).enumerate().map(array).filter(|array| !array.indices.is_empty())
}

/// Escapes a folder for one of Slurm's file name patterns, which it expands even in the working folder. A backslash
/// anywhere turns expansion off, and then all tasks share one log.
fn literal(folder: &Path) -> String {
    let text = folder.to_string_lossy();
    if text.contains('\\') { text.replace('\\', r"\\") } else { text.replace('%', "%%") }
}
