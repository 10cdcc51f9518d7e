//! One open scene: its text, what is selected, the playhead and the view. Nothing here draws.

pub mod additions;
mod cues;
mod entry;
mod evaluated;
mod following;
mod key_clipboard;
mod key_moves;
mod keys;
mod looks;
pub mod objects;
mod properties;
mod ripple;
mod row;
mod seconds;
mod selection;
mod shared;
mod shot_list;
mod shots;
mod time;
mod timing;
mod transforms;
mod visibility;

pub use entry::{Component, Entry, value_at, with_component};
pub use evaluated::Evaluated;
pub use following::{Aim, can_be_subject};
pub use key_moves::HeldKeys;
pub use keys::key_numbers;
pub use properties::Change;
pub use row::{KeyId, Row};
pub use shared::{kind_of, transform_rows};
pub use shot_list::ShotList;
pub use transforms::Grip;

use crate::document::{BlockId, Document, Version};
use crate::preview::{Display, Playback, Preview, Request, Snapshot, Status, View};
use crate::viewpoint::{Orbit, Viewpoint};
use kinora_base::Aabb;
use kinora_film::ini::IniFilm;
use kinora_syntax::{Edit, SyntaxTree};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Instant, SystemTime};

/// A value that changes whenever the text, the list of files or the snapshot does.
#[derive(Clone, Copy, PartialEq)]
pub struct Generation(u64, usize, Option<(u64, u32)>);

/// All that the editor knows of one open scene.
pub struct Session {
    /// The text.
    pub document: Document,
    /// The INI file that gives the film its frames and its clock, if any.
    pub ini: Option<IniFilm>,
    /// The thread that evaluates and renders it.
    pub preview: Preview,
    /// The preview's status as of the last [`Self::poll`].
    pub status: Status,
    /// The active block, which is the one of the selected blocks that the inspector shows. [`Self::select`] sets it.
    pub selection: Option<BlockId>,
    selected: FxHashSet<BlockId>,
    /// A number that grows whenever other blocks are selected.
    selection_revision: u64,
    copied_objects: Option<String>,
    /// Text that has yet to go to the system's clipboard. The window reports Ctrl+V only while that holds some.
    pub for_clipboard: Option<String>,
    /// How the viewport shows the scene.
    pub display: Display,
    hidden_before_solo: Option<Arc<FxHashSet<BlockId>>>,
    /// Whether the click that the preview is tracing adds to the selection.
    pub click_extends: bool,
    /// The text that the selected key's numbers refer to.
    followed: Arc<Version>,
    /// The active key, which is the one of the selected keys that the inspector shows.
    pub key: Option<KeyId>,
    /// The frame at the playhead, counted from 1.
    pub frame: u32,
    /// The playback, while the film plays.
    pub playback: Option<Playback>,
    /// Whether playback starts again at the end.
    pub loops: bool,
    /// Whether changes are keyed at the playhead.
    pub auto_key: bool,
    /// Whether the selection's motion path is shown.
    pub shows_path: bool,
    /// Whether the selection's onion skins are shown.
    pub shows_onion_skins: bool,
    /// The free view. Without one, the viewport looks through the scene's camera.
    pub orbit: Option<Orbit>,
    /// The viewport's size in pixels.
    pub size: [u32; 2],
    /// The last notice for the status bar, and when it was given.
    pub notice: Option<(String, Instant)>,
    /// Whether that notice says that something has gone well, and is no warning.
    pub is_confirmation: bool,
    /// The times of the other files that the scene reads.
    stamps: FxHashMap<PathBuf, Option<SystemTime>>,
    time: time::TimeState,
}

impl Session {
    /// Starts at the first frame, with nothing selected.
    pub fn new(document: Document, preview: Preview) -> Self {
        Self {
            followed: document.version().clone(),
            document,
            ini: None,
            preview,
            status: Status::default(),
            selection: None,
            selected: FxHashSet::default(),
            selection_revision: 0,
            copied_objects: None,
            for_clipboard: None,
            display: Display::default(),
            hidden_before_solo: None,
            click_extends: false,
            key: None,
            frame: 1,
            playback: None,
            loops: true,
            auto_key: false,
            shows_path: true,
            shows_onion_skins: false,
            orbit: None,
            size: [640, 360],
            notice: None,
            is_confirmation: false,
            stamps: FxHashMap::default(),
            time: Default::default(),
        }
    }

    /// Takes in what the preview has found out, and moves the playhead.
    pub fn poll(&mut self) {
        let old = std::mem::replace(&mut self.status, self.preview.status()).snapshot;
        let new = self.status.snapshot.iter().filter(|new| old.as_ref().is_none_or(|old| !Arc::ptr_eq(old, new)));
        for include in new.flat_map(|snapshot| &snapshot.includes) {
            self.document.adopt(include);
        }
        self.follow_cut(old.as_deref());
        if let Some(pick) = self.preview.take_pick() {
            self.select_pick(&pick);
        }
        self.take_overview();
        self.advance_playhead();
        self.follow_edits();
    }

    /// Tells the preview what to show.
    pub fn update_preview(&mut self, renders_ahead: bool) {
        self.preview.submit(Request {
            version: self.document.version().clone(),
            film: self.film(),
            timeline: self.shots().timeline.clone(),
            frame: self.frame,
            playback: self.playback,
            view: View { viewpoint: self.orbit.and(self.viewpoint()), size: self.size },
            display: self.display.clone(),
            subject: self.selection.filter(|_| (self.shows_path && !self.is_walker_active()) || self.shows_onion_skins),
            wants_onion_skins: self.shows_onion_skins,
            renders_ahead,
        });
    }

    /// Notices changes that other programs make to the scene, its includes and its images.
    pub fn check_disk(&mut self) {
        self.document.check_disk();
        let looked_for = || self.status.error.iter().flat_map(|_| &*self.status.looked_for);
        let read = self.snapshot().into_iter().flat_map(|snapshot| snapshot.files_read());
        let others =
            read.chain(looked_for().map(|(path, _)| path)).filter(|path| self.document.file_at(path).is_none());
        let stamps: FxHashMap<_, _> = others.cloned().map(crate::preview::with_mtime).collect();
        let unseen = looked_for().filter(|(path, _)| !self.stamps.contains_key(path)).map(|(path, time)| (path, time));
        if self.stamps.iter().chain(unseen).any(|(path, old)| stamps.get(path).is_some_and(|new| new != old)) {
            self.document.touch();
        }
        self.stamps = stamps;
    }

    /// Shows a notice in the status bar.
    pub fn notify(&mut self, notice: impl Into<String>) {
        (self.notice, self.is_confirmation) = (Some((notice.into(), Instant::now())), false);
    }

    /// Shows in the status bar that something has gone well.
    pub fn confirm(&mut self, notice: impl Into<String>) {
        self.notify(notice);
        self.is_confirmation = true;
    }

    /// Returns the last frame that was evaluated without error.
    pub fn snapshot(&self) -> Option<&Snapshot> {
        self.status.snapshot.as_deref()
    }

    /// Returns the key under which lists that are made from the scene are cached.
    pub fn generation(&self) -> Generation {
        let snapshot = self.snapshot().map(|snapshot| (snapshot.revision, snapshot.frame));
        Generation(self.document.revision(), self.document.sources().count(), snapshot)
    }

    /// Makes the edits that `make` finds in a file's text. With `None` from it, nothing changes and the user is told.
    pub fn edit(&mut self, label: &str, file: usize, make: impl FnOnce(&SyntaxTree) -> Option<Vec<Edit>>) -> bool {
        let edits = make(self.document.tree(file));
        let result = edits.map(|edits| self.document.edit(label, file, edits));
        self.report(label, result)
    }

    /// Like [`Self::edit`], but always starts from the text as it was when the drag began. Call it on every frame of a
    /// drag, with the whole change so far.
    pub fn drag(&mut self, label: &str, file: usize, make: impl FnOnce(&SyntaxTree) -> Option<Vec<Edit>>) -> bool {
        let base = self.document.before(label, file);
        let result = make(&base.tree).map(|edits| self.document.edit_from(label, file, &base, edits));
        self.report(label, result)
    }

    fn report(&mut self, label: &str, result: Option<Result<(), String>>) -> bool {
        self.follow_edits();
        let unfit = || Err(format!("{label}: the way this is written does not allow it. Change it in the source."));
        result.unwrap_or_else(unfit).map_err(|error| self.notify(error)).is_ok()
    }

    /// Returns what the viewport looks through.
    pub fn viewpoint(&self) -> Option<Viewpoint> {
        let aspect = f64::from(self.size[0]) / f64::from(self.size[1]);
        self.orbit
            .map(|orbit| orbit.viewpoint(aspect))
            .or(self.snapshot().map(|snapshot| Viewpoint::of(&snapshot.scene.camera)))
    }

    /// Returns the free view, leaving the scene's camera if need be.
    pub fn free_view(&mut self) -> Option<&mut Orbit> {
        let snapshot = self.status.snapshot.as_ref()?;
        Some(
            self.orbit.get_or_insert_with(|| {
                Orbit::from_viewpoint(&Viewpoint::of(&snapshot.scene.camera), snapshot.middle())
            }),
        )
    }

    /// Fits the selection into the view, or else all that has bounds.
    pub fn frame_selection(&mut self) {
        let Some(snapshot) = self.snapshot() else { return };
        let nodes = snapshot.nodes.iter().filter(|node| self.node().is_none() || self.is_selected(node.id));
        let boxes = nodes.flat_map(|node| node.boxes.iter().copied()).filter(|bounds| !bounds.is_unbounded());
        if let Some((bounds, orbit)) = boxes.reduce(Aabb::union).zip(self.free_view()) {
            orbit.frame(bounds);
        }
    }
}
