//! Numbers values so that equal ones share a number.

use kinora_base::{Content, Digest};
use rustc_hash::FxHashMap;

pub(super) struct Interner<T> {
    pub values: Vec<T>,
    numbers: FxHashMap<Digest, u32>,
}

impl<T: Content + Clone> Interner<T> {
    /// `first` is number 0.
    pub fn starting_with(first: T) -> Self {
        let mut interner = Self { values: Vec::new(), numbers: FxHashMap::default() };
        interner.number(&first);
        interner
    }

    pub fn into_values(self) -> Vec<T> {
        self.values
    }

    pub fn number(&mut self, value: &T) -> u32 {
        *self.numbers.entry(value.digest()).or_insert_with(|| {
            self.values.push(value.clone());
            self.values.len() as u32 - 1
        })
    }
}
