//! Materials, lighting rigs and backdrops.

use crate::window::{HEAD, Window, selecting};

#[test]
fn materials_have_thumbnails_and_the_studios_bring_their_include_once() {
    let own = "#declare Paint = texture { pigment { rgb x } }\n";
    let later = "#declare Later = texture { }\n";
    let ball = "sphere {\n  5*z, 1\n  pigment { rgb y } // green\n  finish { phong 1 }\n  translate x\n}\n";
    let mut window = selecting("sphere", &format!("{own}{ball}{later}"));
    window.click("Choose a material");
    window.wait_until(|window| window.shows("Thumbnail of Paint") && window.shows("Thumbnail of Clay"));
    assert!(!window.shows("Later"));
    window.click("Paint");
    let painted = format!("{own}sphere {{\n  5*z, 1\n  texture {{ Paint }} // green\n  translate x\n}}\n{later}");
    assert_eq!(window.body(), painted);
    window.click("Clay");
    window.click("Terracotta");
    let head = HEAD.replace("global", "#include \"studio.inc\"\nglobal");
    assert_eq!(window.body(), head + &painted.replace("texture { Paint }", "material { Studio_Terracotta }"));
}

#[test]
fn a_lighting_rig_and_a_backdrop_take_the_place_of_the_scenes_own() {
    let mut window = Window::on_new_scene();
    window.click("Choose the lighting");
    window.click("Sunset");
    window.click("Neon");
    window.click("Choose the lighting");
    window.fill("Lighting Power", "1.5");
    window.click("Choose the backdrop");
    window.wait_until(|window| window.shows("Thumbnail of Seamless"));
    window.click("Seamless");
    let text = window.body();
    assert!(text.contains("\nStudio_Neon(1.5, -15)\n") && text.contains("\nStudio_Seamless(rgb <"), "{text}");
    assert!(
        ["Sunset", "light_source", "plane", "background", "\n\n\n"].iter().all(|gone| !text.contains(gone)),
        "{text}"
    );
    assert_eq!(text.matches("studio.inc").count(), 1);
}
