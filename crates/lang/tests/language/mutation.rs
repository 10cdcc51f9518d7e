//! Damaged scenes give a scene or an error, never a panic, and the same with reuse as without.

use crate::{Job, Outcome};
use kinora_base::{Cancel, Content};
use kinora_lang::{Limits, Setup, Severity, Style};
use std::path::Path;
use std::time::Duration;

const SAMPLE: &str = include_str!("sample.pov");
const EXTRAS: [&str; 9] = ["(1/0)", "pow(-1,.5)", "clock", "\"", "/*", "#", "é", "\\", "#include \"x\""];

fn summary(outcome: Outcome) -> Result<kinora_base::Digest, (Severity, String)> {
    outcome.warnings.iter().for_each(|warning| assert!(warning.render(Style::Ascii).is_ascii()));
    // A stretch that is reused adds its objects all at once, so their limit may be met at another place.
    let text = |error: &kinora_lang::Diagnostic| match error.message.contains("objects limit") {
        true => error.message.clone(),
        false => error.to_string(),
    };
    outcome.result.map(|frame| frame.scene.digest()).map_err(|error| (error.severity, text(&error)))
}

/// Returns the examples and the feature scenes.
fn other_samples(examples: &Path) -> Vec<Vec<u8>> {
    let entries = |folder: &Path| {
        let mut paths: Vec<_> = folder.read_dir().expect("a folder").flatten().map(|entry| entry.path()).collect();
        paths.sort();
        paths
    };
    let areas = entries(&examples.join("../crates/kinora/tests/scenes"));
    let files = areas.iter().flat_map(|area| entries(area)).chain(entries(examples));
    files.filter(|path| path.extension() == Some("pov".as_ref())).flat_map(std::fs::read).collect()
}

#[test]
fn mutated_scenes_never_panic() {
    Job::of_text(SAMPLE, Setup::default()).at(0.5).frame();
    let working_folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    let others = other_samples(&working_folder);
    let limits = Limits { objects: 2000, elements: 10_000, recursion: 50, memory: 500, ..Limits::default() };
    kinora_fuzz::run(1000, |random| {
        let text = match random.bool() {
            true => kinora_fuzz::damage(random, &[SAMPLE], &EXTRAS),
            false => kinora_fuzz::damage(random, &others, &EXTRAS),
        };
        let cancel = Cancel::default();
        let setup =
            Setup { limits, cancel: cancel.clone(), working_folder: working_folder.clone(), ..Setup::default() };
        let both = || {
            let mut film = Job::of_text(text.clone(), Setup { reuse: true, ..setup.clone() });
            let [_, _, warm] = [0.0, 1.0, 0.5].map(|clock| summary(film.at(clock)));
            (warm, summary(Job::of_text(text.clone(), setup).at(0.5)))
        };
        // A mutation can make a loop endless in ways that cannot be proved.
        let (warm, cold) = kinora_fuzz::meanwhile(Duration::from_millis(100), || cancel.set(), both);
        assert!(cancel.is_set() || warm == cold, "{warm:?} is not {cold:?} for\n{}", String::from_utf8_lossy(&text));
    });
}
