//! `kinora farm status` and `kinora farm cancel`.

use super::arguments::Jobs;
use super::{CANCEL, options_of, slurm};
use crate::cli::console::{Console, Stream, print};
use kinora_film::farm::{JobFolder, Plan};
use kinora_film::{Result, refuse, units};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::Path;

fn job_folders(jobs: &Jobs) -> Result<Vec<JobFolder>> {
    let place = jobs.output.as_ref().unwrap_or(&jobs.place);
    let mut job_folders = if place.is_dir() { JobFolder::all_in(place)? } else { vec![JobFolder::of_output(place)?] };
    job_folders.retain(|job_folder| job_folder.path(JobFolder::PLAN).exists());
    if job_folders.is_empty() {
        refuse!("there is no farm job for {}\nname the job's output, or the folder that it is in", place.display());
    }
    Ok(job_folders)
}

pub fn report(jobs: &Jobs, as_json: bool) -> Result<()> {
    let (mut text, mut values) = (String::new(), Vec::new());
    for job_folder in job_folders(jobs)? {
        let plan = Plan::read(&job_folder)?;
        let mut tasks = BTreeMap::<_, usize>::new();
        for task in slurm::active_tasks(&job_folder)? {
            *tasks.entry(task.state).or_default() += 1;
        }
        let state = match job_folder.is_finished() {
            true => "finished",
            false if job_folder.is_locked() || !tasks.is_empty() => "running",
            false => "stopped",
        };
        let options = options_of(&plan)?;
        let output = options.output.output(&options.scene.scene, true, options.sampling.alpha)?;
        let pending = if job_folder.is_finished() { Vec::new() } else { plan.pending(&job_folder, &output) };
        let (chunks, planned) = (plan.chunks.len(), plan.chunks.iter().map(Vec::len).sum::<usize>());
        let chunks_done = chunks - pending.iter().filter(|&&left| left > 0).count();
        let rendered = planned - pending.iter().sum::<usize>();
        let failure = slurm::failure(&job_folder).filter(|_| state == "stopped");

        text += &format!(
            "{}: {state}, {rendered} of {} rendered, {chunks_done} of {} done\n",
            plan.invocation.output.display(),
            units::count(planned, if plan.is_in_strips { "band" } else { "frame" }),
            units::count(chunks, "chunk"),
        );
        if !tasks.is_empty() {
            let counts: Vec<_> = tasks.iter().map(|(state, count)| format!("{count} {state}")).collect();
            text += &format!("  in Slurm's queue: {}\n", counts.join(", "));
        }
        if state == "stopped" {
            let advice = failure.as_deref().unwrap_or("submit it again to go on");
            advice.lines().for_each(|line| text += &format!("  {line}\n"));
        }
        values.push(json!({
            "output": plan.invocation.output.to_string_lossy(),
            "state": state,
            "planned": planned,
            "rendered": rendered,
            "chunks": chunks,
            "chunks_done": chunks_done,
            "queue": tasks,
            "failure": failure,
        }));
    }
    print(&if as_json { format!("{:#}\n", Value::from(values)) } else { text })
}

pub fn cancel(jobs: &Jobs, console: &Console) -> Result<()> {
    for job_folder in job_folders(jobs)? {
        let (is_locked, is_queued) = (job_folder.is_locked(), !slurm::active_tasks(&job_folder)?.is_empty());
        if let Some(queue) = slurm::Queue::of(&job_folder).filter(|_| is_queued) {
            queue.cancel()?;
        } else if is_locked {
            job_folder.write(CANCEL, "")?;
        }
        let verdict =
            if is_locked || is_queued { "cancelled. Frames that have arrived are kept" } else { "not running" };
        console
            .say(Stream::Statistic, &format!("{}: {verdict}.", Plan::read(&job_folder)?.invocation.output.display()));
    }
    Ok(())
}

/// Keeps `kinora clean` from removing the scene and the frames of a job that Slurm still holds.
pub fn refuse_if_queued(folder: &Path) -> Result<()> {
    for job_folder in JobFolder::all_in(folder)? {
        let job = job_folder.root.display();
        match slurm::active_tasks(&job_folder) {
            Ok(tasks) if tasks.is_empty() => {}
            Ok(_) => refuse!("Slurm is still at work on {job}\nsee `kinora farm status` and `kinora farm cancel`"),
            Err(error) => refuse!("Slurm may still be at work on {job}\nif not, remove that folder yourself; {error}"),
        }
    }
    Ok(())
}
