//! Seeded mutation tests: a fixed number of cases by default, or as many as fit in `KINORA_FUZZ_SECONDS`.

#![deny(missing_docs)]

pub use fastrand::Rng;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

const AWKWARD_NUMBERS: [&str; 12] =
    ["0", "-1", "1", "2", "-0.5", "1e-9", "1e-300", "300", "70000", "4e9", "1e308", "-1e308"];
/// Bytes that one repeated stretch may grow to.
const MAX_REPEATED: usize = 1 << 15;

/// Runs `case` on `quick_count` seeds in turn, starting at `KINORA_FUZZ_SEED` or 0, and fails if any panics.
pub fn run(quick_count: u64, mut case: impl FnMut(&mut Rng)) {
    let first = setting("KINORA_FUZZ_SEED").unwrap_or(0);
    let deadline = setting("KINORA_FUZZ_SECONDS").map(|seconds| Instant::now() + Duration::from_secs(seconds));
    let (current, mut failed) = (AtomicU64::new(first), Vec::new());
    let mut slowest = (Duration::ZERO, first);
    // A hang or an abort cannot name its own seed.
    let report = || eprintln!("at seed {}", current.load(Relaxed));
    meanwhile(Duration::from_secs(5), report, || {
        for seed in first.. {
            current.store(seed, Relaxed);
            if deadline.map_or(seed - first >= quick_count, |deadline| seed > first && Instant::now() > deadline) {
                break;
            }
            let start = Instant::now();
            if catch_unwind(AssertUnwindSafe(|| case(&mut Rng::with_seed(seed)))).is_err() {
                eprintln!("seed {seed} failed");
                failed.push(seed);
            }
            slowest = slowest.max((start.elapsed(), seed));
        }
    });
    eprintln!("{} cases; the slowest, seed {}, took {:.0?}", current.into_inner() - first, slowest.1, slowest.0);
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

/// One of `samples`, with damage to its words, to its bytes, or to both.
pub fn damage(random: &mut Rng, samples: &[impl AsRef<[u8]>], extras: &[&str]) -> Vec<u8> {
    let pick = |random: &mut Rng| samples[random.usize(..samples.len())].as_ref();
    let (mut bytes, kind) = (pick(random).to_vec(), random.u8(..4));
    if kind < 3 {
        bytes = mutate(random, &String::from_utf8_lossy(&bytes), extras).into();
    }
    if kind > 1 {
        for _ in 0..random.usize(1..4) {
            let donor = pick(random);
            damage_bytes(random, &mut bytes, donor);
        }
    }
    bytes
}

fn damage_bytes(random: &mut Rng, bytes: &mut Vec<u8>, donor: &[u8]) {
    let (place, gift) = (stretch(random, bytes), &donor[stretch(random, donor)]);
    match random.u8(..12) {
        0 => bytes.truncate(place.start),
        1 | 2 => drop(bytes.drain(place)),
        3 | 4 => drop(bytes.splice(place, gift.iter().copied())),
        5 | 6 => drop(bytes.splice(place.start..place.start, gift.iter().copied())),
        7 => {
            let most = 1 << random.u8(1..12);
            let repeats = bytes[place.clone()].repeat(random.usize(..=most).min(MAX_REPEATED / place.len().max(1)));
            bytes.splice(place, repeats);
        }
        8 => bytes.insert(place.start, random.u8(..)),
        9 if random.u8(..8) == 0 => {
            let text = format!("\u{feff}{}", String::from_utf8_lossy(bytes));
            *bytes = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        }
        _ => bytes[place].iter_mut().take(1).for_each(|byte| *byte ^= 1 << random.u8(..8)),
    }
}

/// A run of bytes, more often short than long, and half the time of whole lines.
fn stretch(random: &mut Rng, bytes: &[u8]) -> Range<usize> {
    let (start, most) = (random.usize(..=bytes.len()), 1 << random.u8(..9));
    let end = (start + random.usize(1..=most)).min(bytes.len());
    let line_start = |at: usize| bytes[..at].iter().rposition(|&byte| byte == b'\n').map_or(0, |before| before + 1);
    if random.bool() && line_start(start) < line_start(end) { line_start(start)..line_start(end) } else { start..end }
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
