//! The film's length and rate, from the comments that the lexer has noted.

use super::SourceFile;
use crate::diagnostic::{Diagnostic, Result};
use kinora_syntax::ClockLine;
pub use kinora_syntax::header::Animation;
use kinora_syntax::header::{Quantity, Setting, may_be_setting};
use std::ops::Range;

/// A shorter length than this was probably meant in seconds or frames.
const MIN_MILLISECONDS: f64 = 80.0;
/// The top of a file ends after so many bytes, even if no block has come.
const LONGEST_TOP: usize = 1 << 16;

/// Whether the text after a `//` is worth noting for the functions here.
#[inline]
pub(super) fn may_concern(comment: &str) -> bool {
    may_be_setting(comment) || misnamed_rate(comment).is_some()
}

/// Finds the lines of a `/* */` comment at `offset` that would be settings after a `//`. A line that has its `//` was
/// switched off on purpose, and does not count.
#[inline(never)]
pub(super) fn settings_in_block(comment: &str, mut offset: usize) -> Vec<Range<usize>> {
    let lines = comment.split_inclusive('\n').filter_map(|line| {
        offset += line.len();
        let rest = line.strip_prefix("/*").unwrap_or(line).trim_start_matches([' ', '\t', '*']);
        let (start, text) = (offset - rest.len(), rest.trim_end().trim_end_matches(['*', '/', ' ']));
        (may_be_setting(text) && matches!(Setting::read(text), Some((_, Ok(_))))).then(|| start..start + text.len())
    });
    lines.collect()
}

/// Returns a warning if a setting is stated only in a `/* */` comment.
pub fn block_doubt(source: &SourceFile) -> Option<Box<Diagnostic>> {
    let setting_of = |bytes: &Range<usize>| Some(Setting::read(&source.text.part(bytes.clone()))?.0);
    let is_stated = |setting| {
        (setting == Some(Setting::Length) && source.notes.has_shots)
            || source.notes.header_comments.iter().any(|comment| setting_of(comment) == setting)
    };
    let line = source.notes.block_settings.iter().find(|line| !is_stated(setting_of(line)))?;
    let warning = placed(source, line.start, "this setting has no effect in a `/* */` comment".into());
    Some(warning.with_help(format_args!("write `// {}` on a line of its own", source.text.part(line.clone()))))
}

/// Reads the first line of each setting.
pub fn read(source: &SourceFile) -> Result<Animation> {
    let mut animation =
        Animation { clock: clock_lines(source).find_map(|(_, line)| line.ok()), ..Animation::default() };
    for comment in &source.notes.header_comments {
        let text = source.text.part(comment.clone());
        let Some((setting, reading)) = Setting::read(&text) else { continue };
        let value = if setting == Setting::Length { &mut animation.milliseconds } else { &mut animation.frame_rate };
        if value.is_none() {
            *value = Some(reading.map_err(|fault| placed(source, comment.start, fault))?.value);
        }
    }
    Ok(animation)
}

/// Returns a warning if the length has no unit and is too short to have been meant in milliseconds.
pub fn length_warning(source: &SourceFile) -> Option<Box<Diagnostic>> {
    let (start, milliseconds, has_unit) = length_line(source)?;
    (milliseconds < MIN_MILLISECONDS && !has_unit).then(|| {
        placed(source, start, format!("`ANIMATION` counts milliseconds, so this film lasts {milliseconds} ms"))
            .with_help(format_args!("for seconds, write `// ANIMATION {milliseconds} s`"))
    })
}

/// Returns a warning if a film states its rate only in a line with another word than `FRAME_RATE`.
pub fn rate_doubt(source: &SourceFile) -> Option<Box<Diagnostic>> {
    let comments = || source.notes.header_comments.iter().map(|bytes| (bytes.start, source.text.part(bytes.clone())));
    let has_rate = comments().any(|(_, text)| matches!(Setting::read(&text), Some((Setting::Rate, _))));
    let is_film = length_line(source).is_some() || source.notes.has_shots;
    let (start, rate) = comments().find_map(|(start, text)| Some((start, misnamed_rate(&text)?)))?;
    (is_film && !has_rate).then(|| {
        placed(source, start, "this line does not set the frame rate".into())
            .with_help(format_args!("write `// FRAME_RATE {rate}`"))
    })
}

/// Reads the text after a `//`, if it is like `FPS 30` or `frame rate: 30`.
fn misnamed_rate(comment: &str) -> Option<f64> {
    let comment = comment.trim();
    let rest = ["fps", "framerate", "frame rate", "frame-rate"].iter().find_map(|word| {
        comment.split_at_checked(word.len()).filter(|(start, _)| start.eq_ignore_ascii_case(word)).map(|(_, rest)| rest)
    })?;
    rest.trim_start_matches([' ', '\t', ':', '=']).parse().ok()
}

/// Lists the comments that are `CLOCK` lines or seem meant as such, each with its offset.
fn clock_lines(source: &SourceFile) -> impl Iterator<Item = (usize, std::result::Result<ClockLine, String>)> {
    source.notes.header_comments.iter().filter_map(|bytes| {
        let is_at_top = || bytes.start < LONGEST_TOP && !source.text.part(0..bytes.start).contains('{');
        Some((bytes.start, ClockLine::read(&source.text.part(bytes.clone()), is_at_top)?))
    })
}

/// Returns a warning if the scene's only `CLOCK` lines are mistyped.
pub fn clock_doubt(source: &SourceFile) -> Option<Box<Diagnostic>> {
    let (start, line) = clock_lines(source).min_by_key(|(_, line)| line.is_err())?;
    Some(placed(source, start, line.err()?))
}

/// Returns a warning if an `ANIMATION` line gives another length than the shots have, which last so many `seconds`.
pub fn beside_shots(source: &SourceFile, seconds: f64) -> Option<Box<Diagnostic>> {
    let (start, milliseconds, _) = length_line(source)?;
    let message = format!("the film lasts as long as its shots, {} s, so this line has no effect", seconds as f32);
    ((milliseconds - 1e3 * seconds).abs() >= 1.0).then(|| placed(source, start, message))
}

/// Returns the offset of the first `ANIMATION` line, its milliseconds, and whether it has a unit.
fn length_line(source: &SourceFile) -> Option<(usize, f64, bool)> {
    source.notes.header_comments.iter().find_map(|comment| {
        let text = source.text.part(comment.clone());
        let (Setting::Length, Ok(Quantity { value, has_unit, .. })) = Setting::read(&text)? else { return None };
        Some((comment.start, value, has_unit))
    })
}

fn placed(source: &SourceFile, offset: usize, message: String) -> Box<Diagnostic> {
    let mut diagnostic = Diagnostic::error(message);
    diagnostic.location = Some(source.text.locate(offset, str::len));
    diagnostic
}
