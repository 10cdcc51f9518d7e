//! The state that the window and the worker share, and the rules for interrupting work.

use super::message::{Request, Status};
use super::pick::Pick;
use kinora_base::{Cancel, Cancelled, DVec3};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Work towards a draft that has taken this long gives way to a newer request.
const STALE_AFTER: Duration = Duration::from_millis(400);

/// What the worker is doing, which decides what may interrupt it.
#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    Evaluating,
    Drafting,
    /// Work that any new request makes pointless.
    Refining,
}

/// What the two threads hand to each other.
#[derive(Default)]
pub struct State {
    /// The request that the worker has yet to take.
    pub request: Option<Request>,
    pub click: Option<(DVec3, DVec3)>,
    pub pick: Option<Pick>,
    pub task: Option<(Task, Instant, Cancel)>,
    pub has_new_text: bool,
    pub is_stopped: bool,
    pub is_closed: bool,
    pub status: Status,
}

/// The state behind its lock, and the ways to wake each thread.
pub struct Shared {
    pub state: Mutex<State>,
    pub wakeup: Condvar,
    pub on_update: Box<dyn Fn() + Send + Sync>,
}

/// The work was cancelled, or the scene has an error, which has been published.
pub struct Stopped;

impl From<Cancelled> for Stopped {
    fn from(_: Cancelled) -> Self {
        Self
    }
}

/// The result of work that may be interrupted.
pub type Work<T = ()> = Result<T, Stopped>;

impl Shared {
    /// Locks the state.
    pub fn state(&self) -> MutexGuard<'_, State> {
        kinora_film::locked(&self.state)
    }

    /// Changes the status, and wakes the window.
    pub fn publish(&self, change: impl FnOnce(&mut Status)) {
        change(&mut self.state().status);
        (self.on_update)();
    }

    /// Sleeps until a condition holds or the preview closes, and returns whether the time ran out first.
    pub fn wait(&self, time: Duration, is_woken: impl Fn(&State) -> bool) -> bool {
        let waited = self.wakeup.wait_timeout_while(self.state(), time, |state| !is_woken(state) && !state.is_closed);
        waited.unwrap_or_else(PoisonError::into_inner).1.timed_out()
    }

    /// Sleeps for a while, and stops the work if the window wants something meanwhile.
    pub fn debounce(&self, time: Duration) -> Work {
        self.wait(time, |state| state.request.is_some() || state.click.is_some()).then_some(()).ok_or(Stopped)
    }

    /// Waits for a request, or returns `None` once the preview has closed.
    pub fn next_request(&self) -> Option<Request> {
        self.wait(Duration::MAX, |state| state.request.is_some());
        let mut state = self.state();
        state.has_new_text = false;
        state.request.take().filter(|_| !state.is_closed)
    }

    /// Notes that the last request that was taken has been answered.
    pub fn mark_current(&self) {
        let mut state = self.state();
        state.status.is_behind &= state.request.is_some();
        drop(state);
        (self.on_update)();
    }

    /// Registers a task, and returns the token that cancels it.
    pub fn begin(&self, task: Task) -> Work<Cancel> {
        let (mut state, cancel) = (self.state(), Cancel::default());
        state.task = Some((task, Instant::now(), cancel.clone()));
        state.interrupt();
        Ok(cancel.check().map(|()| cancel.clone())?)
    }
}

impl State {
    /// Cancels the running task if its result is no longer wanted.
    pub fn interrupt(&self) {
        let Some((task, began, cancel)) = &self.task else { return };
        let is_stale = match task {
            _ if self.is_closed || self.is_stopped => true,
            Task::Evaluating => self.has_new_text && began.elapsed() > STALE_AFTER,
            Task::Drafting => self.request.is_some() && began.elapsed() > STALE_AFTER,
            Task::Refining => self.request.is_some() || self.click.is_some(),
        };
        if is_stale {
            cancel.set();
        }
    }
}
