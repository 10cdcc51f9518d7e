//! Jobs that only a Rust program can ask for.

use crate::desk::{Desk, FADE};
use kinora::{Engine, Job, Options, Output, Setup};

fn engine(desk: &Desk, name: &str) -> Engine {
    Engine::new(&desk.path(name), Setup::default(), Options::new(2, 2)).unwrap()
}

#[test]
fn a_movie_of_no_frames_is_not_made() {
    let desk = Desk::with(&[("a.pov", FADE)]);
    let mut engine = engine(&desk, "a.pov");
    let job = Job::new(engine.timeline().unwrap(), Output::at(&desk.path("a.gif"), true).unwrap());
    assert_eq!(engine.run(&Job { frames: Vec::new(), ..job }, &|_| {}).unwrap().rendered, 0);
    assert!(!desk.path("a.gif").exists());
}

#[test]
fn a_film_past_the_limit_has_no_timeline() {
    let desk = Desk::with(&[("a.pov", "// ANIMATION 400000000000")]);
    assert!(engine(&desk, "a.pov").timeline().unwrap_err().to_string().contains("the limit is 1000000"));
}
