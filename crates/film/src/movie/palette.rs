//! One palette for a whole film, and a dither that depends only on a pixel's colour and place, so nothing shimmers.

use crate::still::BAYER_4;
use quantette::deps::palette::Srgb;
use quantette::{PaletteSize, Pipeline, QuantizeMethod};
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering};

/// The one index that is no colour.
pub const CLEAR: u8 = 255;
const MEMO_BITS: u32 = 19;

pub struct Palette {
    pub colours: Vec<[u8; 3]>,
    /// Colours met lately, each with its mix.
    memo: Vec<AtomicU64>,
}

impl Palette {
    pub fn new(samples: &[[u8; 3]]) -> Self {
        let mut distinct = BTreeSet::new();
        let all_fit = samples.iter().all(|&colour| !distinct.insert(colour) || distinct.len() <= usize::from(CLEAR));
        let samples: Vec<_> = samples.iter().map(|&colour| Srgb::from(colour)).collect();
        let pipeline = Pipeline::new().palette_size(PaletteSize::from_u8_clamped(CLEAR));
        let colours = match pipeline.quantize_method(QuantizeMethod::kmeans()).input_slice(&samples) {
            Ok(input) if !all_fit => input.output_srgb8_palette().iter().map(|&colour| colour.into()).collect(),
            _ => distinct.into_iter().collect(),
        };
        Self { colours, memo: (0..1 << MEMO_BITS).map(|_| AtomicU64::new(0)).collect() }
    }

    #[inline]
    pub fn index(&self, colour: [u8; 3], x: usize, y: usize) -> u8 {
        let tag = u32::from_le_bytes([colour[0], colour[1], colour[2], 1]);
        let slot = &self.memo[(tag.wrapping_mul(0x9e37_79b9) >> (32 - MEMO_BITS)) as usize];
        let mut entry = slot.load(Ordering::Relaxed);
        if entry as u32 != tag {
            entry = u64::from(u32::from_le_bytes(self.mix(colour))) << 32 | u64::from(tag);
            slot.store(entry, Ordering::Relaxed);
        }
        let [nearest, partner, sixteenths, _] = ((entry >> 32) as u32).to_le_bytes();
        if BAYER_4[y % 4][x % 4] < sixteenths { partner } else { nearest }
    }

    /// The nearest colour, the best one to mix it with, and how many sixteenths of that to take.
    fn mix(&self, colour: [u8; 3]) -> [u8; 4] {
        /// How much the grain of a mix counts against its accuracy.
        const GRAIN: f32 = 0.25;
        let point =
            |[red, green, blue]: [u8; 3]| kinora_base::Rgb::new(red.into(), green.into(), blue.into()) * WEIGHTS;
        let points = || self.colours.iter().map(|&colour| point(colour)).zip(0..=u8::MAX);
        let wanted = point(colour);
        // Floats that are not negative sort as their bits do.
        let Some((base, nearest)) = points().min_by_key(|(other, _)| other.distance_squared(wanted).to_bits()) else {
            return [0; 4];
        };
        let mixes = points().map(|(other, partner)| {
            let (step, error) = (other - base, wanted - base);
            let sixteenths = (16.0 * error.dot(step) / step.length_squared().max(1e-6) + 0.5) as u8;
            let share = f32::from(sixteenths.min(8)) / 16.0;
            let cost = (error - step * share).length_squared() + GRAIN * share * (1.0 - share) * step.length_squared();
            (cost.to_bits(), [nearest, partner, sixteenths.min(8), 0])
        });
        mixes.min_by_key(|(cost, _)| *cost).map_or([0; 4], |(_, mix)| mix)
    }
}

/// Roughly how well the eye tells each channel's steps apart.
const WEIGHTS: kinora_base::Rgb = kinora_base::Rgb::new(0.8, 1.0, 0.6);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_colours_are_kept_exactly_and_others_are_mixed_from_them() {
        let palette = Palette::new(&[[100; 3], [108; 3], [255, 0, 0]]);
        let block =
            |colour| (0..16).map(move |at| (colour, at)).map(|(colour, at)| palette.index(colour, at % 4, at / 4));
        assert!(block([255, 0, 0]).all(|index| palette.colours[usize::from(index)] == [255, 0, 0]));
        assert_eq!(
            block([102; 3]).map(|index| u32::from(palette.colours[usize::from(index)][0])).sum::<u32>(),
            102 * 16
        );
    }
}
