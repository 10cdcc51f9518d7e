//! A folder from which stock POV-Ray renders the same film.

mod baking;
mod bundle;
mod cels;
mod ini;
mod rewrite;

use crate::{Engine, Job, Result, is_same_file, refuse};
use baking::Baking;
use bundle::{Bundle, Use};
use kinora_syntax::KEY_MACROS;
use rewrite::{Renames, Script};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

const BENT_CLOCK: &str = "clockmod.inc";
/// For kinora's macros, if the scene has a [`KEY_MACROS`] of its own.
const OTHER_KEY_MACROS: &str = "assets/keys.mcr";

/// What the scene reads, tests for or writes in any frame.
#[derive(Default)]
struct Needs {
    /// By the names that the scene uses and their paths.
    files: BTreeMap<(String, PathBuf), Use>,
    /// The names of the files that it writes, whose folders must exist.
    written: Vec<String>,
    /// Where POV-Ray's own include files were found. They stay there.
    libraries: BTreeSet<PathBuf>,
    has_built_in_keys: bool,
    has_own_keys: bool,
    /// The spellings by which it includes the built-in [`BENT_CLOCK`].
    bent_clocks: Vec<String>,
    has_cels: bool,
    may_vary: bool,
}

impl Engine {
    /// Writes the scene, the files that it reads and a `povray.ini` into `folder`. Returns their number.
    pub fn export(&mut self, job: &Job, folder: &Path) -> Result<usize> {
        let needs = self.needs(job)?;
        let scene = &self.source.path;
        let own_name = scene.file_name().and_then(|name| name.to_str()).filter(|name| is_portable(name));
        let scene_name = own_name.unwrap_or("scene.pov");
        let mut bundle = Bundle::default();
        bundle.copy(scene_name, scene, Use::Includes)?;
        let renames = copy_files(&needs, &mut bundle)?;

        let baking = Baking::survey(&self.source, job)?;
        baking.rewrite(&mut bundle)?;
        if let Some(name) = renames.apply(bundle.scripts().map(|(script, _)| script)) {
            refuse!("the scene works out the name {name}, which would not lead into the exported folder");
        }
        let declarations = self.source.setup.declarations.iter();
        let mut opening = Vec::from_iter(supply_keys(&mut bundle, &needs, baking.has_keyed_scales()));
        opening.extend(declarations.map(|(name, value)| format!("#declare {name} = {value};")));
        opening.extend(baking.supply(&mut bundle)?);
        let ending = needs.has_cels.then(|| cels::directive(&bundle, job, needs.may_vary)).transpose()?;
        if let Some(script) = bundle.script(scene_name) {
            script.enclose(&opening, ending.as_deref());
        }
        bundle.add(ini::NAME, ini::text(scene_name, job, &self.options, &needs.libraries));

        let mut folder = bundle.write(folder, &self.source.setup.cancel)?;
        needs.written.iter().try_for_each(|name| folder.make_way(name).map(drop))?;
        baking.write_frames(&self.source, job, &mut folder)?;
        if needs.has_cels {
            self.write_cels(job, &mut folder)?;
        }
        Ok(folder.files)
    }

    fn needs(&mut self, job: &Job) -> Result<Needs> {
        let (mut needs, mut seen) = (Needs::default(), BTreeMap::new());
        self.prepare(job);
        self.source.each_frame(job, |_, frame| {
            for file in &frame.files_read {
                let used = seen.entry((file.name.clone(), file.path.clone())).or_insert(Use::Reads);
                *used = if file.is_source { Use::Includes } else { *used };
            }
            needs.may_vary |= frame.may_vary();
            needs.has_cels |= cels::are_in(&frame.scene, self.options.quality)?;
            Ok(())
        })?;
        let unread = self.source.found.iter().filter(|(_, path)| !self.source.read.contains(path));
        seen.extend(unread.map(|(place, path)| ((name_of(place), Some(path.clone())), Use::TestsFor)));
        for ((name, path), used) in seen {
            let Some(path) = path else {
                needs.has_built_in_keys |= name == KEY_MACROS;
                needs.bent_clocks.extend(name.eq_ignore_ascii_case(BENT_CLOCK).then(|| name.clone()));
                if name != KEY_MACROS && name.eq_ignore_ascii_case(KEY_MACROS) {
                    refuse!("POV-Ray may mind the case of {name}: spell it {KEY_MACROS}");
                }
                continue;
            };
            needs.has_own_keys |= name.eq_ignore_ascii_case(KEY_MACROS);
            let library = path.parent().filter(|folder| folder.is_absolute() && folder.join("stdinc.inc").is_file());
            if let Some(library) = library {
                needs.libraries.insert(library.into());
            } else if self.may_have_written(&path) {
                // The scene may start from what is there now. POV-Ray writes over it, so it gets no edits.
                if is_portable(&name) {
                    needs.written.push(name.clone());
                    needs.files.extend(path.is_file().then_some(((name, path), Use::Reads)));
                }
            } else if path.is_file() && !is_same_file(&path, &self.source.path) {
                needs.files.insert((name, path), used);
            }
        }
        Ok(needs)
    }
}

/// The name that led to a place in a pack.
fn name_of(place: &Path) -> String {
    let outward = |part: &OsStr| match &*part.to_string_lossy() {
        "_root" => String::new(),
        "_up" => "..".into(),
        other => other.into(),
    };
    place.iter().map(outward).collect::<Vec<_>>().join("/")
}

/// Those that POV-Ray would not find under their own names get new ones.
fn copy_files(needs: &Needs, bundle: &mut Bundle) -> Result<Renames> {
    let mut renames = Renames::default();
    for ((name, path), &used) in &needs.files {
        let place = if is_portable(name) && name != ini::NAME { name } else { renames.add(name, path) };
        bundle.copy(place, path, used)?;
    }
    Ok(renames)
}

/// Whether POV-Ray would find a file of this name inside the folder, on any system.
fn is_portable(name: &str) -> bool {
    let is_inward = |part| matches!(part, Component::Normal(part) if !part.as_encoded_bytes().starts_with(b"."));
    name.chars().all(|letter| letter == ' ' || letter.is_ascii_graphic() && !"\\:\"".contains(letter))
        && Path::new(name).components().filter(|part| *part != Component::CurDir).all(is_inward)
}

/// Adds the macros for key tracks if the scene needs them, and gives the directive that it then lacks.
fn supply_keys(bundle: &mut Bundle, needs: &Needs, has_keyed_scales: bool) -> Option<String> {
    for name in &needs.bent_clocks {
        bundle.add(name, kinora_lang::embedded_include(BENT_CLOCK).unwrap_or_default().into());
    }
    let (is_included, bends_clock) = (needs.has_built_in_keys, !needs.bent_clocks.is_empty());
    let mut scripts: Vec<&mut Script> = bundle.scripts().map(|(script, _)| script).collect();
    let is_built_in =
        |name| scripts.iter().any(|script| script.calls(name)) && !scripts.iter().any(|script| script.defines(name));
    let has_tracks = is_built_in("From");
    if !(has_tracks || has_keyed_scales || is_built_in("ease") || is_included || bends_clock) {
        return None;
    }
    let macros = kinora_motion::clockmod_include(scripts.iter().flat_map(|script| script.strings()));
    scripts.iter_mut().filter(|_| has_tracks).for_each(|script| script.bracket_tracks());
    let name = if needs.has_own_keys { OTHER_KEY_MACROS } else { KEY_MACROS };
    bundle.add(name, macros);
    (!is_included || bends_clock).then(|| format!("#include \"{name}\""))
}
