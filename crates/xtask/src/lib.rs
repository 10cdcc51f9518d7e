//! What the maintainers' chores share with the tests.

pub mod compare;
pub mod digests;
pub mod example;
pub mod feature_scene;
pub mod page;

use std::path::{Path, PathBuf};
use std::process::Command;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub fn workspace_root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The entries of a folder, in order of name.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// Runs a command to its end. A failure is an error that holds what it said.
pub fn run(command: &mut Command) -> Result<()> {
    output(command).map(drop)
}

/// Likewise, and returns its standard output.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().map_err(|error| format!("{}: {error}", command.get_program().display()))?;
    if !output.status.success() {
        return Err(format!("{command:?}: {}\n{}", output.status, String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

pub fn target_folder() -> Result<PathBuf> {
    let target = std::env::var_os("CARGO_TARGET_DIR").map_or_else(|| workspace_root().join("target"), PathBuf::from);
    Ok(std::path::absolute(target)?)
}

/// Builds the release program, unless `KINORA` names one.
pub fn release_program() -> Result<PathBuf> {
    named_program().unwrap_or_else(|| build(&["--release", "--bin", "kinora"], "release/kinora"))
}

/// Builds the debug program, unless `KINORA` names one.
pub fn debug_program() -> Result<PathBuf> {
    named_program().unwrap_or_else(|| build(&["--bin", "kinora"], "debug/kinora"))
}

fn named_program() -> Option<Result<PathBuf>> {
    std::env::var_os("KINORA").map(|program| Ok(std::path::absolute(program)?))
}

pub fn release_example(name: &str) -> Result<PathBuf> {
    build(&["--release", "--example", name], &format!("release/examples/{name}"))
}

fn build(options: &[&str], program: &str) -> Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--locked"]).args(options).current_dir(workspace_root());
    // It takes minutes, so its progress is shown.
    if !cargo.status()?.success() {
        return Err(format!("{program} could not be built").into());
    }
    Ok(target_folder()?.join(program).with_extension(std::env::consts::EXE_EXTENSION))
}
