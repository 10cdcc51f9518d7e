//! `kinora estimate`, and `--deadline`, which picks the sampling by an estimate.

use crate::sandbox::{FILM, Sandbox, assert_says};

#[test]
fn an_estimate_shares_the_cost_among_the_objects_seen_and_writes_only_its_heat_map() {
    let sandbox = Sandbox::with(&[("a.pov", &format!("{FILM}sphere {{ -100 * y, 1 }}"))]);
    let report = sandbox.run("estimate a.pov -o out/a.gif --size 48x36 --json --heat-map heat.png").success().json();
    let objects = report["costliest_objects"].as_array().unwrap();
    let mut lines: Vec<_> = objects.iter().map(|object| object["line"].as_u64()).collect();
    lines.sort();
    assert_eq!((&report["frames"], lines), (&10.into(), vec![None, Some(6), Some(7)]));
    let shares: Vec<_> = objects.iter().map(|object| object["share"].as_f64().unwrap()).collect();
    assert!(shares.iter().rev().is_sorted() && (shares.iter().sum::<f64>() - 1.0).abs() < 1e-6);
    assert!(report["seconds"].as_f64().unwrap() > report["costliest_frames"][0]["seconds"].as_f64().unwrap());
    assert_eq!(
        (sandbox.list("").join(" "), sandbox.image("heat.png").dimensions()),
        ("a.pov heat.png".into(), (48, 36))
    );
}

#[test]
fn the_estimate_of_disk_space_suits_both_smooth_and_rough_pictures() {
    for pigment in ["rgb 1", "granite scale 0.1"] {
        let scene = format!("light_source {{ 9 * y - 9 * z rgb 1 }} sphere {{ 3 * z, 1 pigment {{ {pigment} }} }}");
        let sandbox = Sandbox::with(&[("a.pov", &scene)]);
        let estimated = sandbox.run("estimate a.pov --size 480x360 --json").success().json()["disk_bytes"].as_f64();
        sandbox.succeed("render a.pov --size 480x360");
        let ratio = estimated.unwrap() / sandbox.read("a.png").len() as f64;
        assert!((0.65..1.5).contains(&ratio), "{pigment}: {ratio}");
    }
}

#[test]
fn a_deadline_picks_the_sampling_that_it_names() {
    let sandbox = Sandbox::with(&[("a.pov", FILM)]);
    let job = "render a.pov --size 32x24 --at 0";
    assert_says(&sandbox.succeed(&format!("{job} -o long.png --deadline 2h")), "--antialias 0.02 --samples 5");
    assert_says(&sandbox.succeed(&format!("{job} -o short.png --deadline 0.001ms")), "--antialias off");
    sandbox.succeed(&format!("{job} -o best.png --antialias 0.02 --samples 5"));
    assert!(
        sandbox.image("long.png") == sandbox.image("best.png")
            && sandbox.image("long.png") != sandbox.image("short.png")
    );
}
