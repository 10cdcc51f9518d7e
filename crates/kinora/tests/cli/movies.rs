//! Movies hold the frames, at the right times.

use crate::desk::{Desk, FADE, FILM, Outcome, assert_says, difference};
use image::codecs::{gif::GifDecoder, png::PngDecoder};
use image::{AnimationDecoder, Frame};
use std::io::Cursor;
use std::time::Duration;

fn decode(desk: &Desk, name: &str) -> Vec<Frame> {
    let file = Cursor::new(desk.read(name));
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
    let desk = Desk::with(&[("a.pov", FILM)]);
    ["f.png", "a.apng", "a.gif"]
        .iter()
        .for_each(|name| drop(desk.succeed(&format!("render a.pov --size 96x72 -o {name}"))));
    let (apng, gif) = (decode(&desk, "a.apng"), decode(&desk, "a.gif"));
    assert_eq!((milliseconds(&apng), milliseconds(&gif)), (vec![40; 10], vec![40; 10]));
    let first = desk.image("f000001.png");
    for (number, (exact, close)) in (1..).zip(apng.iter().zip(&gif)) {
        let frame = desk.image(&format!("f{number:06}.png"));
        assert!(*exact.buffer() == frame && difference(close.buffer(), &frame) < 1.5, "{number}");
        let mut unchanged = frame.enumerate_pixels().filter(|&(x, y, pixel)| first[(x, y)] == *pixel);
        assert!(unchanged.all(|(x, y, _)| close.buffer()[(x, y)] == gif[0].buffer()[(x, y)]), "{number}");
    }
}

#[test]
fn a_gif_keeps_its_length_at_any_rate() {
    let desk = Desk::with(&[("a.pov", FADE)]);
    desk.succeed("render a.pov --size 4x4 --duration 0.2 --fps 30");
    assert_eq!(milliseconds(&decode(&desk, "a.gif")), [30, 40, 30, 30, 40, 30]);
    desk.succeed("render a.pov --size 4x4 --duration 0.2 --fps 60");
    assert_eq!(milliseconds(&decode(&desk, "a.gif")), [20; 10]);
}

#[test]
fn a_long_gif_has_the_colour_of_a_single_frame() {
    let scene = "// ANIMATION 4000\nbackground { rgb #if (frame_number = 2) x #else <0, clock, 1> #end }";
    let desk = Desk::with(&[("a.pov", scene)]);
    desk.succeed("render a.pov --size 480x360 --antialias off");
    let mut frames = GifDecoder::new(Cursor::new(desk.read("a.gif"))).unwrap().into_frames();
    assert_eq!(frames.nth(1).unwrap().unwrap().buffer()[(0, 0)].0, [255, 0, 0, 255]);
}

const SPOT: &str = "// ANIMATION 120\n#version 3.7;
sphere { <clock - 0.5, 0, 2>, 0.3 pigment { rgb 1 } finish { emission 1 } }";

#[test]
fn a_see_through_gif_leaves_no_trail() {
    let desk = Desk::with(&[("a.pov", SPOT)]);
    desk.succeed("render a.pov --size 32x24 --alpha");
    let alphas: Vec<_> = decode(&desk, "a.gif").iter().map(|frame| frame.buffer()[(10, 12)][3]).collect();
    assert_eq!(alphas, [255, 0, 0]);
}

#[test]
fn an_apng_stores_only_what_changes_and_leaves_no_trail() {
    let scene = SPOT.replace("120", "280").replace("clock - 0.5", "min(clock, 0.5) - 0.5");
    let desk = Desk::with(&[("a.pov", &scene)]);
    ["f.png", "a.apng"]
        .iter()
        .for_each(|name| drop(desk.succeed(&format!("render a.pov --size 64x48 --alpha -o {name}"))));
    let frames = decode(&desk, "a.apng");
    assert_eq!(frames.len(), 7);
    for (number, frame) in (1..).zip(frames) {
        assert!(*frame.buffer() == desk.image(&format!("f{number:06}.png")), "{number}");
    }
    let file = desk.read("a.apng");
    let controls = file.array_windows::<12>().filter(|bytes| bytes.starts_with(b"fcTL"));
    let widths: Vec<_> = controls.map(|bytes| bytes[11]).collect();
    assert!(widths[0] == 64 && widths[1] < 32 && widths[6] == 1, "{widths:?}");
}

fn tool(desk: &Desk, program: &str, arguments: &str) -> Vec<u8> {
    Outcome::of(&mut desk.command(program, &format!("-v error {arguments}"))).success().stdout
}

fn probe(desk: &Desk, name: &str) -> String {
    String::from_utf8(tool(desk, "ffprobe", &format!("-count_frames -show_streams file:{name}"))).unwrap()
}

#[test]
#[ignore = "needs ffmpeg"]
fn videos_of_odd_size_have_every_frame_in_the_right_colour() {
    let desk = Desk::with(&[("a.pov", "// ANIMATION 200\nbackground { rgb <0.8, clock, 0.2> }")]);
    for (name, codec) in [("a:1.mp4", "h264"), ("a.webm", "vp9"), ("a.mov", "prores"), ("a.mpg", "mpeg1video")] {
        desk.succeed(&format!("render a.pov --size 33x17 -o {name}"));
        let facts = probe(&desk, name);
        [codec, "nb_read_frames=5\n", "width=34\n"].iter().for_each(|fact| assert_says(&facts, fact));
        let pixels =
            tool(&desk, "ffmpeg", &format!("-i file:{name} -vf scale=flags=accurate_rnd -f rawvideo -pix_fmt rgb24 -"));
        assert!(difference(&pixels[pixels.len() - 3..], &[204, 255, 51]) < 3.0, "{name}");
    }
    ["pix_fmt=yuv420p", "color_space=bt709"].iter().for_each(|fact| assert_says(&probe(&desk, "a:1.mp4"), fact));
    desk.succeed("render a.pov --size 32x16 --fps 10 -o slow.mpg");
    assert_says(&probe(&desk, "slow.mpg"), "nb_read_frames=6\n");
}

#[test]
#[ignore = "needs ffmpeg"]
fn webm_and_mov_keep_alpha() {
    let desk = Desk::with(&[("a.pov", SPOT)]);
    for (name, decoder) in [("a.webm", "libvpx-vp9"), ("a.mov", "prores")] {
        desk.succeed(&format!("render a.pov --size 32x24 --alpha -o {name}"));
        let pixels = tool(&desk, "ffmpeg", &format!("-c:v {decoder} -i {name} -f rawvideo -pix_fmt rgba -"));
        assert!(pixels[3] < 5 && pixels[(12 * 32 + 10) * 4 + 3] > 250, "{name}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn sound_is_cut_or_padded_to_the_film() {
    let desk = Desk::with(&[("a.pov", FADE)]);
    for (seconds, name) in [(0.1, "a.mp4"), (9.0, "a.mp4"), (9.0, "a.webm"), (0.1, "a.mov"), (9.0, "a.mpg")] {
        tool(&desk, "ffmpeg", &format!("-y -f lavfi -i sine=d={seconds} tone.wav"));
        desk.succeed(&format!("render a.pov --size 16x16 --duration 1 -o {name} --audio tone.wav"));
        assert_says(&probe(&desk, name), "nb_read_frames=25\n");
        let samples = tool(&desk, "ffmpeg", &format!("-i {name} -vn -ac 1 -ar 1000 -f u8 -"));
        assert!(samples.len().abs_diff(1000) < 50, "{name}: {}", samples.len());
    }
    desk.fail("render a.pov -o b.mp4 --audio a.pov", "find sound in a.pov");
}
