//! How the values of keys are shown: as short text, or as colours.

use eframe::egui::{Color32, Painter, Rect, Rgba};
use kinora_motion::Timing;
use kinora_syntax::{Keyframe, SyntaxTree, Track, format_numbers};

/// A band of changing colour is painted in steps of so many screen points.
const COLOUR_STEP: f32 = 2.0;

/// Writes numbers to three decimals, without brackets.
pub fn short(numbers: &[f64]) -> String {
    Vec::from_iter(numbers.iter().map(|number| format_numbers(&[(number * 1e3).round() / 1e3]))).join(", ")
}

/// Writes a keyframe's value, or its expression on one line.
pub fn written(tree: &SyntaxTree, keyframe: &Keyframe) -> String {
    let expression = || Vec::from_iter(tree.text()[keyframe.value.bytes.clone()].split_whitespace()).join(" ");
    keyframe.value.numbers.as_deref().map_or_else(expression, short)
}

/// Returns the colour that a track of colours has at a value. One brighter than white keeps its hue.
pub fn colour(tree: &SyntaxTree, track: &Track, numbers: &[f64]) -> Option<Rgba> {
    let parts = match *numbers {
        [grey] => [grey; 3],
        [red, green, blue, ..] => [red, green, blue],
        _ => return None,
    };
    let brightest = parts.into_iter().fold(1.0, f64::max);
    let [red, green, blue] = parts.map(|part| (part / brightest).max(0.0) as f32);
    Some(match tree.word(track.tokens.start.wrapping_sub(1)).starts_with("srgb") {
        true => Color32::from_rgb((red * 255.0) as u8, (green * 255.0) as u8, (blue * 255.0) as u8).into(),
        false => Rgba::from_rgb(red, green, blue),
    })
}

/// Fills a rectangle with the colours that a key passes through.
pub fn paint_blend(painter: &Painter, rect: Rect, [from, to]: [Rgba; 2], timing: Timing) {
    let seen = rect.intersect(painter.clip_rect());
    for left in (0..(seen.width() / COLOUR_STEP).ceil() as usize).map(|step| seen.left() + COLOUR_STEP * step as f32) {
        let share = timing.share(f64::from((left - rect.left()) / rect.width()), 0.0, 1.0).clamp(0.0, 1.0) as f32;
        let strip = Rect::from_x_y_ranges(left..=(left + COLOUR_STEP + 1.0).min(seen.right()), rect.y_range());
        painter.rect_filled(strip, 0.0, from * (1.0 - share) + to * share);
    }
}
