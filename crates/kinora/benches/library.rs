//! Uses the library as a program of someone else's would, with the system's allocator, for `cargo xtask bench growth`.
//!
//! `library frames|film SCENE WIDTH HEIGHT FRAMES`

use kinora::lang::Evaluator;
use kinora::render::{Renderer, Watch};
use kinora::{Antialias, Engine, Job, Options, Output, Setup, Timeline};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [way, scene, width, height, frames] = &arguments[..] else { return Err("five arguments are needed".into()) };
    let size = [width.parse()?, height.parse()?];
    let timeline = match Evaluator::new(scene.as_ref(), Setup::default()).shots()? {
        shots if shots.is_empty() => Timeline::film(frames.parse()?, 1.0, false),
        shots => Timeline::of_shots(shots, None, false, &Default::default())?,
    };
    let antialias = Some(Antialias { jitter: 0.0, ..Antialias::default() });
    let options = Options { antialias, ..Options::new(size[0], size[1]) };
    if way == "film" {
        let job = Job::new(timeline, Output::at("library/f.png".as_ref(), true)?);
        Engine::new(scene.as_ref(), Setup::default(), options)?.run(&job, &|_| {})?;
    } else {
        let mut evaluator = Evaluator::new(scene.as_ref(), Setup { image_size: size, reuse: true, ..Setup::default() });
        let mut renderer = Renderer::for_film();
        for number in timeline.frames() {
            let frame = evaluator.evaluate(&timeline.clock(number, 0.0))?;
            std::hint::black_box(renderer.render(&frame.scene, &options, &Watch::default())?);
        }
    }
    Ok(())
}
