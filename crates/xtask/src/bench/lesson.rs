//! A lesson with a graph and formulas, to MP4 beside its twin in Manim.

use super::measure::{kinora, measure_in};
use std::path::Path;
use xtask::{Result, workspace_root};

pub fn run(manim: &Path) -> Result<()> {
    let (kinora, folder) = (kinora()?, tempfile::tempdir()?);
    for (from, name) in [("examples", "lesson.pov"), ("benches/drawings", "lesson.py")] {
        std::fs::copy(workspace_root().join(from).join(name), folder.path().join(name))?;
    }
    let own = measure_in(&folder, &kinora, "render lesson.pov --size 1920x1080 --fps 25 -o own.mp4")?;
    println!("| 15-second lesson to 1080p MP4 | wall (s) | CPU (s) | times kinora's wall, CPU |\n|---|---|---|---|");
    println!("| kinora | {:.2} | {:.2} | |", own.wall, own.cpu);
    // The second run finds the formulas that LaTeX has set, and draws every frame again.
    for name in ["Manim", "Manim, with its formulas already set"] {
        let peer = measure_in(
            &folder,
            manim,
            "render lesson.py Lesson -r 1920,1080 --fps 25 --disable_caching --silent --progress_bar none",
        )?;
        let (wall, cpu) = (peer.wall / own.wall, peer.cpu / own.cpu);
        println!("| {name} | {:.2} | {:.2} | {wall:.1}, {cpu:.1} |", peer.wall, peer.cpu);
    }
    Ok(())
}
