//! Maps colours to a palette, by error diffusion among the few entries that lie nearest to each colour.
//!
//! So no pixel strays far from its own colour, and a colour that the palette has is kept exactly.

use super::pixels::Pixel;
use super::quantise::{MAX_ERROR, choose_colours, distance_keys, nearest, split_key};
use kinora_base::Rgb;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The index of transparent pixels. The colours follow it.
pub const TRANSPARENT: u8 = 0;
/// The cache has at most 2^19 slots, which take 4 MB.
const MAX_CACHE_BITS: u32 = 19;
/// The shares of a pixel's error that go to the right, down to the left, and down. They are near those of Sierra's
/// "Filter Lite", but add up to less than 1, so that an error which no entry can make good dies away. Fitted to the
/// examples, as the balance between the error of single pixels and that of blurred frames.
const SHARES: [f32; 3] = [0.4, 0.15, 0.35];

/// The indices of the entries that may stand for a colour, nearest first. The nearest fills any places that are left.
type Candidates = [u8; 4];

pub struct Palette {
    /// The colour of each index.
    pub entries: Vec<Pixel>,
    /// The same colours as points, with room for every index.
    points: Box<[Rgb; 256]>,
    /// Each slot holds a recent colour in its low half, and that colour's candidates in its high half.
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
        let entries = Vec::from_iter([Pixel::TRANSPARENT].into_iter().chain(colours));
        Self {
            points: Box::new(std::array::from_fn(|index| entries.get(index).map_or(Rgb::ZERO, |entry| entry.point()))),
            entries,
            cache: (0..slots).map(|_| AtomicU64::new(0)).collect(),
        }
    }

    /// The colour table as a file holds it.
    pub fn table(&self) -> Vec<u8> {
        self.entries.iter().flat_map(|entry| entry.rgb()).collect()
    }

    pub fn map(&self, pixels: &[Pixel], width: usize) -> Mapped {
        let mut indices = vec![TRANSPARENT; pixels.len()];
        let (mut worst, mut squares, mut count) = (0_f32, 0.0, 0_u64);
        // The error of each pixel of the row above, which this row's replace one by one.
        let mut errors = vec![Rgb::ZERO; width + 1];
        for (row, indices) in pixels.chunks(width).zip(indices.chunks_mut(width)) {
            let mut error = Rgb::ZERO;
            for (x, (&pixel, index)) in row.iter().zip(indices).enumerate() {
                let left = std::mem::take(&mut error);
                if pixel != Pixel::TRANSPARENT {
                    let candidates = self.cached_candidates(pixel);
                    (*index, count) = (candidates[0], count + 1);
                    if self.entries[usize::from(*index)] != pixel {
                        let offsets = candidates.map(|index| pixel.point() - self.points[usize::from(index)]);
                        let carried = errors[x + 1] * SHARES[1] + errors[x] * SHARES[2] + left * SHARES[0];
                        let (best, _) = nearest(&offsets, -carried);
                        (*index, error) = (candidates[best], offsets[best] + carried);
                        let squared = offsets[0].length_squared();
                        (worst, squares) = (worst.max(squared), squares + f64::from(squared));
                    }
                }
                errors[x] = error;
            }
        }
        Mapped { indices, worst_error: worst.sqrt(), rms_error: (squares / count.max(1) as f64).sqrt() as f32 }
    }

    #[inline]
    fn cached_candidates(&self, colour: Pixel) -> Candidates {
        /// The multiplier of Fibonacci hashing: 2^32 over the golden ratio.
        const SCRAMBLE: u32 = 0x9e37_79b9;
        let slot = &self.cache[(colour.0.wrapping_mul(SCRAMBLE) >> (32 - self.cache.len().trailing_zeros())) as usize];
        let mut entry = slot.load(Relaxed);
        if entry as u32 != colour.0 {
            entry = u64::from(u32::from_le_bytes(self.candidates(colour.point()))) << 32 | u64::from(colour.0);
            slot.store(entry, Relaxed);
        }
        ((entry >> 32) as u32).to_le_bytes()
    }

    fn candidates(&self, wanted: Rgb) -> Candidates {
        let mut least = [f32::MAX.to_bits(); 4];
        for mut key in distance_keys(&self.points[1..self.entries.len()], wanted) {
            if key < least[3] {
                least.iter_mut().for_each(|kept| (*kept, key) = (key.min(*kept), key.max(*kept)));
            }
        }
        // A distant entry would show as specks of another colour.
        let is_near = |key: u32| split_key(key).1 <= MAX_ERROR * MAX_ERROR;
        least.map(|key| split_key(if is_near(key) { key } else { least[0] }).0 as u8 + 1)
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
