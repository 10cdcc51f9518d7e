//! The threads on which scenes are evaluated and rendered.
//!
//! Work that is called from within a rayon pool stays in that pool, which is how a program picks the number of threads.
//! Other work goes to a pool of kinora's own, with a thread for each core. So rayon's global pool is neither started nor
//! used, unless the program hands it over with [`start_threads`].

use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The stack of every thread that touches a scene, since deep nesting is deep recursion. Only what is used takes memory.
pub const STACK_BYTES: usize = 64 << 20;

static USES_GLOBAL_POOL: AtomicBool = AtomicBool::new(false);
static OWN_POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| pool(None).ok());

fn builder(count: Option<usize>) -> ThreadPoolBuilder {
    ThreadPoolBuilder::new().num_threads(count.unwrap_or(0)).stack_size(STACK_BYTES)
}

/// Makes a pool that suits kinora's work, with a thread for each core unless told otherwise.
pub fn pool(count: Option<usize>) -> std::io::Result<ThreadPool> {
    builder(count).build().map_err(std::io::Error::other)
}

/// Has kinora work in rayon's global pool, and starts that with a thread for each core unless told otherwise. A pool
/// that has been started already serves as it is.
pub fn start_threads(count: Option<usize>) {
    drop(builder(count).build_global());
    USES_GLOBAL_POOL.store(true, Relaxed);
}

/// Returns kinora's own pool, unless parallel work can start on the calling thread.
pub fn needed_pool() -> Option<&'static ThreadPool> {
    if USES_GLOBAL_POOL.load(Relaxed) || rayon::current_thread_index().is_some() { None } else { OWN_POOL.as_ref() }
}

/// Runs work on kinora's threads. The evaluator, the renderer and the engine do so by themselves; this is for a program
/// that builds shapes, models or drawings directly.
pub fn install<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    match needed_pool() {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

/// Opens a public function that does parallel work. Given the function's own call, it returns the result of making that
/// call in kinora's pool, if the calling thread needs one.
#[macro_export]
macro_rules! enter_pool {
    ($call:expr) => {
        if let Some(pool) = $crate::threads::needed_pool() {
            return pool.install(|| $call);
        }
    };
}
