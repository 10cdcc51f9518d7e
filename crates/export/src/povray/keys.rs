//! Key tracks and `ease`, which become macros.

use super::layout::Layout;
use super::sources::{Place, Sources};
use super::tracks::KeySources;
use super::uses::Uses;
use super::{script::Script, time};
use kinora_film::{Result, Timeline};
use kinora_lang::recording::Extension;
use kinora_motion::Easing;
use kinora_syntax::KEY_MACROS;
use std::collections::BTreeSet;

/// The macros that scenes call.
const MACROS: [&str; 5] = ["From", "Using", "To", "To_Using", "ease"];

/// Tells each text where its tracks lie, unless the scene has its own meaning for `From`.
pub fn find_tracks(sources: &mut Sources, uses: &Uses) {
    let scripts = || sources.ids().map(|id| &sources.get(id).script);
    if !scripts().any(|script| script.calls("From")) || scripts().any(|script| script.defines("From")) {
        return;
    }
    let included = uses.all.iter().filter_map(|used| {
        let file = used.found.as_ref().filter(|file| file.is_source)?;
        Some((&*used.name, sources.find(&file.source_path())?))
    });
    let included = Vec::from_iter(included);
    let includes = Vec::from_iter(included.iter().map(|&(name, id)| (name, sources.get(id).script.tree())));
    let key_sources = KeySources::find(&Vec::from_iter(scripts().map(Script::tree)), &includes);
    let of_keys = included.iter().filter(|(name, _)| key_sources.has_include(name));
    let of_keys = BTreeSet::from_iter(of_keys.map(|&(_, id)| id));
    for id in sources.ids() {
        sources.script(id).find_tracks(&key_sources, of_keys.contains(&id));
    }
}

/// Adds the macros if the scene needs them, and gives the directive that includes them.
pub fn supply(
    layout: &mut Layout,
    sources: &mut Sources,
    extensions: &BTreeSet<(Place, Extension)>,
    timeline: &Timeline,
) -> Result<Option<String>> {
    let places = |wanted| Vec::from_iter(extensions.iter().filter(|(_, it)| *it == wanted).map(|(place, _)| place));
    let functions = places(Extension::FunctionEasing);
    let [has_keyed_scales, has_nested_tracks] =
        [Extension::KeyedScale, Extension::InterruptedTrack].map(|wanted| !places(wanted).is_empty());
    let ids = layout.scripts();
    let scripts = || ids.iter().map(|&id| &sources.get(id).script);
    let is_built_in =
        |name| scripts().any(|script| script.calls(name)) && !scripts().any(|script| script.defines(name));
    let (has_tracks, has_ease) = (is_built_in("From"), is_built_in("ease"));
    if !(has_tracks || has_ease || has_keyed_scales) {
        return Ok(None);
    }
    for (&source, script) in ids.iter().zip(scripts()) {
        if let Some((name, start)) = MACROS.iter().find_map(|name| Some((name, script.variable(name)?))) {
            let why = format_args!("POV-Ray needs the name `{name}` for a macro of the keys: rename this variable");
            return Err(sources.refusal(&Place { source, start, end: start }, why));
        }
        if let Some(start) = script.detached_key().filter(|_| has_tracks) {
            let why = "this key continues a track across a macro or file that gives more than keys, which POV-Ray \
                       cannot follow: move the rest out of it";
            return Err(sources.refusal(&Place { source, start, end: start }, why));
        }
    }
    // Only the easings that the scene can name are written, since POV-Ray reads them all in every frame.
    let makes_strings = scripts().any(|script| script.makes_strings());
    let unspelt = if makes_strings { Vec::from_iter(Easing::names()) } else { Vec::new() };
    let names = scripts().flat_map(|script| script.strings()).chain(unspelt.iter().map(String::as_str));
    let mut macros = kinora_motion::clockmod_include(names, functions.len());
    if time::is_declared(timeline) {
        let mut script = Script::new(macros);
        time::translate(&mut script);
        macros = script.finish(false);
    }
    for (number, place) in functions.iter().enumerate() {
        sources.script(place.source).enclose_place(place, &format!(" Kinora_Custom_{number}("), ")");
    }
    for &id in &ids {
        if has_tracks {
            sources.script(id).bracket_tracks(has_nested_tracks);
        }
        if has_ease {
            sources.script(id).bracket_calls("ease");
        }
    }
    Ok(Some(format!("#include \"{}\"", layout.add_key_macros(KEY_MACROS, macros))))
}
