//! Numbers values so that equal ones share a number.

use kinora_base::{Content, Digest};
use rustc_hash::FxHashMap;

pub(super) struct Interner<T> {
    pub values: Vec<T>,
    numbers: FxHashMap<Digest, u32>,
}

impl<T: Content + Clone + Default> Default for Interner<T> {
    /// Starts with the default value as number 0.
    fn default() -> Self {
        Self { values: vec![T::default()], numbers: FxHashMap::from_iter([(T::default().digest(), 0)]) }
    }
}

impl<T: Content + Clone> Interner<T> {
    pub fn number(&mut self, value: &T) -> u32 {
        *self.numbers.entry(value.digest()).or_insert_with(|| {
            self.values.push(value.clone());
            self.values.len() as u32 - 1
        })
    }
}
