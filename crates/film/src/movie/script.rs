//! The script that comes with a sequence of PPM files and turns each into a GIF.

use super::CombinedFile;
use crate::{Error, Event, Names, Result};
use kinora_base::Content;
use std::path::Path;

const OPENING: &str = r#"#!/bin/sh
# Converts each frame to a GIF with Netpbm.
set -e
cd -- "$(dirname -- "$0")"

# A GIF has 256 colours, and goes to standard output.
ppmtogif() { pnmquant 256 "./$1" | command ppmtogif > "./${1%.*}.gif"; }

"#;

/// Writes the script, which lists those of `frames` that are on disk. Nobody has named it as an output, so a
/// file in its place that holds anything else gets a backup.
pub fn conversion_script(
    path: &Path,
    names: &Names,
    frames: impl Iterator<Item = u32>,
    observe: &dyn Fn(Event),
) -> Result<()> {
    let mut text = Vec::from(OPENING);
    for frame in frames.map(|number| names.of(number)).filter(|frame| frame.is_file()) {
        let name = frame.file_name().unwrap_or_default().as_encoded_bytes();
        let is_plain = name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(byte));
        let quote: &[u8] = if is_plain { b"" } else { b"'" };
        let escaped = name.split(|&byte| byte == b'\'').collect::<Vec<_>>().join(&b"'\\''"[..]);
        text.extend([b"ppmtogif ", quote, &escaped, quote, b"\n"].concat());
    }
    let (combined, key) = (CombinedFile::lock(path)?, text.digest());
    if combined.is_current(key) {
        return Ok(());
    }
    if path.is_file() && !is_unedited(&std::fs::read(path).map_err(Error::reading(path))?) {
        observe(Event::BackedUp(path, &kinora_lang::back_up(path).map_err(Error::writing(path))?));
    }
    combined.build(|file| file.write_all(&text))?;
    #[cfg(unix)]
    make_executable(combined.output_lock.scratch()).map_err(Error::writing(path))?;
    combined.publish(key)
}

/// Whether a text is such a script, for any frames.
fn is_unedited(text: &[u8]) -> bool {
    let is_call = |line: &[u8]| line.starts_with(b"ppmtogif ") && (line.ends_with(b"'\n") || line.ends_with(b".ppm\n"));
    text.strip_prefix(OPENING.as_bytes()).is_some_and(|calls| calls.split_inclusive(|&byte| byte == b'\n').all(is_call))
}

#[cfg(unix)]
fn make_executable(path: &Path) -> std::io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = path.metadata()?.permissions().mode();
    // Some file systems have no permissions, and `sh` runs it all the same.
    let _ = std::fs::set_permissions(path, PermissionsExt::from_mode(mode | (mode & 0o444) >> 2));
    Ok(())
}
