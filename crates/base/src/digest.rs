//! Content digests: equal digests mean equal data, across frames, runs and machines. All reuse stands on them.

use smallvec::SmallVec;
use std::collections::VecDeque;
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_128;

/// A 128-bit hash of content. Equal digests are taken to mean equal content.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest(pub [u64; 2]);

impl Digest {
    /// Returns the digest of the bytes.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        let hash = xxh3_128(bytes);
        Self([(hash >> 64) as u64, hash as u64])
    }
}

impl std::fmt::Display for Digest {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:016x}{:016x}", self.0[0], self.0[1])
    }
}

/// Collects the bytes of a value.
pub struct Digester {
    buffer: [u8; Self::BUFFER],
    filled: usize,
}

impl Default for Digester {
    #[inline]
    fn default() -> Self {
        Self { buffer: [0; Self::BUFFER], filled: 0 }
    }
}

impl Digester {
    const BUFFER: usize = 512;

    /// Feeds bytes to the digest.
    #[inline(always)]
    pub fn bytes(&mut self, bytes: &[u8]) {
        let end = self.filled + bytes.len();
        match self.buffer.get_mut(self.filled..end) {
            Some(room) => {
                room.copy_from_slice(bytes);
                self.filled = end;
            }
            None => self.fold(bytes),
        }
    }

    /// Replaces all that was fed by two digests, so that large data is never copied.
    #[cold]
    fn fold(&mut self, bytes: &[u8]) {
        let digests = [self.finish(), Digest::of_bytes(bytes)];
        self.filled = 0;
        digests.feed(self);
    }

    /// Returns the digest of all that was fed so far.
    pub fn finish(&self) -> Digest {
        Digest::of_bytes(&self.buffer[..self.filled])
    }
}

/// Data that has a digest. Derive it; mark caches `#[content(skip)]`.
pub trait Content {
    /// Feeds everything that can change a picture to the digester.
    fn feed(&self, digester: &mut Digester);

    /// Feeds each of some values. Plain numbers override this to go at memory speed.
    fn feed_all(values: &[Self], digester: &mut Digester)
    where
        Self: Sized,
    {
        values.iter().for_each(|value| value.feed(digester));
    }

    /// Returns the digest of this value alone.
    fn digest(&self) -> Digest {
        let mut digester = Digester::default();
        self.feed(&mut digester);
        digester.finish()
    }
}

macro_rules! plain_bytes {
    ($($plain:ty),*) => {$(
        impl Content for $plain {
            #[inline]
            fn feed(&self, digester: &mut Digester) {
                digester.bytes(bytemuck::bytes_of(self));
            }

            #[inline]
            fn feed_all(values: &[Self], digester: &mut Digester) {
                digester.bytes(bytemuck::cast_slice(values));
            }
        }
    )*};
}

plain_bytes!(bool, char, u8, u16, u32, u64, usize, i8, i16, i32, i64, f32, f64);
plain_bytes!(glam::Vec2, glam::Vec3, glam::DVec2, glam::DVec3, glam::DVec4, glam::DQuat, glam::DMat3, glam::DAffine3);

impl Content for Digest {
    #[inline]
    fn feed(&self, digester: &mut Digester) {
        self.0.feed(digester);
    }
}

impl<T: Content, const N: usize> Content for [T; N] {
    #[inline]
    fn feed(&self, digester: &mut Digester) {
        T::feed_all(self, digester);
    }

    fn feed_all(values: &[Self], digester: &mut Digester) {
        T::feed_all(values.as_flattened(), digester);
    }
}

impl<T: Content> Content for [T] {
    fn feed(&self, digester: &mut Digester) {
        self.len().feed(digester);
        T::feed_all(self, digester);
    }
}

impl<T: Content> Content for VecDeque<T> {
    fn feed(&self, digester: &mut Digester) {
        self.len().feed(digester);
        self.iter().for_each(|value| value.feed(digester));
    }
}

impl Content for str {
    fn feed(&self, digester: &mut Digester) {
        self.as_bytes().feed(digester);
    }
}

impl<T: Content> Content for Option<T> {
    #[inline]
    fn feed(&self, digester: &mut Digester) {
        self.is_some().feed(digester);
        if let Some(value) = self {
            value.feed(digester);
        }
    }
}

macro_rules! through_deref {
    ($([$($generics:tt)*] $pointer:ty),*) => {$(
        impl<$($generics)*> Content for $pointer {
            #[inline]
            fn feed(&self, digester: &mut Digester) {
                (**self).feed(digester);
            }
        }
    )*};
}

through_deref!([] String, [T: Content] Vec<T>, [A: smallvec::Array<Item: Content>] SmallVec<A>);
through_deref!([T: Content + ?Sized] &T, [T: Content + ?Sized] Box<T>, [T: Content + ?Sized] Arc<T>);

macro_rules! tuples {
    ($(($($name:ident $index:tt),*))*) => {$(
        impl<$($name: Content),*> Content for ($($name,)*) {
            fn feed(&self, digester: &mut Digester) {
                $(self.$index.feed(digester);)*
            }
        }
    )*};
}

tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4));

#[cfg(test)]
mod tests {
    use crate::{Content, Shared};

    #[derive(Clone, Content)]
    enum Sample {
        Low(Vec<f32>),
        High(Vec<f32>),
        Noted {
            value: u8,
            #[content(skip)]
            _note: u8,
        },
    }

    #[test]
    fn digests_tell_variants_and_values_apart_but_ignore_skipped_fields() {
        assert_ne!(Sample::Low(vec![1.0]).digest(), Sample::High(vec![1.0]).digest());
        let mut long = vec![0.0; 5000];
        let before = Sample::Low(long.clone()).digest();
        long[4999] = 1.0;
        assert_ne!(before, Sample::Low(long).digest());
        assert_eq!(Sample::Noted { value: 1, _note: 2 }.digest(), Sample::Noted { value: 1, _note: 3 }.digest());
    }

    #[test]
    fn editing_a_shared_value_renews_its_digest_and_leaves_other_owners_alone() {
        let first = Shared::new(1u32);
        let mut second = first.clone();
        let before = second.digest();
        *second.make_mut() = 2;
        assert_eq!((*first, first.digest()), (1, before));
        assert_eq!(second.digest(), Shared::new(2u32).digest());
    }
}
