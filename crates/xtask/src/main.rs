//! Chores for maintainers.

mod bench;
mod dist;
mod effects;
mod farm;
mod gallery;

use clap::Parser;
use std::process::ExitCode;
use xtask::feature_scene::FeatureScene;
use xtask::{Result, digests};

#[derive(Parser)]
enum Chore {
    /// Times the release program
    #[command(subcommand)]
    Bench(bench::Bench),
    /// Renews the stored digests of pictures, with the program that KINORA names or the debug build
    Digests,
    /// Packs the release program, or the one that KINORA names, into an archive in the target folder
    Dist,
    /// Renders through a private Slurm and sshd, with the program that KINORA names or the debug build
    FarmTest,
    /// Makes the effects reel, and the reference and pictures of docs/effects.md
    Effects {
        /// The checkout to work in
        #[arg(default_value_os_t = xtask::workspace_root(), hide_default_value = true)]
        root: std::path::PathBuf,
    },
    /// Makes docs/gallery.md and its pictures from examples/
    Gallery {
        /// The checkout to work in
        #[arg(default_value_os_t = xtask::workspace_root(), hide_default_value = true)]
        root: std::path::PathBuf,
    },
    /// Has POV-Ray render the reference picture of each test scene that lacks one
    References,
}

fn main() -> ExitCode {
    let Err(error) = run(Chore::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

fn run(chore: Chore) -> Result<()> {
    match chore {
        Chore::Bench(bench) => bench.run(),
        Chore::Digests => Ok(std::fs::write(digests::path(), digests::render(&xtask::debug_program()?)?)?),
        Chore::Dist => dist::run(),
        Chore::FarmTest => farm::test(),
        Chore::Effects { root } => effects::run(&root),
        Chore::Gallery { root } => gallery::run(&root),
        Chore::References => references(),
    }
}

fn references() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let rendered = folder.path().join("reference.png");
    for scene in FeatureScene::all()?.iter().filter(|scene| !scene.reference().exists()) {
        xtask::run(&mut scene.command("povray", &rendered))?;
        // Saving it again drops POV-Ray's time stamps.
        image::open(&rendered)?.save(scene.reference())?;
        println!("{}", scene.reference().display());
    }
    Ok(())
}
