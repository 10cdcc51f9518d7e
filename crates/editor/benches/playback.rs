//! Plays each film of `benches/films` in a 960 x 540 viewport with nothing rendered ahead, then times edits. Then opens
//! and edits scenes of `benches/growth` at two sizes.
//!
//! `cargo bench -p kinora-editor`

use kinora_editor::document::Document;
use kinora_editor::{Preview, Session};
use kinora_lang::edit::Kind;
use std::path::Path;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

/// The first second of playback finds the resolution, and is not counted.
const PLAYED: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(4)];
const EDITS: u32 = 9;
/// Scenes, and the smaller `Size` of each.
const GROWING: [(&str, usize); 9] = [
    ("objects", 20_000),
    ("path", 5000),
    ("cels", 3000),
    ("effects", 1000),
    ("morph", 1000),
    ("text", 300),
    ("rigs", 1000),
    ("skin", 10_000),
    ("surface", 10_000),
];

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn turn(session: &mut Session, news: &Receiver<()>) {
    session.ask(false);
    news.recv_timeout(Duration::from_millis(100)).unwrap_or_default();
    session.catch_up();
}

fn wait_for_picture(session: &mut Session, news: &Receiver<()>) {
    while session.news.shown.as_ref().is_none_or(|shown| shown.revision != session.document.revision()) {
        assert!(session.news.error.is_none(), "{:?}", session.news.error);
        turn(session, news);
    }
}

/// Frames a second, and the median size of their pictures.
fn play(session: &mut Session, news: &Receiver<()>) -> (f64, [u32; 2]) {
    let (began, mut frames) = (Instant::now(), Vec::new());
    session.toggle_play();
    while began.elapsed() < PLAYED[1] {
        turn(session, news);
        frames.extend(
            session.news.shown.iter().filter(|_| began.elapsed() > PLAYED[0]).map(|it| (it.image.size, it.frame)),
        );
    }
    session.toggle_play();
    frames.dedup_by_key(|(_, frame)| *frame);
    frames.sort();
    ((frames.len() - 1) as f64 / (PLAYED[1] - PLAYED[0]).as_secs_f64(), frames[frames.len() / 2].0)
}

/// The median time from moving the scene's last object to its new picture.
fn edit(session: &mut Session, news: &Receiver<()>) -> Duration {
    session.select(
        session.snapshot().and_then(|snapshot| snapshot.nodes.iter().rfind(|it| it.parent.is_none())).map(|it| it.id),
    );
    let time = |step: u32| {
        let began = Instant::now();
        session.transform(Kind::Translate, kinora_base::DVec3::X * f64::from(step) / 10.0, Default::default());
        wait_for_picture(session, news);
        began.elapsed()
    };
    let mut times: Vec<_> = (1..=EDITS).map(time).collect();
    times.sort();
    times[times.len() / 2]
}

/// Returns once the first picture is there.
fn open(scene: &Path) -> Result<(Session, Receiver<()>)> {
    let (sender, news) = channel();
    let preview = Preview::new(Vec::new(), move || sender.send(()).unwrap_or_default());
    let mut session = Session::new(Document::open(scene)?, preview);
    session.size = [960, 540];
    wait_for_picture(&mut session, &news);
    Ok((session, news))
}

/// The milliseconds until the first picture, and until that with an object added.
fn open_and_add(scene: &Path, size: usize) -> Result<[u128; 2]> {
    let folder = tempfile::tempdir()?;
    std::fs::copy(scene, folder.path().join("scene.pov"))?;
    std::fs::write(folder.path().join("size.inc"), format!("#declare Size = {size};"))?;
    let began = Instant::now();
    let (mut session, news) = open(&folder.path().join("scene.pov"))?;
    let opened = began.elapsed();
    session.add_block("Add", "sphere { y, 0.2 }");
    wait_for_picture(&mut session, &news);
    Ok([opened.as_millis(), (began.elapsed() - opened).as_millis()])
}

fn main() -> Result<()> {
    let benches = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../benches");
    let mut films: Vec<_> = benches.join("films").read_dir()?.flatten().map(|entry| entry.path()).collect();
    films.sort();
    println!("| Film | Frames a second | Resolution held | Edit to picture |\n|---|---|---|---|");
    for film in films.iter().filter(|path| path.extension().is_some_and(|kind| kind == "pov")) {
        let (mut session, news) = open(film)?;
        let (rate, [width, height]) = play(&mut session, &news);
        let latency = edit(&mut session, &news).as_millis();
        println!("| {} | {rate:.1} | {width} x {height} | {latency} ms |", session.document.source(0).name());
    }
    println!("\n| Scene | Sizes | Opening (ms) | Edit to picture (ms) |\n|---|---|---|---|");
    for (name, size) in GROWING {
        let scene = benches.join("growth").join(name).with_extension("pov");
        let (small, large) = (open_and_add(&scene, size)?, open_and_add(&scene, 10 * size)?);
        println!("| {name} | {size}, {} | {}, {} | {}, {} |", 10 * size, small[0], large[0], small[1], large[1]);
    }
    Ok(())
}
