//! Finding words in the source pane.

use crate::document::Source;
use crate::memo::Memo;
use crate::widgets::{controls, theme};
use eframe::egui::{Align, Key, Layout, TextEdit, Ui};
use std::ops::Range;
use std::rc::Rc;

/// The bar in which the words are typed.
#[derive(Default)]
pub struct FindBar {
    words: String,
    pub is_open: bool,
    wants_focus: bool,
    /// The index of the match that is shown.
    current: usize,
    matches: Memo<(u64, usize, String), [Range<usize>]>,
}

/// The bytes of the file that match, and which of them is shown.
pub struct Found {
    pub matches: Rc<[Range<usize>]>,
    pub current: usize,
    /// Whether the pane has to scroll to that one.
    pub has_moved: bool,
}

/// Lists where words stand in a text. Capitals count only if the words have any.
fn search(text: &str, words: &str) -> Rc<[Range<usize>]> {
    let lowered = (!words.contains(char::is_uppercase)).then(|| text.to_ascii_lowercase());
    let found = lowered.as_deref().unwrap_or(text).match_indices(words).map(|(at, _)| at..at + words.len());
    if words.is_empty() { Rc::default() } else { found.collect() }
}

impl FindBar {
    pub fn open(&mut self) {
        (self.is_open, self.wants_focus) = (true, true);
    }

    /// Shows the bar for a file, which is at this revision and has this index in the document.
    pub fn show(&mut self, ui: &mut Ui, source: &Source, (revision, file): (u64, usize)) -> Found {
        let find = |bar: &Self| {
            bar.matches.get((revision, file, bar.words.clone()), || search(source.tree.text(), &bar.words))
        };
        let (count, mut step, mut is_new) = (find(self).len(), 0, false);
        let controls = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            self.is_open &= !ui.small_button("×").accessible_name("Close find").clicked();
            step += isize::from(ui.small_button("›").accessible_name("Next match").on_hover_text("Enter").clicked());
            step -= isize::from(
                ui.small_button("‹").accessible_name("Previous match").on_hover_text("Shift+Enter").clicked(),
            );
            match count {
                0 if self.words.is_empty() => ui.weak(""),
                0 => ui.colored_label(theme::ERROR, "Not found"),
                _ => ui.weak(format!("{} of {count}", self.current.min(count - 1) + 1)),
            };
            let field = TextEdit::singleline(&mut self.words).hint_text("Find").desired_width(f32::INFINITY);
            let field = ui.add(field).accessible_name("Find in the source");
            let (is_entered, is_backward) = ui.input(|input| (input.key_pressed(Key::Enter), input.modifiers.shift));
            is_new = field.changed();
            if field.lost_focus() && is_entered {
                step += if is_backward { -1 } else { 1 };
                field.request_focus();
            }
            self.is_open &= !(field.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)));
            if std::mem::take(&mut self.wants_focus) {
                controls::focus_and_select(&field, &self.words);
            }
        };
        ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), controls));
        let matches = find(self);
        let last = if is_new { 0 } else { self.current.min(matches.len().saturating_sub(1)) };
        self.current = (last as isize + step).rem_euclid(matches.len().max(1) as isize) as usize;
        Found { matches, current: self.current, has_moved: is_new || step != 0 }
    }
}
