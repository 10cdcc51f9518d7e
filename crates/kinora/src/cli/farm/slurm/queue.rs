//! Finds and cancels a submission's tasks in Slurm's queue.

use crate::cli::farm::shell::output_of;
use kinora_film::Result;
use kinora_film::farm::JobFolder;
use std::process::Command;
use std::{env, fs};

/// The file that holds the name of the submitted jobs and, on a second line, their cluster.
const RECORD: &str = "slurm-jobs";

/// The jobs that Slurm has been given for one output, by this submission or an earlier one.
pub struct Queue {
    /// The name that they all have.
    pub name: String,
    /// The cluster that took them, if it need not be the local one.
    pub cluster: Option<String>,
}

/// A job, or one task of a job array.
pub struct Task {
    /// The id of the job or of the whole array.
    pub job: u64,
    /// Slurm's name for its state, in small letters.
    pub state: String,
}

impl Queue {
    /// Returns the queue of a farm job, unless that has finished or was never given to Slurm.
    pub fn of(job_folder: &JobFolder) -> Option<Self> {
        let record = fs::read_to_string(job_folder.find(RECORD)?).ok().filter(|_| !job_folder.is_finished())?;
        let mut lines = record.lines().map(String::from);
        // Without a name, squeue and scancel would mean every job.
        Some(Self { name: lines.next().filter(|name| name.starts_with("kinora-"))?, cluster: lines.next() })
    }

    /// Writes what [`Self::of`] reads.
    pub fn save(&self, job_folder: &JobFolder) -> Result<()> {
        job_folder.write(RECORD, &format!("{}\n{}", self.name, self.cluster.as_deref().unwrap_or_default()))
    }

    /// Leaves the farm job to another scheduler.
    pub fn forget(job_folder: &JobFolder) -> Result<()> {
        job_folder.remove(RECORD)
    }

    /// Lists the tasks that have not ended.
    pub fn active(&self) -> Result<Vec<Task>> {
        self.list(None)
    }

    /// Lists ended tasks too. Slurm remembers those for `MinJobAge`, which is five minutes by default.
    pub fn recent(&self) -> Result<Vec<Task>> {
        self.list(Some("--states=all"))
    }

    fn list(&self, states: Option<&str>) -> Result<Vec<Task>> {
        let mut squeue = self.client("squeue", "SQUEUE_");
        // Without --all, jobs in hidden partitions are left out.
        let lines = output_of(squeue.args(["--all", "--noheader", "--array", "--format=%F %T"]).args(states))?;
        // With --clusters there is also a line that names the cluster.
        let task = |line: &str| {
            let (job, state) = line.trim().split_once(' ')?;
            Some(Task { job: job.parse().ok()?, state: state.to_lowercase() })
        };
        Ok(lines.lines().filter_map(task).collect())
    }

    /// Cancels all the tasks.
    pub fn cancel(&self) -> Result<()> {
        output_of(&mut self.client("scancel", "SCANCEL_")).map(drop)
    }

    /// Starts a command on these jobs. Variables with this prefix, such as SQUEUE_PARTITION, would hide some of them.
    fn client(&self, program: &str, prefix: &str) -> Command {
        let mut command = Command::new(program);
        for (name, _) in env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(prefix.as_bytes())) {
            command.env_remove(name);
        }
        command.env_remove("SLURM_CLUSTERS").arg(format!("--name={}", self.name));
        command.args(self.cluster.iter().map(|cluster| format!("--clusters={cluster}")));
        command
    }
}

/// Lists the tasks of a farm job that have not ended.
pub fn active_tasks(job_folder: &JobFolder) -> Result<Vec<Task>> {
    Queue::of(job_folder).map_or(Ok(Vec::new()), |queue| queue.active())
}
