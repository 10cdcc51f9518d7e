//! Plays each film of `benches/films` in a 960 x 540 viewport with nothing rendered ahead, then times edits.
//!
//! `cargo xtask bench playback`

use kinora_editor::document::Document;
use kinora_editor::{Preview, Session};
use kinora_syntax::TransformKind;
use std::path::Path;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

/// The first second of playback finds the resolution, and is not counted.
const PLAYED: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(4)];
const EDITS: u32 = 9;

#[global_allocator]
static ALLOCATOR: kinora::allocator::Recycler = kinora::allocator::Recycler;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn turn(session: &mut Session, status: &Receiver<()>) {
    session.update_preview(false);
    status.recv_timeout(Duration::from_millis(100)).unwrap_or_default();
    session.poll();
}

fn wait_for_picture(session: &mut Session, status: &Receiver<()>) {
    while session.status.shown.as_ref().is_none_or(|shown| shown.revision != session.document.revision()) {
        assert!(session.status.error.is_none(), "{:?}", session.status.error);
        turn(session, status);
    }
}

/// Returns the frames a second, and the median size of their pictures.
fn play(session: &mut Session, status: &Receiver<()>) -> (f64, [u32; 2]) {
    let (began, mut frames) = (Instant::now(), Vec::new());
    session.toggle_play();
    while began.elapsed() < PLAYED[1] {
        turn(session, status);
        frames.extend(
            session.status.shown.iter().filter(|_| began.elapsed() > PLAYED[0]).map(|it| (it.image.size, it.frame)),
        );
    }
    session.toggle_play();
    frames.dedup_by_key(|(_, frame)| *frame);
    frames.sort();
    ((frames.len() - 1) as f64 / (PLAYED[1] - PLAYED[0]).as_secs_f64(), frames[frames.len() / 2].0)
}

/// Returns the median and the longest time from moving the scene's last object to its new picture.
fn edit(session: &mut Session, status: &Receiver<()>) -> [Duration; 2] {
    session.select(
        session.snapshot().and_then(|snapshot| snapshot.nodes.iter().rfind(|it| it.parent.is_none())).map(|it| it.id),
    );
    let grip = session.grip(TransformKind::Translate).expect("the film has a shape");
    let time = |step: u32| {
        let began = Instant::now();
        session.transform(TransformKind::Translate, kinora_base::DVec3::X * f64::from(step) / 10.0, &grip);
        wait_for_picture(session, status);
        began.elapsed()
    };
    let mut times: Vec<_> = (1..=EDITS).map(time).collect();
    times.sort();
    [times[times.len() / 2], times[times.len() - 1]]
}

/// Returns once the first picture is there.
fn open(scene: &Path) -> Result<(Session, Receiver<()>)> {
    let (sender, status) = channel();
    let preview = Preview::new(Default::default(), move || sender.send(()).unwrap_or_default());
    let mut session = Session::new(Document::open(scene)?, preview);
    session.size = [960, 540];
    wait_for_picture(&mut session, &status);
    Ok((session, status))
}

fn main() -> Result<()> {
    let benches = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../benches");
    let mut films: Vec<_> = benches.join("films").read_dir()?.flatten().map(|entry| entry.path()).collect();
    films.sort();
    println!(
        "| Film | Frames a second | Resolution held | Edit to picture, median and worst (ms) |\n|---|---|---|---|"
    );
    for film in films.iter().filter(|path| path.extension().is_some_and(|kind| kind == "pov")) {
        let (mut session, status) = open(film)?;
        let (rate, [width, height]) = play(&mut session, &status);
        let [median, worst] = edit(&mut session, &status).map(|time| time.as_millis());
        println!("| {} | {rate:.1} | {width} x {height} | {median}, {worst} |", session.document.source(0).name());
    }
    Ok(())
}
