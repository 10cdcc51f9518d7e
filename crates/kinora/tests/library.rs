//! The library leaves rayon's global pool to the program. That pool belongs to the process, so this test has its own.

use kinora::lang::Evaluator;
use kinora::render::{Renderer, Watch};
use kinora::{Engine, Job, Options, Output, Setup, export, rayon};

const FILM: &str = "// ANIMATION 200
    #version 3.7;
    global_settings { assumed_gamma 1 }
    camera { location -5*z }
    light_source { <3, 4, -5> rgb 1 }
    #for (I, 1, 5000) sphere { <sin(I), cos(3*I), clock>, 0.02 pigment { rgb 1 } } #end
    height_field { function 40, 40 { x*y } pigment { rgb x } }";

#[test]
fn no_job_starts_the_global_pool() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let path = |name: &str| folder.path().join(name);
    std::fs::write(path("film.pov"), FILM)?;
    let (options, setup) = (Options::new(40, 30), Setup::default());
    let mut engine = Engine::new(&path("film.pov"), setup.clone(), options.clone())?;
    let timeline = engine.timeline()?;
    let job = Job::new(timeline.clone(), Output::at(&path("film.gif"), true)?);

    let frame = Evaluator::new(&path("film.pov"), setup).evaluate(&timeline.clock(1, 0.0))?;
    let picture = Renderer::default().render(&frame.scene, &options, &Watch::default())?;
    assert_eq!(engine.picture(&timeline, 1)?, picture);
    assert_eq!(engine.job_picture(&job, 1, &|_| {})?, picture);
    engine.evaluate(&job, |_, _| {})?;
    engine.sampling_for(1.0, &job)?;
    assert_eq!(engine.run(&job, &|_| {})?.rendered, 5);
    export::to_svg(&mut engine, &job, &path("film.svg"))?;
    export::to_povray(&mut engine, &job, &path("exported"), &|_| {})?;

    rayon::ThreadPoolBuilder::new().num_threads(3).build_global()?;
    assert_eq!(rayon::current_num_threads(), 3);
    Ok(())
}
