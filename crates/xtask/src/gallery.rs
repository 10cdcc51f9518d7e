//! Makes docs/gallery.md and its pictures from the examples.

use std::fs;
use std::path::Path;
use xtask::Result;
use xtask::example::Example;

const HEAD: &str = "# Gallery

One frame of each scene in [examples/](../examples). `cargo xtask gallery` makes this page from them.

| Picture | Scene |
|---|---|
";

pub fn run(root: &Path) -> Result<()> {
    let (kinora, scratch) = (xtask::release_program()?, tempfile::tempdir()?);
    let examples = Example::all(&root.join("examples"))?;
    let picture = |example: &Example| format!("{}.jpg", example.name());
    let mut page = String::from(HEAD);
    for example in &examples {
        let (name, picture, caption) = (example.name(), picture(example), &example.caption);
        let mut render = example.command(&kinora, "480x270", &scratch.path().join(&picture));
        xtask::run(render.args(["--antialias", "0.1", "--jpeg-quality", "85"]))?;
        page +=
            &format!("| ![{name}](pictures/gallery/{picture}) | [{name}.pov](../examples/{name}.pov)<br>{caption} |\n");
    }

    let pictures = root.join("docs/pictures/gallery");
    if pictures.exists() {
        fs::remove_dir_all(&pictures)?;
    }
    fs::create_dir_all(&pictures)?;
    for picture in examples.iter().map(picture) {
        fs::copy(scratch.path().join(&picture), pictures.join(&picture))?;
    }
    Ok(fs::write(root.join("docs/gallery.md"), page)?)
}
