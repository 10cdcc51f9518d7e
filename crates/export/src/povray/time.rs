//! Seconds and shots for POV-Ray, which has one clock of single precision and no shots.
//!
//! The built-in variables of time become declared ones, which a macro sets for the film and again for the shot that
//! plays. Each shot is rendered by an INI file of its own, in which `frame_number` counts the shot's frames.

use super::layout::Layout;
use super::literals::number;
use super::sources::Sources;
use kinora_film::Timeline;
use kinora_lang::{Clock, ClockKind};

const FILE: &str = "assets/time.inc";
/// The number of the shot that an INI file renders, from 1.
pub const SHOT: &str = "Kinora_Shot";

/// The built-in variables, and the names that stand for them.
const VARIABLES: [(&str, &str); 7] = [
    ("clock", "Kinora_Clock"),
    ("clock_delta", "Kinora_Clock_Delta"),
    ("initial_clock", "Kinora_Initial_Clock"),
    ("final_clock", "Kinora_Final_Clock"),
    ("frame_number", "Kinora_Frame_Number"),
    ("initial_frame", "Kinora_Initial_Frame"),
    ("final_frame", "Kinora_Final_Frame"),
];

const SHOT_MACROS: &str = "
#declare Kinora_Shots_Met = 0;
#macro Kinora_Start_Shot(Kinora_Name, Kinora_Seconds)
  #declare Kinora_Shots_Met = Kinora_Shots_Met + 1;
  #if (Kinora_Shots_Met = Kinora_Shot) Kinora_Use_Shot_Time() #end
  (Kinora_Shots_Met = Kinora_Shot)
#end
";

/// Whether POV-Ray's own variables cannot give the film's time.
pub fn is_declared(timeline: &Timeline) -> bool {
    timeline.is_animated() && (timeline.is_in_seconds() || !timeline.shots().is_empty())
}

/// The part of a file's name that stands for a frame, for the files that each frame has.
pub fn frame_name(clock: &Clock) -> String {
    match clock.shot {
        Some(shot) => format!("{}-{}", shot.index + 1, clock.in_shot().frame_number),
        None => clock.frame_number.to_string(),
    }
}

/// The arguments of `concat` that give [`frame_name`] in POV-Ray.
pub fn frame_name_expression(timeline: &Timeline) -> String {
    let shot = if timeline.shots().is_empty() { String::new() } else { format!("str({SHOT}, 0, 0), \"-\", ") };
    shot + "str(frame_number, 0, 0)"
}

/// Makes a text read the declared variables. The parentheses keep a macro from taking one by reference.
pub fn translate(script: &mut super::script::Script) {
    script.switch_on_shots("Kinora_Start_Shot", "Kinora_Use_Film_Time()");
    VARIABLES.iter().for_each(|(keyword, name)| script.replace_keyword(keyword, &format!("({name})")));
}

/// Adds the file that declares the film's time if it needs one, and gives the directive that includes it.
pub fn supply(layout: &mut Layout, sources: &mut Sources, timeline: &Timeline) -> Option<String> {
    if !is_declared(timeline) {
        return None;
    }
    layout.scripts().into_iter().for_each(|id| translate(sources.script(id)));
    let mut text = String::from("// Written by kinora: the film's time.\n");
    let first = *timeline.frames().start();
    let film = timeline.clock(first, 0.0);
    if timeline.shots().is_empty() {
        // POV-Ray takes a film of one frame for a still, whose number is 0.
        text += &setter("Kinora_Use_Film_Time", &film, &format!("max(frame_number, {first})"));
    } else {
        text += &format!("#ifndef ({SHOT}) #error \"This film has shots: run `sh join.sh` to render it.\" #end\n");
        text += &format!("#switch ({SHOT})\n");
        for (number, shot) in (1..).zip(timeline.shots()) {
            let (start, before) = (*shot.frames().start(), shot.frames().start() - 1);
            // In a loop, the last shot plays on into the film's first frames.
            let frame = format!("(1 + mod(frame_number + {before} - 1, {}))", timeline.frames().end());
            text += &format!("#case ({number})\n");
            text += &setter("Kinora_Use_Film_Time", &film, &frame);
            text += &setter("Kinora_Use_Shot_Time", &timeline.clock(start, 0.0).in_shot(), "frame_number");
            text += "#break\n";
        }
        text += &format!("#end\n{SHOT_MACROS}");
    }
    layout.add(FILE, text + "Kinora_Use_Film_Time()\n");
    Some(format!("#include \"{FILE}\""))
}

/// A macro that sets the variables. `first` has their values in the first frame, and `frame` gives a frame's number.
fn setter(name: &str, first: &Clock, frame: &str) -> String {
    let Clock { clock: start, clock_delta, initial_clock, final_clock, initial_frame, final_frame, .. } = *first;
    let elapsed = format!("({frame} - {initial_frame})");
    let clock = match first.kind {
        ClockKind::Seconds => format!("{elapsed}/{}", number(first.frame_rate)),
        _ => {
            let steps = (final_frame - initial_frame).max(1);
            format!("{} + {elapsed}*({} - {})/{steps}", number(start), number(final_clock), number(start))
        }
    };
    let [clock_delta, initial_clock, final_clock] = [clock_delta, initial_clock, final_clock].map(number);
    let values = [
        clock,
        clock_delta,
        initial_clock,
        final_clock,
        frame.into(),
        initial_frame.to_string(),
        final_frame.to_string(),
    ];
    let lines =
        VARIABLES.iter().zip(values).map(|((_, variable), value)| format!("  #declare {variable} = {value};\n"));
    format!("#macro {name}()\n{}#end\n", lines.collect::<String>())
}
