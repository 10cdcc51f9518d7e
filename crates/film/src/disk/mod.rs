//! Files that are whole or absent, and known to be current or not.

mod cache;
mod destination;
mod kept;
pub(crate) mod lock;
mod names;
mod output_lock;
pub(crate) mod stamp;
mod tiles;

pub use cache::clear_cache;
pub(crate) use cache::{CacheFolder, FrameStore, stored_name};
pub(crate) use destination::{Destination, intact_stamp, stored_key};
pub use kinora_lang::is_same_file;
pub use names::Names;
pub(crate) use output_lock::OutputLock;
pub use stamp::Freshness;
pub(crate) use stamp::{Stamp, with_scene_mark};
pub(crate) use tiles::TileFile;

use crate::{Error, Result};
use kinora_base::Digest;
use kinora_lang::{digest_stream, open_regular};
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// The folder that a file is in, never empty.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The paths in a folder, or none if it cannot be read.
pub(crate) fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Writes one file in one step, and creates missing folders.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::create_dir_all(folder_of(path)).map_err(Error::writing(path))?;
    OutputLock::take(folder_of(path), path, &[0])?.write(path, bytes)
}

/// Reads a whole file, and refuses a pipe or a device, which might never end.
fn read_regular(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open_regular(path)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(crate) fn digest_file(path: &Path) -> io::Result<Digest> {
    digest_stream(open_regular(path)?)
}

/// Whether the path is a regular file with no other name. Any other file in a stranger's folder could lead elsewhere.
fn is_unlinked_file(path: &Path) -> bool {
    let Ok(metadata) = fs::symlink_metadata(path) else { return false };
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::nlink(&metadata) > 1 {
        return false;
    }
    metadata.is_file()
}

/// Writes a small file under a name that may be taken by a link, which is removed and not followed.
pub(crate) fn write_unlinked(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let _ = fs::remove_file(path);
    io::Write::write_all(&mut fs::File::create_new(path)?, bytes)
}
