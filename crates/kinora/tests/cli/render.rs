//! The options of `kinora render`.

use crate::sandbox::{FADE, FILM, Sandbox, assert_says};

#[test]
fn a_film_sent_to_images_is_numbered_in_a_new_folder() {
    let sandbox = Sandbox::with(&[("a.pov", FADE)]);
    sandbox.succeed("render a.pov -o new/sub/f.ppm --size 4x3");
    assert_eq!(
        sandbox.list("new/sub").join(" "),
        ".kinora f-to-gif.sh f000001.ppm f000002.ppm f000003.ppm f000004.ppm"
    );
    assert_eq!(sandbox.greys(&["new/sub/f000001.ppm", "new/sub/f000002.ppm", "new/sub/f000004.ppm"]), [0, 85, 255]);
    assert_says(&sandbox.text("new/sub/f-to-gif.sh"), "\nppmtogif f000003.ppm\nppmtogif f000004.ppm\n");
}

#[test]
fn an_edited_conversion_script_gets_a_backup() {
    let sandbox = Sandbox::with(&[("a.pov", FADE)]);
    sandbox.succeed("render a.pov -o f.ppm --size 4x3 --frames 1-2");
    assert!(!sandbox.succeed("render a.pov -o f.ppm --size 4x3").contains("old contents"));
    let edited = sandbox.text("f-to-gif.sh") + "echo done\n";
    sandbox.write("f-to-gif.sh", &edited);
    assert_says(&sandbox.succeed("render a.pov -o f.ppm --size 4x3"), "old contents are kept in");
    assert_eq!(sandbox.text("f-to-gif.sh.1.kinora-backup"), edited);
}

#[test]
fn frames_times_rates_and_loops_pick_the_clock() {
    let sandbox = Sandbox::with(&[("a.pov", FADE), ("still.pov", "background { rgb Shade }")]);
    sandbox.succeed("render a.pov --size 2x2 -o part/f.png --frames 2-3");
    assert_eq!(sandbox.list("part"), [".kinora", "f000002.png", "f000003.png"]);
    sandbox.succeed("render a.pov --size 2x2 -o at.png --at 0.08");
    sandbox.succeed("render a.pov --size 2x2 -o loop.png --loop --frames 4");
    sandbox.succeed("render a.pov --size 2x2 -o fast.png --fps 100 --frames 2");
    sandbox.succeed("render still.pov --size 2x2 --declare Shade=1/5");
    assert_eq!(sandbox.greys(&["at.png", "loop000004.png", "fast000002.png", "still.png"]), [128, 191, 17, 51]);
    sandbox.fail("render a.pov --frames 3-5", "frames 1 to 4");
    sandbox.fail("render still.pov --at 1", "// ANIMATION");
}

#[test]
fn a_shutter_blurs_what_moves_and_nothing_else() {
    let sandbox =
        Sandbox::with(&[("flash.pov", "// ANIMATION 120\nbackground { rgb (clock > 0.5) }"), ("a.pov", FILM)]);
    sandbox.succeed("render flash.pov --size 2x2 -o f.png --shutter 180");
    assert_eq!(sandbox.greys(&["f000001.png", "f000002.png", "f000003.png"]), [0, 128, 255]);
    sandbox.succeed("render a.pov --size 32x24 --frames 2 -o sharp.png");
    sandbox.succeed("render a.pov --size 32x24 --frames 2 -o open.png --shutter 1 --shutter-samples 3");
    assert_eq!(sandbox.read("open000002.png"), sandbox.read("sharp000002.png"));
}

#[test]
fn twos_are_even_in_a_film_of_any_length() {
    let sandbox = Sandbox::with(&[("a.pov", "// ANIMATION 1000\nbackground { rgb hold(2, clock) * 24 / 255 }")]);
    sandbox.succeed("render a.pov --size 2x2 -o f.png --frames 22-25");
    assert_eq!(sandbox.greys(&["f000022.png", "f000023.png", "f000024.png", "f000025.png"]), [20, 22, 22, 24]);
}

#[test]
fn a_shutter_shows_one_pose_of_what_is_held() {
    let scene = "// ANIMATION 280
        background { rgb <hold(2, clock), lag(0.05, hold(2, clock)), loop(2, hold(3, clock))> }
        cel { circle { <100, 850>, 80 } fx pan { 4 * clock } fx hold { 2 } }
        cel { circle { <100, 500>, 80 } fx pan { 4 * clock } fx hold { 2 } fx loop { 2 } }
        cel { circle { <300, 150>, 80 } fx swap { { 0, 1, 1 } drawings { drawing { circle { <700, 150>, 80 } } } } }";
    let sandbox = Sandbox::with(&[("a.pov", scene)]);
    for ending in ["", "--loop"] {
        sandbox.succeed(&format!("render a.pov --size 24x24 -o sharp.png {ending}"));
        sandbox.succeed(&format!("render a.pov --size 24x24 -o open.png --shutter 1 --shutter-samples 2 {ending}"));
        for number in 1..=7 {
            let [sharp, open] = ["sharp", "open"].map(|name| sandbox.image(&format!("{name}{number:06}.png")));
            assert!(sharp == open, "frame {number} {ending}");
        }
    }
}

/// The values are POV-Ray's.
#[test]
fn light_that_covers_nothing_is_as_opaque_as_it_is_bright() {
    for (version, contents, expected) in [
        (3.7, "interior { media { emission <0.1, 0.2, 0.05> } }", [211, 255, 155, 117]),
        (3.6, "interior { media { emission <0.9, 0.5, 0.05> } }", [255, 255, 108, 255]),
        (3.7, "interior { media { emission <0.1, 0.2, 0.05> absorption 0.3 } }", [162, 220, 117, 151]),
        (3.7, "finish { phong 0.4 phong_size 0.1 }", [255, 255, 255, 192]),
    ] {
        let scene = format!(
            "#version {version}; global_settings {{ assumed_gamma 1 }} camera {{ location -5 * z }}
            light_source {{ <-5, 9, -7> rgb 1 }} sphere {{ 0, 1.5 hollow pigment {{ rgbt 1 }} {contents} }}"
        );
        let sandbox = Sandbox::with(&[("a.pov", &scene)]);
        sandbox.succeed("a.pov +W3 +H3 +UA");
        assert_eq!(sandbox.image("a.png")[(1, 1)].0, expected, "{contents}");
    }
}

#[test]
fn depth_alpha_and_16_bits_reach_the_files() {
    let sandbox = Sandbox::with(&[("a.pov", "#version 3.7; sphere { 11 * z, 1 } ")]);
    sandbox.succeed("render a.pov --size 33x33 -o a.png --alpha --bits 16 --depth near.png");
    let picture = image::open(sandbox.path("a.png")).unwrap();
    let picture = picture.as_rgba16().unwrap();
    assert_eq!((picture[(0, 0)][3], picture[(16, 16)][3]), (0, u16::MAX));
    assert_eq!((sandbox.image("near.png")[(0, 0)][0], sandbox.image("near.png")[(16, 16)][0]), (0, 128));
    sandbox.fail("render a.pov -o a.jpg --alpha", "--alpha needs");
}

#[test]
fn a_contact_sheet_shows_the_frames_in_reading_order() {
    let sandbox = Sandbox::with(&[("a.pov", FADE)]);
    sandbox.succeed("render a.pov --size 40x30 -o a.gif --contact-sheet sheet.png");
    let sheet = sandbox.image("sheet.png");
    assert_eq!([(20, 20), (70, 20), (20, 70), (70, 70)].map(|place| sheet[place][0]), [0, 85, 170, 255]);
}

#[test]
fn limits_are_named_and_can_be_changed() {
    let sandbox = Sandbox::with(&[("long.pov", "// ANIMATION 400000000000"), ("a.pov", FADE)]);
    sandbox.fail("render long.pov", "--limit frames=");
    sandbox.fail("render a.pov --size 100000x100000", "--limit pixels=");
    sandbox.fail("render a.pov --size 2x2 --limit frames=3", "4 frames and the limit is 3");
    sandbox.fail("a.pov +KFF2000000000", "--limit frames=");
    sandbox.fail("check a.pov --limit frame=3", "frames=1000000");
}

#[test]
fn an_opaque_background_under_alpha_and_frames_left_from_a_longer_film_are_pointed_out() {
    let sandbox = Sandbox::with(&[("a.pov", &format!("{FADE}#version 3.7; global_settings {{ assumed_gamma 1 }}"))]);
    assert_says(&sandbox.succeed("render a.pov --size 2x2 -o f.png --alpha"), "`background` is opaque");
    assert_says(&sandbox.succeed("render a.pov --size 2x2 -o f.png --duration 80ms"), "f000003.png comes after");
    assert!(!sandbox.succeed("render a.pov --size 2x2 -o f.png --frames 1-2").contains("comes after"));
}
