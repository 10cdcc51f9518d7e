//! The numbers written in the text. Most fit four bytes exactly, which halves what a big mesh's file takes.

use crate::numeric::Numeric;

/// From the top: whether it is in the list of long ones, its sign, and then its place there or else its decimals and
/// its digits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Numeral(u32);

const LONG: u32 = 1 << 31;
const NEGATIVE: u32 = 1 << 30;
const DIGIT_BITS: u32 = 27;
const POWERS_OF_TEN: [f64; 16] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

impl Numeral {
    #[inline(always)]
    pub fn negated_if(self, is_negative: bool) -> Self {
        Self(self.0 ^ (NEGATIVE * u32::from(is_negative)))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Numerals {
    long: Vec<f64>,
    /// Those of the `Token::Vector`s.
    components: Vec<Numeral>,
}

/// Both sides of the division are exact, so its result is correctly rounded.
#[inline(always)]
fn quotient(digits: i64, decimals: usize) -> f64 {
    digits as f64 / POWERS_OF_TEN[decimals]
}

impl Numerals {
    /// Growing by doubling would copy a big mesh's numbers several times.
    pub fn reserve(&mut self, components: usize) {
        self.components.reserve(components);
    }

    /// For up to fifteen digits, of which the last `decimals` follow the point.
    #[inline(always)]
    pub fn decimal(&mut self, digits: u64, decimals: usize) -> Numeral {
        if digits >> DIGIT_BITS == 0 && decimals < 8 {
            Numeral((decimals as u32) << DIGIT_BITS | digits as u32)
        } else {
            self.long(quotient(digits as i64, decimals))
        }
    }

    pub fn long(&mut self, value: f64) -> Numeral {
        self.long.push(value);
        Numeral(LONG | (self.long.len() as u32 - 1))
    }

    /// Gives the place of the first.
    #[inline(always)]
    pub fn push_vector(&mut self, components: &[Numeral]) -> u32 {
        let first = self.components.len() as u32;
        for &component in components {
            self.components.push(component);
        }
        first
    }

    #[inline(always)]
    pub fn value(&self, Numeral(code): Numeral) -> f64 {
        let magnitude = match code & LONG {
            0 => quotient((code % (1 << DIGIT_BITS)).into(), (code >> DIGIT_BITS) as usize % 8),
            _ => self.long[(code % NEGATIVE) as usize],
        };
        f64::from_bits(magnitude.to_bits() | u64::from(code & NEGATIVE != 0) << 63)
    }

    #[inline(always)]
    pub fn component(&self, first: u32, index: usize) -> f64 {
        self.value(self.components[first as usize + index])
    }

    /// The value of a `Token::Vector`.
    #[inline(always)]
    pub fn vector(&self, size: u8, first: u32) -> Numeric {
        let size = size.into();
        Numeric { parts: std::array::from_fn(|i| if i < size { self.component(first, i) } else { 0.0 }), size }
    }
}
