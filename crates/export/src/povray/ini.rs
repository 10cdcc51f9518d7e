//! The `povray.ini` of an exported folder.

use kinora_film::{Engine, Job};
use kinora_render::AntialiasMethod;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The name of the file, which POV-Ray reads unasked.
pub const NAME: &str = "povray.ini";
const USUAL_INCLUDES: [&str; 2] = ["/usr/share/povray-3.7/include", "/usr/local/share/povray-3.7/include"];

/// The file's text. `libraries` are the folders in which the scene found POV-Ray's own files.
pub fn text(scene: &str, job: &Job, engine: &Engine, libraries: &BTreeSet<PathBuf>) -> String {
    let options = &engine.options;
    let switch = |is_on| if is_on { "on" } else { "off" };
    let mut text = format!("; Run `povray` in this folder.\nInput_File_Name=\"{scene}\"\n");
    let mut set = |key: &str, value: &dyn std::fmt::Display| text += &format!("{key}={value}\n");
    set("Width", &options.width);
    set("Height", &options.height);
    set("Quality", &options.quality);
    set("Output_Alpha", &switch(options.alpha));
    set("Display", &"off");
    if let Some(version) = engine.setup().version {
        set("Version", &version);
    }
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
