//! `kinora render --watch`.

use super::arguments::Render;
use super::console::{Console, Stream};
use super::render::run_job;
use kinora_base::Cancel;
use kinora_film::{Error, Job, Result, WatchedFiles};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

const POLL_INTERVAL: Duration = Duration::from_millis(100);

fn wait_for_change(watched: &WatchedFiles, is_ours: impl Fn(&Path) -> bool, cancel: &Cancel) -> Result<()> {
    let mut has_changed = watched.changed(is_ours);
    // One poll without a change has to follow, so that a save is complete.
    loop {
        cancel.check()?;
        std::thread::sleep(POLL_INTERVAL);
        match watched.changed(|_| false) {
            false if has_changed => return Ok(()),
            changed => has_changed |= changed,
        }
    }
}

pub fn run(arguments: &Render, console: &Arc<Console>) -> Result<()> {
    let (options, watched) = (&arguments.job, Arc::new(WatchedFiles::default()));
    let mut setup = options.scene.setup(console)?;
    let cancel = setup.cancel.clone();
    watched.listen_to(&mut setup);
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
        wait_for_change(&watched, |path| engine.may_have_written(path), &cancel)?;
    }
}
