//! Working the viewport and the timeline with the pointer.

use crate::window::Window;
use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::kittest::Queryable;

impl Window {
    /// Returns where a point of the scene lies on the screen, seen through the camera.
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
        // The pause keeps two clicks from making a double click.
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

    #[track_caller]
    pub fn right_click(&mut self, label: &str) {
        // The inspector comes after the list, and has the selection's name too.
        self.harness.get_all_by_label(label).next().expect("a control").click_secondary();
        self.harness.run_steps(3);
    }

    /// Returns the place in a lane or row at a time of the movie, while the whole film is in view.
    pub fn at_time(&self, seconds: f32, level_with: &str) -> Pos2 {
        let ruler = self.harness.get_by_label("Time ruler").rect().shrink(20.0);
        let x = ruler.left() + ruler.width() * seconds / self.session().film().span()[1] as f32;
        Pos2::new(x, self.middle_of(level_with).y)
    }

    #[track_caller]
    pub fn drag_in_time(&mut self, label: &str, seconds: f32) {
        self.drag(self.middle_of(label), self.at_time(seconds, label) - self.at_time(0.0, label));
    }

    /// Chooses an item from the context menu of a control.
    #[track_caller]
    pub fn choose(&mut self, label: &str, item: &str) {
        self.right_click(label);
        self.click(item);
    }

    pub fn press_over(&mut self, label: &str, modifiers: Modifiers, key: Key) {
        self.harness.hover_at(self.middle_of(label));
        self.harness.run_steps(2);
        self.press(modifiers, key);
    }
}
