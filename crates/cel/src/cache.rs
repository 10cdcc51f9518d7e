//! Results that are kept from frame to frame, by the digest of all that they depend on.

use kinora_base::Digest;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

pub(crate) struct Cache<T> {
    /// Each result with its bulk, and the bulk of them all.
    kept: Mutex<(BTreeMap<Digest, Kept<T>>, usize)>,
    max_bulk: usize,
    bulk: fn(&T) -> usize,
}

type Kept<T> = (Arc<T>, usize);

impl<T> Cache<T> {
    pub const fn new(max_bulk: usize, bulk: fn(&T) -> usize) -> Self {
        Self { kept: Mutex::new((BTreeMap::new(), 0)), max_bulk, bulk }
    }

    /// No lock is held while `find` runs, so it may do parallel work.
    pub fn get_or_find<E>(&self, key: Digest, find: impl FnOnce() -> Result<T, E>) -> Result<Arc<T>, E> {
        let kept = || self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((found, _)) = kept().0.get(&key) {
            return Ok(found.clone());
        }
        let (found, mut kept) = (Arc::new(find()?), kept());
        let ((results, total), bulk) = (&mut *kept, (self.bulk)(&found));
        // Digests are in no order, so this drops some at random.
        while *total > self.max_bulk
            && let Some((_, (_, dropped))) = results.pop_first()
        {
            *total -= dropped;
        }
        if results.insert(key, (found.clone(), bulk)).is_none() {
            *total += bulk;
        }
        Ok(found)
    }
}
