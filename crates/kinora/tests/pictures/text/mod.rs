//! Text, against pictures that POV-Ray made with DejaVu Sans as `font.ttf`.

use xtask::compare::{Tolerance, agree};
use xtask::feature_scene::FeatureScene;

const SCENE: &str = include_str!("letters.pov");

#[test]
fn text_agrees_with_povray_and_typed_letters_need_no_charset() {
    let folder = tempfile::tempdir().unwrap();
    let (path, ours) = (folder.path().join("letters.pov"), folder.path().join("ours.png"));
    std::fs::write(folder.path().join("font.ttf"), dejavu::sans::regular()).unwrap();
    for text in [SCENE.to_owned(), SCENE.replace("charset utf8", "")] {
        std::fs::write(&path, text).unwrap();
        xtask::run(&mut FeatureScene::at(path.clone()).unwrap().command(crate::KINORA, &ours)).unwrap();
        let reference = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pictures/text/letters.png");
        agree(&ours, reference.as_ref(), Tolerance::EXACT).unwrap();
    }
}
