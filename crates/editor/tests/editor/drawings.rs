//! Drawing with the mouse.

use crate::window::Window;
use eframe::egui::vec2;

#[test]
fn an_outline_is_drawn_closed_and_reshaped() {
    let mut window = Window::on(&[("a.pov", "background { rgb 0 }\n")]);
    window.click("Add");
    window.click("New drawing");
    window.settle();
    let middle = window.middle_of("Paper");
    for offset in [vec2(0.0, 0.0), vec2(80.0, 0.0), vec2(0.0, -80.0), vec2(2.0, 2.0)] {
        window.drag(middle + offset, vec2(0.0, 0.0));
    }
    assert!(window.text().contains("outline { <500, 500>, <"), "{}", window.text());
    window.settle();
    assert_eq!(window.session().snapshot().unwrap().scene.cels[0].drawing.point_count(), 3);

    window.drag(window.middle_of("Point 1.1"), vec2(-40.0, 0.0));
    window.click("Edge 1.2");
    window.settle();
    let drawing = &window.session().snapshot().unwrap().scene.cels[0].drawing;
    let first = drawing.parts[0].outlines[0].points[0];
    assert!(first.x < 480.0 && first.y == 500.0 && drawing.point_count() == 4, "{}", window.text());
}

#[test]
fn a_drawing_is_picked_from_the_library() {
    let tape = "TRACK\nE0000 F0000\nE0100 F0100\nE0200 F0000\n";
    let mut window = Window::on(&[("a.pov", "background { rgb 0 }\n"), ("hill.dmac", tape)]);
    window.click("Add");
    window.click("From the library");
    window.click("hill.dmac");
    window.settle();
    assert_eq!(window.session().snapshot().unwrap().scene.cels[0].drawing.point_count(), 3);
}
