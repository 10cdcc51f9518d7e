//! `kinora estimate`.

use super::arguments;
use super::console::{Console, print};
use super::deadline::sampling_for;
use super::session::image_kind;
use kinora_film::{Breakdown, Estimate, Format, Job, Result, units};
use kinora_lang::Provenance;
use serde_json::{Value, json};
use std::sync::Arc;

const LONGEST_ESTIMATE: f64 = 60.0;
const LISTED: usize = 5;

pub fn run(arguments: &arguments::Estimate, console: &Arc<Console>) -> Result<()> {
    let options = &arguments.job;
    let heat_map =
        arguments.heat_map.as_ref().map(|path| image_kind(path, "--heat-map", |_| true).map(|kind| (path, kind)));
    let heat_map = heat_map.transpose()?;
    let engine = super::leak(options.engine(options.scene.dry_run_setup(console)?, false)?);
    let job = options.job(engine)?;
    if let Some(deadline) = options.deadline {
        engine.options.antialias = sampling_for(deadline, engine, &job, console)?;
    }
    let estimate = engine.estimate(&job, LONGEST_ESTIMATE)?;
    let memory = peak_memory().map(|scene| scene + estimate.picture_bytes);

    let [width, height] = options.scene.size();
    let job_pixels = f64::from(width) * f64::from(height) * job.frames.len() as f64;
    let most_pixels = if heat_map.is_some() { 1e6 } else { (job_pixels * 0.003).clamp(3072.0, 65536.0) };
    let breakdown =
        estimate.frames.first().map(|&(number, _)| engine.break_down(&job, number, most_pixels)).transpose()?;
    if let (Some((path, kind)), Some(breakdown)) = (heat_map, &breakdown) {
        engine.save(&job, &breakdown.heat_map(options.scene.size()), path, Format::new(kind))?;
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
