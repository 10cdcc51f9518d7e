//! Hiding bands by spreading the rounding error over neighbouring pixels.

use super::levels::Levels;
use kinora_base::Content;

/// A method of dithering.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
pub enum Dither {
    /// An ordered pattern of 2 x 2 pixels.
    Bayer2,
    /// An ordered pattern of 3 x 3 pixels.
    Bayer3,
    /// An ordered pattern of 4 x 4 pixels.
    Bayer4,
    /// All of the error goes to the right.
    Along,
    /// Half goes to the right and half down.
    AlongAndDown,
    /// Floyd and Steinberg's error diffusion.
    FloydSteinberg,
}

/// Dithers one channel, whose values come in reading order.
pub struct Ditherer<'a> {
    dither: Dither,
    levels: &'a Levels,
    values: &'a [f32],
    /// The error owed to this row and the next, with a spare column on each side.
    owed: [Vec<f32>; 2],
}

impl<'a> Ditherer<'a> {
    /// `values` is [`Levels::values`].
    pub fn new(dither: Dither, levels: &'a Levels, values: &'a [f32], width: usize) -> Self {
        Self { dither, levels, values, owed: [vec![0.0; width + 2], vec![0.0; width + 2]] }
    }

    pub fn code(&mut self, value: f32, x: usize, y: usize) -> u32 {
        let [right, down_left, down, down_right] = match self.dither {
            Dither::Bayer2 => return self.ordered(value, &[[0, 2], [3, 1]], x, y),
            Dither::Bayer3 => return self.ordered(value, &[[2, 6, 3], [5, 0, 8], [1, 7, 4]], x, y),
            Dither::Bayer4 => return self.ordered(value, &BAYER_4, x, y),
            Dither::Along => [1.0, 0.0, 0.0, 0.0],
            Dither::AlongAndDown => [0.5, 0.25, 0.25, 0.0],
            Dither::FloydSteinberg => [7.0 / 16.0, 3.0 / 16.0, 5.0 / 16.0, 1.0 / 16.0],
        };
        let [here, below] = &mut self.owed;
        if x == 0 {
            std::mem::swap(here, below);
            below.fill(0.0);
        }
        let wanted = value.clamp(0.0, 1.0) + here[x + 1];
        let code = self.levels.code(wanted);
        let error = wanted - self.values[code as usize];
        here[x + 2] += error * right;
        below[x] += error * down_left;
        below[x + 1] += error * down;
        below[x + 2] += error * down_right;
        code
    }

    fn ordered<const N: usize>(&self, value: f32, ranks: &[[u8; N]; N], x: usize, y: usize) -> u32 {
        let nearest = self.levels.code(value) as usize;
        let lower = if value < self.values[nearest] { nearest.saturating_sub(1) } else { nearest };
        let Some(&upper_value) = self.values.get(lower + 1) else { return lower as u32 };
        let threshold = (f32::from(ranks[y % N][x % N]) + 0.5) / (N * N) as f32;
        lower as u32 + u32::from(value - self.values[lower] > threshold * (upper_value - self.values[lower]))
    }
}

/// The order in which the pixels of a 4 x 4 block turn on.
pub const BAYER_4: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

#[cfg(test)]
mod tests {
    use super::*;
    use kinora_base::Gamma;

    #[test]
    fn every_method_keeps_the_mean_between_two_codes() {
        use Dither::*;
        let levels = Levels::new(Gamma::Linear, Gamma::Linear, 5);
        let values = levels.values();
        for dither in [Bayer2, Bayer3, Bayer4, Along, AlongAndDown, FloydSteinberg] {
            let mut ditherer = Ditherer::new(dither, &levels, &values, 48);
            let codes: Vec<u32> = (0..48 * 48).map(|at| ditherer.code(10.25 / 31.0, at % 48, at / 48)).collect();
            assert!(codes.iter().all(|code| (10..=11).contains(code)), "{dither:?}");
            let mean = codes.iter().sum::<u32>() as f32 / codes.len() as f32;
            assert!((mean - 10.25).abs() < 0.04, "{dither:?}: {mean}");
        }
    }
}
