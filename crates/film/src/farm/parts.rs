//! Finds what workers have delivered, in any chunk of any submission.

use super::{JobFolder, Plan, WorkUnit, entries, strip};
use crate::disk::{stamp, stored_key, stored_name};
use crate::{Format, Freshness, Output};
use kinora_base::Digest;
use kinora_render::Picture;
use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

/// The paths of the delivered files, by file name. A chunk that was cut off can leave a second, damaged copy.
pub struct Parts(HashMap<OsString, Vec<PathBuf>>);

impl Parts {
    /// Lists the files of every chunk.
    pub fn list(job_folder: &JobFolder) -> Self {
        let mut parts = HashMap::<_, Vec<_>>::new();
        for path in entries(&job_folder.path(JobFolder::PARTS)).flat_map(|chunk| entries(&chunk)) {
            parts.entry(path.file_name().unwrap_or_default().into()).or_default().push(path);
        }
        Self(parts)
    }

    fn copies(&self, name: String) -> impl Iterator<Item = Vec<u8>> {
        self.0.get(&OsString::from(name)).into_iter().flatten().filter_map(|path| fs::read(path).ok())
    }

    /// Returns the image file of a frame, if an intact one has arrived.
    pub fn image(&self, frame: Digest, format: &Format) -> Option<Vec<u8>> {
        let key = stored_key(frame, format);
        let is_intact =
            |file: &Vec<u8>| stamp::embedded_freshness(format.kind, key, file.clone()) == Freshness::Current;
        stamp::extract(format.kind, &self.copies(stored_name(key)).find(is_intact)?).map(|(plain, _)| plain)
    }

    /// Returns the pixels of a band, if an intact one has arrived.
    pub fn band(&self, key: Digest) -> Option<Picture> {
        self.copies(strip::name(key)).find_map(|file| strip::decode(key, &file))
    }

    /// Says whether every file of a unit has arrived with the right checksum.
    pub fn has_intact(&self, unit: &WorkUnit, is_band: bool, output: &Output) -> bool {
        match is_band {
            true => self.band(unit.key).is_some(),
            false => output.formats().all(|format| self.image(unit.key, format).is_some()),
        }
    }
}

impl Plan {
    /// Counts the units of each chunk that have not arrived. It goes by names alone, so it is cheap enough to repeat.
    pub fn pending(&self, job_folder: &JobFolder, output: &Output) -> Vec<usize> {
        let parts = Parts::list(job_folder);
        let name =
            |key| if self.is_in_strips { strip::name(key) } else { stored_name(stored_key(key, &output.format)) };
        let is_pending = |unit: &&WorkUnit| !parts.0.contains_key(&OsString::from(name(unit.key)));
        self.chunks.iter().map(|chunk| chunk.iter().filter(is_pending).count()).collect()
    }
}
