//! Evaluating and rendering away from the window's thread.
//!
//! The window submits a [`Request`] whenever it likes. The worker answers the newest with a draft, refines that once
//! the requests stop, and then renders the rest of the film ahead.

mod display;
mod film;
mod image;
mod message;
mod motion_path;
mod onion_skin;
mod overview;
mod pick;
mod replay;
mod resolution;
mod shared;
mod snapshot;
mod worker;

pub use display::Display;
pub use film::{Film, Playback};
pub use image::Image;
pub use message::{RenderedFrame, Request, Status, View, with_mtime};
pub use motion_path::PathPoint;
pub use onion_skin::OnionSkin;
pub use overview::{ListedShot, Listing, Overview, PlacedCue, plain_shots};
pub use pick::Pick;
pub use snapshot::{Node, Role, Snapshot};

use kinora_base::DVec3;
use kinora_film::STACK_BYTES;
use kinora_lang::Setup;
use overview::OverviewThread;
use shared::Shared;
use std::sync::{Arc, Condvar, Mutex};

/// The window's handle on the worker thread, which ends when this is dropped.
pub struct Preview {
    /// What the scene is evaluated with.
    pub setup: Setup,
    shared: Arc<Shared>,
    last: Option<Request>,
    overview_thread: OverviewThread,
}

impl Preview {
    /// Starts the worker. It calls `on_update` from its own thread whenever its status changes.
    pub fn new(base_setup: Setup, on_update: impl Fn() + Send + Sync + 'static) -> Self {
        kinora_film::start_threads(None);
        let shared =
            Arc::new(Shared { state: Mutex::default(), wakeup: Condvar::new(), on_update: Box::new(on_update) });
        let setup = base_setup.clone();
        let (theirs, overview_thread) = (shared.clone(), OverviewThread::new(shared.clone(), base_setup.clone()));
        let thread = std::thread::Builder::new().name("preview".into()).stack_size(STACK_BYTES);
        thread.spawn(move || worker::run(theirs, base_setup)).expect("the system has a thread to spare");
        Self { setup, shared, last: None, overview_thread }
    }

    /// Replaces the request. Repeat it now and then while [`Status::is_behind`], so that stale work is dropped.
    pub fn submit(&mut self, request: Request) {
        self.overview_thread.submit(&request);
        let mut state = self.shared.state();
        if self.last.as_ref().is_none_or(|last| !last.is_like(&request)) {
            let has_new_text = self.last.as_ref().is_none_or(|last| last.version.revision != request.version.revision);
            state.has_new_text |= has_new_text;
            state.is_stopped &= !has_new_text;
            state.status.is_behind = !state.is_stopped;
            (state.request, self.last) = (Some(request.clone()), Some(request));
            self.shared.wakeup.notify_one();
        }
        state.interrupt();
    }

    /// Asks what lies on a ray. The answer comes from [`Self::take_pick`].
    pub fn click(&self, ray: (DVec3, DVec3)) {
        let mut state = self.shared.state();
        state.click = Some(ray);
        state.interrupt();
        self.shared.wakeup.notify_one();
    }

    /// Takes the answer to the last click, once there is one.
    pub fn take_pick(&self) -> Option<Pick> {
        self.shared.state().pick.take()
    }

    /// Stops all work until the text changes.
    pub fn stop(&self) {
        self.overview_thread.stop();
        let mut state = self.shared.state();
        (state.is_stopped, state.status.is_behind) = (true, false);
        state.interrupt();
    }

    /// Returns what the worker has found out so far.
    pub fn status(&self) -> Status {
        self.shared.state().status.clone()
    }
}

impl Drop for Preview {
    fn drop(&mut self) {
        let mut state = self.shared.state();
        state.is_closed = true;
        state.interrupt();
        self.shared.wakeup.notify_one();
    }
}
