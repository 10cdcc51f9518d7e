//! Files that are whole or absent, and known to be current or not.

mod claim;
mod kept;
pub(crate) mod lock;
mod names;
mod shelf;
pub(crate) mod stamp;
mod tiles;

pub(crate) use claim::Claim;
pub use kept::clear_kept;
pub(crate) use kept::{Kept, Store, stored_name};
pub use names::Names;
pub(crate) use shelf::{Shelf, stored_key};
pub use stamp::Found;
pub(crate) use tiles::TileFile;

use crate::engine::overwrites;
use crate::{Error, Result};
use kinora_base::{Digest, Digester};
use kinora_lang::Frame;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

/// The folder that a file is in, never empty.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether both exist and lead to one file.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    matches!((fs::canonicalize(one), fs::canonicalize(other)), (Ok(one), Ok(other)) if one == other)
}

/// Writes one file in one step, and creates missing folders.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::create_dir_all(folder_of(path)).map_err(Error::writing(path))?;
    Claim::take(folder_of(path), path, &[0])?.write(path, bytes)
}

/// Refuses an output that is one of the files that a frame read.
pub(crate) fn spare_inputs(frame: &Frame, output: &Path) -> Result<()> {
    let mut inputs = frame.files_read.iter().filter_map(|file| file.path.as_ref());
    if output.exists() && inputs.any(|input| is_same_file(input, output)) { Err(overwrites(output)) } else { Ok(()) }
}

/// Opening anything else could wait for ever.
fn open_regular(path: &Path) -> io::Result<File> {
    if fs::metadata(path)?.is_file() { File::open(path) } else { Err(io::Error::other("it is not a regular file")) }
}

pub(crate) fn digest_file(path: &Path) -> io::Result<Digest> {
    digest_stream(open_regular(path)?)
}

fn digest_stream(mut stream: impl Read) -> io::Result<Digest> {
    const CHUNK: usize = 1 << 16;
    let (mut digester, mut chunk) = (Digester::default(), Vec::with_capacity(CHUNK));
    while stream.by_ref().take(CHUNK as u64).read_to_end(&mut chunk)? > 0 {
        digester.bytes(&chunk);
        chunk.clear();
    }
    Ok(digester.finish())
}
