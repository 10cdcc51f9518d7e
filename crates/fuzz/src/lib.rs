//! Seeded mutation tests: a fixed number of cases by default, or as many as fit in `KINORA_FUZZ_SECONDS`.

pub use fastrand::Rng;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

const AWKWARD_NUMBERS: [&str; 12] =
    ["0", "-1", "1", "2", "-0.5", "1e-9", "1e-300", "300", "70000", "4e9", "1e308", "-1e308"];

/// Runs `case` on `quick_count` seeds in turn, starting at `KINORA_FUZZ_SEED` or 0, and fails if any panics.
pub fn run(quick_count: u64, mut case: impl FnMut(&mut Rng)) {
    let first = setting("KINORA_FUZZ_SEED").unwrap_or(0);
    let deadline = setting("KINORA_FUZZ_SECONDS").map(|seconds| Instant::now() + Duration::from_secs(seconds));
    let (current, mut failed) = (AtomicU64::new(first), Vec::new());
    // A hang or an abort cannot name its own seed.
    let report = || eprintln!("at seed {}", current.load(Relaxed));
    meanwhile(Duration::from_secs(5), report, || {
        for seed in first.. {
            current.store(seed, Relaxed);
            if deadline.map_or(seed - first >= quick_count, |deadline| seed > first && Instant::now() > deadline) {
                break;
            }
            if catch_unwind(AssertUnwindSafe(|| case(&mut Rng::with_seed(seed)))).is_err() {
                eprintln!("seed {seed} failed");
                failed.push(seed);
            }
        }
    });
    eprintln!("{} cases", current.into_inner() - first);
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
}

/// Calls `tick` after each `interval` for as long as `work` lasts.
pub fn meanwhile<R>(interval: Duration, tick: impl Fn() + Send, work: impl FnOnce() -> R) -> R {
    std::thread::scope(|scope| {
        let (_working, finish) = channel::<()>();
        scope.spawn(move || {
            while finish.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                tick();
            }
        });
        work()
    })
}

/// Damages `sample` in a few places: numbers turn awkward, `extras` come in, and words are lost, moved or repeated.
pub fn mutate(random: &mut Rng, sample: &str, extras: &[&str]) -> String {
    let mut words = split(sample);
    for _ in 0..random.usize(1..5) {
        if words.is_empty() {
            break;
        }
        let (at, other) = (random.usize(..words.len()), random.usize(..words.len()));
        let number = (at..words.len()).chain(0..at).find(|&index| words[index].parse::<f64>().is_ok()).unwrap_or(at);
        match (random.u8(..16), random.choice(extras)) {
            (0, _) => drop(words.drain(at..(at + random.usize(1..12)).min(words.len()))),
            (1, _) => words.swap(at, other),
            (2, _) => words.insert(at, words[other]),
            (3, Some(extra)) => words.insert(at, extra),
            (4 | 5, Some(extra)) => words[number] = extra,
            _ => words[number] = AWKWARD_NUMBERS[random.usize(..AWKWARD_NUMBERS.len())],
        }
    }
    words.concat()
}

/// Into names, numbers and single other characters.
fn split(text: &str) -> Vec<&str> {
    let is_separator = |letter: char| !letter.is_alphanumeric() && !"_.".contains(letter);
    let pieces = text.split_inclusive(is_separator).flat_map(|piece| {
        let (word, separator) = piece.split_at(piece.trim_end_matches(is_separator).len());
        [word, separator]
    });
    pieces.filter(|piece| !piece.is_empty()).collect()
}

fn setting(name: &str) -> Option<u64> {
    let text = std::env::var(name).ok()?;
    Some(text.parse().unwrap_or_else(|_| panic!("{name} has to be a whole number")))
}
