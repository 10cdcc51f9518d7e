//! Lets a frame read the picture of an earlier one, although that may still be in the pipeline.

use crate::{Names, locked};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// Runs the pool's other tasks until `is_done`, since this may be the only thread. Rayon cannot wake a thread both for
/// a new task and for a condition, so this sleeps briefly when there is no task.
pub fn help_until(is_done: impl Fn() -> bool) {
    const SHORTEST_SLEEP: Duration = Duration::from_micros(20);
    const LONGEST_SLEEP: Duration = Duration::from_micros(500);
    let mut sleep = SHORTEST_SLEEP;
    while !is_done() {
        if rayon::yield_now() == Some(rayon::Yield::Executed) {
            sleep = SHORTEST_SLEEP;
        } else {
            std::thread::sleep(sleep);
            sleep = LONGEST_SLEEP.min(sleep + sleep / 2);
        }
    }
}

/// Counts the frames that have been evaluated and not yet written.
#[derive(Default)]
pub struct PendingWrites {
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    outputs: Vec<Names>,
    unwritten: usize,
    /// The paths that the scene has looked for and that look like the job's pictures.
    asked: Vec<PathBuf>,
}

impl State {
    /// Whether the path looks like one of the job's pictures.
    fn expects(&self, path: &Path) -> bool {
        self.outputs.iter().any(|names| names.may_include(path))
    }
}

/// Goes with a frame, and counts it as pending until it is dropped.
pub struct PendingWrite(Arc<PendingWrites>);

impl PendingWrites {
    /// Sets the names of the job's pictures.
    pub fn expect(&self, outputs: Vec<Names>) {
        locked(&self.state).outputs = outputs;
    }

    pub fn expects(&self, path: &Path) -> bool {
        locked(&self.state).expects(path)
    }

    pub fn add(self: &Arc<Self>) -> PendingWrite {
        locked(&self.state).unwritten += 1;
        PendingWrite(self.clone())
    }

    /// Waits until all earlier frames are written, if the path looks like one of the job's pictures.
    pub fn wait_for(&self, path: &Path) {
        if self.expects(path) {
            locked(&self.state).asked.push(path.into());
            help_until(|| locked(&self.state).unwritten == 0);
        }
    }

    /// The pictures of the job that the scene has looked for since the last call.
    pub fn take_asked(&self) -> Vec<PathBuf> {
        std::mem::take(&mut locked(&self.state).asked)
    }
}

impl Drop for PendingWrite {
    fn drop(&mut self) {
        locked(&self.0.state).unwritten -= 1;
    }
}
