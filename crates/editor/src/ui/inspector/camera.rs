//! Picking the objects that a camera looks at and focuses on.

use super::fields::{self, HEIGHT};
use crate::document::BlockId;
use crate::session::{Aim, Session, can_be_subject};
use eframe::egui::{Button, Id, Key, Popup, ScrollArea, Ui, vec2};
use kinora_syntax::{CENTRE_SUFFIX, Properties};

/// The camera that waits for a click on its subject, if any.
#[derive(Default)]
pub struct SubjectPicker(Option<(BlockId, Aim)>);

impl SubjectPicker {
    /// Takes an object that has been selected meanwhile for the subject, and selects the camera again.
    pub fn poll(&mut self, ui: &Ui, session: &mut Session) {
        self.0.take_if(|_| ui.input(|input| input.key_pressed(Key::Escape)));
        let Some((camera, aim)) = self.0.take_if(|(camera, _)| session.selection != Some(*camera)) else { return };
        let subject = session.node().filter(|node| can_be_subject(node)).map(|node| node.id);
        session.select(Some(camera));
        match subject {
            Some(subject) => _ = session.aim_camera(camera, subject, aim),
            None => session.notify("That has no middle for the camera to find. Pick a shape of a limited size."),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, camera: BlockId, properties: &Properties) {
        for aim in [Aim::Look, Aim::Focus, Aim::PullFocus] {
            let point = properties.written(aim.word()).and_then(|property| property.fields.first());
            let subject = point.and_then(|field| field.text_at(session.clock()).strip_suffix(CENTRE_SUFFIX));
            let subject = subject.filter(|_| aim != Aim::PullFocus);
            let is_waiting = self.0 == Some((camera, aim));
            let text = if is_waiting { "Click an object" } else { subject.unwrap_or("Choose…") };
            let (label, button) = fields::row(ui, Id::unique(aim.name()), aim.name(), subject.is_some(), |ui| {
                ui.add(Button::new(text).selected(is_waiting).truncate().min_size(vec2(fields::room(ui), HEIGHT)))
            });
            label.on_hover_text(match aim {
                Aim::Look => "Keeps an object in the middle of the picture, wherever it goes.",
                Aim::Focus => "Keeps an object sharp, wherever it goes.",
                Aim::PullFocus => "Takes the focus over to another object, in a second from the playhead.",
            });
            Popup::menu(&button.accessible_name(aim.name())).show(|ui| self.list(ui, session, camera, aim));
        }
    }

    fn list(&mut self, ui: &mut Ui, session: &mut Session, camera: BlockId, aim: Aim) {
        ui.set_min_width(170.0);
        if ui.button("Pick in the picture").clicked() {
            self.0 = Some((camera, aim));
        }
        ui.separator();
        let Some(snapshot) = session.status.snapshot.clone() else { return };
        let subjects =
            Vec::from_iter(snapshot.nodes.iter().filter(|node| node.parent.is_none() && can_be_subject(node)));
        ScrollArea::vertical().max_height(320.0).show_rows(ui, HEIGHT, subjects.len(), |ui, shown| {
            for node in &subjects[shown] {
                if ui.button(&node.label).accessible_name(format!("{} {}", aim.name(), node.label)).clicked() {
                    session.aim_camera(camera, node.id, aim);
                }
            }
        });
    }
}
