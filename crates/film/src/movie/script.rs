//! The script that comes with a sequence of PPM files and turns each into a GIF.

use super::CombinedFile;
use crate::{Error, Names, Result};
use kinora_base::Content;
use std::path::Path;

const OPENING: &str = r#"#!/bin/sh
# Converts each frame to a GIF with Netpbm.
set -e
cd -- "$(dirname -- "$0")"

# A GIF has 256 colours, and goes to standard output.
ppmtogif() { pnmquant 256 "./$1" | command ppmtogif > "./${1%.*}.gif"; }

"#;

/// Writes the script, which lists those of `frames` that are on disk.
pub fn conversion_script(path: &Path, names: &Names, frames: impl Iterator<Item = u32>) -> Result<()> {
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
    combined.build(|file| file.write_all(&text))?;
    make_executable(combined.output_lock.scratch()).map_err(Error::writing(path))?;
    combined.publish(key)
}

#[cfg(unix)]
fn make_executable(path: &Path) -> std::io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = path.metadata()?.permissions().mode();
    // Some file systems have no permissions, and `sh` runs it all the same.
    let _ = std::fs::set_permissions(path, PermissionsExt::from_mode(mode | (mode & 0o444) >> 2));
    Ok(())
}

#[cfg(not(unix))]
fn make_executable(_: &Path) -> std::io::Result<()> {
    Ok(())
}
