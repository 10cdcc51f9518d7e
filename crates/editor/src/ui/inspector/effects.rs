//! The inspector's sections for stacking and keying the effects of a cel or drawing.

use super::fields::{self, Control, HEIGHT};
use super::properties::{control, label, section};
use crate::document::{BlockId, BlockRef, Source};
use crate::session::Session;
use eframe::egui::{Button, ComboBox, Id, Label, RichText, Ui, vec2};
use kinora_cel::effects::{GROUPS, Sort};
use kinora_syntax::{EffectCall, new_effect};

/// The effects of one block.
pub struct Stack<'a> {
    pub session: &'a mut Session,
    pub id: BlockId,
    pub place: BlockRef,
    /// The text that the effects are read from.
    pub source: &'a Source,
}

impl Stack<'_> {
    pub fn show(&mut self, ui: &mut Ui) {
        let (tree, block) = (&self.source.tree, self.place.block);
        if !matches!(tree.keyword(block), "cel" | "drawing") {
            return;
        }
        let (effects, drawings) = (tree.effects(block), tree.declared_before(block, "drawing"));
        for (index, effect) in effects.iter().enumerate() {
            let (id, title) = (Id::unique((self.id, "effect", index)), format!("Effect: {}", effect.kind.name));
            let header = section(ui, id, &title, index + 1 == effects.len(), |ui| {
                if effect.is_editable() {
                    for parameter in 0..effect.kind.parameters.len() {
                        self.parameter(ui, (index, effect), parameter, &drawings);
                    }
                } else {
                    ui.weak("Change this one in the source.");
                }
                fields::row(ui, id.with("order"), "", false, |ui| self.order(ui, &effects, index));
            });
            header.on_hover_text(effect.kind.help);
        }
        ui.menu_button("Add effect", |ui| self.add_menu(ui, drawings.last().copied()));
    }

    fn add_menu(&mut self, ui: &mut Ui, drawing: Option<&str>) {
        for group in &GROUPS {
            ui.menu_button(group.title, |ui| {
                for kind in group.kinds {
                    let call = new_effect(kind, drawing);
                    let button = ui.add_enabled(call.is_some(), Button::new(kind.name)).on_hover_text(kind.help);
                    if button.on_disabled_hover_text("It needs another drawing: declare one above this").clicked() {
                        self.session.add_effect(self.id, |drawing| new_effect(kind, drawing));
                    }
                }
            });
        }
    }

    fn order(&mut self, ui: &mut Ui, effects: &[EffectCall], index: usize) {
        for (name, other) in [("Earlier", index.checked_sub(1)), ("Later", Some(index + 1))] {
            let other = other.and_then(|other| effects.get(other));
            if ui.add_enabled(other.is_some(), Button::new(name).small()).clicked() {
                self.session.edit("Move effect", self.place.file, |_| other.map(|other| effects[index].swap(other)));
            }
        }
        if ui.small_button("Remove").clicked() {
            self.session.edit_effects("Remove effect", self.id, index, |effect| Some(effect.remove()));
        }
    }

    fn parameter(&mut self, ui: &mut Ui, (index, effect): (usize, &EffectCall), number: usize, drawings: &[&str]) {
        let parameter = &effect.kind.parameters[number];
        let (name, written) = (format!("{} {}", effect.kind.name, parameter.name), effect.text(number));
        let id = Id::unique((self.id, "effect", index, number));
        let (title, _) = fields::row(ui, id, &label(parameter.name), written.is_some(), |ui| {
            let Some(field) = effect.field(number) else { return self.choice(ui, (index, effect), number, drawings) };
            let is_large = parameter.help.contains("degrees") || parameter.help.contains("on the plane");
            let control = Control {
                speed: if is_large { 1.0 } else { 0.01 },
                range: parameter.range,
                ..control(self.session, self.session.playhead_in(self.place), self.source, &field, name)
            };
            if let Some(entry) = control.show(ui) {
                self.session.change_effects(self.id, index, number, &entry);
            }
        });
        title.on_hover_text(parameter.help);
    }

    /// Shows a parameter that has no number to show.
    fn choice(&mut self, ui: &mut Ui, (index, effect): (usize, &EffectCall), number: usize, drawings: &[&str]) {
        let parameter = &effect.kind.parameters[number];
        let (name, default) = (format!("{} {}", effect.kind.name, parameter.name), parameter.default_text());
        let text = effect.text(number).or(default.as_deref()).unwrap_or("none");
        let pick = |ui: &mut Ui, choices: &[&str]| {
            let list = ComboBox::from_id_salt("choice").selected_text(text).width(fields::room(ui)).truncate();
            let list = list.show_ui(ui, |ui| {
                choices.iter().filter(|&&choice| ui.selectable_label(choice == text, choice).clicked()).last()
            });
            list.response.accessible_name(&name);
            list.inner.flatten().map(|&choice| Some(choice.to_owned()))
        };
        // With no text chosen, the parameter is written with its default.
        let chosen = match parameter.sort {
            Sort::Switch if matches!(text, "on" | "off") => {
                let is_changed = ui.checkbox(&mut (text == "on"), "").accessible_name(&name).changed();
                is_changed.then(|| Some(if text == "on" { "off" } else { "on" }.to_owned()))
            }
            Sort::Choice(words) => pick(ui, words),
            Sort::Figure => pick(ui, drawings),
            Sort::Number | Sort::Vector(_) | Sort::Colour => {
                let button = ui.add(Button::new("Automatic").min_size(vec2(fields::room(ui), HEIGHT)));
                button.accessible_name(&name).on_hover_text("Give it a value").clicked().then_some(None)
            }
            _ => {
                ui.add(Label::new(RichText::new(text).monospace()).truncate()).on_hover_text("Change it in the source");
                None
            }
        };
        if let Some(chosen) = chosen {
            self.session.edit_effects("Change effect", self.id, index, |effect| match &chosen {
                Some(text) => effect.set(number, text),
                None => effect.write(number),
            });
        }
    }
}
