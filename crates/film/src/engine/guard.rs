//! Keeps a job from overwriting a file that any frame of its film reads.
//!
//! One case is allowed. A frame may read the picture of an earlier frame, if the file that this replaces was rendered
//! from the same scene. Any other file of that name is somebody's footage.

use super::Source;
use crate::disk::{Stamp, intact_stamp};
use crate::{Error, Job, Result, locked, refuse};
use kinora_lang::{Evaluator, Message, Setup, resolved};
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

pub struct InputGuard {
    /// The resolved paths of the files that would be replaced, each with the last frame that must not read it.
    replaced: HashMap<PathBuf, u32>,
    /// Whether a file that kinora did not make would be replaced before all frames have been evaluated.
    replaces_foreign: bool,
    /// The [`name_prefixes`] of the other files that would be replaced by then.
    prefixes: Vec<String>,
}

impl InputGuard {
    /// Refuses outputs that clash with each other, or with an input that is known without evaluating.
    pub fn new(job: &Job, source: &Source) -> Result<Self> {
        let (output, mut files) = (&job.output, Vec::new());
        for (names, format) in output.sequences() {
            let frames = if names.is_sequence() { &job.frames[..] } else { &job.frames[..job.frames.len().min(1)] };
            let last_reader = |frame| if names.is_sequence() { frame } else { u32::MAX };
            files.extend(frames.iter().map(|&frame| (names.of(frame), Some(format.kind), last_reader(frame))));
        }
        let combined_files = output.combined_files().map(PathBuf::from).chain(output.script().map(|(path, _)| path));
        files.extend(combined_files.map(|path| (path, None, u32::MAX)));

        let (mut distinct, mut real_folders, mut existing) = (HashSet::new(), HashMap::new(), Vec::new());
        for (path, kind, frame) in &files {
            let folder = path.parent().unwrap_or(path);
            let real_folder = real_folders.entry(folder).or_insert_with(|| resolved(folder));
            let place = real_folder.join(path.file_name().unwrap_or_default());
            if !distinct.insert(place.clone()) {
                refuse!("{} is named for two different outputs", path.display());
            }
            match place.metadata() {
                Ok(found) if found.is_dir() => refuse!("cannot write {}: it is a folder", path.display()),
                Ok(found) if found.is_file() => existing.push((place, *kind, *frame)),
                _ => {}
            }
        }

        let mut guard = Self { replaced: HashMap::new(), replaces_foreign: false, prefixes: Vec::new() };
        // A movie or a contact sheet is written last, when all of the job's frames have been checked.
        let (is_film, is_part) = (job.timeline.is_animated(), !job.is_whole_film());
        let is_early = |kind: &Option<_>| is_film && (kind.is_some() || is_part);
        let stamp = |(path, kind, _): &(PathBuf, _, _)| {
            is_early(kind).then(|| intact_stamp(path, *kind, output.stamp_storage))?
        };
        let stamps: Vec<Option<Stamp>> = existing.par_iter().map(stamp).collect();
        for ((path, kind, frame), stamp) in existing.into_iter().zip(stamps) {
            let is_own = stamp.as_ref().is_some_and(|stamp| stamp.is_of_scene(&source.path));
            guard.replaced.insert(resolved(&path), if is_own { frame } else { u32::MAX });
            if is_early(&kind) {
                guard.replaces_foreign |= stamp.is_none();
                guard.prefixes.extend(name_prefixes(&path));
            }
        }
        guard.prefixes.sort();
        guard.prefixes.dedup();

        let audio = output.movie().and_then(|movie| movie.audio.clone());
        let scene = source.setup.working_folder.join(&source.path);
        job.inputs.iter().chain(&audio).chain([&scene]).try_for_each(|path| guard.check(path, 0))?;
        Ok(guard)
    }

    /// Refuses the job if this frame must not read this file.
    pub fn check(&self, input: &Path, frame: u32) -> Result<()> {
        if !self.replaced.is_empty() && self.replaced.get(&resolved(input)).is_some_and(|&last| frame <= last) {
            return Err(overwrites(input));
        }
        Ok(())
    }

    /// Checks all frames before anything is written, if a file is at risk. Rendering again over kinora's own pictures
    /// is the common case, and is spared this unless the scene's text has their name.
    pub fn check_film_if_at_risk(&self, job: &Job, source: &Source) -> Result<()> {
        if self.replaces_foreign || (!self.prefixes.is_empty() && source.evaluator.mentions(&self.prefixes)) {
            source.for_each_input(job, |input, frame| self.check(input, frame))?;
        }
        Ok(())
    }
}

impl Source {
    /// Evaluates the whole film in a dry run, and visits each file that a frame reads, with that frame's number.
    pub fn for_each_input(&self, job: &Job, visit: impl Fn(&Path, u32) -> Result<()>) -> Result<()> {
        let opened = Arc::new(Mutex::new(Vec::<PathBuf>::new()));
        let (list, outer) = (opened.clone(), self.setup.sink.clone());
        let sink = Arc::new(move |message: Message| match message {
            Message::Opening(path) => locked(&list).push(path.into()),
            Message::Progress(_) => outer(message),
            Message::Debug(_) | Message::Warning(_) => {}
        });
        let mut evaluator =
            Evaluator::new(&self.path, Setup { dry_run: true, reuse: true, sink, ..self.setup.clone() });
        for clock in job.timeline.frames().flat_map(|number| job.timeline.clocks(number)) {
            self.setup.cancel.check()?;
            let (number, frame) = (clock.frame_number as u32, evaluator.evaluate(&clock));
            let mut inputs = std::mem::take(&mut *locked(&opened));
            // A frame that fails has no list of what it read, so all that it looked for counts.
            if let Ok(frame) = &frame {
                inputs = frame.files_read.iter().filter_map(|file| file.path.clone()).collect();
            }
            inputs.iter().try_for_each(|input| visit(input, number))?;
            if frame.is_ok_and(|frame| !frame.may_vary()) {
                break;
            }
        }
        Ok(self.setup.cancel.check()?)
    }
}

/// How a string in a scene starts if it names this file, or is the part of that name before a frame number.
pub fn name_prefixes(path: &Path) -> Vec<String> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let starts = match stem.find(|letter: char| letter.is_ascii_digit()) {
        Some(digit) => [format!("{}\"", &stem[..digit]), stem[..=digit].to_owned()],
        None => [format!("{stem}\""), path.file_name().unwrap_or_default().to_string_lossy().into()],
    };
    ['"', '/', '\\'].iter().flat_map(|opening| starts.iter().map(move |start| format!("{opening}{start}"))).collect()
}

/// The refusal of an output that is also an input.
pub fn overwrites(input: &Path) -> Error {
    Error::Refused(format!("the output would overwrite {}, which is one of this job's inputs", input.display()))
}
