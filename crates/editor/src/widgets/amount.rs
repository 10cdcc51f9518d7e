//! The number that is typed while something follows the pointer.

use eframe::egui::{Event, Key};

/// The amount as far as it has been typed.
#[derive(Default)]
pub struct TypedAmount(String);

impl TypedAmount {
    /// Takes digits, a point and Backspace as Blender does: a minus sign turns the amount round wherever it is typed.
    pub fn take(&mut self, events: &[Event]) {
        for event in events {
            match event {
                Event::Key { key: Key::Backspace, pressed: true, .. } => _ = self.0.pop(),
                Event::Text(text) => text.chars().for_each(|letter| self.take_letter(letter)),
                _ => {}
            }
        }
    }

    fn take_letter(&mut self, letter: char) {
        match letter {
            '-' if self.0.starts_with('-') => _ = self.0.remove(0),
            '-' => self.0.insert(0, '-'),
            '.' | ',' if !self.0.contains('.') => self.0.push('.'),
            '0'..='9' => self.0.push(letter),
            _ => {}
        }
    }

    /// Returns the number, once there is one.
    pub fn number(&self) -> Option<f64> {
        self.0.parse().ok().filter(|number: &f64| number.is_finite())
    }
}
