//! Movies hold the frames, at the right times.

use crate::sandbox::{FADE, FILM, Sandbox, assert_says, difference};
#[cfg(unix)]
use crate::sandbox::{KINORA, Outcome};
use image::codecs::{gif::GifDecoder, png::PngDecoder};
use image::{AnimationDecoder, Frame};
use std::io::Cursor;
use std::time::Duration;

fn decode(sandbox: &Sandbox, name: &str) -> Vec<Frame> {
    let file = Cursor::new(sandbox.read(name));
    let frames = match name.ends_with(".gif") {
        true => GifDecoder::new(file).unwrap().into_frames(),
        false => PngDecoder::new(file).unwrap().apng().unwrap().into_frames(),
    };
    frames.collect_frames().unwrap()
}

fn milliseconds(frames: &[Frame]) -> Vec<u128> {
    frames.iter().map(|frame| Duration::from(frame.delay()).as_millis()).collect()
}

#[test]
fn apng_is_exact_and_gif_is_close_and_steady() {
    let sandbox = Sandbox::with(&[("a.pov", FILM)]);
    ["f.png", "a.apng", "a.gif"]
        .iter()
        .for_each(|name| drop(sandbox.succeed(&format!("render a.pov --size 96x72 -o {name}"))));
    let (apng, gif) = (decode(&sandbox, "a.apng"), decode(&sandbox, "a.gif"));
    assert_eq!((milliseconds(&apng), milliseconds(&gif)), (vec![40; 10], vec![40; 10]));
    let first = sandbox.image("f000001.png");
    for (number, (exact, close)) in (1..).zip(apng.iter().zip(&gif)) {
        let frame = sandbox.image(&format!("f{number:06}.png"));
        assert!(*exact.buffer() == frame && difference(close.buffer(), &frame) < 1.5, "{number}");
        let mut unchanged = frame.enumerate_pixels().filter(|&(x, y, pixel)| first[(x, y)] == *pixel);
        assert!(unchanged.all(|(x, y, _)| close.buffer()[(x, y)] == gif[0].buffer()[(x, y)]), "{number}");
    }
}

#[test]
fn a_gif_keeps_its_length_at_any_rate() {
    let sandbox = Sandbox::with(&[("a.pov", FADE)]);
    sandbox.succeed("render a.pov --size 4x4 --duration 0.2 --fps 30");
    assert_eq!(milliseconds(&decode(&sandbox, "a.gif")), [30, 40, 30, 30, 40, 30]);
    sandbox.succeed("render a.pov --size 4x4 --duration 0.2 --fps 60");
    assert_eq!(milliseconds(&decode(&sandbox, "a.gif")), [20; 10]);
}

#[test]
fn a_long_gif_has_the_colour_of_a_single_frame() {
    let scene = "// ANIMATION 4000\nbackground { rgb #if (frame_number = 2) x #else <0, clock, 1> #end }";
    let sandbox = Sandbox::with(&[("a.pov", scene)]);
    sandbox.succeed("render a.pov --size 480x360 --antialias off");
    let mut frames = GifDecoder::new(Cursor::new(sandbox.read("a.gif"))).unwrap().into_frames();
    assert_eq!(frames.nth(1).unwrap().unwrap().buffer()[(0, 0)].0, [255, 0, 0, 255]);
}

/// A backdrop of thousands of colours, none of which has any red.
const RICH: &str = "#version 3.7;
camera { orthographic location <0.5, 0.5, -2> right x up y }
#default { finish { emission 1 diffuse 0 } }
plane { z, 0 pigment { average pigment_map {
  [1 gradient x color_map { [0 rgb 0] [1 rgb 2 * y] }] [1 gradient y color_map { [0 rgb 0] [1 rgb 2 * z] }] } } }
";

#[test]
fn a_gif_keeps_a_speck_in_one_frame_of_a_colourful_film_at_any_rate() {
    let speck = "#if (frame_number = 4) box { <0.5, 0.5, -1>, <0.51, 0.51, -1.1> pigment { rgb x } } #end";
    let sandbox = Sandbox::with(&[("a.pov", &format!("{RICH}{speck}"))]);
    for rate in [25, 60] {
        sandbox.succeed(&format!("render a.pov --size 100x100 --antialias off --duration 0.2 --fps {rate} -o a.gif"));
        let frames = decode(&sandbox, "a.gif");
        let reds = frames.iter().flat_map(|frame| frame.buffer().pixels()).filter(|pixel| pixel.0 == [255, 0, 0, 255]);
        assert_eq!((reds.count(), milliseconds(&frames).iter().sum()), (1, 200), "{rate}");
    }
}

#[test]
fn a_gif_of_more_colours_than_one_palette_holds_is_close_in_every_frame_and_still_where_the_film_is() {
    let patch = "box { <0, 0, -1>, <0.5, 1, -1.1> pigment { average pigment_map {
      [1 gradient x color_map { [0 srgb 0] [0.5 srgb y] }] [1 gradient y color_map { [0 srgb 0] [1 srgb z] }]
      [1 rgb 3 * clock * clock * x] } } }";
    let sandbox = Sandbox::with(&[(
        "a.pov",
        &format!("// ANIMATION 480\n{RICH}{patch}").replace("3.7;", "3.7; global_settings { assumed_gamma 1 }"),
    )]);
    ["f.png", "a.gif"].iter().for_each(|name| drop(sandbox.succeed(&format!("render a.pov --size 64x64 -o {name}"))));
    let frames = decode(&sandbox, "a.gif");
    for (number, frame) in (1..).zip(&frames) {
        let error = difference(frame.buffer(), &sandbox.image(&format!("f{number:06}.png")));
        assert!(error < 3.5, "{number}: {error}");
        let mut still = frame.buffer().enumerate_pixels().filter(|&(x, _, _)| x > 34);
        assert!(still.all(|(x, y, pixel)| *pixel == frames[0].buffer()[(x, y)]), "{number}");
    }
}

#[test]
fn the_dither_of_a_gif_cancels_out_and_stands_still_around_what_moves() {
    let mover = "box { <0, 0.8, -1>, <0.2, 1, -1.1> pigment { rgb 0.5 * y } translate clock * x }";
    let sandbox = Sandbox::with(&[("a.pov", &format!("// ANIMATION 160\n{RICH}{mover}"))]);
    sandbox.succeed("render a.pov --size 64x64 -o f.png");
    for alpha in ["", " --alpha"] {
        sandbox.succeed(&format!("render a.pov --size 64x64 -o a.gif{alpha}"));
        let frames = Vec::from_iter(decode(&sandbox, "a.gif").into_iter().map(|frame| frame.into_buffer()));
        let (exact, blur) = (sandbox.image("f000001.png"), |image| image::imageops::blur(image, 2.0));
        let (sharp, blurred) = (difference(&frames[0], &exact), difference(&blur(&frames[0]), &blur(&exact)));
        assert!(blurred < 0.15 * sharp, "{blurred} {sharp}");
        assert!(frames.iter().all(|frame| frame.rows().skip(16).flatten().eq(frames[0].rows().skip(16).flatten())));
    }
}

const SPOT: &str = "// ANIMATION 120\n#version 3.7;
sphere { <clock - 0.5, 0, 2>, 0.3 pigment { rgb 1 } finish { emission 1 } }";

#[test]
fn a_see_through_gif_leaves_no_trail() {
    let sandbox = Sandbox::with(&[("a.pov", SPOT)]);
    sandbox.succeed("render a.pov --size 32x24 --alpha");
    let alphas: Vec<_> = decode(&sandbox, "a.gif").iter().map(|frame| frame.buffer()[(10, 12)][3]).collect();
    assert_eq!(alphas, [255, 0, 0]);
}

#[test]
fn an_apng_stores_only_what_changes_and_leaves_no_trail() {
    let scene = SPOT.replace("120", "280").replace("clock - 0.5", "min(clock, 0.5) - 0.5");
    let sandbox = Sandbox::with(&[("a.pov", &scene)]);
    ["f.png", "a.apng"]
        .iter()
        .for_each(|name| drop(sandbox.succeed(&format!("render a.pov --size 64x48 --alpha -o {name}"))));
    let frames = decode(&sandbox, "a.apng");
    assert_eq!(frames.len(), 7);
    for (number, frame) in (1..).zip(frames) {
        assert!(*frame.buffer() == sandbox.image(&format!("f{number:06}.png")), "{number}");
    }
    let file = sandbox.read("a.apng");
    let controls = file.array_windows::<12>().filter(|bytes| bytes.starts_with(b"fcTL"));
    let widths: Vec<_> = controls.map(|bytes| bytes[11]).collect();
    assert!(widths[0] == 64 && widths[1] < 32 && widths[6] == 1, "{widths:?}");
}

fn tool(sandbox: &Sandbox, program: &str, arguments: &str) -> Vec<u8> {
    sandbox.run_program(program, &format!("-v error {arguments}")).success().stdout
}

fn probe(sandbox: &Sandbox, name: &str) -> String {
    String::from_utf8(tool(sandbox, "ffprobe", &format!("-count_frames -show_streams file:{name}"))).unwrap()
}

#[test]
#[ignore = "needs ffmpeg"]
fn videos_of_odd_size_have_every_frame_in_the_right_colour() {
    let sandbox = Sandbox::with(&[("a.pov", "// ANIMATION 200\nbackground { rgb <0.8, clock, 0.2> }")]);
    for (name, codec) in [("a:1.mp4", "h264"), ("a.webm", "vp9"), ("a.mov", "prores"), ("a.mpg", "mpeg1video")] {
        sandbox.succeed(&format!("render a.pov --size 33x17 -o {name}"));
        let facts = probe(&sandbox, name);
        [codec, "nb_read_frames=5\n", "width=34\n"].iter().for_each(|fact| assert_says(&facts, fact));
        let pixels = tool(
            &sandbox,
            "ffmpeg",
            &format!("-i file:{name} -vf scale=flags=accurate_rnd -f rawvideo -pix_fmt rgb24 -"),
        );
        assert!(difference(&pixels[pixels.len() - 3..], &[204, 255, 51]) < 3.0, "{name}");
    }
    ["pix_fmt=yuv420p", "color_space=bt709"].iter().for_each(|fact| assert_says(&probe(&sandbox, "a:1.mp4"), fact));
    sandbox.succeed("render a.pov --size 32x16 --fps 10 -o slow.mpg");
    assert_says(&probe(&sandbox, "slow.mpg"), "nb_read_frames=6\n");
}

#[test]
#[ignore = "needs ffmpeg"]
fn webm_and_mov_keep_alpha() {
    let sandbox = Sandbox::with(&[("a.pov", SPOT)]);
    for (name, decoder) in [("a.webm", "libvpx-vp9"), ("a.mov", "prores")] {
        sandbox.succeed(&format!("render a.pov --size 32x24 --alpha -o {name}"));
        let pixels = tool(&sandbox, "ffmpeg", &format!("-c:v {decoder} -i {name} -f rawvideo -pix_fmt rgba -"));
        assert!(pixels[3] < 5 && pixels[(12 * 32 + 10) * 4 + 3] > 250, "{name}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn sound_is_cut_or_padded_to_the_film() {
    let sandbox = Sandbox::with(&[("a.pov", FADE)]);
    for (seconds, name) in [(0.1, "a.mp4"), (9.0, "a.mp4"), (9.0, "a.webm"), (0.1, "a.mov"), (9.0, "a.mpg")] {
        tool(&sandbox, "ffmpeg", &format!("-y -f lavfi -i sine=d={seconds} tone.wav"));
        sandbox.succeed(&format!("render a.pov --size 16x16 --duration 1 -o {name} --audio tone.wav"));
        assert_says(&probe(&sandbox, name), "nb_read_frames=25\n");
        let samples = tool(&sandbox, "ffmpeg", &format!("-i {name} -vn -ac 1 -ar 1000 -f u8 -"));
        assert!(samples.len().abs_diff(1000) < 50, "{name}: {}", samples.len());
    }
    sandbox.fail("render a.pov -o b.mp4 --audio a.pov", "find sound in a.pov");
}

#[test]
#[ignore = "needs ffmpeg"]
fn high_and_fractional_rates_keep_every_frame() {
    let sandbox = Sandbox::with(&[("a.pov", FADE)]);
    for (name, frames) in [("a.mp4", 600), ("a.webm", 600), ("a.mov", 600), ("a.mpg", 300)] {
        sandbox.succeed(&format!("render a.pov --size 16x16 --fps 119.88 --duration 5.005 -o {name}"));
        assert_says(&probe(&sandbox, name), &format!("nb_read_frames={frames}\n"));
    }
    assert_says(&probe(&sandbox, "a.mp4"), "avg_frame_rate=120000/1001\n");
}

#[test]
#[ignore = "needs ffmpeg"]
fn surround_sound_at_an_odd_rate_goes_into_every_container() {
    let sandbox = Sandbox::with(&[("a.pov", FADE)]);
    tool(&sandbox, "ffmpeg", "-f lavfi -i sine=d=1:r=37800 -af aformat=channel_layouts=5.1(side) side.wav");
    for (name, channels) in [("a.mp4", 6), ("a.webm", 6), ("a.mov", 6), ("a.mpg", 2)] {
        sandbox.succeed(&format!("render a.pov --size 16x16 -o {name} --audio side.wav"));
        assert_says(&probe(&sandbox, name), &format!("channels={channels}\n"));
    }
}

/// Runs kinora with a stand-in for an ffmpeg that has only one encoder, and makes four frames of anything.
#[cfg(unix)]
fn with_only(encoder: &str, sandbox: &Sandbox, arguments: &str) -> Outcome {
    let script = format!(
        r#"for last; do :; done
case "$*" in
  *-encoders*) printf 'Encoders:\n V....D {encoder} H.264\n' ;;
  *framecrc*) printf '0,\n0,\n0,\n0,\n' ;;
  *-c:a*) echo Unknown encoder >&2; exit 1 ;;
  *"-c:v {encoder} "*) cat >/dev/null; echo "$*" >"${{last#file:}}" ;;
  *) echo Unknown encoder >&2; exit 1 ;;
esac
"#
    );
    sandbox.install("ffmpeg", &script);
    Outcome::of(sandbox.command(KINORA, arguments).env("PATH", sandbox.search_path()))
}

#[test]
#[cfg(unix)]
fn encoders_are_chosen_and_tried_before_any_frame_is_rendered() {
    let sandbox = Sandbox::with(&[("a.pov", FADE), ("a.wav", "")]);
    with_only("mpeg4", &sandbox, "render a.pov --size 16x16 -o a.mp4").failure("without libx264 or libopenh264");
    with_only("libx264", &sandbox, "render a.pov --size 16x16 -o a.mp4 --audio a.wav").failure("without aac");
    assert_eq!(sandbox.list(".kinora/frames"), ["lock"]);
    with_only("libopenh264", &sandbox, "render a.pov --size 16x16 -o a.mp4").success();
    assert!(sandbox.text("a.mp4").contains("-c:v libopenh264") && !sandbox.text("a.mp4").contains("-crf"));
}

#[test]
#[cfg(unix)]
fn ffmpeg_keeps_to_the_threads_of_the_job() {
    let sandbox = Sandbox::with(&[("a.pov", FADE)]);
    with_only("libx264", &sandbox, "render a.pov --size 16x16 -o a.mp4 --threads 3").success();
    assert_says(&sandbox.text("a.mp4"), " -filter_threads 3 ");
    assert_says(sandbox.text("a.mp4").split("-c:v").nth(1).unwrap(), " -threads 3 ");
}

#[test]
fn a_contact_sheet_keeps_the_alpha_of_bmp_frames() {
    let sandbox = Sandbox::with(&[("a.pov", "// ANIMATION 80\n#version 3.7; background { rgbt <1, 0, 0, 0.5> }")]);
    for kind in ["png", "bmp"] {
        sandbox.succeed(&format!("render a.pov --size 8x8 --alpha -o f.{kind} --contact-sheet {kind}.png"));
    }
    assert!(sandbox.image("f000001.png")[(0, 0)][3] < 200 && sandbox.image("bmp.png") == sandbox.image("png.png"));
}
