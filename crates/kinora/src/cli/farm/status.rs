//! `kinora farm status` and `kinora farm cancel`.

use super::arguments::Jobs;
use super::{CANCEL, options_of, slurm};
use crate::cli::console::{Console, Stream, print};
use kinora_film::farm::{Plan, Yard};
use kinora_film::{Result, refuse, units};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::Path;

fn yards(jobs: &Jobs) -> Result<Vec<Yard>> {
    let place = jobs.output.as_ref().unwrap_or(&jobs.place);
    let mut yards = if place.is_dir() { Yard::all_in(place)? } else { vec![Yard::of_output(place)?] };
    yards.retain(|yard| yard.path(Yard::PLAN).exists());
    if yards.is_empty() {
        refuse!("there is no farm job for {}\nname the job's output, or the folder that it is in", place.display());
    }
    Ok(yards)
}

pub fn report(jobs: &Jobs, as_json: bool) -> Result<()> {
    let (mut text, mut values) = (String::new(), Vec::new());
    for yard in yards(jobs)? {
        let plan = Plan::read(&yard)?;
        let mut tasks = BTreeMap::<_, usize>::new();
        for task in slurm::active_tasks(&yard)? {
            *tasks.entry(task.state).or_default() += 1;
        }
        let state = match yard.is_finished() {
            true => "finished",
            false if yard.is_held() || !tasks.is_empty() => "running",
            false => "stopped",
        };
        let options = options_of(&plan)?;
        let output = options.output.output(&options.scene.scene, true, options.sampling.alpha)?;
        let awaited = if yard.is_finished() { Vec::new() } else { plan.awaited(&yard, &output) };
        let (chunks, planned) = (plan.chunks.len(), plan.chunks.iter().map(Vec::len).sum::<usize>());
        let chunks_done = chunks - awaited.iter().filter(|&&left| left > 0).count();
        let rendered = planned - awaited.iter().sum::<usize>();
        let failure = slurm::failure(&yard).filter(|_| state == "stopped");

        text += &format!(
            "{}: {state}, {rendered} of {} rendered, {chunks_done} of {} done\n",
            plan.order.output.display(),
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
            "output": plan.order.output.to_string_lossy(),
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
    for yard in yards(jobs)? {
        let (is_held, is_queued) = (yard.is_held(), !slurm::active_tasks(&yard)?.is_empty());
        if let Some(queue) = slurm::Queue::of(&yard).filter(|_| is_queued) {
            queue.cancel()?;
        } else if is_held {
            yard.write(CANCEL, "")?;
        }
        let verdict = if is_held || is_queued { "cancelled. Frames that have arrived are kept" } else { "not running" };
        console.say(Stream::Statistic, &format!("{}: {verdict}.", Plan::read(&yard)?.order.output.display()));
    }
    Ok(())
}

/// Keeps `kinora clean` from removing the scene and the frames of a job that Slurm still holds.
pub fn refuse_if_queued(folder: &Path) -> Result<()> {
    for yard in Yard::all_in(folder)? {
        let job = yard.folder.display();
        match slurm::active_tasks(&yard) {
            Ok(tasks) if tasks.is_empty() => {}
            Ok(_) => refuse!("Slurm is still at work on {job}\nsee `kinora farm status` and `kinora farm cancel`"),
            Err(error) => refuse!("Slurm may still be at work on {job}\nif not, remove that folder yourself; {error}"),
        }
    }
    Ok(())
}
