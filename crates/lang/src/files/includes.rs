//! The include files that kinora has in itself: its own, and its versions of those of POV-Ray that are plain facts or
//! documented maths.

use super::stand_ins;
use crate::setup::standard;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

macro_rules! files {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../includes/", $name)))),*]
    };
}

const EMBEDDED: &[(&str, &str)] = files! {
    "characters.inc" "diagrams.inc"
    "clockmod.inc" "colors.inc" "consts.inc" "finish.inc" "functions.inc" "math.inc" "rand.inc" "strings.inc"
    "studio.inc" "transforms.inc"
    "arrays.inc" "debug.inc" "meshmaker.inc" "rad_def.inc" "screen.inc" "shapes.inc" "shapes2.inc" "shapes3.inc"
    "shapes_old.inc" "shapesq.inc" "stage1.inc" "stdcam.inc" "stdinc.inc" "sunpos.inc"
    "figure.inc"
};

/// Lists the name and text of each embedded file, and then of each stand-in.
fn texts() -> impl Iterator<Item = (&'static str, &'static str)> {
    EMBEDDED.iter().copied().chain(std::iter::once_with(stand_ins::all).flatten())
}

/// Returns the text of the embedded include file or the stand-in of this (lower-case) name.
pub fn embedded(name: &str) -> Option<&'static str> {
    texts().find(|(embedded, _)| *embedded == name).map(|(_, text)| text)
}

/// Lists the names of the embedded include files and the stand-ins.
pub fn embedded_names() -> impl Iterator<Item = &'static str> {
    texts().map(|(name, _)| name)
}

/// Lists the names of the include files, fonts and images that come with POV-Ray or kinora.
pub fn standard_names<'a>() -> impl Iterator<Item = &'a str> {
    EMBEDDED.iter().map(|&(name, _)| name).chain(standard::names())
}

/// Whether a file of this name, in any capitals, comes with POV-Ray or kinora.
pub fn is_standard(name: &str) -> bool {
    standard_names().any(|standard| standard.eq_ignore_ascii_case(name))
}

/// Returns the standard include file that declares a name.
pub fn declaring(name: &str) -> Option<&'static str> {
    static FILES: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
        let mut files = FxHashMap::default();
        for (file, text) in texts() {
            for name in text.lines().filter_map(declared_name) {
                files.entry(name).or_insert(file);
            }
        }
        files
    });
    // A single letter is some file's working variable, and not what the scene meant.
    FILES.get(name).copied().filter(|_| name.len() > 1)
}

fn declared_name(line: &str) -> Option<&str> {
    let mut words = line.split([' ', '=', '(']).filter(|word| !word.is_empty());
    words.find(|word| matches!(*word, "#declare" | "#macro")).and(words.next())
}
