//! Packs the active rays of a packet into as few vectors as will hold them.

use crate::prelude::*;

/// The number of lanes in a vector.
pub const WIDTH: usize = 8;

/// Reads one half of a packet and, if they all fit in its idle lanes, the rays of the other half too.
pub struct Compaction<S: Simd> {
    pub filled: mask64x8<S>,
    /// The lanes that hold rays of the second half.
    second: mask64x8<S>,
    /// Whether those are in reverse order, which often makes them fit.
    reversed: bool,
}

impl<S: Simd> Compaction<S> {
    /// Takes up to eight rays out of `waiting`.
    #[inline(always)]
    pub fn take(simd: S, waiting: &mut Lanes) -> Self {
        let [first, second] = waiting.to_le_bytes();
        let reversed = first & second != 0;
        let placed = if reversed { second.reverse_bits() } else { second };
        let fits = first & placed == 0;
        *waiting &= if fits { 0 } else { 0xff00 };
        let second = if fits { placed } else { 0 };
        Self {
            filled: mask64x8::from_bitmask(simd, (first | second).into()),
            second: mask64x8::from_bitmask(simd, second.into()),
            reversed: reversed && fits,
        }
    }

    /// Returns the packet's lane for one of the eight.
    #[inline(always)]
    pub fn slot(&self, lane: usize) -> usize {
        let from_second = if self.reversed { PACKET - 1 - lane } else { WIDTH + lane };
        if self.second.to_bitmask() >> lane & 1 == 1 { from_second } else { lane }
    }

    #[inline(always)]
    pub fn numbers(&self, values: &[f64; PACKET]) -> f64x8<S> {
        let [low, high] = Half::both(self.filled.token());
        self.second
            .select(if self.reversed { high.load(values).reverse() } else { high.load(values) }, low.load(values))
    }

    #[inline(always)]
    pub fn vectors(&self, values: &Points) -> Triple<f64x8<S>> {
        Triple::new(self.numbers(&values.x), self.numbers(&values.y), self.numbers(&values.z))
    }
}
