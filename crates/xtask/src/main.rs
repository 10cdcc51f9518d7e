//! Chores for maintainers.

mod bench;

use clap::Parser;
use xtask::Result;
use xtask::feature_scene::FeatureScene;

#[derive(Parser)]
enum Chore {
    /// Times the release program
    #[command(subcommand)]
    Bench(bench::Bench),
    /// Has POV-Ray render the reference picture of each test scene that lacks one
    References,
}

fn main() -> Result<()> {
    match Chore::parse() {
        Chore::Bench(bench) => bench.run(),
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
