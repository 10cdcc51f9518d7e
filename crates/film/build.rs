//! Fingerprints the source that makes pictures, so that a changed kinora never reuses the frames of another.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

fn feed(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        fs::read(path)?.iter().filter(|&&byte| byte != b'\r').for_each(|byte| byte.hash(hasher));
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| feed(entry, hasher))
}

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    // A published crate has no siblings, and its version says it all.
    for name in ["base", "sound", "kernel", "motion", "surface", "cel", "field", "shape", "scene", "render", "film"] {
        let source = Path::new("..").join(name).join("src");
        if source.is_dir() {
            println!("cargo::rerun-if-changed={}", source.display());
            feed(&source, &mut hasher)?;
        }
    }
    println!("cargo::rustc-env=KINORA_SOURCE={:016x}", hasher.finish());
    Ok(())
}
