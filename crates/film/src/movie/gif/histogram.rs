//! The colours of a frame or a film: every one that occurs, and a sample that says how common each is.

use super::pixels::Pixel;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// One bit for each of the 2^24 colours. Frames may be added from any thread, in any order.
pub struct ColourSet(Vec<AtomicU64>);

impl Default for ColourSet {
    fn default() -> Self {
        Self((0..(1 << 24) / 64).map(|_| AtomicU64::new(0)).collect())
    }
}

impl ColourSet {
    /// Adds the colour of every pixel that is not transparent.
    pub fn add(&self, pixels: &[Pixel]) {
        for run in pixels.chunk_by(|a, b| a == b).filter(|run| run[0] != Pixel::TRANSPARENT) {
            let (word, bit) = (&self.0[run[0].number() / 64], 1 << (run[0].number() % 64));
            if word.load(Relaxed) & bit == 0 {
                word.fetch_or(bit, Relaxed);
            }
        }
    }

    pub fn colours(&self) -> Vec<Pixel> {
        let words = self.0.iter().map(|word| word.load(Relaxed)).enumerate().filter(|&(_, word)| word != 0);
        let numbers =
            words.flat_map(|(at, word)| (0..64).filter(move |bit| word >> bit & 1 == 1).map(move |bit| 64 * at + bit));
        numbers.map(Pixel::from_number).collect()
    }
}

/// Takes about `count` evenly spaced pixels, and leaves out the transparent ones. `phase` shifts the places.
pub fn sample(pixels: &[Pixel], count: usize, phase: usize) -> Vec<Pixel> {
    // An odd stride seldom divides the width, so the samples do not line up in columns.
    let stride = (pixels.len() / count.max(1)) | 1;
    pixels.iter().skip(phase % stride).step_by(stride).copied().filter(|&pixel| pixel != Pixel::TRANSPARENT).collect()
}

/// Which of 16 x 16 x 16 cells of the colour cube a frame has colours in. Each word is a row along blue.
#[derive(Clone)]
pub struct Gamut([[u16; 16]; 16]);

impl Gamut {
    pub fn of(pixels: &[Pixel]) -> Self {
        let mut rows = [[0; 16]; 16];
        for run in pixels.chunk_by(|a, b| a == b).filter(|run| run[0] != Pixel::TRANSPARENT) {
            let [red, green, blue] = run[0].rgb().map(|level| usize::from(level / 16));
            rows[red][green] |= 1 << blue;
        }
        Self(rows)
    }

    /// Whether it has a cell that neither is nor touches a cell of the others.
    pub fn stands_out_from(&self, others: &[&Self]) -> bool {
        let around = |cell: usize| cell.saturating_sub(1)..(cell + 2).min(16);
        (0..16).flat_map(|red| (0..16).map(move |green| (red, green))).any(|(red, green)| {
            let rows = others.iter().flat_map(|other| &other.0[around(red)]).flat_map(|rows| &rows[around(green)]);
            self.0[red][green] & !rows.fold(0, |near, row| near | row | row << 1 | row >> 1) != 0
        })
    }
}
