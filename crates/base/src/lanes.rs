//! Moves blocks of sixteen values between memory and SIMD lanes.
//!
//! A block fills one `f32x16`. In double precision it fills two `f64x8`, and is worked on a [`Half`] or a
//! [`Quarter`] at a time.

use crate::{BLOCK, Column, Triple};
use fearless_simd::{f32x16, f64x4, f64x8, mask32x16, mask64x4, mask64x8, prelude::*};

/// A set of the lanes of a block, one bit for each.
pub type Lanes = u16;

/// A block of vectors or colours in memory.
pub type Block3<T> = Triple<[T; BLOCK]>;

/// Lists the numbers of the bits that are set, in [`Lanes`] or a wider mask.
#[inline(always)]
pub fn each_lane<T: Into<u32>>(lanes: T) -> impl Iterator<Item = usize> {
    let mut lanes: u32 = lanes.into();
    std::iter::from_fn(move || {
        // The remainder changes nothing, but spares the caller a bounds check.
        let lane = (lanes != 0).then(|| lanes.trailing_zeros() as usize % (8 * size_of::<T>()));
        lanes &= lanes.wrapping_sub(1);
        lane
    })
}

/// Returns the lanes of a block that hold one of the first `count` values of a column.
#[inline(always)]
pub fn lanes_within(count: usize, block: usize) -> Lanes {
    ((1u32 << count.saturating_sub(block * BLOCK).min(BLOCK)) - 1) as Lanes
}

/// Turns a set of lanes into a mask.
#[inline(always)]
pub fn to_mask<S: Simd>(simd: S, lanes: Lanes) -> mask32x16<S> {
    mask32x16::from_bitmask(simd, lanes.into())
}

/// Turns a mask into a set of lanes.
#[inline(always)]
pub fn to_lanes<S: Simd>(mask: mask32x16<S>) -> Lanes {
    mask.to_bitmask() as Lanes
}

impl<T: Copy> Block3<T> {
    /// Returns the vector in one lane.
    #[inline(always)]
    pub fn lane<V: From<[T; 3]>>(&self, lane: usize) -> V {
        [self.x[lane], self.y[lane], self.z[lane]].into()
    }

    /// Replaces the vector in one lane.
    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, vector: impl Into<[T; 3]>) {
        [self.x[lane], self.y[lane], self.z[lane]] = vector.into();
    }
}

impl Block3<f32> {
    /// Loads the block into lanes.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Triple<f32x16<S>> {
        let Self { x, y, z } = self;
        Triple::new(f32x16::load_array_ref(simd, x), f32x16::load_array_ref(simd, y), f32x16::load_array_ref(simd, z))
    }
}

impl<S: Simd> Triple<f32x16<S>> {
    /// Stores the lanes as a block.
    #[inline(always)]
    pub fn to_block(self) -> Block3<f32> {
        Triple::new(self.x.to_array(), self.y.to_array(), self.z.to_array())
    }
}

impl Column<f64> {
    /// Loads a block, rounded to single precision.
    #[inline(always)]
    pub fn load_narrowed<S: Simd>(&self, simd: S, block: usize) -> f32x16<S> {
        self.load(simd, 2 * block).narrow(self.load(simd, 2 * block + 1))
    }
}

impl Triple<Column<f64>> {
    /// Loads a block, rounded to single precision.
    #[inline(always)]
    pub fn load_narrowed<S: Simd>(&self, simd: S, block: usize) -> Triple<f32x16<S>> {
        let Self { x, y, z } = self;
        Triple::new(x.load_narrowed(simd, block), y.load_narrowed(simd, block), z.load_narrowed(simd, block))
    }
}

/// A run of `WIDTH` lanes of a block.
#[derive(Clone, Copy)]
pub struct Group<S, const WIDTH: usize> {
    /// The instruction set.
    pub simd: S,
    /// The number of the group within the block.
    pub index: usize,
}

/// The first or the last eight lanes of a block.
pub type Half<S> = Group<S, 8>;
/// Four lanes of a block, which fill a register of AVX2 in double precision.
pub type Quarter<S> = Group<S, 4>;

/// Lists the halves that have any of `lanes`.
#[inline(always)]
pub fn halves<S: Simd>(simd: S, lanes: Lanes) -> impl Iterator<Item = Half<S>> {
    (usize::from(lanes & 0xff == 0)..1 + usize::from(lanes > 0xff)).map(move |index| Half { simd, index: index & 1 })
}

/// Lists the quarters that have any of `lanes`.
#[inline(always)]
pub fn quarters<S: Simd>(simd: S, lanes: Lanes) -> impl Iterator<Item = Quarter<S>> {
    let pairs = lanes | lanes >> 2;
    each_lane((pairs | pairs >> 1) & 0x1111).map(move |first| Quarter { simd, index: first / 4 })
}

impl<S: Simd> Half<S> {
    /// Lists both halves.
    #[inline(always)]
    pub fn both(simd: S) -> [Self; 2] {
        [Self { simd, index: 0 }, Self { simd, index: 1 }]
    }
}

macro_rules! group {
    ($width:literal, $vector:ident, $mask:ident) => {
        impl<S: Simd> Group<S, $width> {
            /// Loads this group of a block.
            #[inline(always)]
            pub fn load(self, values: &[f64; BLOCK]) -> $vector<S> {
                $vector::load_array_ref(self.simd, &values.as_chunks().0[self.index])
            }

            /// Stores this group of a block.
            #[inline(always)]
            pub fn store(self, values: &mut [f64; BLOCK], new: $vector<S>) {
                new.store_array(&mut values.as_chunks_mut().0[self.index]);
            }

            /// Stores those of `lanes` that lie in this group, and leaves the others as they are.
            #[inline(always)]
            pub fn store_lanes(self, values: &mut [f64; BLOCK], lanes: Lanes, new: $vector<S>) {
                self.store(values, self.mask(lanes).select(new, self.load(values)));
            }

            /// Loads this group of a block of vectors.
            #[inline(always)]
            pub fn load_vectors(self, vectors: &Block3<f64>) -> Triple<$vector<S>> {
                Triple::new(self.load(&vectors.x), self.load(&vectors.y), self.load(&vectors.z))
            }

            /// Stores this group of a block of vectors.
            #[inline(always)]
            pub fn store_vectors(self, vectors: &mut Block3<f64>, new: Triple<$vector<S>>) {
                self.store(&mut vectors.x, new.x);
                self.store(&mut vectors.y, new.y);
                self.store(&mut vectors.z, new.z);
            }

            /// Returns the mask of those of `lanes` that lie in this group.
            #[inline(always)]
            pub fn mask(self, lanes: Lanes) -> $mask<S> {
                $mask::from_bitmask(self.simd, u64::from(lanes >> ($width * self.index)) & ((1 << $width) - 1))
            }

            /// Reverses [`Self::mask`].
            #[inline(always)]
            pub fn lanes(self, mask: $mask<S>) -> Lanes {
                (mask.to_bitmask() as Lanes) << ($width * self.index)
            }
        }
    };
}

group!(8, f64x8, mask64x8);
group!(4, f64x4, mask64x4);
