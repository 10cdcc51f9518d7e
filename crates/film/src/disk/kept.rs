//! Finds the pictures of an image sequence again after they have got other numbers.
//!
//! A picture lies either under one of the sequence's names, or in the frame store. It goes to the store before its name
//! is given to another picture, so it can be found at every moment, in whichever order the files are rewritten.

use super::stamp::Stamp;
use super::{CacheFolder, FrameStore, Names, digest_stream, read_regular};
use crate::Result;
use kinora_base::Digest;
use std::collections::HashMap;
use std::path::Path;

/// Where the earlier pictures of one image sequence are.
pub struct KeptFrames {
    pub store: FrameStore,
    /// The key and the number of each stamped file that the sequence had when the job began.
    listed: Vec<(Digest, u32)>,
    numbers: HashMap<Digest, u32>,
}

impl KeptFrames {
    /// Lists the sequence's files by their stamps alone.
    pub fn open(names: &Names, cache: &CacheFolder) -> Result<Self> {
        let numbers = names.numbers_on_disk();
        let listed: Vec<_> =
            numbers.filter_map(|number| Some((cache.stamp(&names.of(number))?.key()?, number))).collect();
        Ok(Self { store: cache.store()?, numbers: listed.iter().copied().collect(), listed })
    }

    /// The number of a file that had this key.
    pub fn number_of(&self, key: Digest) -> Option<u32> {
        self.numbers.get(&key).copied()
    }

    /// The numbers of the files that came after frame `last`.
    pub fn numbers_after(&self, last: u32) -> impl Iterator<Item = u32> {
        self.listed.iter().map(|&(_, number)| number).filter(move |&number| number > last)
    }
}

/// The key and the bytes of an output, if it is still as it was stamped.
pub fn read_intact(cache: &CacheFolder, path: &Path) -> Option<(Digest, Vec<u8>)> {
    let (recorded, file) = (cache.stamp(path)?, read_regular(path).ok()?);
    Some((Stamp::if_intact(recorded.as_bytes(), digest_stream(&file[..]).ok()?)?.key()?, file))
}
