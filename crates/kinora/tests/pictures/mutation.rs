//! Damaged feature scenes give an error or a picture, never a panic, and stop when they are cancelled.

use kinora_lang::{Clock, Evaluator, Limits, Setup};
use kinora_render::{Options, Renderer, Watch};
use std::time::Duration;
use xtask::feature_scene::FeatureScene;

const EXTRAS: [&str; 8] = ["(1/0)", "pow(-1,.5)", "x", "<0,0,0>", " inverse ", " hollow ", " open ", " scale 1e-30 "];

#[test]
fn mutated_scenes_render_or_are_refused() {
    let scenes = FeatureScene::all().unwrap();
    let limits = Limits { objects: 5000, elements: 100_000, pixels: 1 << 18, memory: 500, ..Limits::default() };
    kinora_fuzz::run(100, |random| {
        let path = &scenes[random.usize(..scenes.len())].path;
        let text = kinora_fuzz::mutate(random, &String::from_utf8_lossy(&std::fs::read(path).unwrap()), &EXTRAS);
        if std::env::var_os("KINORA_FUZZ_SHOW").is_some() {
            eprintln!("// {}\n{text}", path.display());
        }
        let watch = Watch::default();
        let setup =
            Setup { text: Some(text.into()), dry_run: true, limits, cancel: watch.cancel.clone(), ..Setup::default() };
        let render = || {
            let frame = Evaluator::new(path, setup).evaluate(&Clock::default()).ok()?;
            Renderer::default().render(&frame.scene, &Options::new(8, 6), &watch).ok()
        };
        kinora_fuzz::meanwhile(Duration::from_secs(1), || watch.cancel.set(), render);
    });
}
