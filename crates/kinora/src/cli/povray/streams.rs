//! The text files that options ask for: copies of the console's streams, and `Create_Ini`.

use super::settings::{Setting, Settings};
use crate::cli::console::{Console, Stream};
use crate::cli::text_file::TextFile;
use kinora_film::{Error, Result, is_same_file, refuse};
use std::fs;
use std::path::{self, Path};
use std::sync::Arc;

const STREAMS: [(Stream, &str, &str); 5] = [
    (Stream::Debug, "Debug", "debug.out"),
    (Stream::Fatal, "Fatal", "fatal.out"),
    (Stream::Render, "Render", "render.out"),
    (Stream::Statistic, "Statistic", "stats.out"),
    (Stream::Warning, "Warning", "warning.out"),
];

pub fn direct(console: &mut Console, settings: &Settings, scene: &Path) -> Result<()> {
    console.shows_progress = settings.flag("Verbose") != Some(false);
    let mut opened: Vec<Arc<TextFile>> = Vec::new();
    let mut open = |key: &str, default: &str| -> Result<Option<Arc<TextFile>>> {
        let Some(setting) = settings.get(key) else { return Ok(None) };
        let Some(path) = setting.file_or(Path::new(default)) else { return Ok(None) };
        check_place(setting, &path, scene)?;
        if settings.files().iter().any(|ini| is_same_file(ini, &path)) {
            refuse!("{setting} would overwrite one of this job's inputs");
        }
        if let Some(file) = opened.iter().find(|file| is_same_file(&file.path, &path)) {
            return Ok(Some(file.clone()));
        }
        opened.push(TextFile::open(path.clone(), settings.is_on("Append_File")).map_err(Error::writing(&path))?.into());
        Ok(opened.last().cloned())
    };
    let all = open("All_File", "alltext.out")?;
    for (stream, name, default) in STREAMS {
        let key = format!("{name}_Console");
        let last = settings.0.iter().rfind(|setting| setting.key == key || setting.key == "All_Console");
        if last.is_some_and(|setting| !setting.is_on())
            || (stream == Stream::Warning && settings.whole("Warning_Level") == Some(0))
        {
            console.silenced.push(stream);
        }
        let copies = open(&format!("{name}_File"), default)?.into_iter().chain(all.clone());
        console.copies.extend(copies.map(|file| (stream, file)));
    }
    Ok(())
}

pub fn create_ini(settings: &Settings, scene: &Path) -> Result<()> {
    let Some(setting) = settings.get("Create_Ini") else { return Ok(()) };
    let Some(path) = setting.file_or(&scene.with_extension("ini")) else { return Ok(()) };
    check_place(setting, &path, scene)?;
    fs::write(&path, settings.to_ini()).map_err(Error::writing(&path))
}

/// An INI file may be a stranger's, and a scene chooses the text, so it gets no more room to write than a scene.
fn check_place(setting: &Setting, path: &Path, scene: &Path) -> Result<()> {
    if is_same_file(path, scene) {
        refuse!("{setting} would overwrite the scene");
    }
    let Some(ini_folder) = setting.ini_folder() else { return Ok(()) };
    let real = |folder: &Path| fs::canonicalize(Path::new(".").join(folder)).ok();
    let target = path::absolute(path).ok().and_then(|path| Some(real(path.parent()?)?.join(path.file_name()?)));
    let is_within = |folder: &Path| {
        let inner = target.as_ref().zip(real(folder)).and_then(|(target, folder)| target.strip_prefix(folder).ok());
        inner.is_some_and(|inner| inner.iter().all(|part| !part.as_encoded_bytes().starts_with(b".")))
    };
    if target.is_some() && (path.is_symlink() || !(is_within(Path::new("")) || is_within(ini_folder))) {
        refuse!(
            "{setting} is refused: an INI file may write text only inside its own folder or the working folder, and \
             never to hidden files or through links\nname the file on the command line if you mean it"
        );
    }
    Ok(())
}
