//! The shell script that has POV-Ray render each shot, and ffmpeg join them with their transitions and sound.
//!
//! Shots go by their numbers, so none of the user's text is in the script.

use super::ini;
use kinora_film::Timeline;
use kinora_lang::TransitionKind;
use kinora_render::Options;

/// The script's name.
pub const NAME: &str = "join.sh";

/// The folders that POV-Ray and the script fill.
pub const FOLDERS: [&str; 2] = ["rendered/", "joined/"];
/// The name and the text of a file whose only purpose is that `rendered/` exists, since POV-Ray creates no folders.
pub const NOTE: [&str; 2] = ["rendered/about.txt", "POV-Ray writes the frames of each shot here.\n"];

const OPENING: &str = r#"#!/bin/sh
# Renders each shot with POV-Ray, and joins them into film.mp4 with ffmpeg.
set -e
cd "$(dirname "$0")"
mkdir -p joined
rm -f joined/[0-9]*.png

# place PATTERN FIRST LAST BEFORE: a shot's frames FIRST to LAST follow the film's frame BEFORE.
place() {
  frame=$2
  while [ "$frame" -le "$3" ]; do
    cp "$(printf "$1" "$frame")" "$(printf joined/%06d.png $(($4 + frame)))"
    frame=$((frame + 1))
  done
}

# mix PATTERN FROM PATTERN COUNT START A B: COUNT frames of one shot from FROM on and of the next shot from its start
# are mixed with the weights A and B, in which T counts frames. They are the film's frames from START on.
mix() {
  colour="A*($6)+B*($7)+0.5"
  ffmpeg -nostdin -v error -y -framerate 1 -start_number "$2" -i "$1" -framerate 1 -start_number 1 -i "$3" \
    -filter_complex "[0]$before[a];[1]$before[b];[a][b]blend=all_expr='$colour':c3_expr='$colour+255*(1-($6)-($7))'$after" \
    -frames:v "$4" -start_number "$5" joined/%06d.png
}
"#;

/// The script's text. `sound` is the name of the film's sound track, if it has one.
pub fn text(timeline: &Timeline, options: &Options, sound: Option<&str>) -> String {
    let mut text = String::from(OPENING);
    text += match options.alpha {
        true => "before=format=gbrap,premultiply=inplace=1\nafter=,unpremultiply=inplace=1,format=rgba\n\n",
        false => "before=format=gbrp\nafter=,format=rgb24\n\n",
    };
    let shots = timeline.shots();
    (0..shots.len()).for_each(|index| text += &format!("povray {}\n", ini::shot_name(index)));
    for (index, shot) in shots.iter().enumerate() {
        let (own, first, mixed) =
            (ini::image_pattern(timeline, index), *shot.frames().start(), shot.transition_frames());
        if let Some((transition, blend)) = shot.shot.transition.zip(timeline.blend(first, 0.0)) {
            let [outgoing, incoming] = weights(blend.kind, transition.seconds * timeline.frame_rate);
            // With no shot before it, a shot comes out of black: its own frames stand in, with no weight.
            let (before, from, outgoing) = match timeline.shot_before(index) {
                Some(before) => (ini::image_pattern(timeline, before), shots[before].frames().count() + 1, outgoing),
                None => (own.clone(), 1, "0".into()),
            };
            text += &format!("mix {before} {from} {own} {mixed} {first} '{outgoing}' '{incoming}'\n");
        }
        text += &format!("place {own} {} {} {}\n", mixed + 1, shot.frames().count(), first - 1);
    }
    let sound = sound.map_or(String::new(), |name| format!(" -i {name}"));
    let (rate, frames) = (timeline.frame_rate, *timeline.frames().end());
    text + &format!(
        "\nffmpeg -nostdin -v error -y -framerate {rate} -t {} -i joined/%06d.png{sound} \\\n  \
         -vf 'pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p' \\\n  \
         -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -crf 18 film.mp4\n",
        f64::from(frames) / rate
    )
}

/// The weights of the outgoing and the incoming shot in a transition of so many frames, as ffmpeg's expressions.
fn weights(kind: TransitionKind, frames: f64) -> [String; 2] {
    let incoming = match kind {
        TransitionKind::Fade => return [format!("max(1-2*T/{frames},0)"), format!("max(2*T/{frames}-1,0)")],
        TransitionKind::Dissolve => format!("T/{frames}"),
        TransitionKind::Wipe => format!("clip(W*T/{frames}-X,0,1)"),
    };
    [format!("1-{incoming}"), incoming]
}
