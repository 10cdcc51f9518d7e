//! What kinora's own commands take from an INI file: the scene, its size, its frames and its clock.

use super::keys::{self, Kind};
use super::settings::{Setting, Source};
use super::{Reader, Settings, job};
use crate::disk::{folder_of, is_same_file};
use crate::{Error, Result, Timing, refuse};
use kinora_lang::{Limits, Setup};
use std::path::{Path, PathBuf};

/// An INI file as a description of a film. Its sampling, its output and its shell commands are left out.
#[derive(Clone)]
pub struct IniFilm {
    /// The INI files that were read, the given one first.
    pub files: Vec<PathBuf>,
    /// The scene that the file names.
    pub scene: PathBuf,
    /// The width and the height, as far as the file gives them.
    pub size: [Option<u32>; 2],
    /// The frame numbers, the clock's range and whether the film repeats, as far as the file gives them.
    pub timing: Timing,
    /// The frames to render, if the file picks a subset.
    pub subset: Option<Vec<u32>>,
    /// What the user should be told of the file.
    pub warnings: Vec<String>,
    setup: Setup,
    /// The text of the INI file that a pack gets.
    packed: String,
}

/// Parts `job.ini[section]`, or returns `None` if the path names no INI file.
fn split(path: &Path) -> Option<(&Path, Option<&str>)> {
    let with_section = || path.to_str()?.strip_suffix(']')?.rsplit_once('[');
    let (file, section) = with_section().map_or((path, None), |(file, section)| (file.as_ref(), Some(section)));
    file.extension()?.eq_ignore_ascii_case("ini").then_some((file, section))
}

impl IniFilm {
    /// The name of the INI file in a pack.
    pub const PACKED_NAME: &str = "kinora-pack.ini";

    /// Whether a path is the name of an INI file, with or without a `[section]`.
    pub fn is_named_by(path: &Path) -> bool {
        split(path).is_some()
    }

    /// Reads the INI file at a path, which may end with a `[section]`. Returns `None` for any other kind of file.
    pub fn read(path: &Path, limits: &Limits) -> Result<Option<Self>> {
        let Some((file, section)) = split(path) else { return Ok(None) };
        let mut reader = Reader::default();
        reader.read_file(file, section)?;
        let Reader { settings, warnings, files, .. } = reader;
        let has_any = |keys: &[&str]| keys.iter().any(|key| settings.get(key).is_some());
        let (timeline, frames) = job::frames(&settings, limits)?;
        let clocks = match timeline.is_animated() {
            false if has_any(&["Clock"]) => settings.real("Clock").map(|clock| [clock; 2]),
            _ => has_any(&["Initial_Clock", "Final_Clock"]).then(|| job::clocks(&settings)),
        };
        let timing = Timing {
            frames: timeline.is_animated().then(|| timeline.frames()),
            clocks,
            cyclic: settings.is_on("Cyclic_Animation"),
            ..Timing::default()
        };
        let mut setup = settings.setup()?;
        // POV-Ray is usually run in the INI file's folder, which is where such paths start from.
        let from_folder = |path: &PathBuf| path.is_relative().then(|| folder_of(file).join(path));
        setup.library_paths.extend(Vec::from_iter(setup.library_paths.iter().filter_map(from_folder)));
        let scene = scene_of(&settings, file)?;
        Ok(Some(Self {
            packed: for_pack(&settings, &scene).to_ini(),
            scene,
            size: ["Width", "Height"].map(|key| Some(settings.whole(key)?.clamp(0, u32::MAX.into()) as u32)),
            subset: Some(frames)
                .filter(|frames| timeline.is_animated() && !frames.iter().copied().eq(timeline.frames())),
            timing,
            files,
            warnings,
            setup,
        }))
    }

    /// The INI file in a scene's folder that names that scene. One with the scene's own name comes first.
    pub fn beside(scene: &Path, limits: &Limits) -> Option<Self> {
        let entries = std::fs::read_dir(folder_of(scene)).ok()?.flatten();
        let mut paths = Vec::from_iter(entries.map(|entry| scene.with_file_name(entry.file_name())));
        paths.retain(|path| Self::is_named_by(path) && path.is_file());
        paths.sort_by_key(|path| (path.file_stem() != scene.file_stem(), path.clone()));
        paths.iter().filter_map(|path| Self::read(path, limits).ok()?).find(|film| is_same_file(&film.scene, scene))
    }

    /// Writes an INI file that gives the same film into the folder of a pack, and returns its path.
    pub fn pack(&self, folder: &Path) -> Result<PathBuf> {
        let path = folder.join(Self::PACKED_NAME);
        std::fs::write(&path, &self.packed).map_err(Error::writing(&path))?;
        Ok(path)
    }

    /// Adds the file's library paths, declarations, version and header to a setup, whose own come first.
    pub fn add_to(&self, setup: &mut Setup) {
        let is_new = |(name, _): &&(String, String)| setup.declarations.iter().all(|(own, _)| own != name);
        let declarations = Vec::from_iter(self.setup.declarations.iter().filter(is_new).cloned());
        setup.declarations.splice(0..0, declarations);
        setup.library_paths.extend(self.setup.library_paths.iter().cloned());
        setup.version = setup.version.or(self.setup.version);
        setup.header = setup.header.take().or(self.setup.header.clone());
        setup.protected_files.extend(self.files.iter().cloned());
    }
}

/// The settings for a packed scene. They have no shell commands, and no paths but those of the scene and its header.
fn for_pack(settings: &Settings, scene: &Path) -> Settings {
    let is_kept = |setting: &&Setting| {
        setting.key == "Include_Header" || !matches!(keys::key(setting.key), Some((_, Kind::Path | Kind::Command)))
    };
    let value = scene.file_name().unwrap_or_default().to_string_lossy().into();
    let name = Setting { key: "Input_File_Name", value, source: Source::CommandLine };
    Settings(std::iter::once(name).chain(settings.0.iter().filter(is_kept).cloned()).collect())
}

/// The scene that an INI file names, in that file's folder first. With no name, it is the scene of the file's own name.
fn scene_of(settings: &Settings, file: &Path) -> Result<PathBuf> {
    let name = settings.text("Input_File_Name");
    let beside = name.map_or(file.with_extension("pov"), |name| file.with_file_name("").join(name.replace('\\', "/")));
    if let Some(found) = [beside.clone(), beside.with_added_extension("pov")].into_iter().find(|path| path.is_file()) {
        return Ok(found);
    }
    match name.map(|_| settings.scene()).transpose()? {
        Some((_, Some(found))) => Ok(found),
        _ => refuse!("{} names no scene file\nadd a line such as Input_File_Name=scene.pov", file.display()),
    }
}
