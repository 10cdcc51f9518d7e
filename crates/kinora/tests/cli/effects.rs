//! `kinora effects`, and the files that are made from it.

use crate::sandbox::KINORA;
use std::process::Command;

fn printed(arguments: &[&str]) -> xtask::Result<String> {
    xtask::output(Command::new(KINORA).arg("effects").args(arguments))
}

#[test]
fn effects_are_listed_and_described() {
    let list = printed(&[]).unwrap();
    assert!(list.lines().filter(|line| line.starts_with("  ")).count() >= 55);
    let historical = "pan zoom scalex scaley random spin fade path wobble bendy pinch flip tumble sphere skeleton grid";
    historical.split(' ').for_each(|name| assert!(list.contains(&format!("\n  {name} ")), "{name}"));
    assert!(printed(&["BENDY"]).unwrap().contains("root   the place that stays put (default <0.5, 0>)"));
    assert!(printed(&["bendi"]).unwrap_err().to_string().contains("did you mean `bendy`?"));
}

#[test]
fn the_reference_and_the_reel_are_current() {
    for (file, option) in [("docs/effects.md", "--markdown"), ("examples/effects-reel.pov", "--reel")] {
        let text = std::fs::read_to_string(xtask::workspace_root().join(file)).unwrap().replace('\r', "");
        assert!(text.ends_with(&printed(&[option]).unwrap().replace('\r', "")), "run `cargo xtask effects` for {file}");
    }
}
