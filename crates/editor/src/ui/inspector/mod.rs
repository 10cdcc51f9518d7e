//! The selection's properties and keys.

mod camera;
mod colour;
mod effects;
mod fields;
mod gallery;
mod key;
mod materials;
mod parts;
mod properties;
mod scene;

use crate::action::Action;
use crate::commands::Command;
use crate::document::BlockId;
use crate::memo::Memo;
use crate::session::{Evaluated, Generation, Row, Session};
use crate::widgets::{controls, theme};
use camera::SubjectPicker;
use eframe::egui::{Align, Button, Frame, Layout, RichText, ScrollArea, Ui};
use key::{key_fields, key_list};
use kinora_syntax::{Properties, TransformKind};
use materials::MaterialPicker;
use properties::Panel;
use scene::ScenePanel;
use std::rc::Rc;

/// The list of keys scrolls if it is higher than this.
const KEY_LIST_HEIGHT: f32 = 108.0;

#[derive(Default)]
pub struct Inspector {
    /// Whether lettering is being typed, all of which is one step of undo.
    pub is_typing: bool,
    properties: Memo<(u64, BlockId), Option<Properties>>,
    parts: Memo<(u64, BlockId), [Properties]>,
    evaluated: Memo<(Generation, BlockId), Evaluated>,
    subjects: SubjectPicker,
    materials: MaterialPicker,
    scene: ScenePanel,
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, rows: &[Row], actions: &mut Vec<Action>) {
        self.subjects.poll(ui, session);
        let (revision, focus) = (session.document.revision(), ui.memory(|memory| memory.focused()));
        if session.selected_block().is_none() && session.key.is_none() {
            self.scene.show(ui, session);
        } else {
            identity(ui, session, actions);
            keys(ui, session, rows, actions);
            self.block(ui, session);
        }
        let stays_in_field = focus.is_some() && ui.memory(|memory| memory.focused()) == focus;
        self.is_typing = stays_in_field && (self.is_typing || session.document.revision() != revision);
    }

    fn block(&mut self, ui: &mut Ui, session: &mut Session) {
        let Some((id, place)) = session.selection.zip(session.selected_block()) else { return };
        let source = session.document.source(place.file).clone();
        let read = || Rc::new(source.tree.properties(place.block));
        let Some(properties) = &*self.properties.get((session.document.revision(), id), read) else { return };
        let evaluated = self.evaluated.get((session.generation(), id), || Rc::new(Evaluated::of(session, id)));
        let parts = self.parts.get((session.document.revision(), id), || parts::of(&source, place.block).into());
        parts::show(ui, session, (&source, place.file), &parts);
        let is_camera = session.node().is_some() && properties.spec.name == "camera";
        let subjects = |ui: &mut Ui, session: &mut Session| {
            if is_camera {
                self.subjects.show(ui, session, id, properties);
            }
        };
        let materials = |ui: &mut Ui, session: &mut Session| {
            if properties.spec.is_solid() {
                self.materials.show(ui, session, properties);
            }
        };
        Panel { playhead: session.playhead_in(place), session, id, source: &source, evaluated: &evaluated }
            .show(ui, properties, subjects, materials);
        effects::Stack { session, id, place, source: &source }.show(ui);
    }
}

fn keys(ui: &mut Ui, session: &mut Session, rows: &[Row], actions: &mut Vec<Action>) {
    if session.node().is_some() {
        ui.horizontal(|ui| {
            let width = (ui.available_width() - 13.0) / 3.0;
            for (kind, name) in TransformKind::ALL.into_iter().zip(["+ Translate", "+ Rotate", "+ Scale"]) {
                let command = Command::AddKey(kind);
                let button = ui.add_sized([width, 22.0], Button::new(name)).accessible_name(command.describe().0);
                controls::action_on_click(button, command, actions);
            }
        });
    }
    // The list is shown only with a key, so that a new track does not move the field that is being dragged.
    let Some(key) = session.key else { return };
    key_fields(ui, session, key);
    let own: Vec<_> = rows.iter().filter(|row| row.owner.is_some() && row.owner == session.selection).collect();
    if !own.is_empty() {
        controls::section(ui, "All its keys");
        ScrollArea::vertical().id_salt("keys").max_height(KEY_LIST_HEIGHT).show(ui, |ui| {
            own.into_iter().for_each(|row| key_list(ui, session, row));
        });
    }
}

fn identity(ui: &mut Ui, session: &mut Session, actions: &mut Vec<Action>) {
    let Some((id, place)) = session.selection.zip(session.selected_block()) else { return };
    let source = session.document.source(place.file).clone();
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
    if let count @ 2.. = session.selected().len().max(session.selected_keys().count()) {
        ui.label(
            RichText::new(format!("{count} are selected. A change goes to all that have the property.")).small().weak(),
        );
    }
    if let Some(shot) = session.shot_of(place).filter(|&shot| Some(shot) != session.playing_shot()) {
        let name = session.shots().timeline.shots()[shot].shot.name.clone();
        if ui.button(RichText::new(format!("This is in {name}. Go there")).color(theme::SELECTED)).clicked() {
            session.go_to_shot(shot);
        }
    }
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
