//! The `povray.ini` of an exported folder, and the INI file of each shot.

use super::time;
use kinora_film::{Engine, Timeline};
use kinora_lang::Clock;
use kinora_render::AntialiasMethod;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The name of the file, which POV-Ray reads unasked.
pub const NAME: &str = "povray.ini";
const USUAL_INCLUDES: [&str; 2] = ["/usr/share/povray-3.7/include", "/usr/local/share/povray-3.7/include"];

/// How the names of the shots' files start.
pub const SHOT_PREFIX: &str = "kinora-shot-";

/// The name of a shot's file.
pub fn shot_name(index: usize) -> String {
    format!("{SHOT_PREFIX}{}.ini", index + 1)
}

/// The names that POV-Ray gives a shot's images, as `printf` and ffmpeg take them.
pub fn image_pattern(timeline: &Timeline, index: usize) -> String {
    format!("rendered/{}-%0{}d.png", index + 1, final_frame(rendered_frames(timeline, index)).to_string().len())
}

/// The number of a shot's frames, with those in which it plays on under the next one's transition.
fn rendered_frames(timeline: &Timeline, index: usize) -> u32 {
    let (shots, next) = (timeline.shots(), (index + 1) % timeline.shots().len());
    let overhang = if timeline.shot_before(next) == Some(index) { shots[next].transition_frames() } else { 0 };
    shots[index].frames().count() as u32 + overhang
}

/// POV-Ray takes a film of one frame for a still, so a shot is given two at least.
fn final_frame(rendered_frames: u32) -> u32 {
    rendered_frames.max(2)
}

/// The name and the text of each file. `libraries` are the folders in which the scene found POV-Ray's own files.
pub fn files(
    scene: &str,
    timeline: &Timeline,
    engine: &Engine,
    libraries: &BTreeSet<PathBuf>,
) -> Vec<(String, String)> {
    let (common, first) = (common_settings(scene, engine, libraries), timeline.clock(*timeline.frames().start(), 0.0));
    if timeline.shots().is_empty() {
        return vec![(
            NAME.into(),
            format!("; Run `povray` in this folder.\n{common}{}", time_settings(timeline, &first)),
        )];
    }
    let mut files = vec![(NAME.into(), format!("; Run `sh join.sh` in this folder.\n{common}"))];
    for (index, shot) in timeline.shots().iter().enumerate() {
        let (own, frames) = (timeline.clock(*shot.frames().start(), 0.0).in_shot(), rendered_frames(timeline, index));
        let (number, name, last) = (index + 1, shot.shot.name.replace(char::is_control, " "), final_frame(frames));
        // POV-Ray reads a line of an INI file in pieces if it is long, so the rest of a name must not become a setting.
        let name = &name[..name.floor_char_boundary(100)];
        let (start, end) = (own.initial_clock, own.initial_clock + own.clock_delta * f64::from(last - 1));
        let text = format!(
            "; Shot {number}: {name}\n{common}Declare={}={number}\nOutput_File_Name=rendered/{number}-\nInitial_Frame=1\n\
             Final_Frame={last}\nSubset_End_Frame={frames}\nInitial_Clock={start}\nFinal_Clock={}\n",
            time::SHOT,
            end as f32
        );
        files.push((shot_name(index), text));
    }
    files
}

/// The frames and the clock of a film without shots. `first` has the variables of its first frame.
fn time_settings(timeline: &Timeline, first: &Clock) -> String {
    if !timeline.is_animated() {
        return if first.clock_on || first.clock != 0.0 { format!("Clock={}\n", first.clock) } else { String::new() };
    }
    let (first_frame, last_frame) = timeline.frames().into_inner();
    let [start, end] = [first.clock, timeline.clock(timeline.final_frame(), 0.0).clock].map(|clock| clock as f32);
    let cyclic = switch(timeline.is_cyclic());
    format!(
        "Initial_Frame={first_frame}\nFinal_Frame={last_frame}\nInitial_Clock={start}\nFinal_Clock={end}\nCyclic_Animation={cyclic}\n"
    )
}

fn switch(is_on: bool) -> &'static str {
    if is_on { "on" } else { "off" }
}

/// The scene, the size, the sampling and the library paths.
fn common_settings(scene: &str, engine: &Engine, libraries: &BTreeSet<PathBuf>) -> String {
    let (options, mut text) = (&engine.options, format!("Input_File_Name=\"{scene}\"\n"));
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
    // This file hides the system's, and so its library paths.
    let mut paths: Vec<&Path> = libraries.iter().map(|path| &**path).collect();
    paths.extend(USUAL_INCLUDES.map(Path::new).iter().filter(|usual| !libraries.contains(**usual)));
    paths.iter().for_each(|path| set("Library_Path", &format_args!("\"{}\"", path.display())));
    text
}
