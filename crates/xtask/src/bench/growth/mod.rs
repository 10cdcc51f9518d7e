//! Every feature through every command, both libraries and the language server, on a small input and on one ten times as large.

pub mod editor;
mod inputs;

use super::measure::{Usage, kinora, measure};
use std::process::Command;
use xtask::Result;

const GROWTH: usize = 10;
/// Time that grows more than this is marked. Sorting and caches explain the margin.
const FAIR_GROWTH: f64 = 15.0;
/// Time that should stay the same is marked if it grows more than this.
const FAIR_NOISE: f64 = 1.25;
/// A run of less CPU time than this is mostly noise.
const SHORTEST: f64 = 0.02;

/// A name, and kinora's arguments with `@` for the scene, its size and its length.
type Interface = (&'static str, &'static str);

const RENDER: Interface = ("render", "render @ -o frames/f.png");
/// It follows [`RENDER`] in the same folder, and so finds every frame.
const RESUME: Interface = ("resume", RENDER.1);
const SWITCHES: Interface = ("switches", "+Iscene.pov +Oframes/ +A0.3 -J");
const CHECK: Interface = ("check", "check @");
const ESTIMATE: Interface = ("estimate", "estimate @ -o film.gif");
const EXPORT: Interface = ("export", "export @ -o exported");
const PACK: Interface = ("pack", "pack @ -o packed");
const FARM: Interface = ("farm plan", "farm slurm @ -o farmed/f.png --dry-run");

/// These two are `bench-library`'s arguments: frames as pixels from an `Evaluator` and a `Renderer`, and the `Engine`.
const RUST_FRAMES: Interface = ("Rust frames", "frames");
const RUST_FILM: Interface = ("Rust film", "film");

/// These are the same for `benches/python/library.py`, which needs the package in `python3`.
const PYTHON_FRAMES: Interface = ("Python frames", "frames");
const PYTHON_FILM: Interface = ("Python film", "film");
/// The language server opens the scene, and gives its diagnostics.
const LANGUAGE_SERVER: Interface = ("lsp", "");

const EVERYWHERE: &[Interface] = &[
    RENDER,
    RESUME,
    SWITCHES,
    CHECK,
    ESTIMATE,
    EXPORT,
    RUST_FRAMES,
    RUST_FILM,
    PYTHON_FRAMES,
    PYTHON_FILM,
    LANGUAGE_SERVER,
];
const DRAWN: &[Interface] = &[("export svg", "export @ --to svg -o film.svg"), ("library", "library save @ shelf/a")];
const SCULPTED: &[Interface] =
    &[("draft", "render @ --draft -o draft/f.png"), ("export obj", "export @ --to obj -o meshes")];
const DELIVERED: &[Interface] = &[
    ("gif", "render @ -o gif/film.gif"),
    ("apng", "render @ -o apng/film.apng"),
    ("mp4", "render @ -o mp4/film.mp4"),
    ("export svg", DRAWN[0].1),
    PACK,
    ("shard", "render @ --shard 2/2 -o shard/film.gif"),
    FARM,
];

/// What grows.
#[derive(Clone, Copy, PartialEq)]
enum Measure {
    /// The scene's `Size`, from this.
    Size(usize),
    Frames,
    Pixels,
    /// The number of shots, from 2 to 200, in a film of the same frames. So the time should not grow at all.
    Shots,
}

/// A scene of `benches/growth`, and the interfaces that it has beside [`EVERYWHERE`].
const CASES: [(&str, Measure, &[Interface]); 28] = [
    ("objects", Measure::Size(20_000), &[FARM]),
    ("written", Measure::Size(5000), &[]),
    ("keys", Measure::Size(10_000), &[]),
    ("path", Measure::Size(5000), &[]),
    ("files", Measure::Size(200), &[]),
    ("data", Measure::Size(100_000), &[]),
    ("strings", Measure::Size(100_000), &[]),
    ("copies", Measure::Size(2000), &[]),
    ("cutaways", Measure::Size(200), &[]),
    ("includes", Measure::Size(500), &[PACK, FARM]),
    ("cels", Measure::Size(3000), DRAWN),
    ("effects", Measure::Size(1000), DRAWN),
    ("morph", Measure::Size(1000), DRAWN),
    ("text", Measure::Size(300), DRAWN),
    ("svg", Measure::Size(4000), DRAWN),
    ("formulas", Measure::Size(200), DRAWN),
    ("graph", Measure::Size(2000), &[]),
    ("table", Measure::Size(20_000), &[PACK, FARM]),
    ("model", Measure::Size(50_000), &[PACK, FARM]),
    ("sounds", Measure::Size(500), &[("mp4", "render @ -o mp4/film.mp4"), ("export wav", "export @ -o mix.wav"), PACK]),
    ("rigs", Measure::Size(1000), &[]),
    ("capture", Measure::Size(10_000), &[]),
    ("skin", Measure::Size(10_000), &[]),
    ("surface", Measure::Size(10_000), SCULPTED),
    ("shots", Measure::Shots, &[]),
    ("footage", Measure::Frames, &[PACK, FARM]),
    ("film", Measure::Frames, DELIVERED),
    ("film", Measure::Pixels, DELIVERED),
];

/// Runs the rows whose names hold `filter`.
pub fn run(filter: &str) -> Result<()> {
    let (kinora, library) = (kinora()?, xtask::release_example("bench-library")?);
    let script = xtask::workspace_root().join("benches/python/library.py");
    println!("| what grows | through | CPU (s) | times | memory (MB) |\n|---|---|---|---|---|");
    for (scene, grows, more) in CASES {
        let name = match grows {
            Measure::Size(_) | Measure::Shots => scene.into(),
            Measure::Frames => format!("frames of {scene}"),
            Measure::Pixels => format!("pixels of {scene}"),
        };
        let chosen = EVERYWHERE.iter().chain(more).filter(|(through, _)| format!("{name} {through}").contains(filter));
        if chosen.clone().next().is_none() {
            continue;
        }
        let (small, large) = (Trial::new(scene, grows, 1)?, Trial::new(scene, grows, GROWTH)?);
        for interface @ (through, arguments) in chosen {
            let run = |trial: &Trial| match *interface {
                RUST_FRAMES | RUST_FILM => trial.run(&mut Command::new(&library), arguments),
                PYTHON_FRAMES | PYTHON_FILM => trial.run(Command::new("python3").arg(&script), arguments),
                LANGUAGE_SERVER => super::lsp::open(&kinora, &trial.folder.path().join("scene.pov")),
                _ => trial.run(&mut Command::new(&kinora), arguments),
            };
            let (small, large) = (run(&small)?, run(&large)?);
            let times = large.cpu / small.cpu.max(SHORTEST);
            println!(
                "| {name} | {through} | {:.2}, {:.2} | {times:.1}{} | {:.0}, {:.0} |",
                small.cpu,
                large.cpu,
                if times > if grows == Measure::Shots { FAIR_NOISE } else { FAIR_GROWTH } { " (!)" } else { "" },
                small.megabytes,
                large.megabytes
            );
        }
    }
    Ok(())
}

struct Trial {
    folder: tempfile::TempDir,
    frames: usize,
    pixels: [usize; 2],
    /// Whether the scene sets its own length.
    has_shots: bool,
}

impl Trial {
    fn new(scene: &str, grows: Measure, factor: usize) -> Result<Self> {
        let (size, frames, pixels) = match grows {
            Measure::Size(size) => (size * factor, 5, [160, 120]),
            Measure::Shots => (2 * factor * factor, 400, [160, 120]),
            Measure::Frames => (1, 200 * factor, [48, 36]),
            Measure::Pixels => (1, 5, [640.0, 480.0].map(|side| (side * (factor as f64).sqrt()) as usize / 2 * 2)),
        };
        let folder = tempfile::tempdir()?;
        std::fs::create_dir(folder.path().join("frames"))?;
        inputs::write(folder.path(), scene, size, frames)?;
        Ok(Self { folder, frames, pixels, has_shots: grows == Measure::Shots })
    }

    fn run(&self, command: &mut Command, arguments: &str) -> Result<Usage> {
        let (frames, [width, height]) = (self.frames, self.pixels);
        let line = if arguments.contains('@') {
            let length = if self.has_shots { String::new() } else { format!(" --fps 1 --duration {frames}") };
            arguments.replace('@', &format!("scene.pov --size {width}x{height}{length}"))
        } else if arguments.starts_with('+') {
            format!("{arguments} +W{width} +H{height} +KFF{frames}")
        } else {
            format!("{arguments} scene.pov {width} {height} {frames}")
        };
        measure(command.current_dir(&self.folder).args(line.split(' ')))
    }
}
