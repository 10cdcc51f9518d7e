//! What workers have delivered, in any chunk of any submission.

use super::{Plan, Unit, Yard, entries, strip};
use crate::disk::{stamp, stored_key, stored_name};
use crate::{Format, Freshness, Output};
use kinora_base::Digest;
use kinora_render::Picture;
use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

/// By name. A chunk that was cut off can leave a second, damaged copy.
pub struct Parts(HashMap<OsString, Vec<PathBuf>>);

impl Parts {
    pub fn list(yard: &Yard) -> Self {
        let mut parts = HashMap::<_, Vec<_>>::new();
        for path in entries(&yard.path(Yard::PARTS)).flat_map(|chunk| entries(&chunk)) {
            parts.entry(path.file_name().unwrap_or_default().into()).or_default().push(path);
        }
        Self(parts)
    }

    fn copies(&self, name: String) -> impl Iterator<Item = Vec<u8>> {
        self.0.get(&OsString::from(name)).into_iter().flatten().filter_map(|path| fs::read(path).ok())
    }

    /// The image file of a frame, if a whole one is here.
    pub fn image(&self, frame: Digest, format: &Format) -> Option<Vec<u8>> {
        let key = stored_key(frame, format);
        let is_whole = |file: &Vec<u8>| stamp::embedded_freshness(format.kind, key, file.clone()) == Freshness::Current;
        stamp::extract(format.kind, &self.copies(stored_name(key)).find(is_whole)?).map(|(plain, _)| plain)
    }

    pub fn band(&self, key: Digest) -> Option<Picture> {
        self.copies(strip::name(key)).find_map(|file| strip::decode(key, &file))
    }

    pub fn has_whole(&self, unit: &Unit, is_band: bool, output: &Output) -> bool {
        match is_band {
            true => self.band(unit.key).is_some(),
            false => output.formats().all(|format| self.image(unit.key, format).is_some()),
        }
    }
}

impl Plan {
    /// How many units of each chunk have not arrived. It goes by names alone, so it is cheap enough to repeat.
    pub fn awaited(&self, yard: &Yard, output: &Output) -> Vec<usize> {
        let parts = Parts::list(yard);
        let name =
            |key| if self.is_in_strips { strip::name(key) } else { stored_name(stored_key(key, &output.format)) };
        let is_awaited = |unit: &&Unit| !parts.0.contains_key(&OsString::from(name(unit.key)));
        self.chunks.iter().map(|chunk| chunk.iter().filter(is_awaited).count()).collect()
    }
}
