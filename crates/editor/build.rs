//! Embeds the files of `examples/`, so that an installed program can offer them.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn list(folder: &Path, prefix: &str, entries: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = format!("{prefix}{}", path.file_name().unwrap_or_default().to_string_lossy());
        // Rendering an example leaves a movie and a hidden folder beside it.
        let is_output = path
            .extension()
            .is_some_and(|kind| ["gif", "apng", "mp4", "webm", "mov", "mpg"].iter().any(|it| kind == *it));
        if is_output || name[prefix.len()..].starts_with('.') {
            continue;
        }
        match path.is_dir() {
            true => list(&path, &format!("{name}/"), entries)?,
            false => entries.push(format!("({name:?}, include_bytes!({path:?})),\n")),
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let variable = |name| PathBuf::from(env::var_os(name).unwrap_or_default());
    let (folder, mut entries) = (variable("CARGO_MANIFEST_DIR").join("../../examples"), Vec::new());
    println!("cargo::rerun-if-changed={}", folder.display());
    if folder.is_dir() {
        list(&folder, "", &mut entries)?;
    }
    entries.sort();
    fs::write(variable("OUT_DIR").join("examples.rs"), format!("&[\n{}]", entries.concat()))
}
