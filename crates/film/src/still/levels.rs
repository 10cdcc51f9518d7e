//! From working-space values to the whole numbers in a file, exactly and with one table look-up each.

use kinora_base::Gamma;

/// Maps a value to ⌊clamp(encode(value), 0, 1) · top + ½⌋.
///
/// Positive floats sort as their bits do. The table has an entry for each run of 2^`shift` neighbouring floats, and
/// runs are so short that the code rises at most once in each: the entry holds the code, and as much below it as
/// makes the float's low bits carry at the right place.
pub struct Levels {
    from: Gamma,
    to: Gamma,
    top: u32,
    lowest: i32,
    shift: u32,
    table: Vec<u32>,
}

const ONE: i32 = 1f32.to_bits() as i32;
/// The longest table. Only absurd curves need more, and they lose a code here and there.
const MAX_ENTRIES: i32 = 1 << 22;

impl Levels {
    pub fn new(from: Gamma, to: Gamma, bits: u8) -> Self {
        let mut levels = Self { from, to, top: (1 << bits) - 1, lowest: 0, shift: 15, table: Vec::new() };
        let rises: Vec<i32> = (1..=levels.top).map(|code| levels.first_float_of(code)).collect();
        levels.lowest = rises[0] - 1;
        let span = ONE - levels.lowest;
        let narrowest = rises.windows(2).map(|pair| pair[1] - pair[0]).min().unwrap_or(1);
        while narrowest >> levels.shift < 1 && levels.shift > 0 && span >> levels.shift < MAX_ENTRIES {
            levels.shift -= 1;
        }
        let (run, mut code) = (1 << levels.shift, 0);
        levels.table = (0..=span >> levels.shift)
            .map(|entry| {
                let start = entry * run;
                let rise = |code: usize| rises.get(code).map_or(i32::MAX, |rise| rise - levels.lowest);
                while rise(code) <= start {
                    code += 1;
                }
                let carry = (run - (rise(code) - start)).max(0);
                ((code as u32) << levels.shift).wrapping_add((carry - start) as u32)
            })
            .collect();
        levels
    }

    pub fn is_for(&self, from: Gamma, to: Gamma, bits: u8) -> bool {
        (self.from, self.to, self.top) == (from, to, (1 << bits) - 1)
    }

    pub fn top(&self) -> u32 {
        self.top
    }

    #[inline(always)]
    pub fn code(&self, value: f32) -> u32 {
        let offset = ((value.to_bits() as i32).max(self.lowest).min(ONE) - self.lowest) as u32;
        self.table[(offset >> self.shift) as usize].wrapping_add(offset) >> self.shift
    }

    /// The working-space value that each code stands for.
    pub fn values(&self) -> Vec<f32> {
        (0..=self.top).map(|code| self.to.convert(self.from, code as f32 / self.top as f32)).collect()
    }

    fn code_by_formula(&self, value: f32) -> u32 {
        (self.from.convert(self.to, value).clamp(0.0, 1.0) * self.top as f32 + 0.5) as u32
    }

    /// The inverse curve lands within a few floats of the answer, and the forward curve settles it.
    fn first_float_of(&self, code: u32) -> i32 {
        let guess = self.to.convert(self.from, (code as f32 - 0.5) / self.top as f32);
        let mut bits = (guess.to_bits() as i32).clamp(64, ONE);
        let reaches = |bits: i32| self.code_by_formula(f32::from_bits(bits as u32)) >= code;
        let step = if reaches(bits) { -1 } else { 1 };
        for _ in 0..32 {
            if reaches(bits + step) == (step > 0) {
                return (bits + step.max(0)).min(ONE);
            }
            bits += step;
        }
        bits.min(ONE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_the_codes_that_povray_writes() {
        let codes = |from, values: [f32; 3]| values.map(|value| Levels::new(from, Gamma::Srgb, 8).code(value));
        assert_eq!(codes(Gamma::Linear, [0.2, 0.5, 0.002]), [124, 188, 7]);
        assert_eq!(codes(Gamma::Power(2.2), [0.2, 0.5, 0.002]), [48, 128, 0]);
        assert_eq!(codes(Gamma::Srgb, [0.7, 0.9, 0.3]), [179, 230, 77]);
        assert_eq!(codes(Gamma::Linear, [-3.0, 1.0, f32::INFINITY]), [0, 255, 255]);
    }

    #[test]
    fn the_table_agrees_with_the_formula() {
        let mut random = fastrand::Rng::with_seed(1);
        let curves = [Gamma::Linear, Gamma::Srgb, Gamma::Power(2.2)];
        for (from, to, bits) in [(0, 0, 8), (0, 1, 8), (2, 1, 8), (2, 0, 5), (0, 2, 16), (0, 1, 16)] {
            let levels = Levels::new(curves[from], curves[to], bits);
            let wrong = (0..20_000)
                .map(|_| random.f32() * random.f32() * 1.2)
                .filter(|&value| levels.code(value) != levels.code_by_formula(value));
            assert_eq!(wrong.count(), 0, "{from} {to} {bits}");
        }
    }

    #[test]
    fn absurd_curves_still_span_all_codes() {
        for exponent in [1e-6, 1e6] {
            let levels = Levels::new(Gamma::Linear, Gamma::Power(exponent), 8);
            assert_eq!((levels.code(0.0), levels.code(1.0)), (0, 255));
        }
    }
}
