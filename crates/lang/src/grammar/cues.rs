//! `sound { "file" at 0.5 .. }` and `marker { "name" 7.2 }`.

use crate::diagnostic::Result;
use crate::diagnostic::spelling::did_you_mean;
use crate::output::{Cue, CueKind};
use crate::source::{Span, Token};
use crate::vm::{Vm, load};
use kinora_base::digits::brief;
use kinora_sound::{Clip, Tempo};
use std::ops::RangeInclusive;
use std::sync::Arc;

/// The most sounds and markers in a frame.
const MAX_CUES: usize = 100_000;
/// No time is further from 0 than this, which is three years.
const FARTHEST: f64 = 1e8;
const TIMES: RangeInclusive<f64> = -FARTHEST..=FARTHEST;
const DURATIONS: RangeInclusive<f64> = 0.0..=FARTHEST;
const DECIBELS: RangeInclusive<f64> = -1000.0..=120.0;
const BEATS_A_MINUTE: RangeInclusive<f64> = 0.1..=1000.0;
const SOUND_WORDS: [&str; 8] = ["at", "skip", "length", "gain", "fade_in", "fade_out", "tempo", "first_beat"];

/// Reads what is between the braces of a `sound`.
pub fn sound(vm: &mut Vm, span: Span) -> Result<()> {
    if !vm.at_string()? {
        return Err(vm.expected("the sound's file name in quotes"));
    }
    let file = vm.file_name()?;
    let mut clip = Clip::new(load::sound(vm, &file)?);
    let (mut beats_a_minute, mut first_beat) = (None, 0.0);
    loop {
        let word = vm.word()?;
        let mut value = |range| number(vm.past(), &word, range);
        match &*word {
            "at" => clip.at = value(TIMES)?,
            "skip" => clip.skip = value(DURATIONS)?,
            "length" => clip.length = Some(value(DURATIONS)?),
            "gain" => clip.gain = value(DECIBELS)?,
            "fade_in" => clip.fade_in = value(DURATIONS)?,
            "fade_out" => clip.fade_out = value(DURATIONS)?,
            "tempo" => beats_a_minute = Some(value(BEATS_A_MINUTE)?),
            "first_beat" => first_beat = value(DURATIONS)?,
            "" => break,
            _ => {
                let help = did_you_mean(&word, SOUND_WORDS).unwrap_or(format!("it takes {}", SOUND_WORDS.join(", ")));
                return Err(vm.error(vm.span(), format_args!("a `sound` has no `{word}`")).with_help(help));
            }
        }
    }
    clip.tempo = beats_a_minute.map(|beats_a_minute| Tempo { beats_a_minute, first_beat });
    let seconds = clip.audio.seconds();
    if clip.skip >= seconds {
        vm.warn(span, format_args!("nothing of `{}` is heard, since it lasts only {seconds:.3} s", file.name));
    }
    add(vm, span, file.name, CueKind::Sound(clip))
}

/// Reads what is between the braces of a `marker`.
pub fn marker(vm: &mut Vm, span: Span) -> Result<()> {
    if !vm.at_string()? {
        return Err(vm.expected("the marker's name in quotes"));
    }
    let name = vm.then_comma(Vm::string)?;
    let time = number(vm, "time", TIMES)?;
    add(vm, span, name, CueKind::Marker(time))
}

fn number(vm: &mut Vm, name: &str, range: RangeInclusive<f64>) -> Result<f64> {
    let (span, number) = (vm.next_span()?, vm.float()?);
    // A difference of two times that should be 0 may be a hair below it.
    let held = number.clamp(*range.start(), *range.end());
    if (held - number).abs() < 1e-9 {
        return Ok(held);
    }
    let bound = if number < held { "at least" } else { "at most" };
    Err(match number.is_nan() {
        true => vm.error(span, format_args!("`{name}` is not a number")),
        false => vm.error(span, format_args!("`{name}` is {}, but has to be {bound} {held}", brief(number))),
    })
}

/// Adds the cue whose first word is at `span`. Its closing brace comes next.
fn add(vm: &mut Vm, span: Span, name: Arc<str>, kind: CueKind) -> Result<()> {
    if vm.frame.cues.of_film.len() + vm.frame.cues.of_shot.len() >= MAX_CUES {
        return Err(vm.error(span, format_args!("a frame may have {MAX_CUES} sounds and markers at most")));
    }
    let brace = Some(vm.peek()?).filter(|&token| token == Token::CloseBrace).map(|_| vm.span());
    let sources = &vm.job.sources;
    let (location, start) = (sources.locate(span), sources.offsets.get(span.0) as usize);
    // A macro or an include file may close the block, and then only the word itself is known to be the cue's.
    let brace = brace.filter(|brace| (span.0..sources.source(span).tokens.end).contains(&brace.0));
    let end = brace.map_or(start + location.marked.len(), |brace| sources.offsets.get(brace.0) as usize + 1);
    vm.frame.note_cue(Arc::new(Cue { name, kind, location, bytes: start..end }));
    Ok(())
}
