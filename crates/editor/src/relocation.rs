//! Taking a scene's files along when it is saved in another folder.

use crate::background::Work;
use crate::document::{self, Version};
use kinora_film::{Timeline, Timing, units};
use kinora_lang::{Evaluator, FileRead, Setup, is_same_file};
use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

/// Makes the work of copying what any frame reads, from the folder of a `version` to that of the scene's new `path`.
///
/// The files that have been `moved` already are left alone, since they may have been edited since.
pub fn copy_files(version: Arc<Version>, base_setup: &Setup, timing: Timing, path: &Path, moved: Vec<PathBuf>) -> Work {
    let (setup, path) = (version.setup(base_setup), path.to_owned());
    Box::new(move |progress| {
        let (folder, limits) = (setup.working_folder.clone(), setup.limits);
        let mut evaluator = Evaluator::new(&version.scene.path, Setup { cancel: progress.cancel.clone(), ..setup });
        let shots = evaluator.shots().unwrap_or_default();
        let timing = Timing { seconds: timing.seconds.filter(|_| shots.is_empty()), ..timing };
        let timeline = Timeline::of_scene(version.scene.tree.animation(), shots, &timing, &limits);
        let timeline = timeline.map_err(|error| error.to_string())?;
        let (mut read, mut faults, mut still_shot) = (BTreeSet::new(), Vec::new(), None);
        let mut has_failed = false;
        for number in timeline.frames() {
            if progress.cancel.is_set() {
                return Err("Cancelled. The saved scene may lack files that other frames read.".into());
            }
            progress.advance(1.0 / timeline.frames().size_hint().0 as f64);
            // A frame that does not read the clock stands for the rest of its shot.
            let shot = Some(timeline.shot_index(number));
            for clock in timeline.clocks(number).filter(|_| still_shot != shot).collect::<Vec<_>>() {
                match evaluator.evaluate(&clock) {
                    Ok(frame) => {
                        still_shot = shot.filter(|_| !frame.read_clock && !clock.is_outgoing());
                        let found = |file: FileRead| Some((file.path.filter(|_| !file.is_own_output)?, file.name));
                        read.extend(frame.files_read.into_iter().filter_map(found));
                    }
                    Err(_) if std::mem::replace(&mut has_failed, true) => {}
                    Err(_) => {
                        faults.push(format!("Frame {number} has an error, so files that it reads may be missing."))
                    }
                }
            }
        }
        let mut copied = 0;
        for (from, name) in read.iter().filter(|(from, _)| *from != version.scene.path) {
            let is_below = |way: &&Path| way.components().all(|part| part != Component::ParentDir);
            match from.strip_prefix(&folder).ok().filter(is_below) {
                Some(way) if Path::new(name).is_absolute() || moved.iter().any(|other| other == way) => {}
                Some(way) => match copy(&version, from, &path.with_file_name(way)) {
                    Ok(is_new) => copied += usize::from(is_new),
                    Err(fault) => faults.push(fault),
                },
                None if from.starts_with(&folder) && !is_same_file(from, &path.with_file_name(name)) => {
                    faults.push(format!(
                        "The scene names {name}, outside its folder, and does not find it from the new one."
                    ));
                }
                None => {}
            }
        }
        match copied {
            _ if !faults.is_empty() => Err(faults.join("\n")),
            0 => Ok(String::new()),
            _ => Ok(format!("Took along {} that other frames read.", units::count(copied, "file"))),
        }
    })
}

/// Returns whether the file had to be written. Another file of that name is never replaced.
fn copy(version: &Version, from: &Path, to: &Path) -> Result<bool, String> {
    let bytes = version.read(from)?;
    match to.exists() {
        true if document::read(to)? == bytes => Ok(false),
        true => Err(format!("The scene needs {}, but another file has that name.", to.display())),
        false => document::write_atomically(to, &bytes).map(|()| true),
    }
}
