//! A folder from which POV-Ray 3.7 renders the same film.
//!
//! An [`Analysis`] evaluates every frame with a recording. What that shows is either translated by edits to the scene's
//! text, which keep its line numbers, or refused at its line. A second evaluation writes what differs between frames.

mod analysis;
mod arrays;
mod cels;
mod constructs;
mod data;
mod grammar;
mod images;
mod ini;
mod join;
mod keys;
mod layout;
mod literals;
mod models;
mod outcomes;
mod rays;
mod script;
mod sources;
mod time;
mod tracks;
mod uses;

use crate::destination::Destination;
use crate::wav::put_mix;
use analysis::Analysis;
use cels::Sheets;
use kinora_film::{Engine, FolderSummary, Job, Observer, Result, refuse};
use kinora_lang::Setup;
use kinora_lang::recording::Extension;
use layout::Layout;
use sources::{Place, Sources};
use std::collections::BTreeSet;
use std::path::Path;

/// The file that holds the mix of the scene's sounds, since POV-Ray has none.
const MIX_NAME: &str = "kinora-mix.wav";

/// Writes the scene, the files that it reads and a `povray.ini` into `folder`. A scene of which POV-Ray would make
/// another film is refused, with the file and line of the cause. `observe` is told if the mix of its sounds clips.
pub fn to_povray(engine: &mut Engine, job: &Job, folder: &Path, observe: Observer) -> Result<FolderSummary> {
    kinora_scene::enter_pool!(to_povray(engine, job, folder, observe));
    let setup = Setup { record: true, reuse: false, dry_run: true, ..engine.setup().clone() };
    if let Some(version) = setup.version.filter(|&version| version > 3.705) {
        refuse!("POV-Ray 3.7 does not accept the language version {version}");
    }
    let own_name = engine.scene_path().file_name().and_then(|name| name.to_str());
    let scene_name = own_name.filter(|name| layout::is_portable(name) && *name != ini::NAME).unwrap_or("scene.pov");
    let mut destination = Destination::open(folder, &format!("pov {scene_name}"))?;
    let mut recorder = Engine::new(engine.scene_path(), setup.clone(), engine.options.clone())?;
    let mut analysis = Analysis::of(&mut recorder, job, &mut destination, true)?;
    let Analysis { sources, constructs, extensions, uses, .. } = &mut analysis;

    constructs.replace_in(sources);
    keys::find_tracks(sources, uses);
    let needs_unicode = needs_unicode(sources, extensions)?;
    for (place, extension) in extensions.iter() {
        sources.translate(place, extension)?;
    }
    let mut layout = Layout::new(scene_name, sources, uses)?;

    let mut opening = Vec::new();
    opening.extend(needs_unicode.then(|| "global_settings { charset utf8 }".to_owned()));
    opening.extend(time::supply(&mut layout, sources, &job.timeline));
    opening.extend(keys::supply(&mut layout, sources, extensions, &job.timeline)?);
    opening.extend(layout.supply_name_macros());
    opening.extend(constructs.supply(&mut layout, &job.timeline));
    opening.extend(analysis.has_cels.then(|| cels::OPENING.to_owned()));
    opening.extend(layout.preludes.clone());
    let ending = analysis.has_cels.then(|| cels::ending(job, analysis.may_vary));
    analysis.sources.scene().enclose(&opening, ending.as_deref());
    for (name, text) in ini::files(scene_name, &job.timeline, engine, &layout.libraries) {
        layout.add(&name, text);
    }
    let soundtrack = engine.soundtrack(&job.timeline, |_| {})?;
    let sound = soundtrack.sounds().next().filter(|_| job.timeline.is_animated()).map(|_| MIX_NAME);
    if !job.timeline.shots().is_empty() {
        layout.add(join::NOTE[0], join::NOTE[1].into());
        layout.add(join::NAME, join::text(&job.timeline, &engine.options, sound));
    }
    let taken = layout.write(&analysis.sources, needs_unicode, &mut destination, &setup.cancel)?;
    if let Some(name) = sound {
        put_mix(engine, job, &soundtrack, name.as_ref(), &mut destination, observe)?;
    }

    if analysis.has_cels || analysis.constructs.vary_by_frame() {
        let mut sheets = Sheets::new(engine);
        recorder.try_each_side(job, |number, frame, _| {
            analysis.constructs.write_frame(frame, &mut analysis.sources, &mut destination)?;
            match analysis.has_cels {
                true => sheets.write_frame(number, frame, &mut analysis.sources, &mut destination),
                false => Ok(()),
            }
        })?;
    }
    Ok(FolderSummary::new(engine, destination.publish()?, taken))
}

/// Whether POV-Ray has to look letters up as Unicode. It has one such setting for the whole scene.
fn needs_unicode(sources: &Sources, extensions: &BTreeSet<(Place, Extension)>) -> Result<bool> {
    let first = |wanted: Extension| extensions.iter().find(|(_, found)| *found == wanted).map(|(place, _)| place);
    match (first(Extension::UnicodeText), first(Extension::LegacyText)) {
        (Some(_), Some(legacy)) => Err(sources.refusal(
            legacy,
            "this `text` takes its letters from the font's oldest map, and another from its Unicode map, but POV-Ray \
             3.7 uses one map for all: start the scene with `global_settings { charset utf8 }`",
        )),
        (unicode, _) => Ok(unicode.is_some()),
    }
}
