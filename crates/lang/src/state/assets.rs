//! The files that a frame has read, and a cache of what has been made of them.

use crate::files::{Contents, FileRead, Files, Found, ReadError};
use crate::setup::{Clock, Setup};
use kinora_base::{Digest, Shared};
use kinora_field::NoiseSettings;
use kinora_scene::{Object, Volume};
use rustc_hash::{FxHashMap, FxHashSet};
use std::any::{Any, TypeId};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const FRAMES_TO_KEEP: u32 = 2;
/// The cache is swept after this many additions plus an eighth of its size, so a sweep costs little for each.
const MIN_SWEEP_INTERVAL: usize = 64;

/// A name that a scene has asked for, and the extensions that may complete it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct FileQuery {
    pub name: Arc<str>,
    pub extensions: Vec<String>,
    /// What is put before the name for a first try.
    pub folder: Option<Arc<str>>,
    /// Where the file lies, if the scene's folders are not to be searched.
    pub fixed_path: Option<Arc<FixedPath>>,
}

#[derive(PartialEq, Eq, Hash)]
pub enum FixedPath {
    /// The path of a model or a drawing, and its reference to a file in its own folder.
    Beside(PathBuf, String),
    /// The path of an installed font.
    Installed(PathBuf),
}

/// A request for a file and its result, which reused work is checked against.
#[derive(Clone)]
pub struct FileDependency {
    pub query: FileQuery,
    pub found: Option<Found>,
    /// The file's digest, or `None` if only its existence mattered.
    pub digest: Option<Digest>,
    /// Whether it was read as text.
    pub is_source: bool,
}

/// The files of a job, and the values that have been decoded from them or worked out at some cost.
pub struct Assets {
    pub files: Files,
    pub in_frame: InFrame,
    cache: FxHashMap<(Digest, TypeId), CacheEntry>,
    added_since_sweep: usize,
    /// The number of frames that have been started.
    frame: u32,
}

/// What is known of the files during one frame.
#[derive(Default)]
pub struct InFrame {
    /// The results of searches. They hold until the frame writes a file, and so do the digests.
    lookups: FxHashMap<FileQuery, Option<Found>>,
    digests: FxHashMap<PathBuf, Digest>,
    /// The epoch in which a request for a file's existence (false) or content (true) was last logged.
    pub logged: FxHashMap<(FileQuery, bool), u32>,
    read: Vec<FileRead>,
    listed: FxHashSet<(Arc<str>, Digest)>,
    /// The last object that `trace` or `inside` asked about, which spares digesting it again.
    pub last_volume: Option<(Shared<Object>, NoiseSettings, Shared<Volume>)>,
}

impl Assets {
    pub fn new(scene: &Path, setup: &Setup) -> Self {
        let (in_frame, cache) = Default::default();
        Self { files: Files::new(scene, setup), in_frame, cache, added_since_sweep: 0, frame: 0 }
    }

    pub fn start_frame(&mut self, clock: &Clock) {
        self.frame += 1;
        self.in_frame = InFrame::default();
        self.files.start_frame(clock);
    }

    /// Returns the files read and written.
    pub fn finish_frame(&mut self) -> (Vec<FileRead>, Vec<PathBuf>) {
        self.cache.retain(|_, entry| self.frame - entry.last_used < FRAMES_TO_KEEP);
        let written = Vec::from_iter(std::mem::take(&mut self.files.outputs.paths));
        (std::mem::take(&mut self.in_frame.read), written)
    }

    pub fn forget_lookups(&mut self) {
        self.in_frame.lookups.clear();
        self.in_frame.digests.clear();
        self.files.listings.forget();
    }

    pub fn find(&mut self, query: &FileQuery) -> Option<Found> {
        let find = || {
            match query.fixed_path.as_deref() {
                Some(FixedPath::Beside(first, reference)) => return self.files.find_beside(first, reference),
                Some(FixedPath::Installed(path)) => return self.files.find_font(path),
                None => {}
            }
            let folder = query.folder.as_ref().filter(|_| Path::new(&*query.name).is_relative());
            let within =
                folder.and_then(|folder| self.files.find(&format!("{folder}{}", query.name), &query.extensions));
            within
                .filter(|found| matches!(found, Found::File { .. }))
                .or_else(|| self.files.find(&query.name, &query.extensions))
        };
        self.in_frame.lookups.entry(query.clone()).or_insert_with(find).clone()
    }

    pub fn known_digest(&mut self, found: &Found) -> Option<Digest> {
        let digest = self.in_frame.digests.get(&*found.path()).copied().or_else(|| self.files.known_digest(found))?;
        self.in_frame.digests.insert(found.path().into_owned(), digest);
        Some(digest)
    }

    pub fn read(&mut self, found: &Found) -> std::result::Result<(Contents, Digest), ReadError> {
        let (contents, digest) = self.files.read(found)?;
        self.in_frame.digests.insert(found.path().into_owned(), digest);
        Ok((contents, digest))
    }

    pub fn list(&mut self, name: &Arc<str>, found: &Found, digest: Digest, is_source: bool) {
        if self.in_frame.listed.insert((name.clone(), digest)) {
            let path = if let Found::File { path, .. } = found { Some(path.clone()) } else { None };
            let is_own_output = path.as_ref().is_some_and(|path| self.files.emptied.contains(path));
            self.in_frame.read.push(FileRead { name: name.to_string(), path, digest, is_source, is_own_output });
        }
    }

    pub fn cached<T: Clone + 'static>(&mut self, key: Digest) -> Option<T> {
        let entry = self.cache.get_mut(&(key, TypeId::of::<T>()))?;
        entry.last_used = self.frame;
        entry.value.downcast_ref().cloned()
    }

    pub fn keep<T: Send + 'static>(&mut self, key: Digest, value: T, is_wanted: impl FnMut() -> bool + Send + 'static) {
        self.added_since_sweep += 1;
        if self.added_since_sweep > MIN_SWEEP_INTERVAL + self.cache.len() / 8 {
            self.cache.retain(|_, entry| (entry.is_wanted)());
            self.added_since_sweep = 0;
        }
        let entry = CacheEntry { value: Box::new(value), last_used: self.frame, is_wanted: Box::new(is_wanted) };
        self.cache.insert((key, TypeId::of::<T>()), entry);
    }

    /// Whether the request would come out the same now.
    pub fn is_current(&mut self, dependency: &FileDependency) -> bool {
        let is_found_alike = self.find(&dependency.query) == dependency.found;
        let mut digest_of = |found| self.known_digest(found).or_else(|| Some(self.read(found).ok()?.1));
        is_found_alike
            && (dependency.digest.is_none() || dependency.found.as_ref().and_then(&mut digest_of) == dependency.digest)
    }
}

struct CacheEntry {
    value: Box<dyn Any + Send>,
    /// The number of the last frame that asked for the value.
    last_used: u32,
    is_wanted: Box<dyn FnMut() -> bool + Send>,
}
