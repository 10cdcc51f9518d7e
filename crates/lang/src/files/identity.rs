//! Telling files apart, and noticing that one has changed.

use kinora_base::{Content, Digest, Digester};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

/// A file's identity, which is equal for all its names, whatever their spelling, capitals or links.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FileId(#[cfg(unix)] [u64; 2], #[cfg(not(unix))] PathBuf);

impl FileId {
    /// Identifies the file at a path, or returns `None` if nothing is there.
    pub fn of(path: &Path) -> Option<Self> {
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            fs::metadata(path).ok().map(|metadata| Self([metadata.dev(), metadata.ino()]))
        }
        #[cfg(not(unix))]
        fs::canonicalize(path).ok().map(Self)
    }
}

/// Whether both paths exist and lead to one file.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    FileId::of(one).is_some_and(|one| Some(one) == FileId::of(other))
}

/// Whether a file has one of these extensions, in capitals or not.
pub fn has_extension(path: impl AsRef<Path>, extensions: &[&str]) -> bool {
    path.as_ref().extension().is_some_and(|own| extensions.iter().any(|wanted| own.eq_ignore_ascii_case(wanted)))
}

/// The metadata that differs once a file has been edited or replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileVersion {
    size: u64,
    modified: SystemTime,
    /// On Unix this is the time of the last change of status, which `cp -p` and `rsync -t` cannot set back.
    pub(super) changed: SystemTime,
}

impl FileVersion {
    /// Reads the version of the file at a path, or returns `None` if nothing is there.
    pub fn of(path: &Path) -> Option<Self> {
        Self::from_metadata(&fs::metadata(path).ok()?)
    }

    /// Returns what stands for the digest of a file that is too long to be read through.
    pub(super) fn digest_at(&self, path: &Path) -> Digest {
        let time =
            |time: SystemTime| time.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |age| age.as_nanos() as u64);
        (path.as_os_str().as_encoded_bytes(), self.size, time(self.modified), time(self.changed)).digest()
    }

    pub(super) fn from_metadata(metadata: &fs::Metadata) -> Option<Self> {
        let modified = metadata.modified().ok()?;
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            let since_epoch = std::time::Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32);
            SystemTime::UNIX_EPOCH.checked_add(since_epoch)?
        };
        #[cfg(not(unix))]
        let changed = modified.max(metadata.created().unwrap_or(modified));
        Some(Self { size: metadata.len(), modified, changed })
    }
}

/// Returns the absolute path with links and `..` resolved, as it will be once any missing folders have been created.
pub fn resolved(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    path.canonicalize().unwrap_or_else(|_| {
        let (Some(folder), Some(last)) = (path.parent(), path.components().next_back()) else { return path.clone() };
        if folder.as_os_str().is_empty() {
            return path.clone();
        }
        let mut real = resolved(folder);
        match last {
            Component::ParentDir => _ = real.pop(),
            name => real.push(name),
        }
        real.canonicalize().unwrap_or(real)
    })
}

/// Opens a file for reading. Opening a pipe or a device could wait for ever, so those are errors.
pub fn open_regular(path: &Path) -> io::Result<File> {
    if fs::metadata(path)?.is_file() { File::open(path) } else { Err(io::Error::other("it is not a regular file")) }
}

/// Digests bytes without holding them all in memory.
pub fn digest_stream(mut stream: impl Read) -> io::Result<Digest> {
    const CHUNK: usize = 1 << 16;
    let (mut digester, mut chunk) = (Digester::default(), Vec::with_capacity(CHUNK));
    while stream.by_ref().take(CHUNK as u64).read_to_end(&mut chunk)? > 0 {
        digester.bytes(&chunk);
        chunk.clear();
    }
    Ok(digester.finish())
}
