//! The text files that options ask for: copies of the console's streams, and `Create_Ini`.

use crate::cli::console::{Console, Stream};
use crate::cli::text_file::{Policy, TextFile};
use kinora_film::ini::{Setting, Settings, Source};
use kinora_film::{Engine, Error, Job, Result, is_same_file, refuse};
use kinora_lang::{has_extension, name_hazard, resolved};
use std::fs;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

const STREAMS: [(Stream, &str, &str); 5] = [
    (Stream::Debug, "Debug", "debug.out"),
    (Stream::Fatal, "Fatal", "fatal.out"),
    (Stream::Render, "Render", "render.out"),
    (Stream::Statistic, "Statistic", "stats.out"),
    (Stream::Warning, "Warning", "warning.out"),
];

/// All text files of a job.
#[derive(Default)]
pub struct TextOutputs {
    pub files: Vec<Arc<TextFile>>,
    /// Whether the job got far enough to tell which files the scene reads.
    are_checked: bool,
}

impl TextOutputs {
    /// Silences the console's streams and copies them to files, as the settings ask. `inputs` are the job's INI files.
    pub fn direct(
        &mut self,
        console: &mut Console,
        settings: &Settings,
        scene: &Path,
        inputs: &[PathBuf],
    ) -> Result<()> {
        console.shows_progress = settings.flag("Verbose") != Some(false);
        let mut open = |key: &str, default: &str| -> Result<Option<Arc<TextFile>>> {
            let Some(setting) = settings.get(key) else { return Ok(None) };
            let Some(path) = setting.file_or(Path::new(default)) else { return Ok(None) };
            check_place(setting, &path, scene, inputs)?;
            if let Some(file) = self.files.iter().find(|file| is_same_file(&file.path, &path)) {
                return Ok(Some(file.clone()));
            }
            let mut policy = if settings.is_on("Append_File") { Policy::Append } else { Policy::Replace };
            if setting.ini_folder().is_some() {
                if let Some(reason) = name_hazard(&path) {
                    refuse!("{setting} is refused, since {reason}\nname the file on the command line if you mean it");
                }
                policy = Policy::AsScene { scene: scene.into(), appends: policy == Policy::Append };
            }
            self.files.push(TextFile::open(path.clone(), policy).map_err(Error::writing(&path))?.into());
            Ok(self.files.last().cloned())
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

    /// Writes the settings to the file that `Create_Ini` names, if any.
    pub fn create_ini(&mut self, settings: &Settings, scene: &Path, inputs: &[PathBuf]) -> Result<()> {
        let Some(setting) = settings.get("Create_Ini") else { return Ok(()) };
        let Some(path) = setting.file_or(&scene.with_extension("ini")) else { return Ok(()) };
        let (text, is_from_ini) = (settings.to_ini(), setting.ini_folder().is_some());
        // A file that was made in this way names itself, and is left alone when it is run again.
        if matches!(&setting.source, Source::Ini { file, .. } if is_same_file(file, &path)) {
            return Ok(());
        }
        check_place(setting, &path, scene, inputs)?;
        let is_default = path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("povray.ini"))
            || std::env::var_os("POVINI").is_some_and(|default| resolved(default.as_ref()) == resolved(&path));
        let is_ini = has_extension(&path, &["ini"]);
        if is_from_ini && (is_default || (!is_ini && name_hazard(&path).is_some())) {
            refuse!(
                "{setting} is refused, since later runs would obey that file\nname it on the command line if you mean it"
            );
        }
        let policy = if is_from_ini { Policy::BackUp } else { Policy::Replace };
        let file = TextFile::open(path.clone(), policy).map_err(Error::writing(&path))?;
        file.write(&text).map_err(Error::writing(&path))?;
        self.files.push(file.into());
        Ok(())
    }

    /// One of the files that has turned out to be an input.
    pub fn spared_file(&self) -> Option<&Path> {
        self.files.iter().find(|file| file.is_spared()).map(|file| &*file.path)
    }

    /// Once the job has ended with `result`, spares each file that any frame of the film reads.
    pub fn spare_inputs<T>(&mut self, engine: &Engine, job: &Job, mut result: Result<T>) -> Result<T> {
        self.are_checked = true;
        for file in self.files.iter().filter(|file| file.is_waiting()) {
            if result.is_ok() {
                match engine.refuse_input(job, &file.path, true) {
                    Ok(()) => continue,
                    Err(Error::Refused(_)) => _ = file.spare_if(&file.path),
                    Err(error) => result = Err(error),
                }
            }
            // A job that stopped early leaves only the scene's text to go by.
            if engine.names_file(&file.path) {
                file.spare_if(&file.path);
            } else if engine.may_name_file(&file.path) {
                file.require_backup();
            }
        }
        result
    }

    /// Writes the text that has been waiting.
    pub fn finish(&self, console: &Console) -> Result<()> {
        for file in &self.files {
            if !self.are_checked {
                file.require_backup();
            }
            if let Some(warning) = file.finish().map_err(Error::writing(&file.path))? {
                console.warn(warning);
            }
        }
        Ok(())
    }
}

/// An INI file may be a stranger's, and a scene chooses the text, so it gets no more room to write than a scene.
fn check_place(setting: &Setting, path: &Path, scene: &Path, inputs: &[PathBuf]) -> Result<()> {
    if is_same_file(path, scene) {
        refuse!("{setting} would overwrite the scene");
    }
    if inputs.iter().any(|ini| is_same_file(ini, path)) {
        refuse!("{setting} would overwrite one of this job's inputs");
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
