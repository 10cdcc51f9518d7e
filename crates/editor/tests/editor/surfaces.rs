//! Sculpting with the mouse.

use crate::window::Window;
use eframe::egui::vec2;

const SCENE: &str = "camera { location <0, 0, -8> look_at 0 }
bspline { size 5, 5 function { 4 * u - 2 }, function { 4 * v - 2 }, function { 0 } pigment { rgb 1 } }
";

#[test]
fn a_net_is_refined_where_it_is_clicked_and_its_points_are_dragged() {
    let mut window = Window::on(&[("a.pov", SCENE)]);
    let middle = window.middle_of("Viewport");
    window.drag(middle, vec2(0.0, 0.0));
    window.wait_until(|window| window.shows("CONTROL NET, 5 BY 5"));
    window.harness.hover_at(middle);
    window.harness.run_steps(2);
    window.drag(window.middle_of("Control point 2, 2"), vec2(0.0, -30.0));
    window.has("move 2, 2, <0, 0.");
    window.settle();
    window.click("Refine");
    window.drag(middle + vec2(30.0, 40.0), vec2(0.0, 0.0));
    window.wait_until(|window| window.shows("CONTROL NET, 6 BY 6"));
}
