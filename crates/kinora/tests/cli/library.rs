//! Jobs that only a Rust program can ask for.

use crate::sandbox::{FADE, Sandbox};
use kinora::{Engine, Job, Options, Output, Setup};

fn engine(sandbox: &Sandbox, name: &str) -> Engine {
    Engine::new(&sandbox.path(name), Setup::default(), Options::new(2, 2)).unwrap()
}

#[test]
fn a_movie_of_no_frames_is_not_made() {
    let sandbox = Sandbox::with(&[("a.pov", FADE)]);
    let mut engine = engine(&sandbox, "a.pov");
    let job = Job::new(engine.timeline().unwrap(), Output::at(&sandbox.path("a.gif"), true).unwrap());
    assert_eq!(engine.run(&Job { frames: Vec::new(), ..job }, &|_| {}).unwrap().rendered, 0);
    assert!(!sandbox.path("a.gif").exists());
}

#[test]
fn a_film_past_the_limit_has_no_timeline() {
    let sandbox = Sandbox::with(&[("a.pov", "// ANIMATION 400000000000")]);
    assert!(engine(&sandbox, "a.pov").timeline().unwrap_err().to_string().contains("the limit is 1000000"));
}
