//! Fields for times, which take any unit.

use crate::preview::Film;
use crate::session::{KeyId, Session};
use eframe::egui::{DragValue, Ui};
use kinora_syntax::format_numbers;
use std::cell::Cell;

/// Returns the unit that a film's times are shown in, and how many of it make a second.
fn unit(film: &Film) -> (&'static str, f64) {
    if film.is_in_seconds() { ("s", 1.0) } else { ("ms", 1e3) }
}

/// Writes a time to the millisecond, without its unit.
fn digits(film: &Film, seconds: f64) -> String {
    format_numbers(&[(seconds * 1e3).round() / 1e3 * unit(film).1])
}

/// Writes a time in the film's unit.
pub fn format_time(film: &Film, seconds: f64) -> String {
    format!("{} {}", digits(film, seconds), unit(film).0)
}

/// Reads a time such as `1.5 s`, `1500ms`, `36f` or `1:02.5`, and returns it in seconds.
fn parse_time(film: &Film, typed: &str) -> Option<f64> {
    let typed = typed.trim().to_lowercase().replace(',', ".").replace('−', "-");
    let number = typed.trim_end_matches(char::is_alphabetic);
    let in_a_second = match &typed[number.len()..] {
        "" if number.contains(':') => 1.0,
        "" => unit(film).1,
        "s" | "sec" | "secs" | "second" | "seconds" => 1.0,
        "ms" => 1e3,
        "f" | "frame" | "frames" => film.frame_rate,
        "min" => 1.0 / 60.0,
        _ => return None,
    };
    let value = number.split(':').try_fold(0.0, |sum, part| Some(60.0 * sum + part.trim().parse::<f64>().ok()?))?;
    Some(value / in_a_second).filter(|seconds| seconds.is_finite())
}

/// Shows a field for a time in seconds, and returns a new one. The user is told of text that is no time.
pub fn time_field(ui: &mut Ui, session: &mut Session, name: &str, width: f32, seconds: f64) -> Option<f64> {
    let (film, mut value, refused) = (session.film(), seconds, Cell::new(None));
    let parse = |typed: &str| {
        let parsed = parse_time(&film, typed);
        refused.set(parsed.is_none().then(|| typed.to_owned()));
        // Leaving the field as it is must not round the time.
        parsed.filter(|_| typed != digits(&film, seconds))
    };
    let field = DragValue::new(&mut value).speed(0.005).max_decimals(3).update_while_editing(false);
    let field = field.suffix(format!(" {}", unit(&film).0)).custom_formatter(|it, _| digits(&film, it));
    let response = ui.add_sized([width, 22.0], field.custom_parser(parse)).accessible_name(name);
    if let Some(typed) = refused.take() {
        session.notify(format!("\"{typed}\" is not a time. Write one such as 1.5 s, 1500 ms, 36 f or 1:02."));
    }
    (response.on_hover_text(name).changed() && value != seconds).then_some(value)
}

/// Returns the time that is shown for a clock. With no `CLOCK` line, that is its share of the film's length.
fn shown_seconds(film: &Film, clock: f64) -> f64 {
    if film.clock.is_none() { clock * film.milliseconds / 1e3 } else { film.seconds_at(clock) }
}

/// Writes a key's start and end as times of the movie, unless they are worked out.
pub fn format_key_times(session: &Session, key: KeyId) -> Option<String> {
    let [start, end] = session.key_times(key)?.map(|clock| shown_seconds(&session.key_film(key), clock));
    Some(format!("{} to {}", digits(&session.film(), start), format_time(&session.film(), end)))
}

/// Shows the field of a key's start (0) or end (1). It returns `None` and shows nothing if that is worked out.
pub fn key_time_field(ui: &mut Ui, session: &mut Session, key: KeyId, end: usize, width: f32) -> Option<()> {
    let (film, clock) = (session.key_film(key), session.track(key)?.keyframes[key.keyframe - 1 + end].time.float()?);
    if let Some(seconds) = time_field(ui, session, ["Start time", "End time"][end], width, shown_seconds(&film, clock))
    {
        for key in session.keys_beside(key) {
            let film = session.key_film(key);
            let clock =
                if film.clock.is_none() { seconds * 1e3 / film.milliseconds } else { film.clock_at_seconds(seconds) };
            session.retime_key(key, end, clock);
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_as_people_type_them() {
        let film = Film::of(Default::default());
        for typed in ["1500", "1.5s", " 1,5 S", "1500 ms", "37.5f", "0:01.5", "1.5 seconds"] {
            assert_eq!(parse_time(&film, typed), Some(1.5), "{typed}");
        }
        assert_eq!(["", "soon", "1.5 h", "1e999", "1..5"].map(|typed| parse_time(&film, typed)), [None; 5]);
    }
}
