//! The files beside a model: its materials, buffers and textures.

use crate::error::Result;

/// The folder that a model lies in.
pub trait Folder {
    /// Reads a file, or gives `None` if there is none. The name is relative, has `/` between its parts, and has no `.`
    /// or `..` among them. A link that leads out of the folder has to be an error.
    fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>>;
}

/// Returns a reference as [`Folder::read`] takes it, or `None` if it is an address, is absolute or leaves the folder.
pub(crate) fn inner_name(reference: &str) -> Option<String> {
    if reference.starts_with(['/', '\\']) || reference.contains([':', '\0']) {
        return None;
    }
    let mut parts = Vec::new();
    for part in reference.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    (!parts.is_empty()).then(|| parts.join("/"))
}

/// Reads a file that an OBJ, MTL or PLY file names. Such names are often paths on the author's machine, so their
/// endings are tried too, from the longest to the bare name. Some programs write them as URIs, with `%20` for a space.
pub(crate) fn read_by_ending(folder: &mut dyn Folder, reference: &str) -> Result<Option<Vec<u8>>> {
    let decoded = percent_encoding::percent_decode_str(reference).decode_utf8_lossy();
    match read_as_written(folder, reference)? {
        None if decoded != reference => read_as_written(folder, &decoded),
        found => Ok(found),
    }
}

fn read_as_written(folder: &mut dyn Folder, reference: &str) -> Result<Option<Vec<u8>>> {
    const MAX_FOLDERS: usize = 3;
    let endings = reference.rmatch_indices(['/', '\\']).take(MAX_FOLDERS).map(|(at, _)| &reference[at + 1..]);
    let names: Vec<_> = endings.chain([reference]).filter_map(inner_name).collect();
    names.iter().rev().find_map(|name| folder.read(name).transpose()).transpose()
}
