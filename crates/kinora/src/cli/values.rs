//! The values of options, as people type them.

use kinora_film::Timeline;
use std::ops::RangeInclusive;

type Parsed<T> = Result<T, String>;

fn number(text: &str, range: RangeInclusive<f64>) -> Option<f64> {
    text.trim().parse().ok().filter(|number| range.contains(number))
}

pub fn size(text: &str) -> Parsed<[u32; 2]> {
    let parse = |(width, height): (&str, &str)| Some([width.trim().parse().ok()?, height.trim().parse().ok()?]);
    text.split_once(['x', 'X', '×']).and_then(parse).ok_or("write a width and a height, such as 1280x720".into())
}

pub fn pixel(text: &str) -> Parsed<[u32; 2]> {
    let parse = |(x, y): (&str, &str)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]);
    text.split_once(',').and_then(parse).ok_or("write a column and a row, such as 320,240".into())
}

pub fn frame_rate(text: &str) -> Parsed<f64> {
    let (frames, seconds) = text.split_once('/').unwrap_or((text, "1"));
    let rate = number(frames, 0.0..=1e9).zip(number(seconds, 0.0..=1e9)).map(|(frames, seconds)| frames / seconds);
    rate.filter(|rate| Timeline::FRAME_RATES.contains(rate))
        .ok_or("write a rate from 0.01 to 1000, such as 25 or 30000/1001".into())
}

/// "10-20", "10", "10-" or "-20".
pub fn frames(text: &str) -> Parsed<(Option<u32>, Option<u32>)> {
    let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
    let end = |text: &str| if text.trim().is_empty() { Ok(None) } else { text.trim().parse().map(Some) };
    match (end(first), end(last)) {
        (Ok(Some(first)), Ok(Some(last))) if first > last => Err("the first frame comes after the last".into()),
        (Ok(first), Ok(last)) if first.or(last).is_some() => Ok((first, last)),
        _ => Err("write a frame or a range, such as 12, 10-20 or 10-".into()),
    }
}

/// "90", "1e-3", "1.5s", "250ms", "20m" or "1h30m".
pub fn seconds(text: &str) -> Parsed<f64> {
    let sum = || {
        let (mut rest, mut total) = (text.trim(), None);
        while !rest.is_empty() {
            // No unit starts with the letter of an exponent.
            let starts_unit = |letter: char| letter.is_alphabetic() && !matches!(letter, 'e' | 'E');
            let (amount, after) = rest.split_at(rest.find(starts_unit).unwrap_or(rest.len()));
            let unit;
            (unit, rest) = after.split_at(after.find(|letter: char| !letter.is_alphabetic()).unwrap_or(after.len()));
            let scale = match unit.to_ascii_lowercase().as_str() {
                "" if total.is_none() => 1.0,
                "ms" => 0.001,
                "s" | "sec" => 1.0,
                "m" | "min" => 60.0,
                "h" => 3600.0,
                "d" => 86400.0,
                _ => return None,
            };
            total = Some(total.unwrap_or(0.0) + scale * number(amount, 0.0..=1e12)?);
        }
        total
    };
    sum().ok_or("write a time such as 2.5, 90s, 20m or 1h30m".into())
}

/// "500M" or "20GB".
pub fn bytes(text: &str) -> Parsed<u64> {
    let (amount, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let scale = match unit.to_ascii_uppercase().trim_end_matches('B') {
        "" if amount == "0" => Some(0.0),
        "K" => Some(1e3),
        "M" => Some(1e6),
        "G" => Some(1e9),
        "T" => Some(1e12),
        _ => None,
    };
    let bytes = scale.zip(number(amount, 0.0..=1e15)).map(|(scale, amount)| (scale * amount) as u64);
    bytes.ok_or("write a size such as 500MB or 20GB".into())
}

/// A part of a frame's time up to 1, or an angle above that.
pub fn shutter(text: &str) -> Parsed<f64> {
    let angle = text.strip_suffix("deg").or(text.strip_suffix('°'));
    match number(angle.unwrap_or(text), 0.0..=360.0) {
        Some(degrees) if angle.is_some() || degrees > 1.0 => Ok(degrees / 360.0),
        Some(part) => Ok(part),
        None => Err("write a part of the frame's time, such as 0.5, or an angle, such as 180".into()),
    }
}

/// "3/16".
pub fn shard(text: &str) -> Parsed<(usize, usize)> {
    let parse = |(which, count): (&str, &str)| Some((which.parse().ok()?, count.parse::<u32>().ok()? as usize));
    let shard = text.split_once('/').and_then(parse).filter(|(which, count)| (1..=*count).contains(which));
    shard.ok_or("write which shard of how many, counting from 1, such as 3/16".into())
}

pub fn declaration(text: &str) -> Parsed<(String, String)> {
    let (name, value) = text.split_once('=').map_or(("", ""), |(name, value)| (name.trim(), value.trim()));
    let is_name = name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    if is_name && !value.is_empty() { Ok((name.into(), value.into())) } else { Err("write Name=value".into()) }
}

/// A threshold, or none for "off".
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Threshold(pub Option<f32>);

pub fn threshold(text: &str) -> Parsed<Threshold> {
    match number(text, 0.0..=4.0) {
        None if text != "off" => Err("write a threshold such as 0.1, or off".into()),
        threshold => Ok(Threshold(threshold.map(|threshold| threshold as f32))),
    }
}

pub fn distance(text: &str) -> Parsed<f32> {
    number(text, 1e-30..=1e30).map(|distance| distance as f32).ok_or("write a positive distance".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_take_units() {
        assert_eq!(["2.5", "250ms", "1h30m", "2 h"].map(|text| seconds(text).unwrap()), [2.5, 0.25, 5400.0, 7200.0]);
        assert_eq!(["1e-05", "2.5E2ms", "1e1sec"].map(|text| seconds(text).unwrap()), [1e-5, 0.25, 10.0]);
        assert!(["", "1e", "1h30", "-1", "nan", "2 weeks", "1,5"].iter().all(|text| seconds(text).is_err()));
    }

    #[test]
    fn shutters_take_parts_and_angles() {
        assert_eq!(["0.5", "180", "1", "90deg"].map(|text| shutter(text).unwrap()), [0.5, 0.5, 1.0, 0.25]);
    }

    #[test]
    fn frame_ranges_may_be_open() {
        assert_eq!(
            ["7", "7-", "-9"].map(|text| frames(text).unwrap()),
            [(Some(7), Some(7)), (Some(7), None), (None, Some(9))]
        );
        assert!(frames("9-7").is_err() && frames("-").is_err());
    }
}
