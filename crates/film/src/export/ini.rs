//! The `povray.ini` of an exported folder.

use crate::Job;
use kinora_render::{AntialiasMethod, Options};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub const NAME: &str = "povray.ini";
const USUAL_INCLUDES: [&str; 2] = ["/usr/share/povray-3.7/include", "/usr/local/share/povray-3.7/include"];

pub fn text(scene: &str, job: &Job, options: &Options, libraries: &BTreeSet<PathBuf>) -> String {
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
