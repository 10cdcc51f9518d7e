//! Drawings: many morphing shapes, and one morph to MP4 beside Synfig.

use super::measure::{kinora, measure};
use std::process::Command;
use xtask::{Result, workspace_root};

const FRAMES: f64 = 100.0;

pub fn run() -> Result<()> {
    let (kinora, folder) = (kinora()?, tempfile::tempdir()?);
    let in_folder = |program: &std::ffi::OsStr, arguments: &str| {
        let mut command = Command::new(program);
        command.current_dir(folder.path()).args(arguments.split(' '));
        command
    };
    for name in ["shapes.pov", "morph.pov", "morph.sif"] {
        std::fs::copy(workspace_root().join("benches/drawings").join(name), folder.path().join(name))?;
    }
    // `-F` makes the pictures and writes none.
    let shapes = measure(&mut in_folder(kinora.as_os_str(), "+Ishapes.pov +W1920 +H1080 +KFF100 +WT2 -F -D"))?;
    println!(
        "200 shapes at 1080p: {:.0} frames a second on 2 threads, {:.1} ms of CPU each",
        FRAMES / shapes.wall,
        1e3 * shapes.cpu / FRAMES
    );

    let own = measure(&mut in_folder(kinora.as_os_str(), "render morph.pov --size 1920x1080 -o own.mp4"))?;
    let peer = measure(&mut in_folder(
        "synfig".as_ref(),
        "morph.sif -t ffmpeg --video-codec libx264 --video-bitrate 2000 -o peer.mp4",
    ))?;
    println!("| 4-second morph to MP4 | wall (s) | CPU (s) |\n|---|---|---|");
    for (name, usage) in [("Synfig", peer), ("kinora", own)] {
        println!("| {name} | {:.2} | {:.2} |", usage.wall, usage.cpu);
    }
    println!("{:.1} times as fast", own.speedup_over(&peer));
    Ok(())
}
