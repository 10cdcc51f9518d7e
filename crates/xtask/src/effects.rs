//! Makes the effects reel, the reference in docs/effects.md and its pictures from the table of effects.

use std::fs;
use std::path::Path;
use std::process::Command;
use xtask::Result;

const MARK: &str = "<!-- `cargo xtask effects` writes the rest of this page. -->\n";

pub fn run(root: &Path) -> Result<()> {
    let (kinora, scratch) = (xtask::release_program()?, tempfile::tempdir()?);
    let printed = |what: &str| xtask::output(Command::new(&kinora).args(["effects", what]));
    let (reel, page, reference) =
        (root.join("examples/effects-reel.pov"), root.join("docs/effects.md"), printed("--markdown")?);
    fs::write(&reel, printed("--reel")?)?;
    let old = fs::read_to_string(&page)?;
    let (introduction, _) =
        old.split_once(MARK).ok_or("docs/effects.md has lost the mark where its reference begins")?;
    fs::write(&page, [introduction, MARK, &reference].concat())?;

    let pictures = reference.lines().filter_map(|line| line.split_once("](pictures/")?.1.strip_suffix(')'));
    for picture in pictures {
        let shot = picture.trim_start_matches("effects-").trim_end_matches(".gif");
        let made = scratch.path().join(picture);
        let mut render = Command::new(&kinora);
        render.arg("render").arg(&reel).args(["--size", "480x270", "--fps", "8", "--shot", shot]);
        xtask::run(render.arg("-o").arg(&made))?;
        fs::copy(made, root.join("docs/pictures").join(picture))?;
    }
    Ok(())
}
