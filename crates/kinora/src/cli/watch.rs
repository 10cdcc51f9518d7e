//! `kinora render --watch`.

use super::arguments::Render;
use super::console::{Console, Stream};
use super::render::run_job;
use kinora_base::Cancel;
use kinora_film::{Error, Job, Result};
use kinora_lang::{FileVersion, Message};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Every path that a scene asked for, as it looked when first asked for. Polling also sees network folders, and
/// editors that save by renaming.
#[derive(Default)]
struct Watched(Mutex<HashMap<PathBuf, Option<FileVersion>>>);

impl Watched {
    fn files(&self) -> MutexGuard<'_, HashMap<PathBuf, Option<FileVersion>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&self, path: &Path) {
        self.files().entry(path.into()).or_insert_with(|| FileVersion::of(path));
    }

    /// Takes a new look, and says whether anything differs but the files that `is_ours`.
    fn changed(&self, is_ours: impl Fn(&Path) -> bool) -> bool {
        let mut changed = false;
        for (path, seen) in self.files().iter_mut() {
            changed |= std::mem::replace(seen, FileVersion::of(path)) != *seen && !is_ours(path);
        }
        changed
    }

    fn wait_for_change(&self, is_ours: impl Fn(&Path) -> bool, cancel: &Cancel) -> Result<()> {
        let mut has_changed = self.changed(is_ours);
        // One poll without a change has to follow, so that a save is complete.
        loop {
            cancel.check()?;
            std::thread::sleep(POLL_INTERVAL);
            match self.changed(|_| false) {
                false if has_changed => return Ok(()),
                changed => has_changed |= changed,
            }
        }
    }
}

pub fn run(arguments: &Render, console: &Arc<Console>) -> Result<()> {
    let (options, watched) = (&arguments.job, Arc::new(Watched::default()));
    let mut setup = options.scene.setup(console)?;
    let (cancel, sink_console, sink_watched) = (setup.cancel.clone(), console.clone(), watched.clone());
    setup.sink = Arc::new(move |message| match message {
        Message::Opening(path) => sink_watched.add(path),
        message => sink_console.handle_message(message),
    });
    [&options.scene.scene].into_iter().chain(&options.output.audio).for_each(|path| watched.add(path));
    let engine = super::leak(options.engine(setup, true)?);
    loop {
        match options
            .job(engine)
            .and_then(|job| run_job(arguments, engine, &Job { stops_at_edit: true, ..job }, console))
        {
            Err(Error::Edited(_)) => {
                watched.changed(|_| false);
                continue;
            }
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(error) => console.fail(&error),
            Ok(()) => {}
        }
        console.say(Stream::Render, "Watching for changes. Ctrl-C stops.");
        watched.wait_for_change(|path| engine.may_have_written(path), &cancel)?;
    }
}
