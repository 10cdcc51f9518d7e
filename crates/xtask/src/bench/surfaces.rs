//! Traced B-spline surfaces beside POV-Ray on their export, and the frame rate of drafts.

use super::measure::{kinora, measure};
use super::povray::Case;
use std::process::Command;
use xtask::compare::{Tolerance, agree};
use xtask::{Result, workspace_root};

const FRAMES: f64 = 100.0;

pub fn run() -> Result<()> {
    let (kinora, folder) = (kinora()?, tempfile::tempdir()?);
    let [export, theirs, ours] = ["export", "theirs", "ours"].map(|name| folder.path().join(name));
    let walls = workspace_root().join("examples/wavy-walls.pov");
    measure(Command::new(&kinora).arg("export").arg(&walls).args(["--duration", "0.04", "-o"]).arg(&export))?;
    let render = |scene, program: &std::path::Path, frames: &std::path::Path| {
        std::fs::create_dir(frames)?;
        Case { scene, tolerance: Tolerance::SAMPLED, switches: "+W640 +H480 +A0.3 -J".into() }.render(program, frames)
    };
    let (peer, own) =
        (render(export.join("wavy-walls.pov"), "povray".as_ref(), &theirs)?, render(walls, &kinora, &ours)?);
    agree(&ours.join("frame.png"), &theirs.join("frame.png"), Tolerance::SAMPLED)?;
    println!("| scene | POV-Ray wall, CPU (s) | kinora wall, CPU (s) | times as fast |\n|---|---|---|---|");
    println!("| wavy walls | {peer} | {own} | {:.1} |", own.speedup_over(&peer));

    println!("\n| look | CPU a frame (ms) | frames a second on 2 threads |\n|---|---|---|");
    for (number, look) in ["solid", "fibres", "points"].into_iter().enumerate() {
        let mut command = Command::new(&kinora);
        command.arg("render").arg(workspace_root().join("benches/surfaces/deforming-net.pov"));
        command.args(["--draft", "--size", "640x360", "--threads", "2", "--declare", &format!("Look={number}"), "-o"]);
        let usage = measure(command.arg(folder.path().join(look).join("frame.ppm")))?;
        println!("| {look} | {:.0} | {:.0} |", 1e3 * usage.cpu / FRAMES, FRAMES / usage.wall);
    }
    Ok(())
}
