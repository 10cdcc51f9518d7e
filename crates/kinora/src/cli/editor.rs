//! `kinora` and `kinora scene.pov`.

use super::console::Console;
use kinora_film::Error;
use kinora_lang::Style;
use std::ffi::OsString;
use std::path::Path;

/// The exit status, if the command line asks for the editor. Call it on the main thread, which a window needs.
pub fn run_if_asked() -> Option<i32> {
    let all: Vec<OsString> = std::env::args_os().collect();
    let scene = match &all[..] {
        [program, arguments @ ..] if super::is_povray(Path::new(program), arguments) => return None,
        [] | [_] => None,
        [_, scene] if scene.as_encoded_bytes().contains(&b'.') => Some(Path::new(scene)),
        _ => return None,
    };
    let result = open(scene).map_err(|why| {
        let scene = scene.unwrap_or(Path::new("scene.pov")).display();
        Error::Refused(format!("{why}\nmake a film with `kinora render {scene} -o film.gif`, or see `kinora --help`"))
    });
    Some(super::exit_status(result, &Console::new(Style::Plain)))
}

#[cfg(feature = "editor")]
fn open(scene: Option<&Path>) -> Result<(), String> {
    let library_paths = super::povray::default_library_paths().unwrap_or_default();
    kinora_editor::run(scene, kinora_editor::Settings { library_paths, ..Default::default() })
}

#[cfg(not(feature = "editor"))]
fn open(_: Option<&Path>) -> Result<(), String> {
    Err("this kinora was built without the editor".into())
}
