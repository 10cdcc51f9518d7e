//! Stand-ins for those of POV-Ray's include files that kinora has no version of.
//!
//! A stand-in includes what the original does and declares the same names, but each as a marker: a string that the
//! evaluator turns into a value which nothing accepts. So `#ifdef` and redeclaring work as with the original, and only a
//! use is an error. The text is plain POV-Ray, so that an export can take it along.

use std::fmt::Write;
use std::sync::OnceLock;

/// How a marker starts. The file's name follows.
const MARKER: &str = "needs POV-Ray's own ";
const TABLE: &str = include_str!("stand_ins.txt");

/// Returns the file that a string stands for, if it is a marker.
pub fn marked_file(text: &str) -> Option<&str> {
    text.strip_prefix(MARKER)
}

/// Lists the name and text of each stand-in.
pub fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
    static TEXTS: OnceLock<Vec<(&str, String)>> = OnceLock::new();
    let texts = TEXTS.get_or_init(|| TABLE.split('[').skip(1).filter_map(expand).collect());
    texts.iter().map(|(file, text)| (*file, text.as_str()))
}

/// Turns a section of the table into its file's name and text.
fn expand(section: &str) -> Option<(&str, String)> {
    let (file, words) = section.split_once(']')?;
    let mut words = words.split_whitespace();
    let guard = words.next()?;
    let mut text = format!("// A stand-in for POV-Ray's {file}, which was not installed.\n");
    writeln!(text, "#ifndef ({guard})\n#declare {guard} = version;\n#version 3.5;").ok()?;
    for word in words {
        if word.ends_with(".inc") {
            writeln!(text, "#include \"{word}\"").ok()?;
        } else {
            writeln!(text, "#ifdef ({word}) #undef {word} #end #declare {word} = \"{MARKER}{file}\";").ok()?;
        }
    }
    writeln!(text, "#version {guard};\n#end").ok()?;
    Some((file, text))
}
