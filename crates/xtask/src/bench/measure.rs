//! Finding the release program, and timing one run of a command.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;
use wait4::Wait4;
use xtask::{Result, workspace_root};

#[derive(Clone, Copy)]
pub struct Usage {
    pub wall: f64,
    pub cpu: f64,
    pub megabytes: f64,
}

impl Usage {
    /// The lower of the wall and CPU ratios, so that a peer's idle waits earn nothing.
    pub fn speedup_over(&self, peer: &Self) -> f64 {
        (peer.wall / self.wall).min(peer.cpu / self.cpu)
    }
}

/// Builds the release program, unless `KINORA` names one.
pub fn kinora() -> Result<PathBuf> {
    if let Some(program) = std::env::var_os("KINORA") {
        return Ok(std::path::absolute(program)?);
    }
    xtask::run(
        Command::new(env!("CARGO")).args(["build", "--release", "--bin", "kinora"]).current_dir(workspace_root()),
    )?;
    let target = std::env::var_os("CARGO_TARGET_DIR").map_or_else(|| workspace_root().join("target"), PathBuf::from);
    Ok(std::path::absolute(target.join("release/kinora"))?)
}

pub fn measure(command: &mut Command) -> Result<Usage> {
    let started = Instant::now();
    let ended = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.wait4()?;
    if !ended.status.success() {
        return Err(format!("{command:?}: {}", ended.status).into());
    }
    let cpu = (ended.rusage.utime + ended.rusage.stime).as_secs_f64();
    Ok(Usage { wall: started.elapsed().as_secs_f64(), cpu, megabytes: ended.rusage.maxrss as f64 / 1e6 })
}
