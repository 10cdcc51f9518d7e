//! `kinora render`.

use super::arguments::{JobOptions, Render};
use super::console::{Console, Stream, print};
use super::deadline::sampling_for;
use super::session::Warn;
use kinora_film::{Engine, Job, Result, Summary, Target};
use kinora_render::Counter;
use std::sync::Arc;

pub fn run(arguments: &Render, console: &Arc<Console>) -> Result<()> {
    let options = &arguments.job;
    let setup = options.scene.setup(console)?;
    let engine = super::leak(options.engine(setup.clone(), false)?);
    let job = options.job(engine)?;
    if let Some(deadline) = options.deadline {
        engine.options.antialias = sampling_for(deadline, &mut options.trial_engine(setup)?, &job, console)?;
    }
    run_job(arguments, engine, &job, console)
}

pub fn run_job(arguments: &Render, engine: &mut Engine, job: &Job, console: &Console) -> Result<()> {
    if job.frames.is_empty() {
        console.say(Stream::Statistic, "This shard has no frames: there are more shards than frames.");
        return Ok(());
    }
    let job = &mut Job { stats: arguments.stats.then(Arc::default), ..job.clone() };
    job.output.reuse &= !arguments.stats;
    console.begin_progress(job.frames.len());
    let summary = engine.run(job, &|event| console.observe(event))?;
    let destination = match &job.output.target {
        Target::Files(names) => names.pattern().display().to_string(),
        Target::Movie(movie) if job.output.is_shard => {
            format!("{} (made by a run without --shard)", movie.path.display())
        }
        Target::Movie(movie) => movie.path.display().to_string(),
        Target::Nowhere | Target::Stdout | Target::Stderr => String::new(),
    };
    warn_of_outputs(&arguments.job, job, summary, &|warning| console.warn(warning));
    console.sum_up(summary, &destination);
    if let Some(stats) = &job.stats {
        print(&Counter::ALL.map(|(counter, name)| format!("{name:<16} {:>15}\n", stats.get(counter))).concat())?;
    }
    Ok(())
}

/// Warns of outputs that are likely not what the user wanted, once the job is done.
pub fn warn_of_outputs(options: &JobOptions, job: &Job, summary: Summary, warn: Warn) {
    if summary.read_clock && !job.timeline.is_animated() && matches!(job.output.target, Target::Movie(_)) {
        warn(format!("the movie has one frame, since {}", options.scene.no_duration()));
    }
    if let (Target::Files(names), last) = (&job.output.target, *job.timeline.frames().end())
        && let Some(next) = names.numbers_on_disk().filter(|&number| number > last).min().map(|next| names.of(next))
    {
        let advice = "it may be left from a longer version: remove such frames before other programs read the sequence";
        warn(format!("{} comes after the film's last frame\n{advice}", next.display()));
    }
}
