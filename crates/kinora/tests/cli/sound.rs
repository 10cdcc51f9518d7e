//! Sounds and markers, through every command.

use crate::sandbox::{FADE, Sandbox, assert_says};
use crate::wav::mono_wav;

/// A click at 0.1 s of the film, one at the start of the second shot, one that leads into the third, and one that the
/// first shot leaves for the third.
pub const SHOTS: &str = r#"sound { "click.wav" at 0.1 }
#shot ("One", 0.4) background { rgb clock } sound { "click.wav" at 1 gain -6.0206 } #end
#shot ("Two", 0.4) background { rgb x } sound { "click.wav" } marker { "hit" 0.25 } #end
#shot ("Three", 0.4) background { rgb y } sound { "click.wav" at -0.2 } #end
"#;
const CLICKS: [(usize, i16); 4] = [(4800, 20_000), (19_200, 20_000), (28_800, 20_000), (48_000, 10_000)];

pub fn sandbox_with(scene: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[("a.pov", scene)]);
    sandbox.write("click.wav", mono_wav(48_000, &[20_000, 0]));
    sandbox
}

/// Returns the left channel of 16-bit stereo.
fn left(bytes: &[u8]) -> Vec<i16> {
    bytes.as_chunks().0.iter().map(|&[low, high, _, _]| i16::from_le_bytes([low, high])).collect()
}

pub fn clicks(samples: &[i16]) -> Vec<(usize, i16)> {
    samples.iter().copied().enumerate().filter(|&(_, sample)| sample != 0).collect()
}

pub fn exported(sandbox: &Sandbox, name: &str) -> Vec<i16> {
    left(&sandbox.read(name)[44..])
}

/// Returns a movie's sound as a player hears it, from the time of its first frame.
pub fn heard(sandbox: &Sandbox, name: &str) -> Vec<i16> {
    let arguments = format!("-v error -i {name} -vn -ar 48000 -ac 2 -f s16le -");
    left(&sandbox.run_program("ffmpeg", &arguments).success().stdout)
}

#[test]
fn the_mix_has_each_sound_at_its_sample() {
    let sandbox = sandbox_with(SHOTS);
    sandbox.succeed("export a.pov -o mix.wav");
    let mix = exported(&sandbox, "mix.wav");
    assert_eq!((mix.len(), clicks(&mix)), (57_600, CLICKS.into()));
    sandbox.succeed("export a.pov -o pov");
    assert!(exported(&sandbox, "pov/kinora-mix.wav") == mix && !sandbox.text("pov/a.pov").contains("sound"));
    assert_says(&sandbox.text("pov/join.sh"), "-i kinora-mix.wav");
    sandbox.succeed("pack a.pov -o packed");
    sandbox.succeed("export packed/a.pov --to wav -o again");
    assert!(exported(&sandbox, "again/a.wav") == mix);
    sandbox.fail("export a.pov -o click.wav", "one of this job's inputs");
}

#[test]
fn an_exported_mix_warns_if_it_clips() {
    let sandbox = sandbox_with(SHOTS);
    assert!(!sandbox.succeed("export a.pov -o mix.wav").contains("too loud"));
    sandbox.write("a.pov", SHOTS.replace("at 0.1", "at 0.1 gain 12"));
    for output in ["loud.wav", "pov"] {
        assert_says(&sandbox.succeed(&format!("export a.pov -o {output}")), "the mix is 7.7 dB too loud");
    }
}

#[test]
fn a_long_sound_fades_out_with_the_film() {
    let sandbox = Sandbox::with(&[("a.pov", "// ANIMATION 200\nsound { \"a.wav\" fade_out 0.1 }")]);
    sandbox.write("a.wav", mono_wav(48_000, &[9600; 48_000]));
    sandbox.succeed("export a.pov -o mix.wav");
    let mix = exported(&sandbox, "mix.wav");
    assert_eq!((mix.len(), [mix[4800], mix[7200], mix[9599]]), (9600, [9600, 4800, 2]));
}

#[test]
fn check_lists_markers_and_sounds() {
    let sandbox = sandbox_with(SHOTS);
    let said = sandbox.succeed("check a.pov");
    assert_says(&said, "marker \"hit\" at 0.65 s");
    assert_says(&said, "4 sounds");
    let report = sandbox.run("check a.pov --json").success().json();
    assert_eq!((report["markers"][0]["line"].as_u64(), report["sounds"][2]["start"].as_f64()), (Some(3), Some(0.4)));
}

#[test]
fn a_missing_or_damaged_sound_stops_a_job_before_its_first_frame() {
    let sandbox = sandbox_with(&SHOTS.replace("click.wav\" at -0.2", "late.wav\""));
    for (contents, cause) in [(None, "cannot find `late.wav`"), (Some("RIFF....WAVE"), "it is damaged")] {
        contents.into_iter().for_each(|contents| sandbox.write("late.wav", contents));
        for command in ["check a.pov", "render a.pov --size 4x4 -o f.png", "render a.pov --shot One -o a.mov"] {
            sandbox.fail(command, cause);
            sandbox.fail(command, "a.pov:4:");
        }
        assert!(!sandbox.path("f000001.png").exists());
    }
}

#[test]
fn a_sound_that_depends_on_the_clock_is_refused() {
    for statement in ["#if (clock > 0.5) sound { \"click.wav\" } #end", "sound { \"click.wav\" at clock }"] {
        let sandbox = sandbox_with(&format!("{FADE}{statement}"));
        sandbox.fail("check a.pov", "this `sound` is not the same in frames 1 and");
        sandbox.fail("render a.pov --size 4x4", "a.pov:3:");
    }
}

#[test]
fn a_format_without_sound_says_so_once_and_sound_changes_no_frame() {
    let sandbox = sandbox_with(FADE);
    assert!(!sandbox.succeed("render a.pov --size 4x4").contains("sound"));
    sandbox.write(
        "a.pov",
        format!("{FADE}sound {{ \"click.wav\" }} sound {{ \"click.wav\" at 0.1 }} marker {{ \"a\" 0 }}"),
    );
    let said = sandbox.succeed("render a.pov --size 4x4");
    assert_eq!(said.matches("no sound track").count(), 1);
    assert_says(&said, "4 reused");
}

#[test]
fn an_output_does_not_replace_a_sound() {
    let sandbox = sandbox_with(&SHOTS.replace("click.wav\" at -0.2", "a.mov\""));
    sandbox.write("a.mov", mono_wav(8000, &[1]));
    sandbox.fail("render a.pov --size 4x4 -o a.mov", "one of this job's inputs");
    assert_eq!(sandbox.read("a.mov"), mono_wav(8000, &[1]));
}

#[test]
#[ignore = "needs ffmpeg"]
fn any_part_of_a_quicktime_movie_has_the_samples_of_the_mix() {
    let sandbox = sandbox_with(SHOTS);
    for (rate, frame) in [("25", 1920.0), ("29.97", 1601.6), ("23.976", 2002.0)] {
        sandbox.succeed(&format!("export a.pov --fps {rate} -o mix.wav"));
        let (mix, render) = (exported(&sandbox, "mix.wav"), format!("render a.pov --size 16x16 --fps {rate}"));
        sandbox.succeed(&format!("{render} -o whole.mov"));
        assert!(heard(&sandbox, "whole.mov") == mix, "{rate}");
        sandbox.succeed(&format!("{render} --frames 8-27 -o part.mov"));
        let [start, end] = [7.0, 27.0].map(|frames: f64| (frames * frame).round() as usize);
        assert!(heard(&sandbox, "part.mov") == mix[start..end], "{rate}");
    }
    sandbox.succeed("render a.pov --size 16x16 --shot Three -o shot.mov");
    assert_eq!(clicks(&heard(&sandbox, "shot.mov")), [(9600, 10_000)]);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_click_lands_within_a_millisecond_in_every_container() {
    let sandbox = sandbox_with("// ANIMATION 1000\nbackground { rgb clock } sound { \"click.wav\" at 0.4 skip 0.1 }");
    sandbox.write("click.wav", mono_wav(44_100, &[&[0; 8820][..], &[30_000; 4], &[0; 99]].concat()));
    for (options, start) in [("", 0.0), ("--frames 6-20", 0.2), ("--fps 29.97 --frames 11-25", 1001.0 / 3000.0)] {
        for extension in ["mov", "mp4", "webm"] {
            let name = format!("{}.{extension}", options.len());
            sandbox.succeed(&format!("render a.pov --size 16x16 {options} -o {name}"));
            let samples = heard(&sandbox, &name);
            let loudest = (0..samples.len()).max_by_key(|&index| samples[index]).unwrap();
            let error = start + loudest as f64 / 48_000.0 - 0.5;
            assert!(error.abs() < 0.001, "{extension} {options}: {error} s late");
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_change_of_sound_renews_the_movie_and_audio_is_mixed_in() {
    let sandbox = sandbox_with(SHOTS);
    sandbox.succeed("render a.pov --size 16x16 -o a.mov");
    sandbox.write("click.wav", mono_wav(48_000, &[-400]));
    assert_says(&sandbox.succeed("render a.pov --size 16x16 -o a.mov"), "30 reused");
    assert_eq!(clicks(&heard(&sandbox, "a.mov"))[0], (4800, -400));
    sandbox.write("more.wav", mono_wav(48_000, &[0, 0, 64]));
    sandbox.run_program("ffmpeg", "-i more.wav -c:a alac more.m4a").success();
    for name in ["more.wav", "more.m4a"] {
        sandbox.succeed(&format!("render a.pov --size 16x16 -o a.mov --audio {name}"));
        assert_eq!(clicks(&heard(&sandbox, "a.mov"))[..2], [(2, 64), (4800, -400)]);
    }
    sandbox.write("a.pov", SHOTS.replace("at 0.1", "at 0.1 gain 50"));
    assert_says(&sandbox.succeed("render a.pov --size 16x16 -o a.mov"), "11.7 dB too loud");
    assert_eq!(clicks(&heard(&sandbox, "a.mov"))[0], (4800, i16::MIN));
}

#[test]
#[ignore = "needs ffmpeg"]
fn shards_leave_the_sound_to_the_run_that_joins_them() {
    let sandbox = sandbox_with(SHOTS);
    for shard in ["--shard 1/2", "--shard 2/2", ""] {
        sandbox.succeed(&format!("render a.pov --size 16x16 -o a.mov {shard}"));
    }
    assert_eq!(clicks(&heard(&sandbox, "a.mov")), CLICKS);
}
