//! Random edits to random lists of shots give the bytes of a cold render, and trace only pictures that are new.

use crate::sandbox::{Sandbox, assert_says};
use kinora::lang::{Setup, TransitionKind};
use kinora::{Engine, Job, Options, Output};
use std::collections::HashSet;

const RATE: f64 = 10.0;

#[derive(Clone)]
struct Shot {
    /// Gives the shot its name and its look.
    look: u32,
    seconds: f64,
    /// The kind, and the length in frames.
    transition: Option<(TransitionKind, u32)>,
}

impl Shot {
    fn random(random: &mut fastrand::Rng, look: u32) -> Self {
        let mut shot = Self { look, seconds: 0.1 + 0.5 * random.f64(), transition: None };
        shot.change_transition(random);
        shot
    }

    fn frames(&self) -> u32 {
        (self.seconds * RATE).round() as u32
    }

    fn change_transition(&mut self, random: &mut fastrand::Rng) {
        let frames = random.u32(0..=(self.seconds * RATE) as u32);
        self.transition = TransitionKind::ALL.get(random.usize(..4)).map(|&kind| (kind, frames));
    }

    fn text(&self) -> String {
        let Self { look, seconds, transition } = self;
        let transition =
            transition.map(|(kind, frames)| format!(", {} {frames}/{RATE}", kind.word())).unwrap_or_default();
        format!(
            "#shot (\"{look}\", {seconds}{transition})\n  sphere {{ <2*clock - 0.5, 0, 3>, 1 pigment {{ rgb <1, {look}/20, clock> }} }}\n#end\n"
        )
    }
}

fn edit(shots: &mut Vec<Shot>, random: &mut fastrand::Rng, new_look: u32) {
    let (index, other) = (random.usize(..shots.len()), random.usize(..shots.len()));
    match random.u8(..6) {
        0 => shots[index].seconds += 0.3 * random.f64(),
        1 => shots[index] = Shot::random(random, shots[index].look),
        2 => shots.swap(index, other),
        3 if shots.len() > 1 => _ = shots.remove(index),
        4 => shots[index].change_transition(random),
        _ => shots.insert(index, Shot::random(random, new_look)),
    }
}

/// Returns the pictures that a film shows, each as a shot's look and a frame of that shot.
fn pictures(shots: &[Shot]) -> HashSet<(u32, u32)> {
    let mut pictures = HashSet::new();
    for (index, shot) in shots.iter().enumerate() {
        let (kind, length) = shot.transition.unwrap_or((TransitionKind::Wipe, 0));
        let goes_through_black = kind == TransitionKind::Fade && index > 0;
        for frame in 0..shot.frames() {
            if frame >= length || if goes_through_black { 2 * frame > length } else { frame > 0 } {
                pictures.insert((shot.look, frame));
            }
            if index > 0 && frame < length && (!goes_through_black || 2 * frame < length) {
                pictures.insert((shots[index - 1].look, shots[index - 1].frames() + frame));
            }
        }
    }
    pictures
}

/// Renders the film, and returns the number of pictures that it traced.
fn render(sandbox: &Sandbox, output: &str) -> usize {
    let mut engine = Engine::new(&sandbox.path("film.pov"), Setup::default(), Options::new(12, 8)).unwrap();
    let job = Job::new(engine.timeline().unwrap(), Output::at(&sandbox.path(output), true).unwrap());
    engine.run(&job, &|_| {}).unwrap().traced
}

#[test]
fn revising_shots_traces_only_new_pictures() {
    for (seed, name) in [(1, "f.png"), (2, "f.apng"), (3, "f.png"), (4, "f.gif"), (5, "f.exr"), (6, "f.jpg")] {
        let (sandbox, mut random, mut seen) = (Sandbox::with(&[]), fastrand::Rng::with_seed(seed), HashSet::new());
        let mut shots = Vec::from_iter((0..3).map(|look| Shot::random(&mut random, look)));
        for step in 0..10 {
            let text: String = shots.iter().map(Shot::text).collect();
            sandbox.write("film.pov", format!("// FRAME_RATE {RATE}\nlight_source {{ -9*z rgb 1 }}\n{text}"));
            let new = pictures(&shots).into_iter().filter(|&picture| seen.insert(picture)).count();
            assert_eq!(render(&sandbox, &format!("warm/{name}")), new, "seed {seed}, step {step}:\n{text}");
            render(&sandbox, &format!("cold{step}/{name}"));
            assert!(
                sandbox.frames("warm") == sandbox.frames(&format!("cold{step}")),
                "seed {seed}, step {step}:\n{text}"
            );
            edit(&mut shots, &mut random, 3 + step);
        }
    }
}

#[test]
fn a_shorter_cut_takes_away_only_its_own_untouched_images() {
    let sandbox = Sandbox::with(&[("a.pov", "// ANIMATION 200\n// CLOCK seconds\nbackground { rgb clock }")]);
    sandbox.succeed("render a.pov --size 2x2 -o f/#.png");
    sandbox.write("f/4.png", "retouched");
    let said = sandbox.succeed("render a.pov --size 2x2 -o f/#.png --duration 0.08");
    assert_says(&said, "moved 2 images");
    assert_says(&said, "4.png comes after the film's last frame");
    assert_eq!(sandbox.list("f"), [".kinora", "1.png", "2.png", "4.png"]);
    assert_says(&sandbox.succeed("render a.pov --size 2x2 -o f/#.png"), "1 frame rendered, 4 reused");
}
