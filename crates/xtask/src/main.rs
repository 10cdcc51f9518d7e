//! Chores for maintainers.

mod bench;
mod dist;
mod gallery;

use clap::Parser;
use xtask::Result;
use xtask::feature_scene::FeatureScene;

#[derive(Parser)]
enum Chore {
    /// Times the release program
    #[command(subcommand)]
    Bench(bench::Bench),
    /// Packs the release program, or the one that KINORA names, into an archive in the target folder
    Dist,
    /// Makes docs/gallery.md and its pictures from examples/
    Gallery {
        /// The checkout to work in
        #[arg(default_value_os_t = xtask::workspace_root(), hide_default_value = true)]
        root: std::path::PathBuf,
    },
    /// Has POV-Ray render the reference picture of each test scene that lacks one
    References,
}

fn main() -> Result<()> {
    match Chore::parse() {
        Chore::Bench(bench) => bench.run(),
        Chore::Dist => dist::run(),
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
