//! Lets a frame read the picture of an earlier one, although that may still be in the pipeline.

use crate::Names;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// Runs the pool's other tasks while it waits, since this may be the only thread. Rayon cannot wake a thread for
/// either of two causes, so it naps when there are none.
pub fn help_until(is_done: impl Fn() -> bool) {
    const NAPS: [Duration; 2] = [Duration::from_micros(20), Duration::from_micros(500)];
    let mut nap = NAPS[0];
    while !is_done() {
        if rayon::yield_now() == Some(rayon::Yield::Executed) {
            nap = NAPS[0];
        } else {
            std::thread::sleep(nap);
            nap = NAPS[1].min(nap + nap / 2);
        }
    }
}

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
    fn expects(&self, path: &Path) -> bool {
        self.outputs.iter().any(|names| names.may_include(path))
    }
}

/// Goes with a frame until it is written or given up.
pub struct PendingWrite(Arc<PendingWrites>);

impl PendingWrites {
    pub fn expect(&self, outputs: Vec<Names>) {
        self.state().outputs = outputs;
    }

    pub fn expects(&self, path: &Path) -> bool {
        self.state().expects(path)
    }

    pub fn add(self: &Arc<Self>) -> PendingWrite {
        self.state().unwritten += 1;
        PendingWrite(self.clone())
    }

    /// Returns at once unless the path looks like one of the job's pictures.
    pub fn wait_for(&self, path: &Path) {
        if self.expects(path) {
            self.state().asked.push(path.into());
            help_until(|| self.state().unwritten == 0);
        }
    }

    pub fn take_asked(&self) -> Vec<PathBuf> {
        std::mem::take(&mut self.state().asked)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for PendingWrite {
    fn drop(&mut self) {
        self.0.state().unwritten -= 1;
    }
}
