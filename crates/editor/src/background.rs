//! Work that must not keep the viewport waiting.

use kinora_base::Cancel;
use kinora_film::STACK_BYTES;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

/// Progress is counted in so many parts of the whole.
const PARTS: f64 = 1e12;

/// What to tell the user once a task has ended.
pub type Outcome = Result<String, String>;
/// A task that has yet to start.
pub type Work = Box<dyn FnOnce(&Progress) -> Outcome + Send>;

/// What a task shares with the window.
#[derive(Default)]
pub struct Progress {
    /// This is set when the task is to stop.
    pub cancel: Cancel,
    done: AtomicU64,
    outcome: OnceLock<Outcome>,
}

/// Work that is under way. Dropping it cancels it.
pub struct Task {
    progress: Arc<Progress>,
    pub began: Instant,
}

impl Progress {
    /// Counts a further share of the work as done.
    pub fn advance(&self, share: f64) {
        self.done.fetch_add((share * PARTS) as u64, Ordering::Relaxed);
    }
}

impl Task {
    /// Starts work on a pool of its own, of so many threads or else as many as the viewport has. In the viewport's pool,
    /// a draft would wait for all the tiles and frames that the work had begun.
    pub fn start(threads: Option<usize>, work: Work) -> Self {
        let (task, threads) = (
            Self { progress: Arc::default(), began: Instant::now() },
            threads.unwrap_or_else(rayon::current_num_threads),
        );
        let progress = task.progress.clone();
        match rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build() {
            // A pool that is dropped finishes its work first. A panic in it would end the program, with any unsaved edits.
            Ok(pool) => pool.spawn(move || {
                let outcome = catch_unwind(AssertUnwindSafe(|| work(&progress)));
                progress.outcome.get_or_init(|| outcome.unwrap_or(Err("A fault in kinora has stopped this.".into())));
            }),
            Err(cause) => _ = progress.outcome.set(Err(format!("cannot start a thread: {cause}"))),
        }
        task
    }

    /// Returns the share of the work that is done, from 0 to 1.
    pub fn share(&self) -> f64 {
        (self.progress.done.load(Ordering::Relaxed) as f64 / PARTS).min(1.0)
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        self.progress.outcome.get()
    }

    /// Asks the work to stop.
    pub fn cancel(&self) {
        self.progress.cancel.set();
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.cancel();
    }
}
