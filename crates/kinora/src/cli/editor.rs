//! `kinora`, `kinora scene.pov` and `kinora edit`.

use super::arguments::Edit;
use super::console::Console;
use kinora_film::Error;
use kinora_lang::{Setup, Style};
use std::path::Path;

/// Returns the exit status. Call it on the main thread, which a window needs.
pub fn run(Edit { scene, evaluation }: &Edit) -> i32 {
    let console = Console::new(Style::Plain);
    let advise = |why| {
        let scene = scene.as_deref().unwrap_or(Path::new("scene.pov")).display();
        Error::Refused(format!("{why}\nmake a film with `kinora render {scene} -o film.gif`, or see `kinora --help`"))
    };
    let result = evaluation.setup(&console).and_then(|setup| open(scene.as_deref(), setup).map_err(advise));
    super::exit_status(result, &console)
}

#[cfg(feature = "editor")]
fn open(scene: Option<&Path>, setup: Setup) -> Result<(), String> {
    kinora_editor::run(scene, kinora_editor::Settings { setup, ..Default::default() })
}

#[cfg(not(feature = "editor"))]
fn open(_: Option<&Path>, _: Setup) -> Result<(), String> {
    Err("this kinora was built without the editor".into())
}
