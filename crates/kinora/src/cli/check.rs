//! `kinora check`.

use super::arguments::Check;
use super::console::{Console, Stream, plain_diagnostic, print};
use kinora_film::{Engine, Error, Event, Marker, Result, Sound, Soundtrack, locked, units};
use kinora_lang::{Diagnostic, Location, Message, Severity};
use serde_json::{Value, json};
use std::sync::{Arc, Mutex};

#[derive(Default)]
struct Findings {
    diagnostics: Vec<Diagnostic>,
    debug: String,
    /// Whether `#debug` text is no longer wanted.
    drops_debug: bool,
    frames: usize,
    objects: u64,
    soundtrack: Option<Soundtrack>,
}

pub fn run(arguments: &Check, console: &Arc<Console>) -> Result<()> {
    let findings = Arc::new(Mutex::new(Findings::default()));
    let result = evaluate(arguments, console, &findings);
    console.end_progress();
    let Findings { mut diagnostics, debug, frames, objects, soundtrack, .. } = std::mem::take(&mut *locked(&findings));
    let (sounds, markers) = soundtrack.map(|all| (Vec::from_iter(all.sounds()), all.markers())).unwrap_or_default();
    if arguments.json {
        diagnostics.extend(result.as_ref().err().map(|error| match error {
            Error::Scene(diagnostic) => (**diagnostic).clone(),
            other => plain_diagnostic(Severity::Error, other.to_string()),
        }));
        let diagnostics: Vec<_> = diagnostics.iter().map(diagnostic_json).collect();
        let report = json!({
            "ok": result.is_ok(),
            "frames": frames,
            "objects": objects,
            "sounds": Value::from_iter(sounds.iter().map(sound_json)),
            "markers": Value::from_iter(markers.iter().map(marker_json)),
            "diagnostics": diagnostics,
            "debug": debug,
        });
        print(&format!("{report:#}\n"))?;
    } else if result.is_ok() {
        for Marker { seconds, cue, .. } in &markers {
            console.say(Stream::Statistic, &format!("marker {:?} at {} s", cue.name, (seconds * 1e6).round() / 1e6));
        }
        let counts = [(frames, "frame"), (objects as usize, "object"), (diagnostics.len(), "warning")];
        let mut counts = Vec::from(counts.map(|(count, thing)| units::count(count, thing)));
        if !sounds.is_empty() {
            counts.insert(2, units::count(sounds.len(), "sound"));
        }
        let counts = counts.join(", ");
        console.say(Stream::Statistic, &format!("{} is fine: {counts}", arguments.scene.scene.display()));
    }
    result
}

fn evaluate(arguments: &Check, console: &Arc<Console>, findings: &Arc<Mutex<Findings>>) -> Result<()> {
    let (mut setup, as_json) = (arguments.scene.setup(console)?, arguments.json);
    let (sink_console, sink_findings) = (console.clone(), findings.clone());
    setup.sink = Arc::new(move |message| match message {
        Message::Debug(_) if locked(&sink_findings).drops_debug => {}
        Message::Debug(text) if as_json => locked(&sink_findings).debug += text,
        // The verdict matters even if nobody reads this any more.
        Message::Debug(text) => drop(print(text)),
        Message::Warning(warning) => {
            locked(&sink_findings).diagnostics.push(warning.clone());
            if !as_json {
                sink_console.report(warning);
            }
        }
        message => sink_console.handle_message(message),
    });
    setup.dry_run = true;
    let engine = super::leak(Engine::new(&arguments.scene.scene, setup, arguments.scene.plain_options())?);
    let job = arguments.scene.job(&arguments.selection, engine)?;
    locked(findings).frames = job.frames.len();
    console.begin_progress(job.frames.len());
    let mut soundtrack = Soundtrack::new(&job.timeline);
    engine.try_each_frame(&job, |number, frame, _| {
        let objects =
            frame.scene.objects.iter().flat_map(|run| run.iter()).map(|object| u64::from(object.count())).sum();
        let mut findings = locked(findings);
        findings.objects = findings.objects.max(objects);
        findings.drops_debug = arguments.selection.frames.is_none();
        console.observe(Event::Traced(1.0));
        console.observe(Event::Finished { number, reused: false });
        soundtrack.add_frame(number, frame)
    })?;
    locked(findings).soundtrack = Some(soundtrack);
    Ok(())
}

fn sound_json(Sound { clip, cue, .. }: &Sound) -> Value {
    let (heard, file) = (clip.seconds(), cue.location.file.to_string_lossy());
    json!({ "name": &*cue.name, "start": heard.start, "end": heard.end, "file": file, "line": cue.location.line })
}

fn marker_json(Marker { seconds, cue, .. }: &Marker) -> Value {
    let file = cue.location.file.to_string_lossy();
    json!({ "name": &*cue.name, "time": seconds, "file": file, "line": cue.location.line })
}

fn diagnostic_json(diagnostic: &Diagnostic) -> Value {
    let placed = |message: &str, place: Option<&Location>| {
        let end = |place: &Location| {
            place.column + place.excerpt.get(place.marked.clone()).map_or(0, |text| text.chars().count())
        };
        json!({
            "message": message,
            "file": place.map(|place| place.file.to_string_lossy()),
            "line": place.map(|place| place.line),
            "column": place.map(|place| place.column),
            "end_column": place.map(end),
        })
    };
    let mut value = placed(&diagnostic.message, diagnostic.location.as_ref());
    value["severity"] = if diagnostic.severity == Severity::Warning { "warning" } else { "error" }.into();
    value["related"] = diagnostic.related.iter().map(|(note, place)| placed(note, Some(place))).collect();
    value["help"] = diagnostic.help.clone().into();
    value
}
