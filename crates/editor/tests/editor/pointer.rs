//! A user's hands in the viewport.

use crate::window::Window;
use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::kittest::Queryable;

impl Window {
    /// Where a point of the scene lies on the screen, seen through the camera.
    pub fn place_of(&self, point: [f64; 3]) -> Pos2 {
        let (room, viewpoint) =
            (self.harness.get_by_label("Viewport").rect().shrink(10.0), self.session().viewpoint().expect("a view"));
        let (place, aspect) =
            (viewpoint.project(point.into()).expect("a point in view").as_vec2(), viewpoint.aspect() as f32);
        room.center() + vec2(place.x * aspect, -place.y) * room.height().min(room.width() / aspect)
    }

    fn press_button(&mut self, pos: Pos2, button: PointerButton, modifiers: Modifiers) {
        self.harness.hover_at(pos);
        for pressed in [true, false] {
            self.harness.event_modifiers(Event::PointerButton { pos, button, pressed, modifiers }, modifiers);
        }
        // A pause, so that two clicks are no double click.
        self.harness.run_steps(20);
    }

    pub fn click_at(&mut self, at: Pos2, modifiers: Modifiers) {
        self.press_button(at, PointerButton::Primary, modifiers);
    }

    pub fn right_click_at(&mut self, at: Pos2) {
        self.press_button(at, PointerButton::Secondary, Modifiers::NONE);
    }

    /// Types a transform over the picture, such as G X 2, and keeps it.
    pub fn grab(&mut self, kind: Key, axis: Option<Key>, amount: &str) {
        self.harness.hover_at(self.middle_of("Viewport"));
        [kind].into_iter().chain(axis).for_each(|key| self.press(Modifiers::NONE, key));
        self.harness.event(Event::Text(amount.into()));
        self.press(Modifiers::NONE, Key::Enter);
    }
}
