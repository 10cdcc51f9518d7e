//! The options of `kinora farm` and `kinora pack`.

use crate::cli::arguments::{JobOptions, SceneOptions};
use clap::{Arg, Args, Subcommand, value_parser};
use std::path::PathBuf;

#[derive(Subcommand)]
pub enum Farm {
    /// Submit a job array, and a job that checks the frames and makes the movie. Needs a shared disk
    Slurm(Slurm),
    /// Render on other machines with GNU parallel, and bring the frames back. Needs no shared disk
    Ssh(Ssh),
    /// Say how far farm jobs have come
    Status {
        /// Print a JSON array
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        jobs: Jobs,
    },
    /// Stop farm jobs, keeping the frames that have arrived
    Cancel(Jobs),
    /// Render one chunk of a planned job, or without one, only see whether this kinora may
    #[command(hide = true)]
    Work {
        job_folder: PathBuf,
        chunk: Option<usize>,
        #[arg(long)]
        threads: Option<u16>,
    },
    /// Check the frames of a planned job and make its outputs
    #[command(hide = true)]
    Finish {
        job_folder: PathBuf,
        #[arg(long)]
        threads: Option<u16>,
        #[command(flatten)]
        round: Round,
    },
}

impl Farm {
    /// The options of the job, if the command submits one.
    pub fn job_options(&mut self) -> Option<&mut JobOptions> {
        match self {
            Self::Slurm(Slurm { submission, .. }) | Self::Ssh(Ssh { submission, .. }) => Some(&mut submission.job),
            _ => None,
        }
    }
}

/// What the last job is told of the chunks that it waited for.
#[derive(Args)]
pub struct Round {
    /// The ids of their job arrays
    #[arg(long, value_delimiter = ',')]
    pub after: Vec<u64>,
    /// How many frames they were to render
    #[arg(long, default_value_t = 0)]
    pub pending: usize,
}

#[derive(Args)]
pub struct Jobs {
    /// A job's output as it was given to -o, or a folder for all jobs whose outputs are in it
    #[arg(value_name = "OUT", default_value = ".")]
    pub place: PathBuf,
    /// The job's output, given as an option
    #[arg(short, long, value_name = "OUT", conflicts_with = "place")]
    pub output: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Farm")]
#[command(mut_args(hide_if_refused))]
pub struct Submission {
    /// Cut the work into so many chunks [default: by the estimate]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub chunks: Option<u32>,
    /// The kinora that workers run [default: a copy of this one]
    #[arg(long, value_name = "PATH")]
    pub program: Option<String>,
    /// Print the scripts and commands, and neither write nor start anything
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    pub job: JobOptions,
}

#[derive(Args)]
#[command(next_help_heading = "Slurm")]
pub struct Slurm {
    /// The partition to submit to
    #[arg(short, long)]
    pub partition: Option<String>,
    /// The account to charge
    #[arg(short = 'A', long)]
    pub account: Option<String>,
    /// The time limit of each chunk, as sbatch takes it: 30 or 1:30:00
    #[arg(long)]
    pub time: Option<String>,
    /// The memory of each task, as sbatch takes it: 4G
    #[arg(long, visible_alias = "mem", value_name = "SIZE")]
    pub memory: Option<String>,
    /// The cores of each task
    #[arg(long, visible_alias = "cpus-per-task", value_name = "N", default_value_t = 1)]
    #[arg(value_parser = value_parser!(u16).range(1..=1024))]
    pub cpus: u16,
    /// Run at most so many tasks of an array at once
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub at_once: Option<u32>,
    /// Any other option for sbatch, as in --sbatch=--qos=low
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true)]
    pub sbatch: Vec<String>,
    /// Stay until the job has ended, and fail if it did
    #[arg(long)]
    pub wait: bool,
    #[command(flatten)]
    pub submission: Submission,
}

#[derive(Args)]
#[command(next_help_heading = "SSH")]
pub struct Ssh {
    /// The machines, as ssh knows them: a,b,me@c
    #[arg(long, required = true, value_delimiter = ',', value_parser = host)]
    pub hosts: Vec<String>,
    /// The command that logs in, as in "ssh -F lab.config"
    #[arg(long, value_name = "COMMAND", default_value = "ssh")]
    pub ssh: String,
    /// Where hosts keep the job while it runs, from their home folders
    #[arg(long, value_name = "FOLDER", default_value = ".cache/kinora-farm", value_parser = remote_folder)]
    pub remote_folder: String,
    #[command(flatten)]
    pub submission: Submission,
}

#[derive(Args)]
pub struct Pack {
    /// The folder to write, new or empty
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    #[command(flatten)]
    pub scene: SceneOptions,
}

/// A farm refuses two options of `render`. They are still parsed, so that it can say why.
fn hide_if_refused(option: Arg) -> Arg {
    if matches!(option.get_id().as_str(), "deadline" | "shard") { option.hide(true) } else { option }
}

/// Whether a host's name or a remote folder is safe unquoted. GNU parallel, rsync and the login shell each parse it.
fn is_plain(text: &str, marks: &str) -> bool {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || marks.contains(letter);
    !text.is_empty() && !text.starts_with(['-', '@']) && text.chars().all(is_allowed)
}

fn host(text: &str) -> Result<String, String> {
    let host = Some(text.trim()).filter(|host| is_plain(host, "._-@") && !host.starts_with('.'));
    host.map(String::from).ok_or("write a name or user@name; ports and IPv6 addresses go in ssh's config file".into())
}

fn remote_folder(text: &str) -> Result<String, String> {
    let folder = Some(text.strip_prefix("~/").unwrap_or(text)).filter(|folder| is_plain(folder, "._-/"));
    folder.map(String::from).ok_or("write a path of letters, digits and . _ - / only".into())
}
