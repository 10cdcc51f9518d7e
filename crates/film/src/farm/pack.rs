//! A folder that holds a scene and every file that any of its frames finds.

use super::entries;
use crate::disk::{digest_file, folder_of};
use crate::{Engine, Error, Job, Result, refuse};
use kinora_lang::PACK_MARK;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

const NOTE: &str = "This folder was made by `kinora pack`. While this file is here, its scene sees no files but these.\n\
    In the names that the scene uses, `..` stands for the folder _up and a leading `/` for _root.\n";

impl Engine {
    /// Evaluates the job and packs it into a new or empty folder. Returns the number of files.
    pub fn pack(&mut self, job: &Job, folder: &Path) -> Result<usize> {
        if entries(folder).next().is_some() {
            refuse!("{} is not empty\nname a new folder for the pack", folder.display());
        }
        self.evaluate(job, |_, _| {})?;
        self.pack_found(folder)
    }

    /// Packs what the frames evaluated so far have found.
    pub(super) fn pack_found(&self, folder: &Path) -> Result<usize> {
        let scene = self.source.setup.working_folder.join(&self.source.path);
        let mut files = BTreeMap::from([(PathBuf::from(scene.file_name().unwrap_or_default()), &scene)]);
        // A state file that an earlier run has changed is packed as the film first finds it.
        let starting =
            |(place, path): &(PathBuf, PathBuf)| Some((place.clone(), self.source.evaluator.starting_file(path)?));
        let found: Vec<_> = self.source.found.iter().filter_map(starting).collect();
        for (place, path) in &found {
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
        fs::write(folder.join(PACK_MARK), NOTE).map_err(Error::writing(folder))?;
        Ok(files.len())
    }
}
