//! The files that a scene writes, and the rules on where it may.
//!
//! Writes go to memory, where the scene reads them back, and are saved from there. So jobs that run side by side do
//! not see each other's files. A film also does not see the state that an earlier run of it left on disk: such a file
//! is *rewound*, to what was there before the scene first wrote it.

use super::identity::{FileVersion, is_same_file, resolved};
use super::record::{self, Record};
use super::save::{self, Notice, Usage};
use crate::setup::{Clock, Setup};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// The most bytes of saved files to keep in memory. Past it, the oldest are dropped and read from disk.
const MAX_SAVED_BYTES: usize = 256 << 20;

/// The files that a scene has written or looked for, as the scene sees them.
#[derive(Default)]
pub struct Outputs {
    working: PathBuf,
    scene: PathBuf,
    writable: Vec<PathBuf>,
    /// The files that the job takes its settings or its sound from.
    protected: Vec<PathBuf>,
    /// The resolved form of each path that the scene has used.
    real_paths: FxHashMap<PathBuf, PathBuf>,
    /// The written paths by their lower case, since a listing of their folder may not show them.
    lower_case: FxHashMap<String, PathBuf>,
    /// The entry of each resolved path.
    entries: FxHashMap<PathBuf, Entry>,
    unsaved: BTreeSet<PathBuf>,
    /// The bytes of saved files that may still be in memory.
    saved_bytes: usize,
    /// Files that have proved to be state, although their records do not say so.
    to_rewind: FxHashSet<PathBuf>,
    /// Each file that has been rewound, with the backup that it starts from, if any.
    originals: FxHashMap<PathBuf, Option<PathBuf>>,
    /// Whether leftover state is rewound. It is cleared once the scene has failed without the files of its earlier
    /// runs.
    rewinds: bool,
    /// The number of the frame, or `None` in a still.
    frame: Option<i64>,
    /// The resolved path of each open file, by its number.
    open: FxHashMap<u32, PathBuf>,
    opened: u32,
    /// What each file that this frame has written held before, by resolved path.
    before_frame: FxHashMap<PathBuf, Before>,
    /// The first frame that saw a leftover file which the film then went on to write.
    pub stale_since: Option<i64>,
    /// The files written in this frame.
    pub paths: BTreeSet<PathBuf>,
    /// The bytes written in this frame.
    pub bytes: u64,
    /// While this is set, what is written lasts only until the evaluation ends.
    pub is_provisional: bool,
    /// While this is set, all writes are provisional, wherever in the scene they are made.
    pub keeps_no_writes: bool,
    /// What the scene saw at each resolved path before it wrote there provisionally.
    before_provisional: FxHashMap<PathBuf, View>,
}

/// What the scene sees at one path, and what it has done there since the film's start.
#[derive(Default)]
struct Entry {
    view: View,
    /// Whether a file has been found there and its record has been looked for.
    is_checked: bool,
    /// Whether an earlier run of this scene left the file on disk.
    is_leftover: bool,
    is_rewound: bool,
    /// The first frame that read or tested for the file before it was written.
    first_look: Option<i64>,
    /// The first and the last frame that wrote it.
    writes: Option<[i64; 2]>,
    usage: Usage,
    withheld: Option<&'static str>,
    /// The fingerprint and the version of what was saved last.
    saved: (Option<u64>, Option<FileVersion>),
}

enum Before {
    Replaced(View),
    /// The file was only appended to, from this length.
    Length(usize),
}

#[derive(Clone, Default)]
enum View {
    #[default]
    Disk,
    Absent,
    Memory(Vec<u8>),
}

impl Entry {
    /// Returns the backup that the file now starts from, if any.
    fn rewind(&mut self, path: &Path, record: &Record) -> Option<PathBuf> {
        let original = record.original_of(path);
        self.view = original.as_ref().and_then(|backup| fs::read(backup).ok()).map_or(View::Absent, View::Memory);
        self.is_rewound = true;
        original
    }
}

/// What a scene finds when it looks at a path.
pub struct Visibility {
    pub exists: bool,
    /// Whether this frame has written the file.
    pub is_own: bool,
    /// Whether an earlier run of the scene wrote it.
    pub is_leftover: bool,
}

impl Outputs {
    /// Starts with no files. Relative names start from `working`, and the scene may write in the `writable` folders.
    pub fn new(working: &Path, scene: PathBuf, writable: Vec<PathBuf>, setup: &Setup) -> Self {
        let default_settings = std::env::var_os("POVINI").map(PathBuf::from).into_iter().chain(["povray.ini".into()]);
        let protected = default_settings.chain(setup.protected_files.iter().cloned());
        Self {
            working: working.to_owned(),
            scene,
            writable,
            protected: protected.map(|path| setup.working_folder.join(path)).collect(),
            rewinds: true,
            ..Self::default()
        }
    }

    pub fn start_frame(&mut self, clock: &Clock) {
        self.frame = (clock.initial_frame != clock.final_frame).then_some(clock.frame_number);
        self.open.clear();
        self.before_frame.clear();
        self.paths.clear();
        (self.opened, self.bytes) = (0, 0);
        self.is_provisional = clock.is_outgoing();
        self.before_provisional.clear();
    }

    /// Puts back what the evaluation that has just ended wrote provisionally.
    pub fn undo_provisional(&mut self) {
        for (real, view) in self.before_provisional.drain() {
            self.entries.entry(real).or_default().view = view;
        }
    }

    /// Forgets all that the frames so far have written or seen. Without `rewinds`, leftover state is seen as it is.
    pub fn start_film(&mut self, rewinds: bool) {
        self.real_paths.clear();
        self.lower_case.clear();
        self.entries.clear();
        self.unsaved.clear();
        self.originals.retain(|_, _| rewinds);
        (self.rewinds, self.saved_bytes, self.stale_since) = (rewinds, 0, None);
    }

    /// Forgets all that has been written, and sees these files as `film` did when its present frame began.
    pub fn start_beside<'a>(&mut self, film: &Self, paths: impl Iterator<Item = &'a PathBuf>) {
        self.start_film(film.rewinds);
        for (path, real) in paths.filter_map(|path| film.real_paths.get_key_value(path)) {
            let view = match (film.before_frame.get(real), film.entries.get(real).map(|entry| &entry.view)) {
                (Some(Before::Length(length)), Some(View::Memory(bytes))) => {
                    View::Memory(bytes.get(..*length).unwrap_or_default().into())
                }
                (Some(Before::Replaced(view)), _) | (_, Some(view)) => view.clone(),
                _ => continue,
            };
            self.real_paths.insert(path.clone(), real.clone());
            self.entries.insert(real.clone(), Entry { view, is_checked: true, is_rewound: true, ..Entry::default() });
        }
    }

    /// Whether the scene has looked in vain for a file that an earlier run left, and has not written it since.
    pub fn hides_leftovers(&self) -> bool {
        self.entries.values().any(|entry| matches!(entry.view, View::Absent))
    }

    /// Returns the file that holds what the film found at `path` before it wrote there.
    pub fn starting_file(&self, path: &Path) -> Option<PathBuf> {
        let original = self.originals.get(&resolved(path)).cloned();
        original.unwrap_or_else(|| Some(path.to_owned())).filter(|path| path.is_file())
    }

    fn entry(&self, path: &Path) -> Option<&Entry> {
        self.entries.get(self.real_paths.get(path)?)
    }

    pub fn in_memory(&self, path: &Path) -> Option<&[u8]> {
        if let View::Memory(bytes) = &self.entry(path)?.view { Some(bytes) } else { None }
    }

    /// Returns the written file whose path differs from this one only in its capitals.
    pub fn in_any_case(&self, path: &Path) -> Option<PathBuf> {
        self.lower_case.get(&path.to_string_lossy().to_lowercase()).cloned()
    }

    /// Notes that the scene reads or tests for a path, and rewinds the file there if it is leftover state.
    pub fn look(&mut self, path: &Path) -> Visibility {
        let is_on_disk = path.is_file();
        let Some(frame) = self.frame else {
            return Visibility { exists: is_on_disk || self.written_in_still(path), is_own: false, is_leftover: false };
        };
        let real = self.real_paths.entry(path.to_owned()).or_insert_with(|| resolved(path));
        let entry = self.entries.entry(real.clone()).or_default();
        if entry.writes.is_none() {
            entry.first_look.get_or_insert(frame);
            if is_on_disk
                && !std::mem::replace(&mut entry.is_checked, true)
                && let Some(record) = leftover(real, &self.scene)
            {
                entry.is_leftover = true;
                if self.rewinds && (record.is_state || self.to_rewind.contains(real)) {
                    self.originals.insert(real.clone(), entry.rewind(real, &record));
                }
            }
        }
        let exists = match entry.view {
            View::Disk => is_on_disk,
            View::Absent => false,
            View::Memory(_) => true,
        };
        Visibility {
            exists,
            is_own: entry.writes.is_some_and(|[_, last]| last == frame),
            is_leftover: entry.is_leftover,
        }
    }

    /// Whether a still has written this file. One that has written nothing is spared the work of resolving its paths.
    fn written_in_still(&mut self, path: &Path) -> bool {
        if !self.entries.is_empty() {
            self.real_paths.entry(path.to_owned()).or_insert_with(|| resolved(path));
        }
        self.in_memory(path).is_some()
    }

    /// Opens a file in memory, emptied unless `append` is set, and returns the number that [`Self::write`] takes.
    pub fn open(&mut self, name: &str, append: bool) -> io::Result<u32> {
        let path = self.working.join(name);
        let real = self.permitted(&path)?;
        let (entry, frame) = (self.entries.entry(real.clone()).or_default(), self.frame.unwrap_or(0));
        if entry.writes.is_none() {
            entry.usage.needs_original = self.frame.is_some() && (append || entry.first_look.is_some());
            let is_protected = self.protected.iter().any(|file| is_same_file(file, &real) || resolved(file) == real);
            entry.withheld = save::hazard(&path, &[]).or(is_protected.then_some("it is one of the job's inputs"));
            if self.rewinds
                && entry.usage.needs_original
                && !entry.is_rewound
                && let Some(record) = leftover(&real, &self.scene)
            {
                self.originals.insert(real.clone(), entry.rewind(&real, &record));
                if let Some(look) = entry.first_look.filter(|_| entry.is_checked) {
                    self.to_rewind.insert(real.clone());
                    self.stale_since = Some(self.stale_since.map_or(look, |earlier| earlier.min(look)));
                }
            }
        }
        if self.is_provisional || self.keeps_no_writes {
            // A file that a frame starts afresh holds only an earlier run's state, which its other moments must not see.
            let starts_afresh = self.keeps_no_writes && entry.writes.is_none() && !entry.usage.needs_original;
            let before = || if starts_afresh { View::Absent } else { entry.view.clone() };
            self.before_provisional.entry(real.clone()).or_insert_with(before);
        }
        let first = entry.writes.map_or(frame, |[first, _]| first);
        entry.writes = Some([first, frame]);
        // A file that one frame looks for and then makes, and that no other frame changes, is a cache.
        entry.usage.is_state |= entry.first_look.is_some_and(|look| look != frame);
        let (before, bytes) = match std::mem::take(&mut entry.view) {
            View::Memory(bytes) if append => (Before::Length(bytes.len()), bytes),
            View::Disk if append && real.exists() => (Before::Replaced(View::Disk), fs::read(&real)?),
            view => (Before::Replaced(view), Vec::new()),
        };
        entry.view = View::Memory(bytes);
        self.before_frame.entry(real.clone()).or_insert(before);
        self.lower_case.insert(path.to_string_lossy().to_lowercase(), path.clone());
        self.real_paths.insert(path.clone(), real.clone());
        self.paths.insert(path);
        self.unsaved.insert(real.clone());
        self.opened += 1;
        self.open.insert(self.opened, real);
        Ok(self.opened)
    }

    pub fn write(&mut self, number: u32, bytes: &[u8]) -> io::Result<()> {
        self.bytes += bytes.len() as u64;
        match self.open.get(&number).and_then(|path| self.entries.get_mut(path)) {
            Some(Entry { view: View::Memory(contents), .. }) => contents.extend_from_slice(bytes),
            _ => return Err(io::Error::other("it has been closed")),
        }
        Ok(())
    }

    pub fn close(&mut self, number: u32) {
        self.open.remove(&number);
    }

    /// Keeps the files of an interrupted frame off the disk, since they may be half written.
    pub fn abandon_frame(&mut self) {
        for real in self.paths.iter().filter_map(|path| self.real_paths.get(path)) {
            self.unsaved.remove(real);
        }
    }

    /// Saves the files that have changed since they were last saved, and tells of backups and withheld files.
    pub fn save(&mut self, warn: impl Fn(String)) -> Result<(), (PathBuf, io::Error)> {
        let (scene, working) = (record::scene_number(&self.scene), resolved(&self.working));
        while let Some(path) = self.unsaved.pop_first() {
            let Some(entry) = self.entries.get_mut(&path) else { continue };
            let View::Memory(bytes) = &entry.view else { continue };
            let shown = |path: &Path| path.strip_prefix(&working).unwrap_or(path).to_owned();
            let notice = match entry.withheld {
                Some(reason) => Some(Notice::Withheld(reason)),
                None => save::save(&path, bytes, scene, entry.usage, &mut entry.saved.0)
                    .map_err(|why| (shown(&path), why))?,
            };
            let notice = match notice {
                Some(Notice::Withheld(reason)) => {
                    entry.withheld = Some(reason);
                    warn(Notice::Withheld(reason).describe(&shown(&path)));
                    continue;
                }
                Some(Notice::BackedUp(backup)) => Some(Notice::BackedUp(shown(&backup))),
                None => None,
            };
            if let Some(notice) = notice {
                warn(notice.describe(&shown(&path)));
            }
            entry.saved.1 = FileVersion::of(&path);
            self.saved_bytes += bytes.len();
            if self.frame.is_none() {
                entry.view = View::Disk;
            }
        }
        if self.saved_bytes > MAX_SAVED_BYTES {
            self.free_memory();
        }
        Ok(())
    }

    /// Keeps the newest saved files, in half of the room that is allowed.
    fn free_memory(&mut self) {
        let is_saved = |entry: &&mut Entry| entry.saved.1.is_some() && entry.withheld.is_none();
        let mut saved: Vec<_> = self.entries.values_mut().filter(is_saved).collect();
        saved.sort_by_key(|entry| std::cmp::Reverse(entry.writes.map(|[_, last]| last)));
        self.saved_bytes = 0;
        for entry in saved {
            match &entry.view {
                View::Memory(bytes) if self.saved_bytes + bytes.len() <= MAX_SAVED_BYTES / 2 => {
                    self.saved_bytes += bytes.len();
                }
                _ => entry.view = View::Disk,
            }
        }
    }

    /// Lets the scene see saved files that something other than a scene, such as a shell-out, has changed since.
    pub fn follow_edits(&mut self) {
        for (path, entry) in &mut self.entries {
            if entry.saved.1.is_some_and(|saved| Some(saved) != FileVersion::of(path)) && Record::of(path).is_none() {
                (entry.view, entry.saved) = (View::Disk, (None, None));
            }
        }
    }

    /// Returns the resolved path, if the scene may write there.
    fn permitted(&self, path: &Path) -> io::Result<PathBuf> {
        // The folder has to exist, as in POV-Ray.
        Path::new(".").join(path).parent().map(fs::canonicalize).transpose()?;
        let real = resolved(path);
        let roots = self.writable.iter().filter_map(|folder| Path::new(".").join(folder).canonicalize().ok());
        let below: Vec<&Path> = roots.filter_map(|root| real.strip_prefix(root).ok()).collect();
        let is_hidden = |path: &&Path| path.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
        let refusal = if below.is_empty() {
            "a scene may write only inside its own folder, the working folder and the output folder"
        } else if below.iter().all(is_hidden) {
            "a scene may not write hidden files"
        } else if fs::symlink_metadata(&real).is_ok_and(|metadata| !metadata.is_file()) {
            "it is not a regular file"
        } else if is_same_file(&self.scene, &real) {
            "it is the scene file itself"
        } else {
            return Ok(real);
        };
        Err(io::Error::other(refusal))
    }
}

/// Returns the record of a file that an earlier run of this scene has left.
fn leftover(path: &Path, scene: &Path) -> Option<Record> {
    let _lock = record::lock(path);
    Record::of(path).filter(|record| record.scene == record::scene_number(scene))
}
