//! The editor's export dialog keeps up with `kinora render`.

use crate::sandbox::{FILM, Sandbox};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use kinora_editor::{App, Opened, Settings};

/// Each option, the controls that are clicked to bring its own up, and that control's name.
const CONTROLS: [(&str, &[&str], &str); 33] = [
    ("--watch", &[], "Export again after each save"),
    ("--stats", &[], "Count them"),
    ("--pixel", &[], "List those of one pixel…"),
    ("--size", &[], "Width"),
    ("--fps", &[], "Frames a second to export"),
    ("--duration", &[], "Length to export"),
    ("--loop", &[], "Repeats"),
    ("--declare", &[], "Declarations"),
    ("--library", &[], "Further library folder"),
    ("--limit", &[], "Value of the limit"),
    ("--threads", &[], "Threads"),
    ("--shot", &[], "Frames to export"),
    ("--frames", &["Frames to export", "A range of frames"], "First frame to export"),
    ("--at", &["Frames to export", "One picture"], "Time of the picture"),
    ("--shard", &["Frames to export", "One shard"], "Number of shards"),
    ("--antialias", &[], "Anti-aliasing threshold"),
    ("--samples", &[], "Samples a side"),
    ("--deadline", &["By a deadline"], "Deadline"),
    ("--quality", &[], "POV-Ray's quality level"),
    ("--draft", &[], "Draft"),
    ("--alpha", &[], "See-through"),
    ("--output", &[], "Export to"),
    ("--audio", &[], "Further sound file"),
    ("--shutter", &["Motion blur"], "Share of a frame that the shutter is open"),
    ("--shutter-samples", &[], "Moments in a frame"),
    ("--bits", &["PNG"], "Bits a channel"),
    ("--dither", &[], "Dither"),
    ("--jpeg-quality", &["JPEG"], "JPEG quality"),
    ("--depth", &[], "File of the depth pass"),
    ("--depth-scale", &[], "Distance that is mid-grey"),
    ("--contact-sheet", &[], "File of the contact sheet"),
    ("--cache-size", &[], "Most that is kept of frames"),
    ("--fresh", &[], "Render them all again"),
];

/// These are about the terminal, and change nothing of a render.
const TERMINAL_OPTIONS: [&str; 2] = ["--quiet", "--help"];

#[test]
fn each_option_of_render_has_a_control() {
    let sandbox = Sandbox::with(&[("film.pov", FILM)]);
    let help = sandbox.printed("render --help");
    let lines = help.lines().filter(|line| line.trim_start().starts_with('-'));
    let mut options = Vec::from_iter(lines.filter_map(|line| line.split(' ').find(|word| word.starts_with("--"))));
    let mut known = Vec::from_iter(CONTROLS.map(|control| control.0).into_iter().chain(TERMINAL_OPTIONS));
    options.sort_unstable();
    known.sort_unstable();
    assert_eq!(options, known);

    let settings = Settings { state_folder: sandbox.path("state"), ..Settings::default() };
    let opened = Opened::file(&sandbox.path("film.pov"), &settings.setup).unwrap();
    let builder = Harness::builder().with_size([1100.0, 1000.0]);
    let mut window = builder.build_eframe(|made| App::new(&made.egui_ctx, settings, Some(opened)));
    for (option, clicks, control) in [("", &["Export film", "More options"][..], "Close")].into_iter().chain(CONTROLS) {
        for label in clicks {
            window.get_by_label(label).click();
            window.run_steps(4);
        }
        assert!(window.query_all_by_label(control).next().is_some(), "{option} has no control");
    }
}
