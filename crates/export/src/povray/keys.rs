//! Key tracks and `ease`, which become macros.

use super::layout::Layout;
use super::sources::{Place, Sources};
use super::{script::Script, time};
use kinora_film::{Result, Timeline};
use kinora_motion::Easing;
use kinora_syntax::KEY_MACROS;

/// The macros that scenes call.
const MACROS: [&str; 5] = ["From", "Using", "To", "To_Using", "ease"];

/// Adds the macros if the scene needs them, and gives the directive that includes them. `functions` are the places
/// where a function stands for an easing.
pub fn supply(
    layout: &mut Layout,
    sources: &mut Sources,
    has_keyed_scales: bool,
    functions: &[Place],
    timeline: &Timeline,
) -> Result<Option<String>> {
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
            let why = "this key is not in the same macro or file as its `From`, which POV-Ray needs: join the track";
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
            sources.script(id).bracket_tracks();
        }
        if has_ease {
            sources.script(id).bracket_calls("ease");
        }
    }
    Ok(Some(format!("#include \"{}\"", layout.add_key_macros(KEY_MACROS, macros))))
}
