//! The button that installs POV-Ray's include files.

use crate::window::Window;
use kinora_film::includes::Installer;
use kinora_lang::{Setup, StandardFile};
use std::fs;
use std::path::Path;

const STARS: &str = "#declare Starfield1 = texture { pigment { rgb 1 } }\n";
const BUTTON: &str = "Install POV-Ray's include files (CC BY-SA 3.0)";

/// Installs a `stars.inc` of our own from one folder of the test to another, so that no test reaches the network.
pub fn installer(folder: &Path) -> Installer {
    let digests = vec!["6ff5c88faebb1d0ea672d48c57bc8283f0fd7ceb4d74e71cdc3992e69cd50191".into()];
    let files = vec![StandardFile { name: "stars.inc", size: STARS.len() as u64, digests }];
    Installer { source: folder.join("source").into(), folder: Some(folder.join("data/include")), files }
}

fn failing_on(scene: &str) -> Window {
    let mut window = Window::beside(&[("scene.pov", scene)]);
    window.restart_with("scene.pov", Setup { standard_folders: vec![window.path("data/include")], ..Setup::default() });
    window.wait_until(|window| window.session().status.error.is_some());
    window
}

#[test]
fn one_click_installs_the_includes_and_the_picture_appears() {
    let mut window = failing_on("#include \"stars.inc\"\nsphere { 3 * z, 1 texture { Starfield1 } }\n");
    window.click(BUTTON);
    window.wait_until(|window| window.shows("cannot read") && window.shows(BUTTON));
    assert!(!window.path("data/include").exists());

    fs::create_dir(window.path("source")).unwrap();
    fs::write(window.path("source/stars.inc"), STARS).unwrap();
    window.click(BUTTON);
    window.wait_until(|window| window.session().status.error.is_none() && window.session().status.shown.is_some());
    assert_eq!(window.saved("data/include/stars.inc"), STARS);
    assert!(!window.shows(BUTTON));
}

#[test]
fn other_errors_offer_no_installation() {
    assert!(!failing_on("#include \"stars.inc\"\nspher { 0, 1 }\n").shows(BUTTON));
}
