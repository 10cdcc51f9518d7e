//! Method 1: a grid of samples in each pixel that differs from its left or upper neighbour, and in that neighbour.
//!
//! POV-Ray visits pixels in reading order and compares against neighbours that it may just have refined. To get the
//! same choices in batches, the visit is rehearsed with the refined values known so far, all that it asked for is
//! traced at once, and that is repeated until it asks for nothing new.

use super::{Contrast, Perceived, jittered};
use crate::camera::{Look, Places};
use crate::tile::in_reading_order;
use crate::trace::Seen;
use crate::{Antialias, Rect};
use glam::Vec4;
use kinora_base::DVec2;

/// The most rays traced as one batch; more would spill from the cache.
const BATCH: usize = 2048;

/// Adds the centres of the row above the tile and then of the column to its left.
pub(crate) fn add_border(places: &mut Places, tile: Rect) {
    let outside = tile.corner() - 0.5;
    (1..=tile.width).for_each(|column| places.push(outside + DVec2::X * f64::from(column)));
    (1..=tile.height).for_each(|row| places.push(outside + DVec2::Y * f64::from(row)));
}

/// The pixels of a tile, in reading order.
struct Pixels {
    width: usize,
    centres: Vec<Perceived>,
    border: Vec<Perceived>,
    /// For each pixel, its place in `refined`, or `UNKNOWN`.
    known: Vec<u16>,
    refined: Vec<(Vec4, Perceived)>,
}

const UNKNOWN: u16 = u16::MAX;

/// `seen` holds the centres, numbered by `numbers`, and then the border.
pub(crate) fn refine(
    look: &mut Look,
    tile: Rect,
    antialias: &Antialias,
    contrast: &Contrast,
    seen: &Seen,
    numbers: &[u16],
) -> Vec<Vec4> {
    let mut values = in_reading_order(numbers, |slot| seen.value(slot));
    if is_flat(seen, contrast) {
        return values;
    }
    let colours = contrast.perceive(&seen.colours);
    let perceived = |slot: usize| Perceived(colours.get(slot).extend(seen.transparency[slot]));
    let mut pixels = Pixels {
        width: tile.width as usize,
        centres: in_reading_order(numbers, perceived),
        border: (numbers.len()..colours.len()).map(perceived).collect(),
        known: vec![UNKNOWN; numbers.len()],
        refined: Vec::new(),
    };
    let mut chosen = vec![false; numbers.len()];
    loop {
        pixels.choose(contrast, &mut chosen);
        let is_new = |&pixel: &u16| chosen[usize::from(pixel)] && pixels.known[usize::from(pixel)] == UNKNOWN;
        let wanted: Vec<u16> = numbers.iter().copied().filter(is_new).collect();
        if wanted.is_empty() {
            break;
        }
        for batch in wanted.chunks((BATCH / (antialias.depth * antialias.depth).max(1) as usize).max(1)) {
            let means = supersample(look, tile, antialias, batch, &values);
            for ((&pixel, &mean), perceived) in batch.iter().zip(&means).zip(contrast.perceive_values(&means)) {
                pixels.known[usize::from(pixel)] = pixels.refined.len() as u16;
                pixels.refined.push((mean, perceived));
            }
        }
    }
    for (pixel, value) in values.iter_mut().enumerate().filter(|&(pixel, _)| chosen[pixel]) {
        *value = pixels.refined[usize::from(pixels.known[pixel])].0;
    }
    values
}

/// Whether even the extremes of the samples do not differ, as in most tiles of most pictures.
fn is_flat(seen: &Seen, contrast: &Contrast) -> bool {
    let range = |channel: &[f32]| {
        let (mut low, mut high) = ([channel[0]; 16], [channel[0]; 16]);
        for chunk in channel.chunks(16) {
            for ((low, high), &value) in low.iter_mut().zip(&mut high).zip(chunk) {
                *low = if value < *low { value } else { *low };
                *high = if value > *high { value } else { *high };
            }
        }
        [low.into_iter().fold(f32::INFINITY, f32::min), high.into_iter().fold(f32::NEG_INFINITY, f32::max)]
    };
    let ranges = [&seen.colours.x, &seen.colours.y, &seen.colours.z, &seen.transparency].map(|channel| range(channel));
    let extremes = contrast.perceive_values(&[0, 1].map(|end| Vec4::from(ranges.map(|range| range[end]))));
    !contrast.differ(extremes[0], extremes[1])
}

impl Pixels {
    /// Marks the pixels to refine.
    fn choose(&self, contrast: &Contrast, chosen: &mut [bool]) {
        chosen.fill(false);
        let mut above = self.border[..self.width].to_vec();
        for (row, centres) in self.centres.chunks_exact(self.width).enumerate() {
            let mut left = self.border[self.width + row];
            for (column, &centre) in centres.iter().enumerate() {
                let pixel = row * self.width + column;
                let (from_left, from_above) = (contrast.differ(left, centre), contrast.differ(above[column], centre));
                left = centre;
                if from_left | from_above {
                    if from_left && column > 0 {
                        chosen[pixel - 1] = true;
                        above[column - 1] = self.best(pixel - 1);
                    }
                    if from_above && row > 0 {
                        chosen[pixel - self.width] = true;
                    }
                    chosen[pixel] = true;
                    left = self.best(pixel);
                }
                above[column] = left;
            }
        }
    }

    /// The pixel's refined value if that is known yet.
    fn best(&self, pixel: usize) -> Perceived {
        self.refined.get(usize::from(self.known[pixel])).map_or(self.centres[pixel], |refined| refined.1)
    }
}

/// The mean of each pixel's centre and grid.
fn supersample(look: &mut Look, tile: Rect, antialias: &Antialias, pixels: &[u16], centres: &[Vec4]) -> Vec<Vec4> {
    let side = antialias.depth.max(1);
    let jitter = f64::from(antialias.jitter) / f64::from(side);
    let cells = (0..side * side).map(|cell| DVec2::new((cell % side).into(), (cell / side).into()));
    // Without jitter, the middle of an odd grid is the centre, which is known.
    let offsets: Vec<DVec2> = (cells.map(|cell| (cell + 0.5) / f64::from(side)))
        .filter(|&offset| jitter > 0.0 || offset != DVec2::splat(0.5))
        .collect();
    let mut places = Places::zeros(pixels.len() * offsets.len());
    let mut slots = places.x.iter_mut().zip(places.y.iter_mut());
    for pixel in pixels.iter().map(|&pixel| u32::from(pixel)) {
        let corner = tile.corner() + DVec2::new((pixel % tile.width).into(), (pixel / tile.width).into());
        for (&offset, (x, y)) in offsets.iter().zip(&mut slots) {
            (*x, *y) = jittered(corner + offset, jitter).into();
        }
    }
    let seen = look(&places);
    let count = (side * side + 1) as f32;
    let mean = |(index, &pixel): (usize, &u16)| {
        let known = centres[usize::from(pixel)] * (count - offsets.len() as f32);
        (index * offsets.len()..(index + 1) * offsets.len()).fold(known, |sum, slot| sum + seen.value(slot)) / count
    };
    pixels.iter().enumerate().map(mean).collect()
}
