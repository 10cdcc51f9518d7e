//! Batches of values, stored one component to an array so that they load straight into SIMD lanes.

use crate::{DVec3, Rgb, Triple};
use fearless_simd::{f32x16, f64x8, prelude::*};
use std::ops::{Deref, DerefMut, Range};

/// Columns are padded to a multiple of this, so that lane loops need no remainder.
pub const BLOCK: usize = 16;

/// A growable array that derefs to its `len()` values. What lies in the padding is unspecified.
#[derive(Clone, Debug, Default)]
pub struct Column<T> {
    blocks: Vec<[T; BLOCK]>,
    len: usize,
}

/// Points or directions.
pub type Vec3s = Triple<Column<f64>>;
/// Colours: red, green and blue as x, y and z.
pub type Rgbs = Triple<Column<f32>>;

impl<T: Copy + Default> Column<T> {
    /// Returns `len` copies of the value.
    #[inline]
    pub fn filled(len: usize, value: T) -> Self {
        Self { blocks: vec![[value; BLOCK]; len.div_ceil(BLOCK)], len }
    }

    /// Returns `len` zeros.
    #[inline]
    pub fn zeros(len: usize) -> Self {
        Self::filled(len, T::default())
    }

    /// Returns no values, with room for `capacity` of them.
    #[inline]
    pub fn with_capacity(capacity: usize) -> Self {
        Self { blocks: Vec::with_capacity(capacity.div_ceil(BLOCK)), len: 0 }
    }

    /// Returns the values that the function gives for the indices below `len`.
    #[inline(always)]
    pub fn from_fn(len: usize, mut value: impl FnMut(usize) -> T) -> Self {
        let mut column = Self::zeros(len);
        for (index, slot) in column.iter_mut().enumerate() {
            *slot = value(index);
        }
        column
    }

    /// Builds `len` values a block at a time, padding included.
    #[inline(always)]
    pub fn from_blocks(len: usize, mut block: impl FnMut(usize) -> [T; BLOCK]) -> Self {
        let mut blocks = Vec::with_capacity(len.div_ceil(BLOCK));
        for index in 0..len.div_ceil(BLOCK) {
            blocks.push(block(index));
        }
        Self { blocks, len }
    }

    /// Appends a value.
    #[inline]
    pub fn push(&mut self, value: T) {
        match self.blocks.get_mut(self.len / BLOCK) {
            Some(block) => block[self.len % BLOCK] = value,
            None => self.blocks.push([value; BLOCK]),
        }
        self.len += 1;
    }

    /// Cuts the column short, or lengthens it with copies of `value`.
    #[inline]
    pub fn resize(&mut self, len: usize, value: T) {
        if let Some(block) = self.blocks.get_mut(self.len / BLOCK) {
            block[self.len % BLOCK..].fill(value);
        }
        self.blocks.resize(len.div_ceil(BLOCK), [value; BLOCK]);
        self.len = len;
    }

    /// Copies some values that start at a whole block.
    pub fn part(&self, range: Range<usize>) -> Self {
        Self { blocks: self.blocks[range.start / BLOCK..range.end.div_ceil(BLOCK)].to_vec(), len: range.len() }
    }

    /// Returns the values at `indices`, in that order.
    #[inline]
    pub fn gather(&self, indices: &[u32]) -> Self {
        let (values, (whole, rest)): (&[T], _) = (self, indices.as_chunks());
        let mut blocks = Vec::with_capacity(indices.len().div_ceil(BLOCK));
        blocks.extend(whole.iter().map(
            |indices| match run_from(indices).and_then(|first| values[first..].first_chunk()) {
                Some(run) => *run,
                None => std::array::from_fn(|lane| values[indices[lane] as usize]),
            },
        ));
        if !rest.is_empty() {
            blocks
                .push(std::array::from_fn(|lane| rest.get(lane).map_or(T::default(), |&index| values[index as usize])));
        }
        Self { blocks, len: indices.len() }
    }

    /// Reverses [`Self::gather`].
    #[inline]
    pub fn scatter(&mut self, indices: &[u32], values: &[T]) {
        let slots: &mut [T] = self;
        for (indices, values) in indices.chunks(BLOCK).zip(values.chunks(BLOCK)) {
            match (indices.first_chunk().and_then(run_from), values.first_chunk::<BLOCK>()) {
                (Some(first), Some(run)) => slots[first..][..BLOCK].copy_from_slice(run),
                _ => indices.iter().zip(values).for_each(|(&index, &value)| slots[index as usize] = value),
            }
        }
    }

    /// Returns the values in whole blocks, with the padding of the last.
    #[inline(always)]
    pub fn blocks(&self) -> &[[T; BLOCK]] {
        &self.blocks
    }

    /// Returns the values in whole blocks for writing, with the padding of the last.
    #[inline(always)]
    pub fn blocks_mut(&mut self) -> &mut [[T; BLOCK]] {
        &mut self.blocks
    }
}

/// Returns the first of the indices, if each of the others is one more than the one before.
#[inline(always)]
fn run_from(indices: &[u32; BLOCK]) -> Option<usize> {
    let gaps = (0..BLOCK).fold(0, |gaps, lane| gaps | (indices[lane] ^ indices[0].wrapping_add(lane as u32)));
    (gaps == 0).then_some(indices[0] as usize)
}

impl<T> Deref for Column<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.blocks.as_flattened()[..self.len]
    }
}

impl<T> DerefMut for Column<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.blocks.as_flattened_mut()[..self.len]
    }
}

impl<T: Copy + Default> FromIterator<T> for Column<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        let values = values.into_iter();
        let mut column = Self::with_capacity(values.size_hint().0);
        values.for_each(|value| column.push(value));
        column
    }
}

macro_rules! float_columns {
    ($float:ty, $lanes:ident, $width:literal, $vector:ty) => {
        impl Column<$float> {
            /// Returns how many times `load` must be called to cover the values.
            #[inline(always)]
            pub fn groups(&self) -> usize {
                self.len.div_ceil($width)
            }

            /// Loads the values of one SIMD group.
            #[inline(always)]
            pub fn load<S: Simd>(&self, simd: S, group: usize) -> $lanes<S> {
                $lanes::load_array_ref(simd, &self.blocks.as_flattened().as_chunks().0[group])
            }

            /// Stores the values of one SIMD group.
            #[inline(always)]
            pub fn store<S: Simd>(&mut self, group: usize, lanes: $lanes<S>) {
                lanes.store_array(&mut self.blocks.as_flattened_mut().as_chunks_mut().0[group]);
            }
        }

        impl Triple<Column<$float>> {
            /// Returns `len` copies of the value.
            #[inline]
            pub fn filled(len: usize, value: $vector) -> Self {
                Triple::from(value).map(|component| Column::filled(len, component))
            }

            /// Returns `len` zeros.
            #[inline]
            pub fn zeros(len: usize) -> Self {
                Self::filled(len, <$vector>::ZERO)
            }

            /// Returns no values, with room for `capacity` of them.
            #[inline]
            pub fn with_capacity(capacity: usize) -> Self {
                Triple::splat(capacity).map(Column::with_capacity)
            }

            /// Returns the values that the function gives for the indices below `len`.
            #[inline(always)]
            pub fn from_fn(len: usize, mut value: impl FnMut(usize) -> $vector) -> Self {
                let mut columns = Self::zeros(len);
                let (x, y, z) = (&mut columns.x[..len], &mut columns.y[..len], &mut columns.z[..len]);
                for index in 0..len {
                    (x[index], y[index], z[index]) = value(index).into();
                }
                columns
            }

            /// Returns the number of vectors.
            #[inline(always)]
            pub fn len(&self) -> usize {
                self.x.len
            }

            /// Tells whether there are no vectors.
            #[inline(always)]
            pub fn is_empty(&self) -> bool {
                self.len() == 0
            }

            /// Returns the vector at the index.
            #[inline(always)]
            pub fn get(&self, index: usize) -> $vector {
                <$vector>::new(self.x[index], self.y[index], self.z[index])
            }

            /// Replaces the vector at the index.
            #[inline(always)]
            pub fn set(&mut self, index: usize, value: $vector) {
                (self.x[index], self.y[index], self.z[index]) = value.into();
            }

            /// Appends a value.
            #[inline]
            pub fn push(&mut self, value: $vector) {
                self.x.push(value.x);
                self.y.push(value.y);
                self.z.push(value.z);
            }

            /// Returns the three components as slices of one length, so that a loop checks that length once.
            #[inline(always)]
            pub fn slices(&self) -> Triple<&[$float]> {
                Triple::new(&self.x[..], &self.y[..self.len()], &self.z[..self.len()])
            }

            /// Returns the three components for writing, as slices of one length.
            #[inline(always)]
            pub fn slices_mut(&mut self) -> Triple<&mut [$float]> {
                let len = self.len();
                Triple::new(&mut self.x[..], &mut self.y[..len], &mut self.z[..len])
            }

            /// Yields the vectors in order.
            pub fn iter(&self) -> impl ExactSizeIterator<Item = $vector> + '_ {
                (0..self.len()).map(|index| self.get(index))
            }

            /// Returns the vectors at the indices.
            #[inline]
            pub fn gather(&self, indices: &[u32]) -> Self {
                self.as_ref().map(|column| column.gather(indices))
            }

            /// Writes each of the values at its index, which undoes `gather`.
            #[inline]
            pub fn scatter(&mut self, indices: &[u32], values: &Self) {
                self.x.scatter(indices, &values.x);
                self.y.scatter(indices, &values.y);
                self.z.scatter(indices, &values.z);
            }

            /// Returns the number of SIMD groups that cover the vectors.
            #[inline(always)]
            pub fn groups(&self) -> usize {
                self.x.groups()
            }

            /// Loads the values of one SIMD group.
            #[inline(always)]
            pub fn load<S: Simd>(&self, simd: S, group: usize) -> Triple<$lanes<S>> {
                Triple::new(self.x.load(simd, group), self.y.load(simd, group), self.z.load(simd, group))
            }

            /// Stores the values of one SIMD group.
            #[inline(always)]
            pub fn store<S: Simd>(&mut self, group: usize, lanes: Triple<$lanes<S>>) {
                self.x.store(group, lanes.x);
                self.y.store(group, lanes.y);
                self.z.store(group, lanes.z);
            }
        }

        impl Triple<&[$float]> {
            /// Returns the vector at the index.
            #[inline(always)]
            pub fn get(&self, index: usize) -> $vector {
                <$vector>::new(self.x[index], self.y[index], self.z[index])
            }
        }

        impl Triple<&mut [$float]> {
            /// Returns the vector at the index.
            #[inline(always)]
            pub fn get(&self, index: usize) -> $vector {
                <$vector>::new(self.x[index], self.y[index], self.z[index])
            }

            /// Replaces the vector at the index.
            #[inline(always)]
            pub fn set(&mut self, index: usize, value: $vector) {
                (self.x[index], self.y[index], self.z[index]) = value.into();
            }
        }

        impl FromIterator<$vector> for Triple<Column<$float>> {
            fn from_iter<I: IntoIterator<Item = $vector>>(values: I) -> Self {
                let values = values.into_iter();
                let mut columns = Self::with_capacity(values.size_hint().0);
                values.for_each(|value| columns.push(value));
                columns
            }
        }

        impl From<$vector> for Triple<$float> {
            #[inline(always)]
            fn from(vector: $vector) -> Self {
                Self::new(vector.x, vector.y, vector.z)
            }
        }

        impl<S: Simd> Triple<$lanes<S>> {
            /// Returns the same vector in every lane.
            #[inline(always)]
            pub fn broadcast(simd: S, vector: $vector) -> Self {
                Self::new($lanes::splat(simd, vector.x), $lanes::splat(simd, vector.y), $lanes::splat(simd, vector.z))
            }
        }
    };
}

float_columns!(f64, f64x8, 8, DVec3);
float_columns!(f32, f32x16, 16, Rgb);
