//! Makes a pack: a folder that holds a scene and every file that any of its frames reads.

use super::entries;
use crate::disk::{digest_file, folder_of};
use crate::{Engine, Error, Job, Result, refuse};
use kinora_lang::PACK_MARK;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

const NOTE: &str = "This folder was made by `kinora pack`. While this file is here, its scene sees no files but these.\n\
    In the names that the scene uses, `..` stands for the folder _up and a leading `/` for _root.\n";

/// What went into a folder that is meant to be passed on.
#[derive(Clone, Debug)]
pub struct FolderSummary {
    /// The number of files in the folder.
    pub files: usize,
    /// The real paths of the files that were taken from outside the scene's folder, in order.
    pub outside: BTreeSet<PathBuf>,
}

impl FolderSummary {
    /// Describes a folder of so many `files`, for which those at the paths `taken` were read.
    pub fn new(engine: &Engine, files: usize, taken: impl IntoIterator<Item = PathBuf>) -> Self {
        let scene = engine.source.setup.working_folder.join(&engine.source.path);
        let own = folder_of(&scene).canonicalize();
        let real = taken.into_iter().map(|path| path.canonicalize().unwrap_or(path));
        Self { files, outside: real.filter(|path| !own.as_ref().is_ok_and(|own| path.starts_with(own))).collect() }
    }

    /// Returns a sentence for each file from outside the scene's folder, so that nobody passes one on unawares.
    pub fn notices(&self) -> impl Iterator<Item = String> {
        self.outside.iter().map(|path| format!("took {} from outside the scene's folder", path.display()))
    }
}

impl Engine {
    /// Evaluates the job and packs it into a new or empty folder.
    pub fn pack(&mut self, job: &Job, folder: &Path) -> Result<FolderSummary> {
        if entries(folder).next().is_some() {
            refuse!("{} is not empty\nname a new folder for the pack", folder.display());
        }
        self.evaluate(job, |_, _| {})?;
        self.pack_found(folder)
    }

    /// Packs what the frames evaluated so far have found. An empty file stands for each that they did not read.
    pub(super) fn pack_found(&self, folder: &Path) -> Result<FolderSummary> {
        let scene = self.source.setup.working_folder.join(&self.source.path);
        let mut files = BTreeMap::from([(PathBuf::from(scene.file_name().unwrap_or_default()), &scene)]);
        // A state file that an earlier run has changed is packed as the film first finds it.
        let starting = |(place, path): &(PathBuf, PathBuf)| {
            Some((place.clone(), self.source.evaluator.starting_file(path)?, self.source.read_as_found.contains(path)))
        };
        let found: Vec<_> = self.source.found.iter().filter_map(starting).collect();
        for (place, path, _) in found.iter().filter(|(.., is_read)| *is_read) {
            if let Some(other) = files.insert(place.clone(), path)
                && digest_file(other).ok() != digest_file(path).ok()
            {
                let [other, path] = [other, path].map(|path| path.display());
                refuse!("the scene knows both {other} and {path} as {}: rename one", place.display());
            }
        }
        // Files that the scene has yet to write need their folders too.
        for place in files.keys().chain(self.source.found.iter().map(|(place, _)| place)) {
            let path = folder.join(place);
            fs::create_dir_all(folder_of(&path)).map_err(Error::writing(&path))?;
        }
        for (place, path) in &files {
            self.source.setup.cancel.check()?;
            let (mut original, copy) = (File::open(path).map_err(Error::reading(path))?, folder.join(place));
            File::create(&copy)
                .and_then(|mut copy| io::copy(&mut original, &mut copy))
                .map_err(Error::writing(&copy))?;
        }
        let placeholders: BTreeSet<_> =
            found.iter().map(|(place, ..)| place).filter(|place| !files.contains_key(*place)).collect();
        for path in placeholders.iter().map(|place| folder.join(place)) {
            File::options().create(true).append(true).open(&path).map_err(Error::writing(&path))?;
        }
        fs::write(folder.join(PACK_MARK), NOTE).map_err(Error::writing(folder))?;
        Ok(FolderSummary::new(
            self,
            files.len() + placeholders.len(),
            files.into_values().filter(|path| **path != scene).cloned(),
        ))
    }
}
