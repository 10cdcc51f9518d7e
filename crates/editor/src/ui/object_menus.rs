//! The Add menu, and the menu of a right-click on objects.

use super::menus;
use crate::action::Action;
use crate::commands::Command;
use crate::session::Session;
use crate::session::additions::{ADDITIONS, CAPTIONS, Media};
use crate::tools::Tool;
use eframe::egui::Ui;

pub fn add(ui: &mut Ui, session: &mut Session, tools: &mut [Box<dyn Tool>], actions: &mut Vec<Action>) {
    for (number, (name, ..)) in ADDITIONS.iter().enumerate() {
        if ui.button(*name).clicked() {
            session.add_object(number);
        }
    }
    ui.separator();
    for kind in Media::ALL {
        if ui.button(kind.name()).on_hover_text("Or drop the file on the window").clicked() {
            actions.push(Action::PickMedia(kind));
        }
    }
    ui.separator();
    for (name, text) in CAPTIONS {
        if ui.button(name).clicked() {
            session.orbit = None;
            session.add_block(&format!("Add {}", name.to_lowercase()), text);
        }
    }
    tools.iter_mut().for_each(|tool| tool.add_menu(ui, session));
}

/// Shows what can be done with the selected objects.
pub fn selection(ui: &mut Ui, session: &mut Session, actions: &mut Vec<Action>) {
    let has_selection = session.selection.is_some();
    // The commands of these names act on keys while any are selected.
    let own: [(_, _, fn(&mut Session)); 4] = [
        (Command::Copy, has_selection, Session::copy_objects),
        (Command::Paste, session.has_copied_objects(), Session::paste_objects),
        (Command::Duplicate, has_selection, |session| _ = session.duplicate_selection()),
        (Command::Delete, has_selection, Session::delete_selection),
    ];
    for (command, is_enabled, act) in own {
        if menus::button(ui, command, command.describe().0, is_enabled) {
            act(session);
        }
    }
    ui.separator();
    arrange(ui, session, actions);
    ui.separator();
    menus::items(ui, &[Command::FrameSelection], has_selection, actions);
}

/// Shows the items that group, name and hide objects, and move them between shots.
pub fn arrange(ui: &mut Ui, session: &mut Session, actions: &mut Vec<Action>) {
    let has_selection = session.selection.is_some();
    menus::items(ui, &[Command::Group, Command::Rename, Command::Hide], has_selection, actions);
    menus::items(ui, &[Command::Solo], has_selection || session.is_solo(), actions);
    menus::items(ui, &[Command::ShowAll], !session.display.hidden.is_empty(), actions);
    if let Some(is_in_shot) = session.is_selection_in_shot() {
        ui.separator();
        if ui.button(if is_in_shot { "Put in all shots" } else { "Put in this shot only" }).clicked() {
            session.move_selection_between_shots();
        }
    }
}
