//! Key tracks (`From`, `Using`, `To` and `To_Using`) and `ease()`.

use super::keyed::parts;
use super::{Mode, colour};
use crate::diagnostic::Result;
use crate::diagnostic::spelling::{nearest, suggestion};
use crate::numeric::{EPSILON, Numeric};
use crate::output::recording::Extension;
use crate::setup::ClockKind;
use crate::source::{Keyword, Span, Symbol, Token};
use crate::values::Value;
use crate::vm::{Vm, expressions, record};
use kinora_base::Content;
use kinora_motion::{CustomCurve, Easing, Segment, Timing, Track};
use std::mem::take;

/// Reads a whole track, and returns its value at this frame's clock. The cursor is on `From`.
pub fn read_track(vm: &mut Vm, mode: Mode) -> Result<Numeric> {
    vm.other_times.note_sampled_keys(vm.cursor.at);
    Ok(read_keys(vm, mode, |_| {})?[1])
}

/// Reads a track as [`read_track`] does, and also keeps its keys.
pub fn whole_track(vm: &mut Vm) -> Result<(Numeric, Track)> {
    let mut segments = Vec::new();
    let [first, value] = read_keys(vm, Mode::SUM, |segment| segments.push(segment))?;
    Ok((value, Track::keyed(parts(&first), segments)))
}

/// Reads a track, passes each segment to `keep`, and returns the first key's value and the value at the clock.
fn read_keys(vm: &mut Vm, mode: Mode, mut keep: impl FnMut(Segment)) -> Result<[Numeric; 2]> {
    record::check_room(vm, Span(vm.cursor.at), record::Added::KEYS);
    vm.frame.tracks += 1;
    let clock = vm.frame.clock();
    let (mut time, first) = arguments_of_word(vm, time_and_value)?;
    let (mut key, mut value, mut timing, mut custom) = (first, first, Timing::default(), [None, None]);
    let tracks = vm.frame.tracks;
    let mut unused_timing = None;
    while let Some(word) = track_word(vm, mode)? {
        unused_timing = (word == Symbol::USING).then_some(vm.cursor.span);
        if word == Symbol::USING {
            (timing, custom) = arguments_of_word(vm, read_timing)?;
            continue;
        }
        let span = vm.cursor.span;
        let (next_time, next_key) = arguments_of_word(vm, |vm| {
            let next = time_and_value(vm)?;
            if word == Symbol::TO_USING {
                (timing.easing, custom[0]) = read_curve(vm)?;
            }
            Ok(next)
        })?;
        if vm.frame.tracks != tracks {
            record::extension(vm, span, Extension::InterruptedTrack);
        }
        check_key_time(vm, span, time, next_time, clock);
        let change = std::array::from_fn(|i| parts(&next_key)[i] - parts(&key)[i]);
        let segment =
            Segment { from: time, to: next_time, change, timing: take(&mut timing), custom: take(&mut custom) };
        let share = segment.share(clock);
        keep(segment);
        let mut change = next_key;
        change.combine(&key, |to, from| (to - from) * share);
        value.combine(&change, |value, change| value + change);
        (time, key) = (next_time, next_key);
    }
    if let Some(span) = unused_timing {
        vm.warn(span, "this `Using` has no effect, since no key follows it: put it before the `To` that it is to ease");
    }
    Ok([first, value])
}

fn check_key_time(vm: &mut Vm, span: Span, before: f64, time: f64, clock: f64) {
    if time < before - EPSILON {
        vm.warn(span, format_args!("this key at {time} follows one at {before}: keys go in the order of time"));
    } else if time > 1.0 + EPSILON {
        check_late_key(vm, span, before, time, clock);
    }
}

/// Warns of a time that looks like seconds, frames or milliseconds. A track may well run a little past the end.
fn check_late_key(vm: &mut Vm, span: Span, before: f64, time: f64, clock: f64) {
    let [first, last, first_frame, last_frame] =
        [Symbol::INITIAL_CLOCK, Symbol::FINAL_CLOCK, Symbol::INITIAL_FRAME, Symbol::FINAL_FRAME]
            .map(|symbol| vm.frame.built_in(symbol).parts[0]);
    let latest = first.max(last).max(clock).max(1.0);
    if vm.frame.clock_kind() == ClockKind::Seconds {
        // Keys may well lie past the end of a shot that has been trimmed.
        if time >= 100.0 * latest {
            vm.warn(span, format_args!("a key's time is in seconds here, not milliseconds: this one is at {time}"));
        }
        return;
    }
    let seconds = (last_frame - first_frame + 1.0) / vm.frame.frame_rate();
    let is_film = last_frame > first_frame;
    let is_doubtful = time >= 2.0 * latest || before > latest + EPSILON || (time - seconds).abs() < 0.05;
    if time >= 100.0 * latest || (is_film && time > latest + EPSILON && is_doubtful) {
        let rule = "a key's time is a value of `clock`, not milliseconds, seconds or frames";
        let advice = format!("; for {time} seconds into this film, write {time}/{}", seconds as f32);
        let advice = if is_film && time <= seconds && [first, last] == [0.0, 1.0] { &*advice } else { "" };
        vm.warn(span, format_args!("{rule}: this one is at {time}, and the clock ends at {latest}{advice}"));
    }
}

/// Returns the word that continues a track, unless the scene has its own meaning for it.
fn track_word(vm: &mut Vm, mode: Mode) -> Result<Option<Symbol>> {
    Ok(match expressions::peek_within(vm, mode)? {
        Token::Word(word @ (Symbol::TO | Symbol::USING | Symbol::TO_USING))
        | Token::Name(word @ (Symbol::TO | Symbol::USING | Symbol::TO_USING)) => {
            (!vm.frame.variables.read(vm.frame.variables.slot(word)).is_set()).then_some(word)
        }
        _ => None,
    })
}

/// Reads a call of `ease`. The cursor is on that word.
pub fn ease(vm: &mut Vm) -> Result<Numeric> {
    record::check_room(vm, Span(vm.cursor.at), record::Added::KEYS);
    vm.frame.tracks += 1;
    arguments_of_word(vm, |vm| {
        let ((easing, custom), time) = (read_curve(vm)?, vm.float()?);
        Ok(Numeric::float(custom.map_or_else(|| easing.at(time), |curve| curve.at(time))))
    })
}

/// Skips a word, and reads the parentheses after it.
fn arguments_of_word<T>(vm: &mut Vm, read: impl FnOnce(&mut Vm) -> Result<T>) -> Result<T> {
    vm.skip();
    vm.expect(Token::OpenParen)?;
    let arguments = read(vm)?;
    vm.expect(Token::CloseParen)?;
    Ok(arguments)
}

fn time_and_value(vm: &mut Vm) -> Result<(f64, Numeric)> {
    Ok((vm.then_comma(Vm::float)?, vm.then_comma(|vm| colour::read_any_numeric(vm, Mode::SUM))?))
}

fn read_timing(vm: &mut Vm) -> Result<(Timing, [Option<CustomCurve>; 2])> {
    let (easing, custom_easing) = read_curve(vm)?;
    let [strength, repeat] = [more_timing(vm)?.then_comma(Vm::float)?, more_timing(vm)?.then_comma(Vm::float)?];
    let (combine, custom_combine) = read_curve(more_timing(vm)?)?;
    Ok((Timing { easing, strength, repeat, combine }, [custom_easing, custom_combine]))
}

/// Reads the name of an easing, or the user's own function in its place.
fn read_curve(vm: &mut Vm) -> Result<(Easing, Option<CustomCurve>)> {
    let (token, span) = (vm.peek()?, vm.cursor.span);
    let function = match vm
        .identifier(|value| if let Value::Function(function) = value { Some(function.clone()) } else { None })?
    {
        Some(function) => function,
        None if token == Token::Keyword(Keyword::Function)
            && let Value::Function(function) = vm.any_value()? =>
        {
            function
        }
        None => return Ok((read_easing(vm)?, None)),
    };
    // `function { x*x }` has the three parameters of a point, and is given the time as x.
    if !matches!(function.parameter_count(), 1 | 3) || function.result_count() != 1 {
        let error = vm.error(span, "an easing has to be a function of one number that gives one number");
        return Err(error.with_help("write it as `function(t) { t*t }`"));
    } else if function.parameter_count() == 3 {
        record::unsupported(vm, span, "an easing with three parameters: write `function(x)`");
    }
    record::extension_over(vm, span.0..vm.cursor.at, Extension::FunctionEasing);
    vm.comma()?;
    let (noise, count) = (vm.frame.noise(), function.parameter_count());
    let curve =
        CustomCurve::new((&function, noise).digest(), move |time| function.at(&[time, 0.0, 0.0][..count], noise)[0]);
    Ok((Easing::default(), Some(curve)))
}

fn more_timing(vm: &mut Vm) -> Result<&mut Vm> {
    if vm.peek()? != Token::CloseParen {
        return Ok(vm);
    }
    let error = vm.error(vm.cursor.span, "`Using` takes four arguments: easing, strength, repeat and combine");
    Err(error.with_help("write `Using (\"smooth\", 1, 1, \"\")`, or `To_Using (time, value, \"smooth\")`"))
}

fn read_easing(vm: &mut Vm) -> Result<Easing> {
    vm.peek()?;
    let (span, name) = (vm.cursor.span, vm.then_comma(Vm::string)?);
    let easing: Easing = name.parse().map_err(|unknown| vm.error(span, unknown))?;
    if name.eq_ignore_ascii_case("bounce") {
        let advice = "write \"out-bounce\" to arrive at the key with bounces, or \"B\" if this is meant";
        vm.warn(span, format_args!("\"{name}\" is ClockMod's Bounce, which goes back to where it began; {advice}"));
    } else if name.len() > 1
        && let Some(kind) = easing.clock_type()
        && !letters(&kind).starts_with(&letters(&name))
    {
        let advice = easing_like(&name).map(|meant| format!("; {}", suggestion(&meant))).unwrap_or_default();
        vm.warn(span, format_args!("by its first letter, \"{name}\" was taken as ClockMod's {kind}{advice}"));
    }
    Ok(easing)
}

fn letters(name: &str) -> Vec<u8> {
    name.bytes().filter(u8::is_ascii_alphabetic).map(|letter| letter.to_ascii_lowercase()).collect()
}

/// Returns the easing whose name has the same letters in another order, or is nearly the same, or has `out-` before it.
fn easing_like(written: &str) -> Option<String> {
    let sorted = |name: &str| {
        let mut letters = letters(name);
        letters.sort_unstable();
        letters
    };
    let names = Vec::from_iter(Easing::names());
    let reordered = |wanted: &str| names.iter().map(String::as_str).find(|name| sorted(name) == sorted(wanted));
    let meant = reordered(written).or_else(|| nearest(written, names.iter().map(String::as_str)));
    meant.or_else(|| reordered(&format!("out{written}"))).map(str::to_owned)
}
