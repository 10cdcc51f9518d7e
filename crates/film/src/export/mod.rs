//! A folder from which stock POV-Ray renders the same film.

mod baking;
mod cels;
mod rewrite;

use crate::disk::Claim;
use crate::{Engine, Error, Job, Result, is_same_file, refuse};
use baking::{Baking, COMMON_FILE};
use kinora_render::{AntialiasMethod, Options};
use rewrite::Script;
use std::collections::{BTreeMap, BTreeSet};

use std::fs;
use std::path::{Component, Path, PathBuf};

const KEY_MACROS: &str = "AutoClck.mcr";
const INI: &str = "povray.ini";
const USUAL_INCLUDES: [&str; 2] = ["/usr/share/povray-3.7/include", "/usr/local/share/povray-3.7/include"];

enum Contents {
    Script(Box<Script>),
    Bytes(Vec<u8>),
}

impl Contents {
    fn read(path: &Path) -> Result<Self> {
        let mut bytes = fs::read(path).map_err(Error::reading(path))?;
        if encoding_rs::Encoding::for_bom(&bytes).is_some() {
            bytes = encoding_rs::UTF_8.decode(&bytes).0.into_owned().into();
        }
        Ok(if bytes.contains(&0) { Self::Bytes(bytes) } else { Self::Script(Box::new(Script::new(bytes))) })
    }

    fn script(&mut self) -> Option<&mut Script> {
        if let Self::Script(script) = self { Some(script) } else { None }
    }
}

/// What the scene reads in any frame.
#[derive(Default)]
struct Needs {
    /// By the names that the scene uses.
    files: BTreeSet<(String, PathBuf)>,
    /// Where POV-Ray's own include files were found. They stay there.
    libraries: BTreeSet<PathBuf>,
    has_built_in_keys: bool,
    sheets: cels::Sheets,
}

impl Engine {
    /// Writes the scene, the files that it reads and a `povray.ini` into `folder`. Returns their number.
    pub fn export(&mut self, job: &Job, folder: &Path) -> Result<usize> {
        let mut needs = self.needs(job)?;
        let scene = &self.source.path;
        let own_name = scene.file_name().and_then(|name| name.to_str()).filter(|name| is_portable(name));
        let scene_name = own_name.unwrap_or("scene.pov").to_string();

        let mut files = BTreeMap::from([(scene_name.clone(), Contents::read(scene)?)]);
        let (mut renames, mut sources) = (Vec::new(), BTreeMap::from([(scene_name.clone(), &**scene)]));
        for (name, path) in &needs.files {
            let mut place = name.clone();
            if !is_portable(name) || name == INI {
                let letters = path.file_name().unwrap_or_default().to_string_lossy();
                let letters = letters.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '.', "_");
                place = format!("assets/{}-{letters}", renames.len() + 1);
                renames.push((name, place.clone()));
            }
            sources.insert(place.clone(), path);
            if files.insert(place, Contents::read(path)?).is_some() {
                refuse!("the scene reads two different files as {name}, which POV-Ray cannot tell apart: rename one");
            }
        }
        let mut scripts: Vec<_> = files.values_mut().filter_map(Contents::script).collect();
        for (old, new) in renames {
            if scripts.iter_mut().map(|script| script.rename_file(old, &new)).filter(|&found| found).count() == 0 {
                refuse!("the scene works out the name {old}, which would not lead into the exported folder");
            }
        }
        let baking = Baking::survey(&self.source, job)?;
        baking.check_files(|file| sources.values().any(|source| is_same_file(source, file)))?;
        for (place, script) in files.iter_mut().filter_map(|(place, contents)| Some((place, contents.script()?))) {
            baking.rewrite(script, |file| is_same_file(sources[place], file));
        }
        let mut scripts: Vec<_> = files.values_mut().filter_map(Contents::script).collect();
        let is_built_in = |name| {
            scripts.iter().any(|script| script.calls(name)) && !scripts.iter().any(|script| script.defines(name))
        };
        let (has_tracks, has_easing) = (is_built_in("From"), is_built_in("ease"));
        let macros = kinora_motion::clockmod_include(scripts.iter().flat_map(|script| script.strings()));
        scripts.iter_mut().filter(|_| has_tracks).for_each(|script| script.bracket_tracks());

        let mut opening = Vec::new();
        if has_tracks || has_easing || needs.has_built_in_keys {
            files.insert(KEY_MACROS.into(), Contents::Bytes(macros.into()));
            opening.extend((!needs.has_built_in_keys).then(|| format!("#include \"{KEY_MACROS}\"")));
        }
        opening
            .extend(self.source.setup.declarations.iter().map(|(name, value)| format!("#declare {name} = {value};")));
        if let Some(text) = baking.common_file() {
            if files.keys().any(|name| name.starts_with("baked/")) {
                refuse!("the scene reads from a folder named baked, which the export needs for itself: rename it");
            }
            files.insert(COMMON_FILE.into(), Contents::Bytes(text.into()));
            opening.push(format!("#include \"{COMMON_FILE}\""));
        }
        if let Some(script) = files.get_mut(&scene_name).and_then(Contents::script).filter(|_| !opening.is_empty()) {
            script.begin_with(&opening.join(" "));
        }
        if let Some(directive) = needs.sheets.finish() {
            files
                .get_mut(&scene_name)
                .and_then(Contents::script)
                .into_iter()
                .for_each(|script| script.end_with(&directive));
            for (name, bytes) in std::mem::take(&mut needs.sheets.files) {
                if files.insert(name.clone(), Contents::Bytes(bytes)).is_some() {
                    refuse!("the scene reads a file named {name}, which the export needs for itself: rename it");
                }
            }
        }
        files.insert(INI.into(), Contents::Bytes(ini(&scene_name, job, &self.options, &needs.libraries).into()));

        let inputs: Vec<&Path> = needs.files.iter().map(|(_, path)| &**path).chain([&**scene]).collect();
        let mut count = files.len();
        let claim = write_all(files, folder, &inputs)?;
        baking.frame_files(&self.source, job, |name, text| {
            count += 1;
            claim.write(&folder.join(name), text.as_bytes())
        })?;
        Ok(count)
    }

    fn needs(&mut self, job: &Job) -> Result<Needs> {
        let (mut needs, mut seen) = (Needs::default(), BTreeSet::new());
        let (size, mut added) = ([self.options.width, self.options.height], Ok(()));
        self.evaluate(job, |number, frame| {
            if added.is_ok() {
                added = needs.sheets.add(number, &frame.scene, size);
            }
            seen.extend(frame.files_read.iter().map(|file| (file.name.clone(), file.path.clone())))
        })?;
        added?;
        for (name, path) in seen {
            let Some(path) = path else {
                needs.has_built_in_keys |= name == KEY_MACROS;
                if name != KEY_MACROS && name.eq_ignore_ascii_case(KEY_MACROS) {
                    refuse!("POV-Ray may mind the case of {name}: spell it {KEY_MACROS}");
                }
                continue;
            };
            let library = path.parent().filter(|folder| folder.is_absolute() && folder.join("stdinc.inc").is_file());
            if let Some(library) = library {
                needs.libraries.insert(library.into());
            } else if path.is_file() && !is_same_file(&path, &self.source.path) && !self.may_have_written(&path) {
                needs.files.insert((name, path));
            }
        }
        Ok(needs)
    }
}

/// Whether POV-Ray would find a file of this name inside the folder, on any system.
fn is_portable(name: &str) -> bool {
    let is_inward = |part| matches!(part, Component::Normal(part) if !part.as_encoded_bytes().starts_with(b"."));
    name.chars().all(|letter| letter == ' ' || letter.is_ascii_graphic() && !"\\:\"".contains(letter))
        && Path::new(name).components().filter(|part| *part != Component::CurDir).all(is_inward)
}

fn ini(scene: &str, job: &Job, options: &Options, libraries: &BTreeSet<PathBuf>) -> String {
    let switch = |is_on| if is_on { "on" } else { "off" };
    let mut text = format!("; Run `povray` in this folder.\nInput_File_Name=\"{scene}\"\n");
    let mut set = |key: &str, value: &dyn std::fmt::Display| text += &format!("{key}={value}\n");
    set("Width", &options.width);
    set("Height", &options.height);
    set("Quality", &options.quality);
    set("Output_Alpha", &switch(options.alpha));
    set("Display", &"off");
    set("Antialias", &switch(options.antialias.is_some()));
    if let Some(antialias) = options.antialias {
        set("Sampling_Method", &if antialias.method == AntialiasMethod::Grid { 1 } else { 2 });
        set("Antialias_Threshold", &antialias.threshold);
        set("Antialias_Depth", &antialias.depth);
        set("Jitter", &switch(antialias.jitter > 0.0));
    }
    if job.timeline.is_animated() {
        set("Initial_Frame", job.timeline.frames().start());
        set("Final_Frame", job.timeline.frames().end());
        set("Cyclic_Animation", &switch(job.timeline.is_cyclic()));
    }
    // This file hides the system's, and so its library paths.
    let mut paths: Vec<&Path> = libraries.iter().map(|path| &**path).collect();
    paths.extend(USUAL_INCLUDES.map(Path::new).iter().filter(|usual| !libraries.contains(**usual)));
    paths.iter().for_each(|path| set("Library_Path", &format_args!("\"{}\"", path.display())));
    text
}

fn write_all(files: BTreeMap<String, Contents>, folder: &Path, inputs: &[&Path]) -> Result<Claim> {
    for path in files.keys().map(|name| folder.join(name)) {
        if inputs.iter().any(|input| is_same_file(input, &path)) {
            refuse!("the export would overwrite {}, which is one of its inputs", path.display());
        }
    }
    fs::create_dir_all(folder).map_err(Error::writing(folder))?;
    let claim = Claim::take(folder, &folder.join(INI), &[0])?;
    for (name, contents) in files {
        let path = folder.join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(Error::writing(&path))?;
        match contents {
            Contents::Script(script) => claim.write(&path, &script.finish())?,
            Contents::Bytes(bytes) => claim.write(&path, &bytes)?,
        }
    }
    Ok(claim)
}
