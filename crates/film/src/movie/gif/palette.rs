//! Maps colours to a palette. The dither depends only on a pixel's colour and place, so still areas do not flicker.

use super::pixels::Pixel;
use super::quantise::{MAX_ERROR, choose_colours, nearest};
use crate::still::BAYER_4;
use kinora_base::Rgb;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The index of transparent pixels. The colours follow it.
pub const TRANSPARENT: u8 = 0;
/// The cache has at most 2^19 slots, which take 4 MB.
const MAX_CACHE_BITS: u32 = 19;
/// How much the grain of a dither counts against the accuracy of its mean. Fitted to the examples, as the balance
/// between the error of single pixels and that of blurred frames.
const GRAIN: f32 = 0.4;

pub struct Palette {
    /// The colour of each index.
    pub entries: Vec<Pixel>,
    /// The entries after the transparent one.
    points: Vec<Rgb>,
    /// Each slot holds a recent colour in its low half, and that colour's dither in its high half.
    cache: Vec<AtomicU64>,
}

/// A frame's indices, and how far its colours lie from their nearest entries.
pub struct Mapped {
    pub indices: Vec<u8>,
    pub worst_error: f32,
    pub rms_error: f32,
}

impl Palette {
    /// The arguments are those of [`choose_colours`].
    pub fn new(present: &[Pixel], samples: &[Pixel]) -> Self {
        let colours = choose_colours(present, samples);
        let slots = (8 * present.len()).next_power_of_two().clamp(2, 1 << MAX_CACHE_BITS);
        Self {
            points: colours.iter().map(|colour| colour.point()).collect(),
            entries: [Pixel::TRANSPARENT].into_iter().chain(colours).collect(),
            cache: (0..slots).map(|_| AtomicU64::new(0)).collect(),
        }
    }

    /// The colour table as a file holds it.
    pub fn table(&self) -> Vec<u8> {
        self.entries.iter().flat_map(|entry| entry.rgb()).collect()
    }

    pub fn map(&self, pixels: &[Pixel], width: usize) -> Mapped {
        let mut indices = vec![TRANSPARENT; pixels.len()];
        let (mut worst, mut squares, mut count) = (0, 0, 0_u64);
        for (y, (row, indices)) in pixels.chunks(width).zip(indices.chunks_mut(width)).enumerate() {
            for (x, (&pixel, index)) in row.iter().zip(indices).enumerate() {
                if pixel != Pixel::TRANSPARENT {
                    let [nearest, partner, sixteenths, error] = self.cached_dither(pixel);
                    *index = if BAYER_4[y % 4][x % 4] < sixteenths { partner } else { nearest };
                    (worst, squares, count) = (worst.max(error), squares + u64::from(error).pow(2), count + 1);
                }
            }
        }
        Mapped { indices, worst_error: worst.into(), rms_error: (squares as f32 / count.max(1) as f32).sqrt() }
    }

    #[inline]
    fn cached_dither(&self, colour: Pixel) -> [u8; 4] {
        /// The multiplier of Fibonacci hashing: 2^32 over the golden ratio.
        const SCRAMBLE: u32 = 0x9e37_79b9;
        let slot = &self.cache[(colour.0.wrapping_mul(SCRAMBLE) >> (32 - self.cache.len().trailing_zeros())) as usize];
        let mut entry = slot.load(Relaxed);
        if entry as u32 != colour.0 {
            entry = u64::from(u32::from_le_bytes(self.dither(colour.point()))) << 32 | u64::from(colour.0);
            slot.store(entry, Relaxed);
        }
        ((entry >> 32) as u32).to_le_bytes()
    }

    /// The nearest entry, the best one to mix it with, how many sixteenths of that to take, and the nearest's distance.
    fn dither(&self, wanted: Rgb) -> [u8; 4] {
        let (index, squared) = nearest(&self.points, wanted);
        let error = wanted - self.points[index];
        let mut best = (error.length_squared(), index, 0);
        for (partner, &point) in self.points.iter().enumerate() {
            // A distant partner would show as specks of another colour.
            if point.distance_squared(wanted) > MAX_ERROR * MAX_ERROR || partner == index {
                continue;
            }
            let step = point - self.points[index];
            let sixteenths = ((16.0 * error.dot(step) / step.length_squared() + 0.5) as u8).min(8);
            let share = f32::from(sixteenths) / 16.0;
            let cost = (error - step * share).length_squared() + GRAIN * share * (1.0 - share) * step.length_squared();
            if cost < best.0 {
                best = (cost, partner, sixteenths);
            }
        }
        [index as u8 + 1, best.1 as u8 + 1, best.2, (squared.sqrt() + 0.5) as u8]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_colours_are_kept_exactly_and_others_are_mixed_from_them() {
        let palette = Palette::new(&[[100; 3], [108; 3], [255, 0, 0]].map(Pixel::new), &[]);
        let reds = |colour| {
            let indices = palette.map(&[Pixel::new(colour); 16], 4).indices;
            indices.iter().map(|&index| u32::from(palette.entries[usize::from(index)].rgb()[0])).sum::<u32>()
        };
        assert_eq!([reds([255, 0, 0]), reds([104; 3])], [255 * 16, 104 * 16]);
    }
}
