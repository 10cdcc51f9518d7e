//! The result of tracing a batch of rays.

use glam::Vec4;
use kinora_base::{Column, Rgbs, vectorized};

/// The light that arrives along each ray. A slot depends on its own ray alone, never on the rest of the batch.
pub(crate) struct Radiance {
    /// The colours, premultiplied by alpha.
    pub colours: Rgbs,
    pub transparency: Column<f32>,
    /// The distance to the first hit, which is infinite if there is none.
    pub distances: Column<f64>,
}

impl Radiance {
    /// Returns clear black for `len` rays.
    pub fn clear(len: usize) -> Self {
        let distances = Column::filled(len, f64::INFINITY);
        Self { colours: Rgbs::zeros(len), transparency: Column::filled(len, 1.0), distances }
    }

    /// Returns a slot's red, green, blue and transparency.
    #[inline(always)]
    pub fn value(&self, slot: usize) -> Vec4 {
        self.colours.get(slot).extend(self.transparency[slot])
    }

    pub fn set_value(&mut self, slot: usize, value: Vec4) {
        self.colours.set(slot, value.truncate());
        self.transparency[slot] = value.w;
    }

    /// Replaces all the slots from `first` on by some values, which have no distances.
    pub fn replace_from(&mut self, first: usize, values: &[Vec4]) {
        for channel in [&mut self.colours.x, &mut self.colours.y, &mut self.colours.z, &mut self.transparency] {
            channel.resize(first + values.len(), 0.0);
        }
        (first..).zip(values).for_each(|(slot, &value)| self.set_value(slot, value));
    }

    /// Turns NaN into 0, and makes huge values small enough to be squared.
    pub fn made_finite(mut self) -> Self {
        for channel in [&mut self.colours.x, &mut self.colours.y, &mut self.colours.z, &mut self.transparency] {
            vectorized!(_ => for value in channel.blocks_mut().as_flattened_mut() {
                *value = if value.is_nan() { 0.0 } else { value.clamp(-1e18, 1e18) };
            });
        }
        self
    }

    /// Writes the results of a smaller batch into `slots`.
    pub fn scatter(&mut self, slots: &[u32], part: &Self) {
        self.colours.scatter(slots, &part.colours);
        self.transparency.scatter(slots, &part.transparency);
        self.distances.scatter(slots, &part.distances);
    }
}
