//! Drawing with the mouse.

use crate::window::Window;
use eframe::egui::{Key, vec2};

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
    window.has("outline { <500, 500>, <");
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

#[test]
fn handles_follow_moves_and_effects() {
    let outline = "outline { <400, 400>, <600, 400>, <600, 600>, <400, 600> }";
    let scene = format!("cel {{ {outline} fx spin {{ 90 }} fx taper {{ 0.3 }} translate <200, 0> }}\n");
    let mut window = Window::on(&[("a.pov", &scene)]);
    window.click("cel");
    let seen =
        |window: &Window| window.session().snapshot().unwrap().scene.cels[0].drawing.parts[0].outlines[0].points[0];
    let (start, middle) = (window.middle_of("Point 1.1"), window.middle_of("Viewport"));
    let per_unit = f64::from(start.x - middle.x) / (seen(&window).x - 500.0);
    assert!(
        seen(&window).x > 750.0 && (f64::from(middle.y - start.y) - per_unit * (seen(&window).y - 500.0)).abs() < 1.0
    );

    // Inward, which leaves the box that the effects measure by as it is.
    let wanted = seen(&window) + kinora_base::DVec2::new(-10.0, 10.0) / per_unit;
    window.drag(start, vec2(-10.0, -10.0));
    window.settle();
    assert!(seen(&window).distance(wanted) < 2.0, "{}", window.text());
}

#[test]
fn a_cel_is_clicked_on_then_moved_scaled_and_turned_about_its_middle() {
    let scene = "#declare Bar = drawing { outline { <300, 450>, <700, 450>, <700, 550>, <300, 550> } }
        cel { text \"Up\" at <500, 900> }\ncel { Bar }\ncel { Bar opacity 0 }\n";
    let mut window = Window::on(&[("a.pov", scene)]);
    assert!(window.shows("cel Up"));
    let middle = window.middle_of("Viewport");
    let drag = |window: &mut Window, from, by| {
        window.drag(from, by);
        window.settle();
        window.session().snapshot().unwrap().scene.cels[1].drawing.bounds()
    };
    drag(&mut window, middle + vec2(0.0, 100.0), vec2(40.0, 0.0));
    assert!(window.session().orbit.is_none(), "there is nothing to orbit");
    drag(&mut window, middle, vec2(0.0, 0.0));
    let moved = drag(&mut window, middle, vec2(0.0, 30.0));
    assert!(moved.centre().x == 500.0 && moved.centre().y < 480.0, "{}", window.text());

    let (centre, corner) = (window.middle_of("Move the cel"), window.middle_of("Scale the cel"));
    let scaled = drag(&mut window, corner, (centre - corner) / 2.0);
    assert!(scaled.centre() == moved.centre() && (scaled.size().x - 200.0).abs() < 9.0, "{}", window.text());
    let knob = window.middle_of("Turn the cel");
    let turned = drag(&mut window, knob, centre - knob + vec2(0.0, -80.0));
    assert!(turned.centre().distance(moved.centre()) < 1.0 && turned.size().x < 60.0, "{}", window.text());
}

#[test]
fn a_cel_takes_typed_amounts() {
    let mut window = Window::on(&[("a.pov", "cel { outline { <300, 450>, <700, 450>, <700, 550>, <300, 550> } }\n")]);
    window.click("cel");
    for (kind, axis, amount) in [(Key::G, Some(Key::Y), "-200"), (Key::R, Some(Key::X), "90"), (Key::S, None, "0.5")] {
        window.grab(kind, axis, amount);
        window.settle();
    }
    let bounds = window.session().snapshot().unwrap().scene.cels[0].drawing.bounds();
    assert_eq!([bounds.min, bounds.max].map(|it| it.round().to_array()), [[475.0, 200.0], [525.0, 400.0]]);
}
