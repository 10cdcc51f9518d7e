//! The list of words that may come next, under the source pane's cursor.
//!
//! egui's own list is of no use here, since it is placed at the edge of the whole text.

use super::assistant::{byte_of, cursor_at, rect_at};
use crate::widgets::theme;
use eframe::egui::text::CCursorRange;
use eframe::egui::text_edit::{TextEditOutput, TextEditState};
use eframe::egui::{Align2, Area, Button, Event, Frame, Id, Key, Modifiers, Order, RichText, Ui, vec2};
use kinora_lsp::analysis::{Completions, Project};

const ROWS: usize = 8;
const WIDTH: f32 = 400.0;
/// The list opens upwards if there is less room than this below the cursor.
const HEIGHT: f32 = 260.0;
const MAX_DETAIL_CHARACTERS: usize = 34;

#[derive(Default)]
pub struct CompletionList {
    /// The list, which is closed if it has no items.
    offered: Completions,
    selected: usize,
    /// The first row in view.
    top: usize,
    is_clicked: bool,
    is_under_pointer: bool,
    /// Whether a new list is due once the text has taken this frame's input.
    is_due: bool,
    /// Whether the user has asked for the list, which is then shown even before a word's first letter.
    is_asked_for: bool,
}

pub fn place_cursor(ui: &Ui, id: Id, text: &str, offset: usize) {
    let mut state = TextEditState::load(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::one(cursor_at(text, offset))));
    state.store(ui.ctx(), id);
    ui.memory_mut(|memory| memory.request_focus(id));
}

impl CompletionList {
    pub fn is_open(&self) -> bool {
        !self.offered.items.is_empty()
    }

    pub fn close(&mut self) {
        *self = Self::default();
    }

    /// Takes the list's keys before the text's widget sees them, and puts an accepted item into the text.
    pub fn take_input(&mut self, ui: &Ui, id: Id, text: &mut String) {
        let has_focus = ui.memory(|memory| memory.has_focus(id));
        let pressed = |modifiers, key| has_focus && ui.input_mut(|input| input.consume_key(modifiers, key));
        let is_typed = ui.input(|input| input.events.iter().any(|event| matches!(event, Event::Text(_))));
        let asks = pressed(Modifiers::CTRL, Key::Space);
        let erases = self.is_open() && ui.input(|input| input.key_pressed(Key::Backspace));
        self.is_due = has_focus && (asks || is_typed || erases);
        self.is_asked_for = asks;
        // Letters that come in the same frame as Enter have made the list stale.
        if !self.is_open() || self.is_due {
            return;
        }
        let count = self.offered.items.len();
        for (key, step) in [(Key::ArrowDown, 1), (Key::ArrowUp, count - 1)] {
            if pressed(Modifiers::NONE, key) {
                self.selected = (self.selected + step) % count;
                self.top = self.top.clamp((self.selected + 1).saturating_sub(ROWS), self.selected);
            }
        }
        if pressed(Modifiers::NONE, Key::Escape) {
            self.close();
        } else if self.is_clicked || pressed(Modifiers::NONE, Key::Enter) || pressed(Modifiers::NONE, Key::Tab) {
            let Self { offered: Completions { bytes, items, .. }, selected, .. } = std::mem::take(self);
            let label = &items[selected].label;
            text.replace_range(bytes.clone(), label);
            place_cursor(ui, id, text, bytes.start + label.len());
            self.is_due = label.ends_with('/');
        }
    }

    /// Renews the list after typing, closes it if the cursor has left, and shows it.
    pub fn show(&mut self, ui: &Ui, output: &TextEditOutput, text: &str, project: impl FnOnce() -> Option<Project>) {
        if !self.is_due && !self.is_open() {
            return;
        }
        let cursor = output.cursor_range.and_then(|range| range.single()).map(|cursor| byte_of(text, cursor));
        if let Some(offset) = cursor.filter(|_| self.is_due) {
            self.renew(project().map(|project| project.completions(offset)).unwrap_or_default(), text);
        } else if cursor != Some(self.offered.bytes.end) && !(cursor.is_none() && self.is_under_pointer) {
            self.close();
        }
        if !self.is_open() {
            return;
        }
        let word = rect_at(output, text, self.offered.bytes.start).expand2(vec2(8.0, 2.0));
        let (pivot, place) = match word.bottom() + HEIGHT < ui.ctx().content_rect().bottom() {
            true => (Align2::LEFT_TOP, word.left_bottom()),
            false => (Align2::LEFT_BOTTOM, word.left_top()),
        };
        let area = Area::new(Id::unique("completions")).order(Order::Foreground).fade_in(false);
        let shown = area
            .pivot(pivot)
            .fixed_pos(place)
            .show(ui.ctx(), |ui| Frame::popup(ui.style()).show(ui, |ui| self.rows(ui)));
        self.is_under_pointer = shown.response.contains_pointer();
    }

    fn renew(&mut self, offered: Completions, text: &str) {
        let typed = text.get(offered.bytes.clone()).unwrap_or_default();
        // Enter after a whole word should start a new line.
        let is_whole = offered.items.iter().any(|item| item.label == typed);
        let is_wanted = self.is_asked_for || (offered.has_begun && !is_whole);
        *self = if is_wanted { Self { offered, ..Self::default() } } else { Self::default() };
    }

    fn rows(&mut self, ui: &mut Ui) {
        ui.set_width(WIDTH);
        ui.spacing_mut().item_spacing.y = 0.0;
        let items = &self.offered.items;
        if self.is_under_pointer {
            let turns = ui.input(|input| {
                let turn = |event: &Event| {
                    if let Event::MouseWheel { delta, .. } = event { delta.y.signum() as isize } else { 0 }
                };
                input.events.iter().map(turn).sum::<isize>()
            });
            self.top = self.top.saturating_add_signed(-turns).min(items.len().saturating_sub(ROWS));
        }
        for (index, item) in items.iter().enumerate().skip(self.top).take(ROWS) {
            let detail = item.detail.strip_prefix(&item.label).unwrap_or(&item.detail).trim_start();
            let mut shown = String::from_iter(detail.chars().take(MAX_DETAIL_CHARACTERS));
            shown += if shown.len() < detail.len() { "…" } else { "" };
            let row = Button::selectable(index == self.selected, RichText::new(&item.label).monospace());
            let row =
                row.right_text(RichText::new(shown).color(theme::TEXT.gamma_multiply(0.65))).min_size(vec2(WIDTH, 0.0));
            if ui.add(row).accessible_name(format!("Complete {}", item.label)).clicked() {
                (self.selected, self.is_clicked) = (index, true);
                ui.ctx().request_repaint();
            }
        }
        if let Some(item) = items.get(self.selected).filter(|item| !item.meaning.is_empty()) {
            ui.separator();
            ui.label(RichText::new(&item.meaning).color(theme::WEAK));
        }
    }
}
