//! Damaged scenes give a scene or an error, never a panic, and the same with reuse as without.

use crate::{Job, Outcome};
use kinora_base::{Cancel, Content};
use kinora_lang::{Limits, Setup, Severity, Style};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

const SAMPLE: &str = include_str!("sample.pov");
const STRANGERS: [&str; 14] = [
    "1e308",
    "-1e308",
    "(1/0)",
    "0",
    "-1",
    "1e-300",
    "pow(-1,.5)",
    "4e9",
    "\"",
    "/*",
    "#",
    "é",
    "\\",
    "#include \"x\"",
];

fn mutated(random: &mut fastrand::Rng) -> String {
    let mut words: Vec<&str> = SAMPLE.split(' ').collect();
    for _ in 0..random.usize(1..4) {
        let (at, other) = (random.usize(..words.len()), random.usize(..words.len()));
        let numbers: Vec<usize> = (0..words.len()).filter(|&index| words[index].parse::<f64>().is_ok()).collect();
        match random.u8(..7) {
            0 => drop(words.remove(at)),
            1 => words.swap(at, other),
            2 => words.insert(at, words[other]),
            3 => words.insert(at, STRANGERS[random.usize(..STRANGERS.len())]),
            4 => drop(words.drain(at..(at + random.usize(..12)).min(words.len()))),
            _ => words[numbers[random.usize(..numbers.len())]] = STRANGERS[random.usize(..8)],
        }
    }
    words.join(" ")
}

fn summary(outcome: Outcome) -> Result<kinora_base::Digest, (Severity, String)> {
    outcome.warnings.iter().for_each(|warning| assert!(warning.render(Style::Ascii).is_ascii()));
    outcome.result.map(|frame| frame.scene.digest()).map_err(|error| (error.severity, error.to_string()))
}

/// `KINORA_MUTATIONS` sets the number of scenes, for longer runs.
#[test]
fn mutated_scenes_never_panic() {
    Job::of_text(SAMPLE, Setup::default()).at(0.5).frame();
    let limits = Limits { objects: 2000, elements: 10_000, recursion: 50, ..Limits::default() };
    for seed in 0..std::env::var("KINORA_MUTATIONS").map_or(1500, |count| count.parse().unwrap()) {
        let text = mutated(&mut fastrand::Rng::with_seed(seed));
        let (cancel, (finished, finish)) = (Cancel::default(), channel::<()>());
        let setup = Setup { limits, cancel: cancel.clone(), ..Setup::default() };
        // A mutation can make a loop endless in ways that cannot be proved.
        std::thread::spawn(move || {
            (finish.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout)).then(|| cancel.set())
        });
        let mut film = Job::of_text(text.as_str(), Setup { reuse: true, ..setup.clone() });
        let [_, _, warm] = [0.0, 1.0, 0.5].map(|clock| summary(film.at(clock)));
        let cold = summary(Job::of_text(text.as_str(), setup.clone()).at(0.5));
        assert!(setup.cancel.is_set() || warm == cold, "seed {seed}: {warm:?} is not {cold:?} for\n{text}");
        drop(finished);
    }
}
