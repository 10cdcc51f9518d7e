//! Rendering through the library.

use kinora_lang::{Clock, Evaluator, Setup};
use kinora_render::{Options, Picture, Renderer, Watch};
use std::path::Path;

pub fn evaluator(scene: &Path, reuse: bool) -> Evaluator {
    Evaluator::new(scene, Setup { reuse, ..Setup::default() })
}

pub fn evaluator_of_text(text: &str) -> Evaluator {
    Evaluator::new("scene.pov".as_ref(), Setup { text: Some(text.into()), ..Setup::default() })
}

pub fn render(evaluator: &mut Evaluator, renderer: &mut Renderer, options: &Options, clock: f64) -> Picture {
    let frame = evaluator.evaluate(&Clock { clock, clock_on: true, ..Clock::default() }).unwrap();
    renderer.render(&frame.scene, options, &Watch::default()).unwrap()
}
