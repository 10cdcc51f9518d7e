//! Drawings: many morphing shapes, and one morph to MP4 beside Synfig and Manim.

use super::measure::{kinora, measure_in};
use xtask::{Result, workspace_root};

const FRAMES: f64 = 100.0;

pub fn run() -> Result<()> {
    let (kinora, folder) = (kinora()?, tempfile::tempdir()?);
    for name in ["shapes.pov", "morph.pov", "morph.sif", "morph.py"] {
        std::fs::copy(workspace_root().join("benches/drawings").join(name), folder.path().join(name))?;
    }
    // `-F` makes the pictures and writes none.
    let shapes = measure_in(&folder, &kinora, "+Ishapes.pov +W1920 +H1080 +KFF100 +WT2 -F -D")?;
    println!(
        "200 shapes at 1080p: {:.0} frames a second on 2 threads, {:.1} ms of CPU each",
        FRAMES / shapes.wall,
        1e3 * shapes.cpu / FRAMES
    );

    let own = measure_in(&folder, &kinora, "render morph.pov --size 1920x1080 -o own.mp4")?;
    println!("| 4-second morph to MP4 | wall (s) | CPU (s) | kinora is faster by |\n|---|---|---|---|");
    println!("| kinora | {:.2} | {:.2} | |", own.wall, own.cpu);
    // Each peer encodes as it does unless told otherwise. Synfig has to be given a codec and a rate.
    for (name, program, arguments) in [
        ("Synfig", "synfig", "morph.sif -t ffmpeg --video-codec libx264 --video-bitrate 2000 -o peer.mp4"),
        ("Manim", "manim", "render morph.py Morph -r 1920,1080 --fps 25 --silent --progress_bar none"),
    ] {
        match measure_in(&folder, program, arguments) {
            Ok(peer) => println!("| {name} | {:.2} | {:.2} | {:.1}x |", peer.wall, peer.cpu, own.speedup_over(&peer)),
            Err(cause) => println!("| {name} | not run: {cause} | | |"),
        }
    }
    Ok(())
}
