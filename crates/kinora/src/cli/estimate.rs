//! `kinora estimate`, and the choice of sampling for `--deadline`.

use super::arguments;
use super::console::{Console, Stream, print};
use super::session::image_kind;
use kinora_film::{Breakdown, Engine, Estimate, Format, Job, Result, units};
use kinora_lang::{Message, Provenance, Setup};
use kinora_render::Antialias;
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::Instant;

const LONGEST_ESTIMATE: f64 = 60.0;
const LISTED: usize = 5;

/// For evaluations that only look: the scene writes no files and no `#debug` text.
pub fn rehearsal(setup: Setup, console: &Arc<Console>) -> Setup {
    let console = console.clone();
    let sink = Arc::new(move |message: Message| {
        if !matches!(message, Message::Debug(_)) {
            console.hear(message);
        }
    });
    Setup { dry_run: true, sink, ..setup }
}

pub fn run(arguments: &arguments::Estimate, console: &Arc<Console>) -> Result<()> {
    let options = &arguments.job;
    let heat_map =
        arguments.heat_map.as_ref().map(|path| image_kind(path, "--heat-map", |_| true).map(|kind| (path, kind)));
    let heat_map = heat_map.transpose()?;
    let engine = super::keep(options.engine(rehearsal(options.scene.setup(console)?, console), false)?);
    let job = options.job(engine)?;
    if let Some(deadline) = options.deadline {
        engine.options.antialias = sampling_for(deadline, engine, &job, console)?;
    }
    let estimate = engine.estimate(&job, LONGEST_ESTIMATE)?;
    let memory = peak_memory().map(|scene| scene + estimate.picture_bytes);

    let [width, height] = options.scene.size;
    let job_pixels = f64::from(width) * f64::from(height) * job.frames.len() as f64;
    let most_pixels = if heat_map.is_some() { 1e6 } else { (job_pixels * 0.003).clamp(3072.0, 65536.0) };
    let breakdown =
        estimate.frames.first().map(|&(number, _)| engine.break_down(&job, number, most_pixels)).transpose()?;
    if let (Some((path, kind)), Some(breakdown)) = (heat_map, &breakdown) {
        engine.save(&breakdown.heat_map(options.scene.size), path, Format::new(kind))?;
    }
    console.end_progress();
    let objects = breakdown.as_ref().map_or(&[][..], |Breakdown { objects, .. }| &objects[..objects.len().min(LISTED)]);
    let report = Report { job: &job, estimate: &estimate, memory, objects };
    print(&if arguments.json { format!("{:#}\n", report.json()) } else { report.text([width, height]) })
}

struct Report<'a> {
    job: &'a Job,
    estimate: &'a Estimate,
    memory: Option<f64>,
    objects: &'a [(Option<Provenance>, f64)],
}

impl Report<'_> {
    fn json(&self) -> Value {
        let frame = |(number, seconds): &(u32, f64)| json!({ "frame": number, "seconds": seconds });
        let object = |(made, share): &(Option<Provenance>, f64)| {
            let calls = made.iter().flat_map(|made| &made.calls);
            let calls =
                calls.map(|(name, at)| json!({ "macro": name, "file": at.file.to_string_lossy(), "line": at.line }));
            json!({
                "file": made.as_ref().map(|made| made.location.file.to_string_lossy()),
                "line": made.as_ref().map(|made| made.location.line),
                "calls": Value::from_iter(calls),
                "share": share,
            })
        };
        json!({
            "seconds": self.estimate.seconds,
            "frames": self.job.frames.len(),
            "threads": rayon::current_num_threads(),
            "memory_bytes": self.memory.map(|bytes| bytes as u64),
            "disk_bytes": self.estimate.disk_bytes as u64,
            "costliest_frames": Value::from_iter(self.estimate.frames.iter().take(LISTED).map(frame)),
            "costliest_objects": Value::from_iter(self.objects.iter().map(object)),
        })
    }

    fn text(&self, [width, height]: [u32; 2]) -> String {
        let Estimate { seconds, disk_bytes, frames, .. } = self.estimate;
        let (count, threads) =
            (units::count(self.job.frames.len(), "frame"), units::count(rayon::current_num_threads(), "thread"));
        let mut lines = vec![
            format!("{count} of {width} x {height} on {threads}"),
            format!("  time    {}", units::seconds(*seconds)),
        ];
        lines.extend(self.memory.map(|bytes| format!("  memory  {}", units::bytes(bytes))));
        lines.push(format!("  disk    {}", units::bytes(*disk_bytes)));
        if let [(costliest, _), _, ..] = frames[..] {
            lines.push(format!("Costliest of the {} frames sampled", frames.len()));
            lines.extend(
                frames
                    .iter()
                    .take(LISTED)
                    .map(|(number, seconds)| format!("  frame {number:<6}  {}", units::seconds(*seconds))),
            );
            lines.push(format!("Costliest objects in frame {costliest}, with their shadows and reflections"));
        } else if !self.objects.is_empty() {
            lines.push("Costliest objects, with their shadows and reflections".into());
        }
        for (made, share) in self.objects {
            let describe = |Provenance { location, calls }: &Provenance| {
                let excerpt: String =
                    location.excerpt.get(location.marked.start..).unwrap_or_default().chars().take(40).collect();
                let call = calls
                    .first()
                    .map(|(name, at)| format!("  (in {name}, called at {}:{})", at.file.display(), at.line));
                format!(
                    "{}:{}  {}{}",
                    location.file.display(),
                    location.line,
                    excerpt.trim_end(),
                    call.unwrap_or_default()
                )
            };
            lines.push(format!("  {:3.0}%  {}", share * 100.0, made.as_ref().map_or("the sky".into(), describe)));
        }
        lines.join("\n") + "\n"
    }
}

#[cfg(unix)]
fn peak_memory() -> Option<f64> {
    use nix::sys::resource::{UsageWho, getrusage};
    let unit = if cfg!(target_vendor = "apple") { 1.0 } else { 1024.0 };
    Some(getrusage(UsageWho::RUSAGE_SELF).ok()?.max_rss() as f64 * unit)
}

#[cfg(not(unix))]
fn peak_memory() -> Option<f64> {
    None
}

/// Thresholds and samples a side, from the cheapest to the best.
const LADDER: [Option<(f32, u32)>; 6] =
    [None, Some((0.3, 2)), Some((0.3, 3)), Some((0.1, 3)), Some((0.05, 4)), Some((0.02, 5))];
const USUAL_RUNG: usize = 2;
/// Estimates can be this much too low.
const MARGIN: f64 = 1.3;

/// The best anti-aliasing with which the job is done `deadline` seconds from now. Says what it is.
pub fn sampling_for(deadline: f64, engine: &mut Engine, job: &Job, console: &Console) -> Result<Option<Antialias>> {
    let (started, usual) = (Instant::now(), engine.options.antialias.unwrap_or_default());
    let antialias = |rung: usize| LADDER[rung].map(|(threshold, depth)| Antialias { threshold, depth, ..usual });
    let mut measure = |rung: usize| {
        engine.options.antialias = antialias(rung);
        Result::Ok((rung, engine.estimate(job, (deadline * 0.02).min(LONGEST_ESTIMATE))?.seconds))
    };
    let fits = |(_, seconds): (usize, f64)| started.elapsed().as_secs_f64() + seconds * MARGIN <= deadline;
    let mut best = measure(USUAL_RUNG)?;
    while fits(best) && best.0 + 1 < LADDER.len() {
        match measure(best.0 + 1)? {
            better if fits(better) => best = better,
            _ => break,
        }
    }
    while !fits(best) && best.0 > 0 {
        best = measure(best.0 - 1)?;
    }
    let choice = LADDER[best.0].map_or("off".into(), |(threshold, samples)| format!("{threshold} --samples {samples}"));
    let (needed, allowed) = (units::seconds(best.1), units::seconds(deadline));
    console.say(Stream::Render, &format!("For a deadline of {allowed}, picked --antialias {choice}: about {needed}."));
    if !fits(best) {
        console.warn(
            "even the cheapest sampling may miss the deadline\na smaller --size, --fps or --quality is faster".into(),
        );
    }
    Ok(antialias(best.0))
}
