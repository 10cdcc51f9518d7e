//! The menu bar.

use super::object_menus;
use super::workspace::Workspace;
use crate::action::{Action, Destination};
use crate::commands::Command;
use crate::widgets::{controls, theme};
use eframe::egui::{Align, Button, Layout, MenuBar, Panel, Ui};
use kinora_syntax::TransformKind;
use std::path::PathBuf;

pub fn items(ui: &mut Ui, commands: &[Command], is_enabled: bool, actions: &mut Vec<Action>) {
    commands.iter().for_each(|&command| item(ui, command, command.describe().0, is_enabled, actions));
}

fn item(ui: &mut Ui, command: Command, name: &str, is_enabled: bool, actions: &mut Vec<Action>) {
    if button(ui, command, name, is_enabled) {
        actions.push(Action::Do(command));
    }
}

/// Shows a command's item with its shortcut, and returns whether it was clicked.
pub fn button(ui: &mut Ui, command: Command, name: &str, is_enabled: bool) -> bool {
    let button = Button::new(name).shortcut_text(ui.ctx().format_shortcut(&command.describe().1));
    ui.add_enabled(is_enabled, button).accessible_name(name).clicked()
}

pub fn show(ui: &mut Ui, workspace: Option<&mut Workspace>, recent: &[PathBuf], actions: &mut Vec<Action>) {
    Panel::top("menus").frame(theme::header()).show(ui, |ui| {
        MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding.x = 8.0;
            ui.menu_button("File", |ui| file_menu(ui, workspace.is_some(), recent, actions));
            if let Some(workspace) = workspace {
                scene_menus(ui, workspace, actions);
            }
        });
    });
}

fn file_menu(ui: &mut Ui, has_scene: bool, recent: &[PathBuf], actions: &mut Vec<Action>) {
    items(ui, &[Command::New, Command::Open], true, actions);
    ui.add_enabled_ui(!recent.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| {
            let chosen = recent.iter().filter(|path| ui.button(path.display().to_string()).clicked());
            actions.extend(chosen.map(|path| Action::Go(Destination::File(path.clone()))));
        });
    });
    ui.separator();
    items(ui, &[Command::Save, Command::SaveAs, Command::Export], has_scene, actions);
    ui.separator();
    items(ui, &[Command::Close], has_scene, actions);
    items(ui, &[Command::Quit], true, actions);
}

fn scene_menus(ui: &mut Ui, Workspace { session, tools, .. }: &mut Workspace, actions: &mut Vec<Action>) {
    ui.menu_button("Edit", |ui| {
        for (command, step) in
            [(Command::Undo, session.document.undo_label()), (Command::Redo, session.document.redo_label())]
        {
            let name = format!("{} {}", command.describe().0, step.unwrap_or_default().to_lowercase());
            item(ui, command, name.trim_end(), step.is_some(), actions);
        }
        ui.separator();
        items(ui, &TransformKind::ALL.map(Command::AddKey), session.node().is_some(), actions);
        ui.separator();
        items(ui, &[Command::Duplicate, Command::Delete, Command::Deselect], session.selection.is_some(), actions);
        items(ui, &[Command::Copy, Command::Paste, Command::SelectAll, Command::BoxSelect], true, actions);
        ui.separator();
        object_menus::arrange(ui, session, actions);
    });
    ui.menu_button("Add", |ui| object_menus::add(ui, session, tools, actions));
    ui.menu_button("Film", |ui| super::timeline::film_menu(ui, session, actions));
    ui.menu_button("View", |ui| {
        items(ui, &[Command::LookThroughCamera], true, actions);
        items(ui, &[Command::SetCamera], session.orbit.is_some(), actions);
        ui.separator();
        items(ui, &[Command::FrameSelection, Command::Face(0), Command::Face(1), Command::Face(2)], true, actions);
        ui.separator();
        items(ui, &[Command::Find, Command::ToggleSource, Command::ToggleCurves, Command::Shortcuts], true, actions);
    });
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        controls::action_on_click(ui.add(controls::primary("Export film")), Command::Export, actions);
        let state = match session.document.modified().next() {
            Some(_) => "not saved",
            None if session.document.has_file() => "saved",
            None => "new",
        };
        ui.weak(format!("{}  ·  {state}  ", session.document.source(0).name()));
    });
}
