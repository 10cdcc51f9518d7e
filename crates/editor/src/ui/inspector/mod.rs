//! The selection's properties and keys.

mod key;

use crate::action::Action;
use crate::commands::Command;
use crate::session::{Row, Session};
use crate::widgets::controls::{self, section};
use crate::widgets::theme;
use eframe::egui::{Align, Button, Frame, Layout, RichText, Ui};
use key::{key_fields, key_list};
use kinora_syntax::TransformKind;

pub fn show(ui: &mut Ui, session: &mut Session, rows: &[Row], actions: &mut Vec<Action>) {
    if session.selected_block().is_none() && session.key.is_none() {
        ui.weak("Select a shape, a light or the camera, in the picture or the list above, to give it keys.");
        return;
    }
    identity(ui, session, actions);
    if session.node().is_some() {
        section(ui, "Keys");
        ui.horizontal(|ui| {
            let width = (ui.available_width() - 13.0) / 3.0;
            for (kind, name) in TransformKind::ALL.into_iter().zip(["+ Translate", "+ Rotate", "+ Scale"]) {
                let command = Command::AddKey(kind);
                let button = ui.add_sized([width, 22.0], Button::new(name)).accessible_name(command.describe().0);
                controls::action_on_click(button, command, actions);
            }
        });
    }
    if let Some(key) = session.key {
        key_fields(ui, session, key);
    }
    let own: Vec<_> = rows.iter().filter(|row| row.owner.is_some() && row.owner == session.selection).collect();
    if session.key.is_some() && !own.is_empty() {
        section(ui, "All its keys");
    }
    own.into_iter().for_each(|row| key_list(ui, session, row));
}

fn identity(ui: &mut Ui, session: &Session, actions: &mut Vec<Action>) {
    let Some((id, place)) = session.selection.zip(session.selected_block()) else { return };
    let source = session.document.source(place.file);
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            // With a key selected, the command would delete that.
            if session.key.is_none() {
                controls::action_on_click(ui.small_button("Delete"), Command::Delete, actions);
                controls::action_on_click(ui.small_button("Duplicate"), Command::Duplicate, actions);
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let name = RichText::new(session.label(id)).size(17.0).strong();
                ui.add(eframe::egui::Label::new(name).truncate());
            });
        });
    });
    let line = source.line_of(source.tree.block_bytes(place.block).start);
    ui.label(
        RichText::new(format!("{}  ·  {}, line {line}", source.tree.keyword(place.block), source.name()))
            .small()
            .weak(),
    );
    if let Some(node) = session.node().filter(|node| node.copies > 1 || node.macro_name.is_some()) {
        let by = node
            .macro_name
            .as_ref()
            .map_or("a loop or a declaration".into(), |macro_name| format!("the macro {macro_name}"));
        let copies = if node.copies > 1 { format!("all {} copies", node.copies) } else { "all its copies".into() };
        Frame::NONE.fill(theme::SELECTED.gamma_multiply(0.12)).corner_radius(4).inner_margin(7).show(ui, |ui| {
            ui.colored_label(theme::SELECTED, format!("Made by {by}: a key will move {copies}."));
        });
    }
}
