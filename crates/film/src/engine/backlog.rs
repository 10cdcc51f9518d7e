//! Lets a frame read the picture of an earlier one, although that may still be in the pipeline.

use crate::Names;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

#[derive(Default)]
pub struct Backlog {
    state: Mutex<State>,
    shrunk: Condvar,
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
pub struct Ticket(Arc<Backlog>);

impl Backlog {
    pub fn expect(&self, outputs: Vec<Names>) {
        self.state().outputs = outputs;
    }

    pub fn expects(&self, path: &Path) -> bool {
        self.state().expects(path)
    }

    pub fn ticket(self: &Arc<Self>) -> Ticket {
        self.state().unwritten += 1;
        Ticket(self.clone())
    }

    /// Returns at once unless the path looks like one of the job's pictures.
    pub fn wait_for(&self, path: &Path) {
        let is_coming = |state: &mut State| state.unwritten > 0 && state.expects(path);
        let mut state = self.state();
        if state.expects(path) {
            state.asked.push(path.into());
        }
        drop(self.shrunk.wait_while(state, is_coming));
    }

    pub fn take_asked(&self) -> Vec<PathBuf> {
        std::mem::take(&mut self.state().asked)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.0.state().unwritten -= 1;
        self.0.shrunk.notify_all();
    }
}
