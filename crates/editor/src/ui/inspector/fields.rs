//! The control for each kind of value, and the diamond that keys it.

use super::colour;
use crate::session::{Change, Component, Entry, value_at, with_component};
pub use crate::widgets::numbers::{Entered, GAP, HEIGHT, numbers};
use crate::widgets::{controls, icons, theme};
use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{
    Color32, ComboBox, FontId, Id, Key, KeyboardShortcut, Modifiers, Popup, Response, Sense, Stroke, TextEdit,
    TextStyle, Ui, UiBuilder, vec2,
};
use kinora_base::Gamma;
use kinora_lang::has_extension;
use kinora_syntax::schema::Value;
use kinora_syntax::{Field, Playhead, TransformKind, format_numbers, quote};
use std::path::Path;

const LABEL_WIDTH: f32 = 80.0;
const DIAMOND_WIDTH: f32 = 18.0;
/// A longer expression is left to the source pane.
const MAX_TYPED_BYTES: usize = 2000;
/// The fonts that need no file, each with what it is.
const FONTS: [(&str, &str); 3] = [("cyrvetic.ttf", "Sans"), ("timrom.ttf", "Serif"), ("crystal.ttf", "Monospace")];

/// A field, and all that its control has to know.
pub struct Control<'a> {
    pub field: &'a Field,
    /// The name for screen readers.
    pub name: String,
    /// The word that the field belongs to.
    pub word: &'a str,
    /// The value that the frame has for the field, where that says more than its text.
    pub evaluated: Option<Vec<f64>>,
    /// Whether the value stands in the text, and is not a default.
    pub is_written: bool,
    pub range: [f64; 2],
    /// The change for each point that the pointer is dragged.
    pub speed: f64,
    pub playhead: Playhead,
    /// The space that the scene's colours are in.
    pub gamma: Gamma,
    /// The folder in which files are sought.
    pub folder: &'a Path,
}

/// Shows a row whose controls keep their identity wherever it stands. Returns its label's response too.
pub fn row<R>(ui: &mut Ui, id: Id, label: &str, is_set: bool, controls: impl FnOnce(&mut Ui) -> R) -> (Response, R) {
    let contents = |ui: &mut Ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (GAP, 4.0);
        let (rect, response) = ui.allocate_exact_size(vec2(LABEL_WIDTH, HEIGHT), Sense::CLICK);
        let colour = if is_set { theme::TEXT } else { theme::WEAK };
        let mut job = LayoutJob::simple_singleline(label.into(), FontId::proportional(12.5), colour);
        job.wrap = TextWrapping::truncate_at_width(LABEL_WIDTH);
        let galley = ui.painter().layout_job(job);
        ui.painter().galley(rect.left_center() - vec2(0.0, galley.size().y / 2.0), galley, colour);
        (response, controls(ui))
    };
    ui.scope_builder(UiBuilder::new().scope_id(id), |ui| ui.horizontal(contents).inner).inner
}

/// Returns the room that a row has left for controls, before its diamond.
pub fn room(ui: &Ui) -> f32 {
    (ui.available_width() - DIAMOND_WIDTH - GAP).max(HEIGHT)
}

/// Shows a line of text, and returns what has been typed over it once the user has finished.
pub fn typed(ui: &mut Ui, name: &str, current: &str, width: f32, style: TextStyle) -> Option<String> {
    let id = ui.next_auto_id().with("typed");
    let draft = ui.data_mut(|data| data.remove_temp::<String>(id));
    let mut text = draft.unwrap_or_else(|| current.into());
    let field = TextEdit::singleline(&mut text).id(id).font(style).align(eframe::egui::Align2::LEFT_CENTER);
    let response = ui.add_sized([width, HEIGHT], field).accessible_name(name);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text));
        return None;
    }
    let is_kept = response.lost_focus() && !ui.input(|input| input.key_pressed(Key::Escape));
    response.on_hover_text(current);
    (is_kept && text != current && !text.trim().is_empty()).then(|| text.trim().into())
}

impl Control<'_> {
    /// Shows the control and its diamond. An unticked switch gives `Set` with no text.
    pub fn show(&self, ui: &mut Ui) -> Option<Entry> {
        let (field, width, mut component) = (self.field, room(ui), None);
        let text = field.text_at(self.playhead.clock);
        let set = match (field.kind, self.numbers(), &field.string) {
            (Value::Switch, ..) => self.switch(ui, text),
            (Value::Choice(words), ..) if words.len() > 1 => self.choice(ui, words, text),
            (Value::File(extensions), _, Some(name)) => self.file(ui, name, extensions),
            // A formula's backslashes are no escapes, so it is shown as it is written.
            (Value::Text, ..) if self.word == "math" => self.expression(ui),
            (Value::Text, _, Some(string)) if matches!(self.word, "text" | "string" | "name") => self.words(ui, string),
            (Value::Text, _, Some(string)) => {
                typed(ui, &self.name, string, width, TextStyle::Body).map(|it| quote(&it))
            }
            (Value::Colour, numbers, _) => colour::show(ui, self, numbers),
            (_, Some(numbers), _) if field.is_numeric() => self.vector(ui, &numbers, &mut component),
            _ => self.expression(ui),
        };
        let keyed = if field.takes_keys() { self.diamond(ui) } else { None };
        set.map(Change::Set).or(keyed).map(|change| Entry { component, ..self.entry(change) })
    }

    /// Makes the entry of a change to the whole value.
    pub fn entry(&self, change: Change) -> Entry {
        Entry { change, component: None, colour_word: self.field.colour_word, gamma: self.gamma }
    }

    /// Returns the value's numbers at the playhead, unless it is an expression.
    fn numbers(&self) -> Option<Vec<f64>> {
        self.evaluated.clone().filter(|_| !self.is_written).or_else(|| self.field.numbers_at(self.playhead.clock))
    }

    /// Returns the value at the playhead as text.
    pub fn value(&self) -> String {
        let inherited = self.evaluated.as_deref().filter(|_| !self.is_written);
        inherited.map_or_else(|| value_at(self.field, self.playhead.clock), format_numbers)
    }

    pub fn expression(&self, ui: &mut Ui) -> Option<String> {
        let text = self.field.text_at(self.playhead.clock);
        if text.len() > MAX_TYPED_BYTES || text.contains("//") {
            ui.weak("In the source");
            return None;
        }
        let line = Vec::from_iter(text.lines().map(str::trim)).join(" ");
        typed(ui, &self.name, &line, room(ui), TextStyle::Monospace)
    }

    /// Shows a field for each number. A change to just one of several is noted in `component`.
    fn vector(&self, ui: &mut Ui, written: &[f64], component: &mut Option<Component>) -> Option<String> {
        let is_scale = self.word == "scale";
        let size = match self.field.kind {
            Value::Uv => 2,
            Value::Vector => 3,
            Value::Vector4 => 4,
            _ => 1,
        };
        let apart = ui.scope_id().with("apart");
        let is_even = is_scale && written.iter().all(|&part| part == written[0]);
        let is_joined = is_even && !ui.data(|data| data.get_temp(apart).unwrap_or(false));
        let part = |index| kinora_syntax::component(written, index);
        let all = if is_joined { vec![written[0]] } else { Vec::from_iter((0..size.max(written.len())).map(part)) };
        // A drawing's angle may be written as a vector, of which only z counts.
        let shown = if size == 1 { all.len() - 1..all.len() } else { 0..size.min(all.len()) };
        let (speed, range) = match *self.field.kind {
            Value::Integer(least, most) => (0.1, [least, most].map(f64::from)),
            _ => (self.speed, self.range),
        };
        let width = room(ui) - if is_joined { 34.0 + GAP } else { 0.0 };
        let entered = numbers(ui, &self.name, &all[shown.clone()], width, speed, range);
        if is_joined {
            let button = ui.add_sized([34.0, HEIGHT], eframe::egui::Button::new("xyz").small());
            if button
                .accessible_name(format!("{} by axis", self.name))
                .on_hover_text("Set each axis by itself")
                .clicked()
            {
                ui.data_mut(|data| data.insert_temp(apart, true));
            }
        }
        let writable = |number: f64| match self.field.kind {
            Value::Integer(..) => number.round(),
            _ if is_scale => TransformKind::Scale.writable(number),
            _ => number,
        };
        let (index, text, step) = match entered? {
            Entered::Numbers(new) => {
                let index = shown.clone().zip(&new).position(|(index, new)| all[index] != *new)?;
                let (old, new) = (all[shown.start + index], writable(new[index]));
                // A step could take a scale through 0.
                let is_step = ui.ctx().dragged_id().is_some() && !is_scale;
                (shown.start + index, format_numbers(&[new]), is_step.then_some(new - old))
            }
            Entered::Text(index, text) => (shown.start + index, text, None),
        };
        let whole = with_component(&all, index, text.clone());
        *component = (shown.len() > 1 && whole != text).then_some(Component { index, text, step });
        Some(whole)
    }

    fn switch(&self, ui: &mut Ui, text: &str) -> Option<String> {
        let mut is_on = match text {
            "" | "on" | "true" | "yes" | "1" => true,
            "off" | "false" | "no" | "0" => false,
            _ => return self.expression(ui),
        };
        let is_changed = ui.checkbox(&mut is_on, "").accessible_name(&self.name).changed();
        is_changed.then(|| if text.is_empty() { "" } else { ["off", "on"][usize::from(is_on)] }.into())
    }

    fn choice(&self, ui: &mut Ui, words: &[&str], current: &str) -> Option<String> {
        let is_respelling = |word: &str| matches!(word, "center" | "miter" | "fibers");
        let list = ComboBox::from_id_salt("choice").selected_text(current).width(room(ui)).show_ui(ui, |ui| {
            let words = words.iter().filter(|word| !is_respelling(word));
            words.filter(|&&word| ui.selectable_label(word == current, word).clicked()).last()
        });
        list.response.accessible_name(&self.name);
        list.inner.flatten().map(|&word| word.into())
    }

    /// Shows lettering, which changes in the picture as it is typed.
    fn words(&self, ui: &mut Ui, string: &str) -> Option<String> {
        let (mut text, new_line) = (string.to_owned(), KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter));
        let field = TextEdit::multiline(&mut text).desired_rows(1).return_key(new_line).margin(vec2(4.0, 3.0));
        let response = ui.add(field.desired_width(room(ui))).accessible_name(&self.name);
        if response.has_focus() && ui.input(|input| input.key_pressed(Key::Enter) && !input.modifiers.shift) {
            response.surrender_focus();
        }
        response.on_hover_text("Shift+Enter starts a new line");
        (text != string).then(|| quote(&text))
    }

    fn file(&self, ui: &mut Ui, current: &str, extensions: &[&str]) -> Option<String> {
        // Lettering with no font of its own has one that is no file.
        let current = if self.is_written { current } else { "DejaVu Sans" };
        let typed = typed(ui, &self.name, current, room(ui), TextStyle::Body);
        let mut chosen = typed.map(|name| name.trim_matches('"').to_owned());
        ui.spacing_mut().button_padding.x = 0.0;
        let button = ui.add_sized([DIAMOND_WIDTH, HEIGHT], eframe::egui::Button::new("…").small());
        let button =
            button.accessible_name(format!("Choose {}", self.name)).on_hover_text("The files in the scene's folder");
        let listed = button.id.with("files");
        if button.clicked() {
            ui.data_mut(|data| data.insert_temp(listed, files_in(self.folder, extensions)));
        }
        Popup::menu(&button).show(|ui| {
            let fonts =
                FONTS.iter().filter(|_| extensions.contains(&"ttf")).map(|&(file, look)| (file.into(), look.into()));
            let files = ui.data(|data| data.get_temp::<Vec<String>>(listed)).unwrap_or_default();
            let choices: Vec<(String, String)> =
                fonts.chain(files.into_iter().map(|file| (file.clone(), file))).collect();
            if choices.is_empty() {
                ui.weak("The scene's folder has no such files.");
            }
            eframe::egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                for (file, shown) in choices {
                    if ui.selectable_label(file == current, shown).clicked() {
                        chosen = Some(file);
                    }
                }
            });
        });
        chosen.map(|name| quote(&name))
    }

    fn diamond(&self, ui: &mut Ui) -> Option<Change> {
        let (id, rect) = ui.allocate_space(vec2(ui.available_width().max(DIAMOND_WIDTH), HEIGHT));
        let rect = rect.with_min_x(rect.right() - DIAMOND_WIDTH);
        let response = controls::area(ui, rect, id, &format!("Key {}", self.name), Sense::CLICK);
        let track = self.field.track.as_ref();
        let here = track.and_then(|track| track.keyframe_at(self.playhead));
        let line = match track {
            Some(_) => theme::SELECTED,
            None if response.hovered() => theme::TEXT,
            None => theme::WEAK.gamma_multiply(0.7),
        };
        let fill = if here.is_some() { theme::SELECTED } else { Color32::TRANSPARENT };
        ui.painter().add(icons::diamond(rect.center(), 4.8, fill, Stroke::new(1.2, line)));
        let mut change = response.clicked().then(|| here.map_or_else(|| Change::Key(self.value()), Change::Unkey));
        if track.is_some() {
            response.context_menu(|ui| {
                if ui.button("Delete all its keys").clicked() {
                    change = Some(Change::Replace(self.value()));
                }
            });
        }
        response.on_hover_text(if here.is_some() {
            "Delete the key at the playhead"
        } else {
            "Add a key at the playhead"
        });
        change
    }
}

fn files_in(folder: &Path, extensions: &[&str]) -> Vec<String> {
    let names = folder.read_dir().into_iter().flatten().flatten().filter_map(|it| it.file_name().into_string().ok());
    let mut names = Vec::from_iter(names.filter(|name| has_extension(name, extensions)));
    names.sort_by_key(|name| name.to_lowercase());
    names
}
