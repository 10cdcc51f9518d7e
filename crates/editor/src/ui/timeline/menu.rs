//! The Film menu, and the timeline's right-click menus.

use crate::action::Action;
use crate::commands::Command;
use crate::session::{Row, Session};
use crate::ui::menus;
use crate::widgets::{controls, theme, time_field};
use eframe::egui::{Button, Popup, PopupCloseBehavior, Response, Ui};

pub(super) const FIELD_WIDTH: f32 = 90.0;
/// The easings of a key's menu, each as it is shown and as it is written.
const EASINGS: [(&str, &str); 5] =
    [("Steady", ""), ("Ease in and out", "S"), ("Speed up", "A"), ("Slow down", "D"), ("Hold, then jump", "step-end")];

/// Fills the menu bar's Film menu.
pub fn film_menu(ui: &mut Ui, session: &mut Session, actions: &mut Vec<Action>) {
    menus::items(ui, &[Command::AddShot, Command::SplitShot], true, actions);
    ui.separator();
    menus::items(ui, &[Command::AddMarker], true, actions);
    ui.separator();
    menus::items(ui, &[false, true].map(|forward| Command::JumpToCut { forward }), true, actions);
    ui.separator();
    let convert = ui.add_enabled(session.can_convert_to_seconds(), Button::new("Convert to seconds"));
    if convert
        .on_hover_text(
            "Rewrites the keys and all uses of the clock, so that they keep their times when the film's length changes",
        )
        .clicked()
    {
        session.convert_to_seconds("Convert to seconds");
    }
}

/// Gives a control a right-click menu that stays open while its fields are used.
pub(super) fn with_fields(response: &Response, contents: impl FnOnce(&mut Ui)) {
    Popup::context_menu(response).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_max_width(FIELD_WIDTH + 80.0);
        contents(ui);
    });
}

/// Shows an item that closes its menu, and returns whether it was chosen.
pub(super) fn item(ui: &mut Ui, name: &str) -> bool {
    let is_chosen = ui.button(name).clicked();
    if is_chosen {
        ui.close();
    }
    is_chosen
}

pub(super) fn time_row(ui: &mut Ui, session: &mut Session, label: &str, name: &str, seconds: f64) -> Option<f64> {
    field_row(ui, label, |ui| time_field::time_field(ui, session, name, FIELD_WIDTH, seconds))
}

/// Shows a label and a field. A menu leaves out the backgrounds of controls, and a field needs its own.
pub(super) fn field_row<R>(ui: &mut Ui, label: &str, field: impl FnOnce(&mut Ui) -> R) -> R {
    controls::row(ui, label, |ui| {
        ui.visuals_mut().widgets.inactive.weak_bg_fill = theme::RAISED;
        field(ui)
    })
}

pub(super) fn background_menu(ui: &mut Ui, session: &mut Session) {
    paste_item(ui, session);
    if ui.button("Add a marker at the playhead").clicked() {
        session.add_marker();
    }
    if ui.button("Split at the playhead").clicked() {
        session.split_shot();
    }
}

fn paste_item(ui: &mut Ui, session: &mut Session) {
    if ui.add_enabled(session.has_copied_keys(), Button::new("Paste keys at the playhead")).clicked() {
        session.paste_keys();
    }
}

/// Fills the menu of the selected keys, which was opened on a row's bar or on one of its keyframes.
pub(super) fn key_menu(ui: &mut Ui, row: &Row, keyframe: Option<usize>, session: &mut Session) {
    let keys = Vec::from_iter(session.selected_keys());
    for (name, easing) in EASINGS {
        if ui.button(name).clicked() {
            session.ease_keys(&keys, easing, 1.0);
        }
    }
    ui.separator();
    if ui.button("Select the whole track").clicked() {
        session.select_keys(session.keys_of(row));
    }
    if ui.button("Move to the playhead").clicked() {
        let held = session.hold_keys(keys.iter().copied());
        let wanted = held.span().map_or(0.0, |[start, _]| session.seconds() - start);
        super::drag::shift_keys(session, &held, wanted);
    }
    if ui.button("Copy keys").clicked() {
        session.copy_keys();
    }
    paste_item(ui, session);
    ui.separator();
    if let Some(keyframe) = keyframe
        && ui.button("Delete this keyframe").clicked()
    {
        session.delete_keyframe(row.key(keyframe));
    }
    if ui.button("Delete keys").clicked() {
        session.delete_keys(&keys);
    }
}
