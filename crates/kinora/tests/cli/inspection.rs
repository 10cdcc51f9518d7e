//! `kinora check`, `--stats` and `--pixel`.

use crate::sandbox::{Sandbox, assert_says};

/// A half mirror before a clear pane, with the light at the camera.
const PANES: &str = "camera { orthographic right x up y } light_source { 0 rgb 1 } background { rgb <0, 0, 1> }
disc { 2*z, z, 9 pigment { rgbt <1, 0, 0, 0.5> } finish { ambient 0 diffuse 1 reflection 0.25 } }
disc { 4*z, z, 9 pigment { rgb <0, 1, 0> } finish { ambient 0 diffuse 1 } }";

fn counts(said: &str) -> Vec<(String, u64)> {
    let count = |line: &str| {
        let (name, count) = line.trim().rsplit_once(' ')?;
        Some((name.trim().to_owned(), count.parse().ok()?))
    };
    said.lines().filter_map(count).collect()
}

fn stats(sandbox: &Sandbox, arguments: &str) -> Vec<(String, u64)> {
    counts(&sandbox.printed(&format!("render a.pov --stats {arguments}")))
}

#[test]
fn stats_count_each_kind_of_ray() {
    let sandbox = Sandbox::with(&[("a.pov", PANES)]);
    // The second run finds its frame on disk, and must still trace it.
    for _ in 0..2 {
        let found = stats(&sandbox, "--size 8x4 --antialias off");
        let rays = [("camera", 32), ("reflected", 32), ("transmitted", 32), ("shadow", 64), ("indirect", 0)];
        assert_eq!(found[..5], rays.map(|(kind, count)| (format!("{kind} rays"), count)));
        assert!(found[6].0 == "shape tests" && found[6].1 >= 96, "{found:?}");
        assert_eq!(found[7], ("noise calls".into(), 0));
    }
}

#[test]
fn stats_do_not_depend_on_the_threads() {
    let objects = "light_source { <3, 9, 0> rgb 1 area_light x, z, 3, 3 } plane { y, -1 pigment { granite } }
        #for (I, -9, 9) sphere { <I, 0, 12>, 0.4 pigment { rgb 1 } } #end
        sphere { <clock, 0, 4>, 1 pigment { rgbf 0.9 } finish { reflection 0.2 } interior { ior 1.3 }
          photons { target refraction on } }";
    for (settings, is_indirect) in [("", false), ("radiosity { count 10 } photons { count 500 }", true)] {
        let sandbox =
            Sandbox::with(&[("a.pov", &format!("// ANIMATION 160\nglobal_settings {{ {settings} }} {objects}"))]);
        let [alone, together] = [1, 5].map(|threads| stats(&sandbox, &format!("--size 96x48 --threads {threads}")));
        assert_eq!(alone, together);
        assert_eq!(alone.len(), 8);
        for (name, count) in alone {
            assert_eq!(count > 0, name != "indirect rays" || is_indirect, "{name}");
        }
    }
}

#[test]
fn the_rays_of_a_pixel_are_printed_and_nothing_is_written() {
    let sandbox = Sandbox::with(&[("a.pov", PANES)]);
    let printed = sandbox.printed("render a.pov --size 3x3 --antialias off --pixel 1,1");
    let expected = "\
sample at <1.5, 1.5>
  camera ray from <0, 0, 0> along <0, 0, 1>
    weight 1, throughput <1, 1, 1>, colour <0.5, 0.25, 0.25>
    hits a.pov:2 at <0, 0, 2>, normal <0, 0, -1>
    shadow rays to <0, 0, 0> let through <1, 1, 1>
      reflected ray from <0, 0, 2> along <0, 0, -1>
        weight 0.25, throughput <0.25, 0.25, 0.25>, colour <0, 0, 1>
        escapes to the sky
      transmitted ray from <0, 0, 2> along <0, 0, 1>
        weight 0.5, throughput <0.5, 0.5, 0.5>, colour <0, 0.5, 0>
        hits a.pov:3 at <0, 0, 4>, normal <0, 0, -1>
        shadow rays to <0, 0, 0> let through <0.5, 0.5, 0.5>
pixel 1,1: colour <0.5, 0.25, 0.25>, alpha 1
";
    assert_eq!(printed, expected);
    assert_eq!(sandbox.list("."), ["a.pov"]);
}

#[test]
fn a_pixel_is_replayed_at_its_moment() {
    let sandbox = Sandbox::with(&[("a.pov", "// ANIMATION 2000\nbackground { rgb clock } sphere { -9*z, 1 }")]);
    let printed = sandbox.printed("render a.pov --size 4x4 --pixel 0,3 --at 2");
    assert_says(&printed, "pixel 0,3: colour <1, 1, 1>");
    sandbox.fail("render a.pov --size 4x4 --pixel 4,0", "run from 0,0 to 3,3");
    assert_says(&sandbox.run("render a.pov --pixel 4").stderr, "write a column and a row");
}

#[test]
fn check_prints_debug_text_finds_late_faults_and_writes_nothing() {
    let scene = "// ANIMATION 200\n#debug \"hello\\n\"\n#fopen F \"note.txt\" write #fclose F\n#if (frame_number = 4) sphre #end";
    let sandbox = Sandbox::with(&[("a.pov", scene)]);
    assert_eq!(sandbox.run("check a.pov --frames 1-2").success().stdout, b"hello\nhello\n");
    sandbox.fail("check a.pov", "a.pov:4:");
    let report = sandbox.run("check a.pov --json").json();
    assert_eq!((&report["ok"], &report["debug"]), (&false.into(), &"hello\n".into()));
    let fault = report["diagnostics"].as_array().unwrap().last().unwrap();
    assert_eq!((&fault["severity"], &fault["line"], &fault["column"]), (&"error".into(), &4.into(), &24.into()));
    assert_eq!(sandbox.list(""), ["a.pov"]);
}
