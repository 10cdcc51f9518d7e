//! `render`, `check` and `estimate`.

use crate::desk::{Desk, FADE, FILM, assert_says};

#[test]
fn a_film_sent_to_images_is_numbered_in_a_new_folder() {
    let desk = Desk::with(&[("a.pov", FADE)]);
    desk.succeed("render a.pov -o new/sub/f.ppm --size 4x3");
    assert_eq!(desk.list("new/sub").join(" "), ".kinora f-to-gif.sh f000001.ppm f000002.ppm f000003.ppm f000004.ppm");
    assert_eq!(desk.greys(&["new/sub/f000001.ppm", "new/sub/f000002.ppm", "new/sub/f000004.ppm"]), [0, 85, 255]);
    assert_says(&desk.text("new/sub/f-to-gif.sh"), "\nppmtogif f000003.ppm\nppmtogif f000004.ppm\n");
}

#[test]
fn an_edited_conversion_script_gets_a_backup() {
    let desk = Desk::with(&[("a.pov", FADE)]);
    desk.succeed("render a.pov -o f.ppm --size 4x3 --frames 1-2");
    assert!(!desk.succeed("render a.pov -o f.ppm --size 4x3").contains("old contents"));
    let edited = desk.text("f-to-gif.sh") + "echo done\n";
    desk.write("f-to-gif.sh", &edited);
    assert_says(&desk.succeed("render a.pov -o f.ppm --size 4x3"), "old contents are kept in");
    assert_eq!(desk.text("f-to-gif.sh.1.kinora-backup"), edited);
}

#[test]
fn frames_times_rates_and_loops_pick_the_clock() {
    let desk = Desk::with(&[("a.pov", FADE), ("still.pov", "background { rgb Shade }")]);
    desk.succeed("render a.pov --size 2x2 -o part/f.png --frames 2-3");
    assert_eq!(desk.list("part"), [".kinora", "f000002.png", "f000003.png"]);
    desk.succeed("render a.pov --size 2x2 -o at.png --at 0.08");
    desk.succeed("render a.pov --size 2x2 -o loop.png --loop --frames 4");
    desk.succeed("render a.pov --size 2x2 -o fast.png --fps 100 --frames 2");
    desk.succeed("render still.pov --size 2x2 --declare Shade=1/5");
    assert_eq!(desk.greys(&["at.png", "loop000004.png", "fast000002.png", "still.png"]), [128, 191, 17, 51]);
    desk.fail("render a.pov --frames 3-5", "frames 1 to 4");
    desk.fail("render still.pov --at 1", "// ANIMATION");
}

#[test]
fn a_shutter_blurs_what_moves_and_nothing_else() {
    let desk = Desk::with(&[("flash.pov", "// ANIMATION 120\nbackground { rgb (clock > 0.5) }"), ("a.pov", FILM)]);
    desk.succeed("render flash.pov --size 2x2 -o f.png --shutter 180");
    assert_eq!(desk.greys(&["f000001.png", "f000002.png", "f000003.png"]), [0, 128, 255]);
    desk.succeed("render a.pov --size 32x24 --frames 2 -o sharp.png");
    desk.succeed("render a.pov --size 32x24 --frames 2 -o open.png --shutter 1 --shutter-samples 3");
    assert_eq!(desk.read("open000002.png"), desk.read("sharp000002.png"));
}

#[test]
fn twos_are_even_in_a_film_of_any_length() {
    let desk = Desk::with(&[("a.pov", "// ANIMATION 1000\nbackground { rgb hold(2, clock) * 24 / 255 }")]);
    desk.succeed("render a.pov --size 2x2 -o f.png --frames 22-25");
    assert_eq!(desk.greys(&["f000022.png", "f000023.png", "f000024.png", "f000025.png"]), [20, 22, 22, 24]);
}

#[test]
fn a_shutter_shows_one_pose_of_what_is_held() {
    let scene = "// ANIMATION 280
        background { rgb <hold(2, clock), lag(0.05, hold(2, clock)), loop(2, hold(3, clock))> }
        cel { circle { <100, 850>, 80 } fx pan { 4 * clock } fx hold { 2 } }
        cel { circle { <100, 500>, 80 } fx pan { 4 * clock } fx hold { 2 } fx loop { 2 } }
        cel { circle { <300, 150>, 80 } fx swap { { 0, 1, 1 } drawings { drawing { circle { <700, 150>, 80 } } } } }";
    let desk = Desk::with(&[("a.pov", scene)]);
    for ending in ["", "--loop"] {
        desk.succeed(&format!("render a.pov --size 24x24 -o sharp.png {ending}"));
        desk.succeed(&format!("render a.pov --size 24x24 -o open.png --shutter 1 --shutter-samples 2 {ending}"));
        for number in 1..=7 {
            let [sharp, open] = ["sharp", "open"].map(|name| desk.image(&format!("{name}{number:06}.png")));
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
        let desk = Desk::with(&[("a.pov", &scene)]);
        desk.succeed("a.pov +W3 +H3 +UA");
        assert_eq!(desk.image("a.png")[(1, 1)].0, expected, "{contents}");
    }
}

#[test]
fn depth_alpha_and_16_bits_reach_the_files() {
    let desk = Desk::with(&[("a.pov", "#version 3.7; sphere { 11 * z, 1 } ")]);
    desk.succeed("render a.pov --size 33x33 -o a.png --alpha --bits 16 --depth near.png");
    let picture = image::open(desk.path("a.png")).unwrap();
    let picture = picture.as_rgba16().unwrap();
    assert_eq!((picture[(0, 0)][3], picture[(16, 16)][3]), (0, u16::MAX));
    assert_eq!((desk.image("near.png")[(0, 0)][0], desk.image("near.png")[(16, 16)][0]), (0, 128));
    desk.fail("render a.pov -o a.jpg --alpha", "--alpha needs");
}

#[test]
fn a_contact_sheet_shows_the_frames_in_reading_order() {
    let desk = Desk::with(&[("a.pov", FADE)]);
    desk.succeed("render a.pov --size 40x30 -o a.gif --contact-sheet sheet.png");
    let sheet = desk.image("sheet.png");
    assert_eq!([(20, 20), (70, 20), (20, 70), (70, 70)].map(|place| sheet[place][0]), [0, 85, 170, 255]);
}

#[test]
fn check_prints_debug_text_finds_late_faults_and_writes_nothing() {
    let scene = "// ANIMATION 200\n#debug \"hello\\n\"\n#fopen F \"note.txt\" write #fclose F\n#if (frame_number = 4) sphre #end";
    let desk = Desk::with(&[("a.pov", scene)]);
    assert_eq!(desk.run("check a.pov --frames 1-2").success().stdout, b"hello\nhello\n");
    desk.fail("check a.pov", "a.pov:4:");
    let report = desk.run("check a.pov --json").json();
    assert_eq!((&report["ok"], &report["debug"]), (&false.into(), &"hello\n".into()));
    let fault = report["diagnostics"].as_array().unwrap().last().unwrap();
    assert_eq!((&fault["severity"], &fault["line"], &fault["column"]), (&"error".into(), &4.into(), &24.into()));
    assert_eq!(desk.list(""), ["a.pov"]);
}

#[test]
fn an_estimate_shares_the_cost_among_the_objects_seen_and_writes_only_its_heat_map() {
    let desk = Desk::with(&[("a.pov", &format!("{FILM}sphere {{ -100 * y, 1 }}"))]);
    let report = desk.run("estimate a.pov -o out/a.gif --size 48x36 --json --heat-map heat.png").success().json();
    let objects = report["costliest_objects"].as_array().unwrap();
    let mut lines: Vec<_> = objects.iter().map(|object| object["line"].as_u64()).collect();
    lines.sort();
    assert_eq!((&report["frames"], lines), (&10.into(), vec![None, Some(6), Some(7)]));
    let shares: Vec<_> = objects.iter().map(|object| object["share"].as_f64().unwrap()).collect();
    assert!(shares.iter().rev().is_sorted() && (shares.iter().sum::<f64>() - 1.0).abs() < 1e-6);
    assert!(report["seconds"].as_f64() > report["costliest_frames"][0]["seconds"].as_f64());
    assert_eq!((desk.list("").join(" "), desk.image("heat.png").dimensions()), ("a.pov heat.png".into(), (48, 36)));
}

#[test]
fn the_estimate_of_disk_space_suits_both_smooth_and_rough_pictures() {
    for pigment in ["rgb 1", "granite scale 0.1"] {
        let scene = format!("light_source {{ 9 * y - 9 * z rgb 1 }} sphere {{ 3 * z, 1 pigment {{ {pigment} }} }}");
        let desk = Desk::with(&[("a.pov", &scene)]);
        let estimated = desk.run("estimate a.pov --size 480x360 --json").success().json()["disk_bytes"].as_f64();
        desk.succeed("render a.pov --size 480x360");
        let ratio = estimated.unwrap() / desk.read("a.png").len() as f64;
        assert!((0.65..1.5).contains(&ratio), "{pigment}: {ratio}");
    }
}

#[test]
fn a_deadline_picks_the_sampling_that_it_names() {
    let desk = Desk::with(&[("a.pov", FILM)]);
    let job = "render a.pov --size 32x24 --at 0";
    assert_says(&desk.succeed(&format!("{job} -o long.png --deadline 2h")), "--antialias 0.02 --samples 5");
    assert_says(&desk.succeed(&format!("{job} -o short.png --deadline 0.001ms")), "--antialias off");
    desk.succeed(&format!("{job} -o best.png --antialias 0.02 --samples 5"));
    assert!(desk.image("long.png") == desk.image("best.png") && desk.image("long.png") != desk.image("short.png"));
}

#[test]
fn limits_are_named_and_can_be_changed() {
    let desk = Desk::with(&[("long.pov", "// ANIMATION 400000000000"), ("a.pov", FADE)]);
    desk.fail("render long.pov", "--limit frames=");
    desk.fail("render a.pov --size 100000x100000", "--limit pixels=");
    desk.fail("render a.pov --size 2x2 --limit frames=3", "4 frames and the limit is 3");
    desk.fail("a.pov +KFF2000000000", "--limit frames=");
    desk.fail("check a.pov --limit frame=3", "frames=1000000");
}

/// Other systems always have a display.
#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_editor_points_to_render() {
    let desk = Desk::with(&[("film.pov", "")]);
    desk.fail("", "kinora render");
    desk.fail("film.pov", "kinora render film.pov");
    desk.fail("edit film.pov --limit objects=5 --declare A=1 -L parts", "kinora render film.pov");
    desk.fail("-q edit --limit things=5", "is not a limit");
}

#[test]
fn an_opaque_background_under_alpha_and_frames_left_from_a_longer_film_are_pointed_out() {
    let desk = Desk::with(&[("a.pov", &format!("{FADE}#version 3.7; global_settings {{ assumed_gamma 1 }}"))]);
    assert_says(&desk.succeed("render a.pov --size 2x2 -o f.png --alpha"), "`background` is opaque");
    assert_says(&desk.succeed("render a.pov --size 2x2 -o f.png --duration 80ms"), "f000003.png comes after");
    assert!(!desk.succeed("render a.pov --size 2x2 -o f.png --frames 1-2").contains("comes after"));
}

#[test]
fn an_export_to_an_svg_file_is_an_svg_file() {
    let desk = Desk::with(&[("a.pov", "cel { outline { <0, 0>, <9, 0>, <0, 9> } }")]);
    desk.succeed("export a.pov -o a.svg");
    assert_says(&desk.text("a.svg"), "<svg");
}

#[test]
fn help_offers_what_each_command_takes() {
    let desk = Desk::with(&[]);
    assert_says(&desk.printed("export --help"), "SVG, OBJ or WAV");
    let render = desk.printed("render --help");
    for words in ["--bits <5-16>", "--quality <0-11>", "Threads that do all the work", "--deadline", "--shard"] {
        assert_says(&render, words);
    }
    for command in ["farm slurm", "farm ssh", "pack"] {
        let help = desk.printed(&format!("{command} --help"));
        assert!(["--deadline", "--shard", "INI file"].iter().all(|words| !help.contains(words)), "{help}");
    }
    desk.fail("farm slurm a.pov --shard 1/2 --dry-run", "neither --deadline nor --shard");
}
