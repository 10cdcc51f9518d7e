//! The inspector's section for stacking and keying the effects of a cel or drawing.

use crate::document::BlockRef;
use crate::session::Session;
use crate::tools::tool::Tool;
use crate::widgets::controls::{numbers, row, section};
use eframe::egui::{Align, Button, CollapsingHeader, ComboBox, Label, Layout, RichText, Ui};
use kinora_cel::effects::{GROUPS, Sort};
use kinora_syntax::{Edit, EffectCall, Playhead, SyntaxTree, new_effect};

/// The tool for the effects of cels and drawings.
pub struct EffectTool;

/// What the user has asked for: a label for undo, and the edits if the text allows them.
type Change = Option<(&'static str, Option<Vec<Edit>>)>;

const KEY: &str = "Key effect";

impl Tool for EffectTool {
    fn keywords(&self) -> &'static [&'static str] {
        &["cel", "drawing"]
    }

    fn inspector(&mut self, ui: &mut Ui, session: &mut Session) {
        let Some(BlockRef { file, block }) = session.selected_block() else { return };
        let source = session.document.source(file).clone();
        let tree = &source.tree;
        if !self.keywords().contains(&tree.keyword(block)) {
            return;
        }
        section(ui, "Effects");
        let (stack, drawings, mut change) = (tree.effects(block), tree.declared_before(block, "drawing"), None);
        let panel = Panel { tree, drawings: &drawings, playhead: session.playhead() };
        for index in 0..stack.len() {
            change = ui.push_id(index, |ui| panel.effect(ui, &stack, index)).inner.or(change);
        }
        if let Some((label, edits)) = panel.add_menu(ui, block).or(change)
            && session.edit(label, file, |_| edits)
            && label == KEY
        {
            session.make_film(KEY);
        }
    }
}

struct Panel<'a> {
    tree: &'a SyntaxTree,
    drawings: &'a [&'a str],
    playhead: Playhead,
}

impl Panel<'_> {
    fn add_menu(&self, ui: &mut Ui, block: usize) -> Change {
        let mut change = None;
        ui.menu_button("Add effect", |ui| {
            for group in &GROUPS {
                ui.menu_button(group.title, |ui| {
                    for kind in group.kinds {
                        let call = new_effect(kind, self.drawings.last().copied());
                        let button = ui.add_enabled(call.is_some(), Button::new(kind.name)).on_hover_text(kind.help);
                        if button.on_disabled_hover_text("It needs another drawing: declare one above this").clicked() {
                            change =
                                Some(("Add effect", self.tree.append(block, call.as_slice()).map(|edit| vec![edit])));
                        }
                    }
                });
            }
        });
        change
    }

    fn effect(&self, ui: &mut Ui, stack: &[EffectCall], index: usize) -> Change {
        let effect = &stack[index];
        let header =
            CollapsingHeader::new(RichText::new(effect.kind.name).strong()).default_open(index + 1 == stack.len());
        let shown = header.show(ui, |ui| {
            let mut change = None;
            if effect.is_editable() {
                (0..effect.kind.parameters.len())
                    .for_each(|parameter| change = self.parameter(ui, effect, parameter).or(change.take()));
            } else {
                ui.weak("Change this one in the source.");
            }
            ui.horizontal(|ui| {
                for (name, other) in [("Earlier", index.checked_sub(1)), ("Later", Some(index + 1))] {
                    let other = other.and_then(|other| stack.get(other));
                    if ui.add_enabled(other.is_some(), Button::new(name).small()).clicked() {
                        change = Some(("Move effect", other.map(|other| effect.swap(other))));
                    }
                }
                if ui.small_button("Remove").clicked() {
                    change = Some(("Remove effect", Some(effect.remove())));
                }
            });
            change
        });
        shown.header_response.on_hover_text(effect.kind.help);
        shown.body_returned.flatten()
    }

    fn parameter(&self, ui: &mut Ui, effect: &EffectCall, index: usize) -> Change {
        let parameter = &effect.kind.parameters[index];
        let default = parameter.default_text();
        let text = effect.text(index).or(default.as_deref()).unwrap_or("none");
        let set = |text: &str| Some(("Change effect", effect.set(index, text)));
        let pick = |ui: &mut Ui, choices: &[&str]| {
            let menu = ComboBox::from_id_salt(index).selected_text(text).truncate();
            let chosen = |ui: &mut Ui| {
                choices.iter().filter(|&&choice| ui.selectable_label(choice == text, choice).clicked()).last()
            };
            menu.show_ui(ui, chosen).inner.flatten().and_then(|choice| set(choice))
        };
        let control = |ui: &mut Ui| match (parameter.sort, effect.numbers(index, self.playhead.clock)) {
            (_, Some(values)) => {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.keyable(ui, effect, index, values)).inner
            }
            (Sort::Switch, _) if matches!(text, "on" | "off") => {
                let checkbox = ui.checkbox(&mut (text == "on"), "").accessible_name(parameter.name);
                if checkbox.changed() { set(if text == "on" { "off" } else { "on" }) } else { None }
            }
            (Sort::Choice(words), _) => pick(ui, words),
            (Sort::Figure, _) => pick(ui, self.drawings),
            _ => {
                ui.add(Label::new(RichText::new(text).monospace()).truncate()).on_hover_text("Change it in the source");
                None
            }
        };
        let shown = ui.scope(|ui| row(ui, parameter.name, control));
        shown.response.on_hover_text(parameter.help);
        shown.inner
    }

    fn keyable(&self, ui: &mut Ui, effect: &EffectCall, index: usize, mut values: Vec<f64>) -> Change {
        let parameter = &effect.kind.parameters[index];
        let (name, is_keyed) = (format!("{} {}", effect.kind.name, parameter.name), effect.track(index).is_some());
        let key = ui.add(Button::selectable(is_keyed, "Key").small()).accessible_name(format!("Key {name}"));
        let speed =
            if parameter.help.contains("degrees") || parameter.help.contains("on the plane") { 1.0 } else { 0.01 };
        let is_changed =
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| numbers(ui, &name, &mut values, speed)).inner;
        if key.clicked() && !is_keyed {
            Some((KEY, effect.key(index, self.playhead.clock)))
        } else {
            (is_changed || key.clicked()).then(|| ("Change effect", effect.set_numbers(index, &values, self.playhead)))
        }
    }
}
