//! Finding and reading the files that a scene names, and knowing cheaply that they have not changed.

pub mod data;
pub mod identity;
pub mod includes;
mod listings;
pub mod long;
mod output;
mod record;
pub mod save;
pub mod search;
pub mod search_path;
pub mod stand_ins;

pub use listings::similar_file;

use crate::setup::{Clock, Message, Setup, Unsaved};
use identity::FileVersion;
use kinora_base::Digest;
use kinora_cel::sources::Catalogue;
use listings::Listings;
use output::Outputs;
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// A scene beside a file of this name is in a pack: it sees that folder alone, and every name leads into it.
pub const PACK_MARK: &str = "kinora-pack.txt";
/// The folder of a pack that stands for the installed fonts.
const PACKED_FONTS: &str = "_fonts";
/// The largest file that can be read under any limit, since a token's offset has 32 bits.
const MAX_MEGABYTES: u64 = 4095;

/// A file's times are trusted once they are this old. Another edit within the same tick of the file system's clock
/// would leave them as they are, and FAT's tick is the longest.
const CLOCK_TICK: Duration = Duration::from_secs(2);

/// Finds and reads a job's files, and remembers their digests.
pub struct Files {
    /// The folders in the order that they are searched. The first is the working folder.
    folders: Vec<PathBuf>,
    /// The folders of POV-Ray's own include files.
    standard: Vec<PathBuf>,
    largest: u64,
    sink: Arc<dyn Fn(Message) + Send + Sync>,
    known: FxHashMap<PathBuf, KnownDigest>,
    is_pack: bool,
    fonts: Option<Arc<Catalogue>>,
    /// The place in a pack and the path of each file that this frame has found.
    pub found: Vec<(PathBuf, PathBuf)>,
    /// The files that the scene has opened with `write`, in any frame.
    pub emptied: rustc_hash::FxHashSet<PathBuf>,
    pub listings: Listings,
    pub outputs: Outputs,
    pub unsaved: Unsaved,
    /// How far this frame relies on files that earlier frames could have written.
    pub reliance: Reliance,
    /// The search for an `#fopen` that writes, in the text of the film so far.
    pub writers: search::Search,
}

/// The most telling sign that a frame relies on files which earlier frames could have written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reliance {
    /// The frame used only standard files and those that it wrote itself.
    #[default]
    None,
    /// The frame included or loaded another file.
    Assets,
    /// The frame read data, tested for a file or appended to one.
    Data,
    /// The frame looked at a file that an earlier run of the scene wrote.
    Leftovers,
}

/// Where a name has led.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Found {
    File {
        path: PathBuf,
        /// Whether the scene wrote its name with other capitals.
        other_case: bool,
    },
    BuiltIn {
        name: String,
        bytes: &'static [u8],
    },
}

pub enum Contents {
    Bytes(Cow<'static, [u8]>),
    /// A text of this size, which is left on disk for [`long::pieces`].
    LongText(usize),
    /// A long file of NumPy's, which is left on disk so that it may be larger than memory.
    Arrays,
}

#[derive(Debug)]
pub enum ReadError {
    Io(std::io::Error),
    Megabytes(u64),
}

/// A file's digest, good while its version stays the same.
struct KnownDigest {
    version: FileVersion,
    digest: Digest,
}

impl Found {
    /// Returns the name that messages show.
    pub fn path(&self) -> Cow<'_, Path> {
        match self {
            Self::File { path, .. } => path.into(),
            Self::BuiltIn { name, .. } => Path::new("<built in>").join(name).into(),
        }
    }
}

impl Files {
    pub fn new(scene: &Path, setup: &Setup) -> Self {
        let working = &setup.working_folder;
        let own = working.join(scene.parent().unwrap_or(Path::new("")));
        let (mut folders, standard) = (vec![working.clone()], setup.standard_folders.clone());
        let libraries = setup.library_paths.iter().map(|path| working.join(path));
        for folder in libraries.chain([own.clone()]).chain(standard.iter().cloned()) {
            if !folders.contains(&folder) {
                folders.push(folder);
            }
        }
        let is_pack = own.join(PACK_MARK).is_file();
        if is_pack {
            folders = vec![own.clone()];
        }
        let writable =
            [working.clone(), own].into_iter().chain(setup.writable_folders.iter().map(|path| working.join(path)));
        let outputs = Outputs::new(&folders[0], working.join(scene), writable.collect(), setup);
        let largest = setup.limits.file.min(MAX_MEGABYTES) << 20;
        Self {
            folders,
            standard,
            largest,
            sink: setup.sink.clone(),
            known: FxHashMap::default(),
            is_pack,
            fonts: None,
            found: Vec::new(),
            emptied: Default::default(),
            listings: Listings::default(),
            outputs,
            unsaved: setup.unsaved.clone(),
            reliance: Reliance::None,
            writers: search::Search::default(),
        }
    }

    /// Forgets what the last frame found and relied on.
    pub fn start_frame(&mut self, clock: &Clock) {
        self.outputs.start_frame(clock);
        self.listings.forget();
        (self.found, self.reliance) = Default::default();
    }

    pub fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    pub fn is_standard(&self, path: &Path) -> bool {
        self.standard.iter().any(|folder| path.starts_with(folder))
    }

    /// Returns where an `#include` would find a file on disk. Unlike [`Self::find`], it leaves no trace.
    fn locate_include(&self, name: &str) -> Option<PathBuf> {
        let name = self.local(name);
        let names = [format!("{name}.inc"), name];
        let candidates = self.folders.iter().flat_map(|folder| names.iter().rev().map(move |name| (folder, name)));
        candidates.filter_map(|(folder, name)| self.listings.in_any_case(folder, name)).find(|path| path.is_file())
    }

    fn whole_text(&self, path: &Path) -> Option<Cow<'_, [u8]>> {
        let is_readable = |metadata: fs::Metadata| metadata.is_file() && (1..=self.largest).contains(&metadata.len());
        let from_disk = || fs::metadata(path).is_ok_and(is_readable).then(|| fs::read(path).ok())?;
        self.in_memory(path).map(Cow::Borrowed).or_else(|| from_disk().map(Cow::Owned))
    }

    /// Whether the scene finds a file at this path.
    fn look(&mut self, path: &Path) -> bool {
        (self.sink)(Message::Opening(path));
        let look = self.outputs.look(path);
        if look.is_leftover && !look.is_own {
            self.reliance = Reliance::Leftovers;
        } else if look.exists && !look.is_own && !self.is_standard(path) {
            self.reliance = self.reliance.max(Reliance::Assets);
        }
        look.exists || self.unsaved.contains_key(path)
    }

    fn in_memory(&self, path: &Path) -> Option<&[u8]> {
        self.outputs.in_memory(path).or_else(|| self.unsaved.get(path).map(|bytes| &**bytes))
    }

    /// Returns the name as this system and this folder know it.
    fn local(&self, name: &str) -> String {
        let name = portable(name);
        if self.is_pack { place_in_pack(&name).to_string_lossy().into() } else { name }
    }

    /// Opens a file for `#write`, and returns the number that stands for it.
    pub fn open_output(&mut self, name: &str, append: bool) -> std::io::Result<u32> {
        let name = self.local(name);
        let path = self.folders[0].join(&name);
        let is_new = !self.outputs.paths.contains(&path);
        let number = self.outputs.open(&name, append)?;
        if append && is_new {
            self.reliance = self.reliance.max(Reliance::Data);
        }
        if !append {
            self.emptied.insert(path.clone());
        }
        if is_new {
            self.found.push((place_in_pack(&name), path));
        }
        Ok(number)
    }

    /// Finds a file. An exact match anywhere wins over one in other capitals, and any file wins over a built-in one.
    pub fn find(&mut self, name: &str, extensions: &[String]) -> Option<Found> {
        let name = self.local(name);
        let extended = extensions.iter().map(|extension| format!("{name}.{extension}"));
        let names: Vec<String> = std::iter::once(name.clone()).chain(extended).collect();
        let folders = self.folders.clone();
        let candidates = || folders.iter().flat_map(|folder| names.iter().map(move |name| (folder, name)));
        let exact = candidates().map(|(folder, name)| (name, folder.join(name))).find(|(_, path)| self.look(path));
        let other_case = exact.is_none();
        let alike = || {
            candidates().find_map(|(folder, name)| {
                let written = self.outputs.in_any_case(&folder.join(name));
                let path = written.or_else(|| self.listings.in_any_case(folder, name))?;
                self.look(&path).then_some((name, path))
            })
        };
        if let Some((name, path)) = exact.or_else(alike) {
            self.found.push((place_in_pack(name), path.clone()));
            return Some(Found::File { path, other_case });
        }
        names
            .iter()
            .map(|name| name.to_lowercase())
            .find_map(|name| Some(Found::BuiltIn { bytes: built_in(&name)?, name }))
    }

    /// Finds a file in the folder of one that this frame has found, and gives it a place beside that in a pack.
    pub fn find_beside(&mut self, first: &Path, name: &str) -> Option<Found> {
        let place = self.found.iter().rfind(|(_, path)| path == first)?.0.with_file_name(name);
        let mut path = first.with_file_name(name);
        let other_case = !self.look(&path);
        if other_case {
            path = self.listings.in_any_case(first.parent()?, name).filter(|path| self.look(path))?;
        }
        self.found.push((place, path.clone()));
        Some(Found::File { path, other_case })
    }

    /// Returns the system's fonts, or in a pack those that it holds.
    pub fn installed_fonts(&mut self) -> Arc<Catalogue> {
        let packed = self.is_pack.then(|| self.folders[0].join(PACKED_FONTS));
        self.fonts
            .get_or_insert_with(|| packed.map_or_else(Catalogue::of_system, |it| Catalogue::of_folder(&it)))
            .clone()
    }

    /// Finds a file of [`Self::installed_fonts`], and gives it a place in a pack.
    pub fn find_font(&mut self, path: &Path) -> Option<Found> {
        let name = path.file_name().filter(|_| path.is_file())?;
        self.found.push((Path::new(PACKED_FONTS).join(name), path.into()));
        Some(Found::File { path: path.into(), other_case: false })
    }

    /// Returns the digest, if it can be had without reading the file.
    pub fn known_digest(&self, found: &Found) -> Option<Digest> {
        let Found::File { path, .. } = found else { return None };
        let known = self.known.get(path).filter(|_| self.in_memory(path).is_none())?;
        (FileVersion::of(path)? == known.version).then_some(known.digest)
    }

    pub fn read(&mut self, found: &Found) -> Result<(Contents, Digest), ReadError> {
        let path = match found {
            Found::File { path, .. } => path,
            Found::BuiltIn { bytes, .. } => return Ok((Contents::Bytes((*bytes).into()), Digest::of_bytes(bytes))),
        };
        if let Some(bytes) = self.in_memory(path) {
            return Ok((Contents::Bytes(bytes.to_vec().into()), Digest::of_bytes(bytes)));
        }
        let metadata = fs::metadata(path).map_err(ReadError::Io)?;
        if !metadata.is_file() {
            return Err(ReadError::Io(std::io::Error::other("it is not a regular file")));
        }
        if metadata.len() >= long::LONG_FILE
            && identity::has_extension(path, &["npy", "npz"])
            && let Some(version) = FileVersion::from_metadata(&metadata)
        {
            let digest = version.digest_at(path);
            self.known.insert(path.clone(), KnownDigest { version, digest });
            return Ok((Contents::Arrays, digest));
        }
        if metadata.len() > self.largest {
            return Err(ReadError::Megabytes(metadata.len().div_ceil(1 << 20)));
        }
        let is_settled = |version: &FileVersion| version.changed.elapsed().is_ok_and(|age| age > CLOCK_TICK);
        let version = FileVersion::from_metadata(&metadata).filter(is_settled);
        let (contents, digest) = match metadata.len() {
            // The kernel's own files claim to be empty, and some never end.
            0 => (Contents::Bytes(Cow::default()), Digest::of_bytes(&[])),
            size @ long::LONG_FILE.. if let Some(digest) = long::digest(path) => {
                (Contents::LongText(size as usize), digest)
            }
            _ => {
                let bytes = fs::read(path).map_err(ReadError::Io)?;
                let digest = Digest::of_bytes(&bytes);
                (Contents::Bytes(bytes.into()), digest)
            }
        };
        match version {
            Some(version) => self.known.insert(path.clone(), KnownDigest { version, digest }),
            None => self.known.remove(path),
        };
        Ok((contents, digest))
    }
}

/// Converts a name for this system. Scenes written on Windows separate folders with one backslash or two.
fn portable(name: &str) -> String {
    if cfg!(windows) { name.to_owned() } else { name.replace("\\\\", "/").replace('\\', "/") }
}

/// Returns the name, with plain folders in place of all that would lead out of a pack.
fn place_in_pack(name: &str) -> PathBuf {
    let inward = |component| match component {
        Component::Prefix(drive) => {
            Some(drive.as_os_str().to_string_lossy().replace(|letter: char| !letter.is_alphanumeric(), "_").into())
        }
        Component::RootDir => Some("_root".into()),
        Component::ParentDir => Some("_up".into()),
        Component::CurDir => None,
        Component::Normal(part) => Some(part.to_owned()),
    };
    Path::new(name).components().filter_map(inward).collect()
}

/// Returns the include file or font of this lower-case name that kinora has in itself.
pub fn built_in(name: &str) -> Option<&'static [u8]> {
    match name {
        // Keys are part of the language.
        "autoclck.mcr" => Some(b""),
        "timrom.ttf" => Some(dejavu::serif::regular()),
        "cyrvetic.ttf" => Some(dejavu::sans::regular()),
        "crystal.ttf" => Some(dejavu::sans_mono::regular()),
        _ => includes::embedded(name).map(str::as_bytes),
    }
}

/// A file that a frame read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileRead {
    /// The name as the scene wrote it.
    pub name: String,
    /// The file's path, or `None` for a built-in include file or font.
    pub path: Option<PathBuf>,
    /// The digest of the file's contents when it was read, or of the version of a long file of arrays.
    pub digest: Digest,
    /// Whether it was read as the scene language: not an image, font, drawing or the like.
    pub is_source: bool,
    /// Whether the scene had emptied the file by then, so that it read nothing but its own writing.
    pub is_own_output: bool,
}

impl FileRead {
    /// Returns the name and bytes of the built-in file, if the scene found one.
    fn own(&self) -> Option<(String, &'static [u8])> {
        let names = ["", ".inc", ".ttf"].map(|extension| self.name.to_lowercase() + extension);
        names.into_iter().filter(|_| self.path.is_none()).find_map(|name| Some((name.clone(), built_in(&name)?)))
    }

    /// Returns the bytes of a built-in include file or font.
    pub fn built_in(&self) -> Option<&'static [u8]> {
        self.own().map(|(_, bytes)| bytes)
    }

    /// Returns the path that messages show, and that [`source_text`](crate::Evaluator::source_text) takes.
    pub fn source_path(&self) -> PathBuf {
        let built_in = || self.own().map(|(name, bytes)| Found::BuiltIn { name, bytes }.path().into_owned());
        self.path.clone().or_else(built_in).unwrap_or_default()
    }
}
