//! CSS's conic gradients, which Figma writes for its angular ones. SVG has none, so they become images.

use crate::Colour;
use crate::plane::bearing;
use crate::sources::svg::values::{angle, arguments, css_colour, function, number, words};
use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{DVec2, Vec4};
use image::{ImageFormat, Rgba, RgbaImage};
use std::f64::consts::TAU;

/// The image's width and height in pixels.
const SIDE: u32 = 512;
pub(super) const BYTES: usize = 4 * (SIDE * SIDE) as usize;

pub(super) struct ConicGradient {
    /// Angles are in turns, clockwise from the top.
    start: f64,
    /// Each with its colour in sRGB, premultiplied.
    stops: Vec<(f64, Vec4)>,
}

/// Reads a gradient about the box's centre. Only its first and last stops may leave out their angles.
pub(super) fn conic_gradient(value: &str) -> Option<ConicGradient> {
    let (_, list) = function(value).filter(|(name, _)| name == "conic-gradient")?;
    let turns = |text: &str| if text.ends_with('%') { number(text) } else { Some(angle(text)? / TAU) };
    let (mut gradient, items) = (ConicGradient { start: 0.0, stops: Vec::new() }, arguments(list));
    for (place, item) in items.iter().enumerate() {
        let (colour, at) = match words(item)[..] {
            ["from", start] => {
                gradient.start = turns(start)?;
                continue;
            }
            [colour, at] => (colour, turns(at)?),
            [colour] if gradient.stops.is_empty() => (colour, 0.0),
            [colour] if place + 1 == items.len() => (colour, 1.0),
            _ => return None,
        };
        let Colour { rgb, alpha } = css_colour(colour)?;
        gradient.stops.push((gradient.stops.last().map_or(at, |last| at.max(last.0)), rgb.extend(1.0) * alpha));
    }
    Some(gradient).filter(|gradient| !gradient.stops.is_empty())
}

impl ConicGradient {
    /// A square image of it, as a link that holds its data.
    pub fn link(&self) -> Option<String> {
        let pixel = |x: u32, y: u32| {
            let way = DVec2::new(x.into(), y.into()) - f64::from(SIDE - 1) / 2.0;
            let at = (bearing(way.perp()) / TAU - self.start).rem_euclid(1.0);
            let next = self.stops.partition_point(|stop| stop.0 <= at);
            let [from, to] = [next.max(1) - 1, next.min(self.stops.len() - 1)].map(|stop| self.stops[stop]);
            let colour = from.1.lerp(to.1, if to.0 > from.0 { ((at - from.0) / (to.0 - from.0)) as f32 } else { 0.0 });
            Rgba((colour / colour.w).with_w(colour.w).to_array().map(|level| (level * 255.0).round() as u8))
        };
        let mut png = std::io::Cursor::new(Vec::new());
        RgbaImage::from_fn(SIDE, SIDE, pixel).write_to(&mut png, ImageFormat::Png).ok()?;
        Some(format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png.into_inner())))
    }
}
