//! The folder that an export goes to, and the rule on which of its files may be replaced.

use kinora_base::Digest;
use kinora_film::{Error, Result, overwrites, refuse};
use kinora_lang::Frame;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{Component, Path, PathBuf};
use tempfile::TempDir;

/// The list of the files that exports have written in a folder. Each line has a file's digest, the export that wrote
/// it and its name, parted by tabs.
const MANIFEST: &str = ".kinora-export";

/// An export under way. Its files wait in a hidden folder until [`Self::publish`], so a refusal changes nothing.
pub struct Destination {
    folder: PathBuf,
    /// Names the export in the manifest, so that the next one of this name can remove what it no longer needs.
    owner: String,
    manifest: Manifest,
    staging: TempDir,
    /// The waiting file for each name.
    staged: BTreeMap<PathBuf, PathBuf>,
    /// The names at which no file may be left.
    cleared: Vec<PathBuf>,
    /// The real paths of the files that the scene reads.
    inputs: BTreeSet<PathBuf>,
    seen_inputs: HashSet<PathBuf>,
    /// It is dropped after `staging`, which lies inside it.
    _new_folder: NewFolder,
}

/// A folder that was made for the export, and is removed if it stays empty.
struct NewFolder(Option<PathBuf>);

impl Drop for NewFolder {
    fn drop(&mut self) {
        if let Some(folder) = &self.0 {
            _ = fs::remove_dir(folder);
        }
    }
}

/// The digest and the owner of each exported file, by its name.
#[derive(Default)]
struct Manifest(BTreeMap<String, (String, String)>);

impl Manifest {
    fn parse(text: &str) -> Self {
        let entry = |line: &str| {
            let [digest, owner, name] = line.split('\t').collect::<Vec<_>>()[..] else { return None };
            // A manifest may have come with someone else's folder, so no name may lead out of it.
            let is_inward = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
            is_inward.then(|| (name.to_owned(), (digest.to_owned(), owner.to_owned())))
        };
        Self(text.lines().filter_map(entry).collect())
    }

    fn text(&self) -> String {
        self.0.iter().map(|(name, (digest, owner))| format!("{digest}\t{owner}\t{name}\n")).collect()
    }

    /// Whether the file at `path` is still what an export wrote under `name`.
    fn vouches_for(&self, name: &Path, path: &Path) -> bool {
        let is_plain_file = fs::symlink_metadata(path).is_ok_and(|found| found.is_file());
        let entry = self.0.get(&key(name)).filter(|_| is_plain_file);
        entry.is_some_and(|(listed, _)| digest_of(path).is_ok_and(|digest| digest == *listed))
    }
}

/// A name as the manifest spells it.
fn key(name: impl AsRef<Path>) -> String {
    name.as_ref().to_string_lossy().replace(char::is_control, "?")
}

fn digest_of(path: &Path) -> io::Result<String> {
    Ok(Digest::of_bytes(&fs::read(path)?).to_string())
}

impl Destination {
    /// Begins the export called `owner` into `folder`, which is made if need be.
    pub fn open(folder: &Path, owner: &str) -> Result<Self> {
        let here = Path::new(".").join(folder);
        if here.is_file() {
            refuse!("{} is a file, but the export needs a folder there", folder.display());
        }
        let new_folder = NewFolder((!here.exists()).then(|| here.clone()));
        fs::create_dir_all(&here).map_err(Error::writing(folder))?;
        let list = folder.join(MANIFEST);
        if fs::symlink_metadata(&list).is_ok_and(|found| !found.is_file()) {
            refuse!("{} is not a plain file: remove it, or export elsewhere", list.display());
        }
        Ok(Self {
            folder: folder.into(),
            owner: key(owner),
            manifest: Manifest::parse(&fs::read_to_string(list).unwrap_or_default()),
            staging: TempDir::with_prefix_in(".kinora-export-", here).map_err(Error::writing(folder))?,
            staged: BTreeMap::new(),
            cleared: Vec::new(),
            inputs: BTreeSet::new(),
            seen_inputs: HashSet::new(),
            _new_folder: new_folder,
        })
    }

    /// Keeps the export from replacing any file that a frame has read.
    pub fn spare_inputs(&mut self, frame: &Frame) {
        for path in frame.files_read.iter().filter_map(|file| file.path.as_ref()) {
            if self.seen_inputs.insert(path.clone()) {
                self.inputs.extend(path.canonicalize());
            }
        }
    }

    /// Adds a file. `name` has to lead into the folder.
    pub fn put(&mut self, name: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
        let path = self.folder.join(&name);
        self.create(name)?.write_all(bytes).map_err(Error::writing(&path))
    }

    /// Adds a file that the caller then writes, and closes before [`Self::publish`].
    pub fn create(&mut self, name: impl AsRef<Path>) -> Result<File> {
        let next = self.staging.path().join(self.staged.len().to_string());
        let waiting = self.staged.entry(name.as_ref().into()).or_insert(next);
        File::create(waiting).map_err(Error::writing(&self.folder.join(name)))
    }

    /// Makes sure that the export has the folder for a file of this name, and no such file unless one is added.
    pub fn clear(&mut self, name: &str) {
        self.cleared.push(name.into());
    }

    fn is_input(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| self.inputs.contains(&real))
    }

    /// Whether the file at `name` has to be written. It need not be if a file with the waiting bytes is there already.
    fn check(&self, name: &Path, waiting: Option<&Path>) -> Result<bool> {
        let path = self.folder.join(name);
        let found = match fs::symlink_metadata(&path) {
            Err(why) if why.kind() == ErrorKind::NotFound => return Ok(true),
            found => found.map_err(Error::writing(&path))?,
        };
        let is_same = |waiting| digest_of(waiting).is_ok_and(|new| digest_of(&path).is_ok_and(|old| old == new));
        if self.is_input(&path) {
            Err(overwrites(&path))
        } else if self.manifest.vouches_for(name, &path) {
            Ok(true)
        } else if found.is_file() && waiting.is_some_and(is_same) {
            Ok(false)
        } else {
            let is_listed = self.manifest.0.contains_key(&key(name));
            let why = if is_listed { "has changed since it was exported" } else { "was not written by an export" };
            refuse!("{} {why}, so it is not replaced\nremove it, or export elsewhere", path.display());
        }
    }

    /// Puts all files in place, or none if one is in the way. Returns their number.
    pub fn publish(mut self) -> Result<usize> {
        let mut moves = Vec::new();
        for (name, waiting) in &self.staged {
            if self.check(name, Some(waiting))? {
                moves.push((name, waiting, digest_of(waiting).map_err(Error::reading(waiting))?));
            }
        }
        for name in self.cleared.iter().filter(|name| !self.staged.contains_key(*name)) {
            self.check(name, None)?;
        }

        // Several exports into one folder may end at once, so the manifest is read again under a lock.
        let list = self.folder.join(MANIFEST);
        let (mut file, text) = open_locked(&list).map_err(Error::writing(&list))?;
        self.manifest = Manifest::parse(&text);
        let own = self.manifest.0.iter().filter(|(_, (_, owner))| *owner == self.owner).map(|(name, _)| name.into());
        let real_folder = Path::new(".").join(&self.folder).canonicalize().map_err(Error::writing(&self.folder))?;
        for name in own.chain(self.cleared.iter().cloned()).collect::<Vec<PathBuf>>() {
            let path = self.folder.join(&name);
            let is_inside = path.canonicalize().is_ok_and(|real| real.starts_with(&real_folder));
            let is_stale = !self.staged.contains_key(&name) && is_inside && !self.is_input(&path);
            if is_stale && self.manifest.vouches_for(&name, &path) {
                fs::remove_file(&path).map_err(Error::writing(&path))?;
                self.manifest.0.remove(&key(name));
            }
        }
        for (name, _, digest) in &moves {
            self.manifest.0.insert(key(name), (digest.clone(), self.owner.clone()));
        }
        let text = self.manifest.text();
        let rewritten = file.rewind().and_then(|()| file.write_all(text.as_bytes()));
        rewritten.and_then(|()| file.set_len(text.len() as u64)).map_err(Error::writing(&list))?;

        for name in self.staged.keys().chain(&self.cleared) {
            let path = self.folder.join(name);
            path.parent().map_or(Ok(()), fs::create_dir_all).map_err(Error::writing(&path))?;
        }
        for (name, waiting, _) in moves {
            let path = self.folder.join(name);
            fs::rename(waiting, &path).map_err(Error::writing(&path))?;
        }
        Ok(self.staged.len())
    }
}

/// Opens a text file for changes, and reads it. It is locked if the file system has locks.
fn open_locked(path: &Path) -> io::Result<(File, String)> {
    let mut file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    _ = file.lock();
    let mut text = String::new();
    file.read_to_string(&mut text)?;
    Ok((file, text))
}
