//! The numbers written in the text. Most fit four bytes exactly, which halves what a big mesh's file takes.

use crate::numeric::Numeric;
use kinora_syntax::scanner::Number;

/// A packed number. Its bits say, from the top, whether it is in the list of long ones, its sign, and then its place in
/// that list or else its decimals and its digits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Numeral(u32);

const LONG: u32 = 1 << 31;
const NEGATIVE: u32 = 1 << 30;
const RECENT_BITS: u32 = 13;
const DIGIT_BITS: u32 = 27;

impl Numeral {
    #[inline(always)]
    pub fn negated_if(self, is_negative: bool) -> Self {
        Self(self.0 ^ (NEGATIVE * u32::from(is_negative)))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Numerals {
    long: Vec<f64>,
    /// The components of every `Token::Vector`.
    components: Vec<Numeral>,
    /// A hash table of the places of vectors seen lately. A `mesh` writes each of its vertices about six times.
    recent: Vec<u32>,
}

impl Numerals {
    pub fn reserve(&mut self, components: usize) {
        self.components.reserve(components);
        if components >> RECENT_BITS > 16 {
            self.recent.resize(1 << RECENT_BITS, 0);
        }
    }

    /// Packs a number into a numeral, or else adds it to the list of long ones.
    #[inline(always)]
    pub fn store(&mut self, number: Number) -> Numeral {
        match number {
            Number::Decimal { digits, decimals } if digits >> DIGIT_BITS == 0 && decimals < 8 => {
                Numeral((decimals as u32) << DIGIT_BITS | digits as u32)
            }
            _ => self.long(number.value()),
        }
    }

    fn long(&mut self, value: f64) -> Numeral {
        self.long.push(value);
        Numeral(LONG | (self.long.len() as u32 - 1))
    }

    /// Gives the place of the first of `size` components.
    #[inline(always)]
    pub fn push_vector(&mut self, components: [Numeral; 5], size: usize) -> u32 {
        let (first, [Numeral(x), Numeral(y), Numeral(z), ..]) = (self.components.len() as u32, components);
        let hash =
            [x, y, z].into_iter().fold(0, |hash: u32, code| (hash.rotate_left(15) ^ code).wrapping_mul(0x9e37_79b1));
        if let Some(recent) = self.recent.get_mut((hash >> (u32::BITS - RECENT_BITS)) as usize).filter(|_| size == 3) {
            if self.components[*recent as usize..].first_chunk() == Some(&[Numeral(x), Numeral(y), Numeral(z)]) {
                return *recent;
            }
            *recent = first;
        }
        for component in components.into_iter().take(size) {
            self.components.push(component);
        }
        first
    }

    #[inline(always)]
    pub fn value(&self, Numeral(code): Numeral) -> f64 {
        let magnitude = match code & LONG {
            0 => Number::Decimal {
                digits: (code % (1 << DIGIT_BITS)).into(),
                decimals: (code >> DIGIT_BITS) as usize % 8,
            }
            .value(),
            _ => self.long[(code % NEGATIVE) as usize],
        };
        f64::from_bits(magnitude.to_bits() | u64::from(code & NEGATIVE != 0) << 63)
    }

    #[inline(always)]
    pub fn component(&self, first: u32, index: usize) -> f64 {
        self.value(self.components[first as usize + index])
    }

    /// Returns the value of a `Token::Vector`.
    #[inline(always)]
    pub fn vector(&self, size: u8, first: u32) -> Numeric {
        let size = size.into();
        Numeric { parts: std::array::from_fn(|i| if i < size { self.component(first, i) } else { 0.0 }), size }
    }
}
