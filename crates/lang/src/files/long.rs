//! Long text files, which are read piece by piece, since the text of a mesh takes more room than its tokens.

use kinora_base::{Content, Digest, Digester};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

/// The size in bytes from which a text file is read in pieces.
pub const LONG_FILE: u64 = 8 << 20;
const PIECE: u64 = 1 << 18;

/// Reads a file in pieces of whole lines. Bytes that are not UTF-8 are an error.
pub fn pieces(path: &Path) -> io::Result<impl Iterator<Item = io::Result<String>> + use<>> {
    let mut file = BufReader::new(File::open(path)?);
    let mut next = move || {
        let mut piece = Vec::with_capacity(2 * PIECE as usize);
        file.by_ref().take(PIECE).read_to_end(&mut piece)?;
        file.read_until(b'\n', &mut piece)?;
        String::from_utf8(piece).map_err(io::Error::other)
    };
    Ok(std::iter::from_fn(move || Some(next()).filter(|piece| !piece.as_ref().is_ok_and(String::is_empty))))
}

/// Digests a file piece by piece, or returns `None` if it cannot be read that way.
pub fn digest(path: &Path) -> Option<Digest> {
    let mut digester = Digester::default();
    for piece in pieces(path).ok()? {
        piece.ok()?.feed(&mut digester);
    }
    Some(digester.finish())
}
