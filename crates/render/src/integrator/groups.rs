//! Choosing and grouping the slots of a batch.

use kinora_base::Vec3s;
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// Returns the slots that pass a test, in rising order.
#[inline(always)]
pub(super) fn slots_where(count: usize, mut passes: impl FnMut(usize) -> bool) -> Vec<u32> {
    let (mut slots, mut found) = (vec![0; count], 0);
    for slot in 0..count {
        // Writing either way avoids a branch that cannot be predicted.
        slots[found] = slot as u32;
        found += usize::from(passes(slot));
    }
    slots.truncate(found);
    slots
}

/// Returns the vectors at some rising slots, with no copy if that is all of them.
pub(super) fn pick<'a>(vectors: &'a Vec3s, slots: &[u32]) -> Cow<'a, Vec3s> {
    debug_assert!(slots.is_sorted());
    if slots.len() == vectors.len() { Cow::Borrowed(vectors) } else { Cow::Owned(vectors.gather(slots)) }
}

pub(super) fn gather<T: Copy>(values: &[T], slots: &[u32]) -> Vec<T> {
    slots.iter().map(|&slot| values[slot as usize]).collect()
}

/// Slots grouped by a key. Each group keeps the order in which its slots were added.
#[derive(Default)]
pub(super) struct Groups {
    groups: Vec<(u32, Vec<u32>)>,
    places: FxHashMap<u32, usize>,
    latest: usize,
}

impl Groups {
    #[inline]
    pub fn of(&mut self, key: u32) -> &mut Vec<u32> {
        if self.groups.get(self.latest).is_none_or(|&(latest, _)| latest != key) {
            self.turn_to(key);
        }
        &mut self.groups[self.latest].1
    }

    fn turn_to(&mut self, key: u32) {
        self.latest = *self.places.entry(key).or_insert(self.groups.len());
        if self.latest == self.groups.len() {
            self.groups.push((key, Vec::with_capacity(64)));
        }
    }

    pub fn into_vec(self) -> Vec<(u32, Vec<u32>)> {
        self.groups
    }
}
