//! `kinora check`.

use super::arguments::Check;
use super::console::{Console, Stream, plain_diagnostic, print};
use kinora_film::{Engine, Error, Event, Result, units};
use kinora_lang::{Diagnostic, Location, Message, Severity};
use serde_json::{Value, json};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

#[derive(Default)]
struct Findings {
    diagnostics: Vec<Diagnostic>,
    debug: String,
    /// Whether `#debug` text is no longer wanted.
    has_heard_enough: bool,
    frames: usize,
    objects: u64,
}

fn lock(findings: &Mutex<Findings>) -> MutexGuard<'_, Findings> {
    findings.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn run(arguments: &Check, console: &Arc<Console>) -> Result<()> {
    let findings = Arc::new(Mutex::new(Findings::default()));
    let result = evaluate(arguments, console, &findings);
    console.end_progress();
    let Findings { mut diagnostics, debug, frames, objects, .. } = std::mem::take(&mut *lock(&findings));
    if arguments.json {
        diagnostics.extend(result.as_ref().err().map(|error| match error {
            Error::Scene(diagnostic) => (**diagnostic).clone(),
            other => plain_diagnostic(Severity::Error, other.to_string()),
        }));
        let diagnostics: Vec<_> = diagnostics.iter().map(diagnostic_json).collect();
        let report = json!({ "ok": result.is_ok(), "frames": frames, "objects": objects, "diagnostics": diagnostics, "debug": debug });
        print(&format!("{report:#}\n"))?;
    } else if result.is_ok() {
        let counts = [(frames, "frame"), (objects as usize, "object"), (diagnostics.len(), "warning")];
        let counts = counts.map(|(count, thing)| units::count(count, thing)).join(", ");
        console.say(Stream::Statistic, &format!("{} is fine: {counts}", arguments.scene.scene.display()));
    }
    result
}

fn evaluate(arguments: &Check, console: &Arc<Console>, findings: &Arc<Mutex<Findings>>) -> Result<()> {
    let (mut setup, as_json) = (arguments.scene.setup(console)?, arguments.json);
    let (hearer, heard) = (console.clone(), findings.clone());
    setup.sink = Arc::new(move |message| match message {
        Message::Debug(_) if lock(&heard).has_heard_enough => {}
        Message::Debug(text) if as_json => lock(&heard).debug += text,
        // The verdict matters even if nobody reads this any more.
        Message::Debug(text) => drop(print(text)),
        Message::Warning(warning) => {
            lock(&heard).diagnostics.push(warning.clone());
            if !as_json {
                hearer.report(warning);
            }
        }
        message => hearer.hear(message),
    });
    setup.dry_run = true;
    let engine = super::keep(Engine::new(&arguments.scene.scene, setup, arguments.scene.plain_options())?);
    let job = arguments.scene.job(&arguments.selection, engine)?;
    lock(findings).frames = job.frames.len();
    console.begin_progress(job.frames.len());
    engine.evaluate(&job, |number, frame| {
        let objects =
            frame.scene.objects.iter().flat_map(|run| run.iter()).map(|object| u64::from(object.count())).sum();
        let mut findings = lock(findings);
        findings.objects = findings.objects.max(objects);
        findings.has_heard_enough = arguments.selection.frames.is_none();
        console.observe(Event::Traced(1.0));
        console.observe(Event::Finished { number, reused: false });
    })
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
