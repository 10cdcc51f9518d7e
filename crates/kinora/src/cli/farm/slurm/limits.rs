//! What a cluster allows: the size of an array, the number of jobs, and a job's time.

use crate::cli::farm::arguments::Slurm;
use crate::cli::farm::shell::output_of;
use kinora_film::Result;
use std::env;
use std::process::Command;

/// The limits of `slurm.conf` that bound a submission.
#[derive(Debug, PartialEq)]
pub struct Limits {
    /// The most tasks of one array, whose indices start at 0. It is zero if there are no arrays.
    pub array: usize,
    /// The most jobs that the whole cluster holds, counting each task.
    pub jobs: usize,
}

impl Limits {
    /// Returns the tightest limits of the clusters that may get the job.
    pub fn query(arguments: &Slurm) -> Result<Self> {
        let mut tightest = Self { array: usize::MAX, jobs: usize::MAX };
        for cluster in clusters(arguments) {
            let limits = Self::parse(&output_of(Command::new("scontrol").args(cluster).args(["show", "config"]))?);
            tightest = Self { array: tightest.array.min(limits.array), jobs: tightest.jobs.min(limits.jobs) };
        }
        Ok(tightest)
    }

    /// Reads the output of `scontrol show config`, with Slurm's defaults for what it lacks.
    pub fn parse(config: &str) -> Self {
        let number = |name: &str| {
            let value = config.split_once(name)?.1.trim_start().strip_prefix('=')?.trim_start();
            value.split(|letter: char| !letter.is_ascii_digit()).next()?.parse::<usize>().ok()
        };
        let array = number("MaxArraySize").unwrap_or(1001).min(number("max_array_tasks").unwrap_or(usize::MAX));
        Self { array, jobs: number("MaxJobCount").unwrap_or(10_000) }
    }
}

/// Returns the value that sbatch will have for an option: from `--sbatch`, else from kinora's `own` option for it,
/// else from the environment.
fn sbatch_option(arguments: &Slurm, [long, short]: [&str; 2], own: Option<&String>, variable: &str) -> Option<String> {
    let mut value = own.cloned().or_else(|| env::var(variable).ok());
    let mut words = arguments.sbatch.iter();
    while let Some(word) = words.next() {
        match word.strip_prefix(long).or_else(|| word.strip_prefix(short)) {
            Some("") => value = words.next().cloned(),
            Some(rest) if word.starts_with(short) => value = Some(rest.into()),
            Some(rest) => value = rest.strip_prefix('=').map(String::from).or(value),
            None => {}
        }
    }
    value
}

/// Lists the option that selects each cluster that may get the job. The local one needs none.
fn clusters(arguments: &Slurm) -> Vec<Option<String>> {
    let names = sbatch_option(arguments, ["--clusters", "-M"], None, "SBATCH_CLUSTERS");
    match names.or_else(|| env::var("SLURM_CLUSTERS").ok()).filter(|names| names != "all") {
        Some(names) => names.split(',').map(|name| Some(format!("--clusters={name}"))).collect(),
        None => vec![None],
    }
}

/// Returns the time limit to ask for, in minutes, if a job that `needs` so many would not get them as the chunks do.
/// It stays within the partition's limit, since a job that asks for more waits for ever.
pub fn longer_time(arguments: &Slurm, needs: u64) -> Option<u64> {
    let given = sbatch_option(arguments, ["--time", "-t"], arguments.time.as_ref(), "SBATCH_TIMELIMIT");
    let wanted = sbatch_option(arguments, ["--partition", "-p"], arguments.partition.as_ref(), "SBATCH_PARTITION");
    let (mut longest, mut default) = (u64::MAX, u64::MAX);
    for cluster in clusters(arguments) {
        let mut sinfo = Command::new("sinfo");
        sinfo.env_remove("SINFO_PARTITION").args(cluster).args(["--all", "--noheader", "--format=%P %l %L"]);
        for line in output_of(&mut sinfo).unwrap_or_default().lines() {
            let [name, its_longest, its_default] = line.split_whitespace().collect::<Vec<_>>()[..] else { continue };
            // A star marks the default partition.
            let is_named = |names: &String| names.split(',').any(|wanted| wanted == name.trim_end_matches('*'));
            if wanted.as_ref().map_or(name.ends_with('*'), is_named) {
                longest = longest.min(minutes(its_longest));
                default = default.min(minutes(its_default));
            }
        }
    }
    Some(needs.min(longest)).filter(|&time| time > given.map_or(default, |given| minutes(&given)))
}

/// Reads a time as Slurm does: M, M:S, H:M:S, D-H, D-H:M or D-H:M:S. Zero and words such as "infinite" mean no limit.
fn minutes(time: &str) -> u64 {
    let Ok(numbers) = time.split(['-', ':']).map(str::parse).collect::<std::result::Result<Vec<u32>, _>>() else {
        return u64::MAX;
    };
    let units = [86_400, 3600, 60, 1];
    let first = if time.contains('-') { 0 } else { 2 - usize::from(numbers.len() == 3) };
    match numbers.iter().zip(&units[first..]).map(|(&number, unit)| u64::from(number) * unit).sum::<u64>() {
        0 => u64::MAX,
        seconds => seconds.div_ceil(60),
    }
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

    #[test]
    fn times_are_read_in_all_of_slurms_forms() {
        let times = ["30", "2:01", "1:30:00", "2-1", "1-0:05", "1-00:00:01", "0", "infinite", "n/a"];
        assert_eq!(times.map(minutes), [30, 3, 90, 2940, 1445, 1441, u64::MAX, u64::MAX, u64::MAX]);
    }
}
