//! Evaluating and rendering away from the window's thread.
//!
//! The window says what it wants to see, as a [`Wish`], whenever it likes. The worker answers the newest wish with a
//! quick picture, refines it once the wishes stop, and then renders the rest of the film ahead.

mod film;
mod ghosts;
mod outline;
mod pace;
mod pick;
mod worker;

pub use film::{Film, Playback};
pub use ghosts::Ghost;
pub use outline::{Node, Role, Snapshot};
pub use pick::Pick;

use crate::document::{BlockId, Version};
use crate::lens::Lens;
use kinora_base::{Cancel, DVec3};
use kinora_film::{Format, ImageKind, Quantiser, STACK_BYTES};
use kinora_lang::{Diagnostic, Location, Setup};
use kinora_render::{Antialias, Options, Picture};
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

/// `image_width` and `image_height`, which stay the same whatever the window's size.
pub const IMAGE_SIZE: [u32; 2] = [1280, 720];
/// Work toward a quick picture that has taken this long gives way to a newer wish.
const PATIENCE: Duration = Duration::from_millis(400);

#[derive(Clone)]
pub struct Wish {
    pub version: Arc<Version>,
    pub film: Film,
    pub frame: u32,
    /// While there is one, it decides the frame.
    pub playback: Option<Playback>,
    pub view: View,
    /// The block whose path and onion skins are wanted.
    pub subject: Option<BlockId>,
    pub wants_ghosts: bool,
    /// Whether idle time goes to the other frames.
    pub renders_ahead: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// `None` looks through the scene's camera, whose picture is fitted into `size`.
    pub lens: Option<Lens>,
    pub size: [u32; 2],
}

/// 8-bit sRGB.
pub struct Image {
    pub size: [u32; 2],
    pub rgb: Vec<u8>,
}

#[derive(Clone)]
pub struct Shown {
    pub image: Arc<Image>,
    pub frame: u32,
    pub revision: u64,
    /// Its share of the full width.
    pub scale: f64,
    pub is_finished: bool,
}

/// All that the worker has found out.
#[derive(Clone, Default)]
pub struct News {
    /// Of the last evaluation that succeeded, playback aside.
    pub snapshot: Option<Arc<Snapshot>>,
    pub shown: Option<Shown>,
    pub error: Option<Arc<Diagnostic>>,
    pub warnings: Arc<[Diagnostic]>,
    /// The files that were looked for before the error, with their times then. Their coming or changing may mend it.
    pub sought: Arc<[(PathBuf, Option<SystemTime>)]>,
    /// Where a long evaluation has got to.
    pub evaluating: Option<Location>,
    /// The subject's place in a run of frames.
    pub path: Arc<[(u32, DVec3)]>,
    pub ghosts: Arc<[Ghost]>,
    /// The frames that are rendered ahead, rising.
    pub ready: Arc<[u32]>,
    /// Whether the newest wish has yet to get a picture or an error.
    pub is_behind: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Task {
    Evaluating,
    Drafting,
    /// Work that any new wish makes pointless.
    Refining,
}

#[derive(Default)]
struct Desk {
    /// One that the worker has yet to take.
    wish: Option<Wish>,
    click: Option<(DVec3, DVec3)>,
    pick: Option<Pick>,
    task: Option<(Task, Instant, Cancel)>,
    has_new_text: bool,
    is_stopped: bool,
    is_closed: bool,
    news: News,
}

struct Shared {
    desk: Mutex<Desk>,
    bell: Condvar,
    on_news: Box<dyn Fn() + Send + Sync>,
}

pub struct Preview {
    shared: Arc<Shared>,
    last: Option<Wish>,
}

/// When a file was last changed, if it is there.
pub fn stamped(path: PathBuf) -> (PathBuf, Option<SystemTime>) {
    let time = path.metadata().and_then(|it| it.modified()).ok();
    (path, time)
}

/// As `kinora render` samples by default.
pub fn finished([width, height]: [u32; 2]) -> Options {
    Options { antialias: Some(Antialias { jitter: 0.0, ..Antialias::default() }), ..Options::new(width, height) }
}

impl Image {
    pub fn of(picture: &Picture, quantiser: &mut Quantiser) -> Self {
        Self {
            size: [picture.width, picture.height],
            rgb: quantiser.quantise(picture, &Format::new(ImageKind::Ppm)).bytes,
        }
    }
}

impl Wish {
    /// Whether the two have the same film to show.
    fn has_frames_of(&self, other: &Self) -> bool {
        (self.version.revision, self.film, self.view) == (other.version.revision, other.film, other.view)
    }

    fn is_like(&self, other: &Self) -> bool {
        let rest = |it: &Self| (it.playback.ok_or(it.frame), it.subject, it.wants_ghosts, it.renders_ahead);
        self.has_frames_of(other) && rest(self) == rest(other)
    }
}

impl Shared {
    fn desk(&self) -> MutexGuard<'_, Desk> {
        self.desk.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn tell(&self, change: impl FnOnce(&mut News)) {
        change(&mut self.desk().news);
        (self.on_news)();
    }
}

impl Desk {
    fn interrupt(&self) {
        let Some((task, began, cancel)) = &self.task else { return };
        let is_pointless = match task {
            _ if self.is_closed || self.is_stopped => true,
            Task::Evaluating => self.has_new_text && began.elapsed() > PATIENCE,
            Task::Drafting => self.wish.is_some() && began.elapsed() > PATIENCE,
            Task::Refining => self.wish.is_some() || self.click.is_some(),
        };
        if is_pointless {
            cancel.set();
        }
    }
}

impl Preview {
    /// `on_news` is called from the worker's thread.
    pub fn new(usual: Setup, on_news: impl Fn() + Send + Sync + 'static) -> Self {
        kinora_film::start_threads(None);
        let shared = Arc::new(Shared { desk: Mutex::default(), bell: Condvar::new(), on_news: Box::new(on_news) });
        let theirs = shared.clone();
        let thread = std::thread::Builder::new().name("preview".into()).stack_size(STACK_BYTES);
        thread.spawn(move || worker::run(theirs, usual)).expect("the system has a thread to spare");
        Self { shared, last: None }
    }

    /// Cheap if nothing has changed. Call it now and then while [`News::is_behind`], so that stale work is dropped.
    pub fn ask(&mut self, wish: Wish) {
        let mut desk = self.shared.desk();
        if self.last.as_ref().is_none_or(|last| !last.is_like(&wish)) {
            let has_new_text = self.last.as_ref().is_none_or(|last| last.version.revision != wish.version.revision);
            desk.has_new_text |= has_new_text;
            desk.is_stopped &= !has_new_text;
            desk.news.is_behind = !desk.is_stopped;
            (desk.wish, self.last) = (Some(wish.clone()), Some(wish));
            self.shared.bell.notify_one();
        }
        desk.interrupt();
    }

    /// Asks what lies on a ray. The answer comes from [`Self::take_pick`].
    pub fn click(&self, ray: (DVec3, DVec3)) {
        let mut desk = self.shared.desk();
        desk.click = Some(ray);
        desk.interrupt();
        self.shared.bell.notify_one();
    }

    pub fn take_pick(&self) -> Option<Pick> {
        self.shared.desk().pick.take()
    }

    /// Stops all work until the text changes.
    pub fn stop(&self) {
        let mut desk = self.shared.desk();
        (desk.is_stopped, desk.news.is_behind) = (true, false);
        desk.interrupt();
    }

    pub fn news(&self) -> News {
        self.shared.desk().news.clone()
    }
}

impl Drop for Preview {
    fn drop(&mut self) {
        let mut desk = self.shared.desk();
        desk.is_closed = true;
        desk.interrupt();
        self.shared.bell.notify_one();
    }
}
