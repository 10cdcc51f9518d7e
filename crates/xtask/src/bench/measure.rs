//! Timing one run of a command.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use wait4::{ResUse, Wait4};
use xtask::Result;

pub use xtask::release_program as kinora;

#[derive(Clone, Copy)]
pub struct Usage {
    pub wall: f64,
    pub cpu: f64,
    pub megabytes: f64,
}

/// Shows the wall and CPU times, as a cell of a table.
impl std::fmt::Display for Usage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:.2}, {:.2}", self.wall, self.cpu)
    }
}

impl Usage {
    /// What a process has used, which has just ended.
    pub fn since(started: Instant, ended: &ResUse) -> Self {
        let cpu = (ended.rusage.utime + ended.rusage.stime).as_secs_f64();
        Self { wall: started.elapsed().as_secs_f64(), cpu, megabytes: ended.rusage.maxrss as f64 / 1e6 }
    }

    /// The lower of the wall and CPU ratios, so that a peer's idle waits earn nothing.
    pub fn speedup_over(&self, peer: &Self) -> f64 {
        (peer.wall / self.wall).min(peer.cpu / self.cpu)
    }
}

pub fn measure(command: &mut Command) -> Result<Usage> {
    measure_printing(command, Stdio::null())
}

/// Measures a program that runs in a folder, with arguments that spaces separate.
pub fn measure_in(folder: impl AsRef<Path>, program: impl AsRef<OsStr>, arguments: &str) -> Result<Usage> {
    measure(Command::new(program).current_dir(folder).args(arguments.split(' ')))
}

pub fn measure_printing(command: &mut Command, output: impl Into<Stdio>) -> Result<Usage> {
    let said = tempfile::NamedTempFile::new()?;
    let started = Instant::now();
    let ended = command.stdin(Stdio::null()).stdout(output).stderr(said.reopen()?).spawn()?.wait4()?;
    if !ended.status.success() {
        let said = std::fs::read(said)?;
        return Err(format!("{command:?}: {}\n{}", ended.status, String::from_utf8_lossy(&said)).into());
    }
    Ok(Usage::since(started, &ended))
}
