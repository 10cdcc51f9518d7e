//! Keeps a job from overwriting what it reads.

use crate::{Error, Job, Result, refuse};
use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{self, Path, PathBuf};

pub struct Guard {
    /// The files that the job would replace, each with the last frame that must not read it. Later frames may: they
    /// see the new picture.
    doomed: HashMap<PathBuf, u32>,
}

impl Guard {
    pub fn new(job: &Job, scene: &Path) -> Result<Self> {
        let output = &job.output;
        let mut distinct = HashSet::new();
        let named_twice = |path: &Path| refuse!("{} is named for two different outputs", path.display());
        for path in output.sequences().map(|(names, _)| names.pattern()).chain(output.wholes().map(PathBuf::from)) {
            if !distinct.insert(path::absolute(&path).ok()) {
                return named_twice(&path);
            }
        }
        let frames = output.sequences().flat_map(|(names, _)| job.frames.iter().map(|&frame| (names.of(frame), frame)));
        if let Some(sheet) = &output.contact_sheet {
            let place = path::absolute(sheet).ok();
            if output
                .sequences()
                .any(|(names, _)| job.frames.iter().any(|&frame| path::absolute(names.of(frame)).ok() == place))
            {
                return named_twice(sheet);
            }
        }
        let mut doomed = HashMap::new();
        let wholes = output.wholes().map(PathBuf::from).chain(output.script().map(|(path, _)| path));
        for (path, frame) in frames.chain(wholes.map(|path| (path, u32::MAX))) {
            if path.is_dir() {
                refuse!("cannot write {}: it is a folder", path.display());
            }
            doomed.extend(fs::canonicalize(path).map(|path| (path, frame)));
        }
        let guard = Self { doomed };
        let audio = output.movie().and_then(|movie| movie.audio.as_deref());
        job.inputs
            .iter()
            .map(PathBuf::as_path)
            .chain(audio)
            .chain([scene])
            .try_for_each(|path| guard.check(path, 0))?;
        Ok(guard)
    }

    pub fn check(&self, input: &Path, frame: u32) -> Result<()> {
        let is_doomed = |path: PathBuf| self.doomed.get(&path).is_some_and(|&last| frame <= last);
        if !self.doomed.is_empty() && fs::canonicalize(input).is_ok_and(is_doomed) {
            return Err(overwrites(input));
        }
        Ok(())
    }
}

pub fn overwrites(input: &Path) -> Error {
    Error::Refused(format!("the output would overwrite {}, which is one of this job's inputs", input.display()))
}
