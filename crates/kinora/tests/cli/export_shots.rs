//! Seconds, shots and easings of the user's own, exported to POV-Ray.

use crate::sandbox::{Sandbox, assert_says, difference};

const FILM: &str = "// FRAME_RATE 10
#version 3.7;
global_settings { assumed_gamma 1 }
#declare Square = function(t) { t*t }
#macro Ball(Tint) sphere { <From (0, -1) To_Using (0.6, 1, Square), ease(function(t) { 1 - t }, clock), 4>, 1 pigment { rgb Tint } } #end
light_source { -9*z rgb 1 }
background { rgb <0.1, 0.2, clock/2> }
#shot (\"$(touch hacked)\\n+W9\", 0.3, fade 0.2) Ball(x) #end
#for (I, 1, 2)
  #shot (concat(\"Take\", str(I, 0, 0)), 0.24, dissolve 0.2) Ball(<I, 1, 0>/2) #break #end
#end
#shot (\"Old\", 0.4, wipe 0.35, clock 0, 1) #include \"old/a.pov\" #end
#shot (\"Title\", 0.5, fade 0.5) cel { circle { <500, 500>, 100 + 500*clock } fill rgb 1 } #end
#shot (\"Last\", 0.1) #end
box { <-2, -1.5, 4>, <final_clock - 2, frame_number/20 - 1.5, 4.1> pigment { rgb y } }
";

fn sandbox() -> Sandbox {
    let old = "#version 3.7;\n#include \"part.inc\"\nsphere { <Shift, lag(0.1, clock), 4>, 1 pigment { rgb z } }";
    Sandbox::with(&[
        ("film.pov", FILM),
        ("old/a.pov", old),
        ("old/part.inc", "#declare Shift = frame_number/final_frame;"),
    ])
}

#[test]
fn each_shot_gets_an_ini_file_and_no_name_reaches_the_script() {
    let sandbox = sandbox();
    assert_says(&sandbox.succeed("export film.pov --size 32x24 -o out"), "sh join.sh");
    assert_says(&sandbox.text("out/kinora-shot-1.ini"), "; Shot 1: $(touch hacked) +W9\n");
    assert_says(&sandbox.text("out/kinora-shot-4.ini"), "Final_Frame=9\n");
    assert!(!sandbox.text("out/join.sh").contains("hacked"));
    sandbox.fail("export film.pov -o film.svg", "film.pov:8: an SVG can hold cuts between shots, but no transition");
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn povray_and_ffmpeg_make_the_same_film_of_shots() {
    for options in ["", "--loop --alpha"] {
        let sandbox = sandbox();
        sandbox.succeed(&format!("export film.pov --size 32x24 --antialias off {options} -o out"));
        sandbox.succeed(&format!("render film.pov --size 32x24 --antialias off {options} -o own/######.png"));
        sandbox.run_program("sh", "out/join.sh").success();
        assert_eq!(sandbox.list("out/joined"), sandbox.list("own")[1..]);
        for name in sandbox.list("out/joined") {
            let [theirs, own] = ["out/joined", "own"].map(|folder| {
                let premultiplied = |&image::Rgba(pixel): &image::Rgba<u8>| {
                    pixel.map(|it| (u32::from(it) * u32::from(pixel[3]) / 255) as u8)
                };
                Vec::from_iter(sandbox.image(&format!("{folder}/{name}")).pixels().flat_map(premultiplied))
            });
            assert!(difference(&theirs, &own) < 1.0, "{options} {name}: {}", difference(&theirs, &own));
        }
        let count =
            "-v error -count_frames -select_streams v -show_entries stream=nb_read_frames -of csv=p=0 out/film.mp4";
        assert_eq!(sandbox.run_program("ffprobe", count).success().stdout, b"17\n");
    }
}

#[test]
#[ignore = "needs povray"]
fn povray_gets_the_clock_of_a_clock_line() {
    for line in ["seconds", "2 3"] {
        let scene = format!(
            "// ANIMATION 1600\n// FRAME_RATE 5\n// CLOCK {line}\nbackground {{ rgb clock/8 + (clock >= 1.4)/2 }}"
        );
        let sandbox = Sandbox::with(&[("a.pov", &scene)]);
        sandbox.succeed("export a.pov --size 2x2 -o out");
        sandbox.succeed("render a.pov --size 2x2 -o a#.png");
        sandbox.run_in("out", "povray", "+WT1 +SF7").success();
        assert_eq!(sandbox.greys(&["out/a7.png", "out/a8.png"]), sandbox.greys(&["a7.png", "a8.png"]), "{line}");
    }
}
