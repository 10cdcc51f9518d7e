//! The menu bar.

use super::workspace::Workspace;
use super::{theme, widgets};
use crate::app::{Destination, Request};
use crate::commands::Command;
use crate::session::ADDITIONS;
use eframe::egui::{Align, Button, Layout, MenuBar, Panel, Ui};
use kinora_syntax::TransformKind;
use std::path::PathBuf;

fn items(ui: &mut Ui, commands: &[Command], is_enabled: bool, requests: &mut Vec<Request>) {
    commands.iter().for_each(|&command| item(ui, command, command.describe().0, is_enabled, requests));
}

fn item(ui: &mut Ui, command: Command, name: &str, is_enabled: bool, requests: &mut Vec<Request>) {
    let button = Button::new(name).shortcut_text(ui.ctx().format_shortcut(&command.describe().1));
    requests.extend(ui.add_enabled(is_enabled, button).accessible_name(name).clicked().then_some(Request::Do(command)));
}

pub fn show(ui: &mut Ui, workspace: Option<&mut Workspace>, recent: &[PathBuf], requests: &mut Vec<Request>) {
    Panel::top("menus").frame(theme::header()).show(ui, |ui| {
        MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding.x = 8.0;
            ui.menu_button("File", |ui| file_menu(ui, workspace.is_some(), recent, requests));
            if let Some(workspace) = workspace {
                scene_menus(ui, workspace, requests);
            }
        });
    });
}

fn file_menu(ui: &mut Ui, has_scene: bool, recent: &[PathBuf], requests: &mut Vec<Request>) {
    items(ui, &[Command::New, Command::Open], true, requests);
    ui.add_enabled_ui(!recent.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| {
            let chosen = recent.iter().filter(|path| ui.button(path.display().to_string()).clicked());
            requests.extend(chosen.map(|path| Request::Go(Destination::File(path.clone()))));
        });
    });
    ui.separator();
    items(ui, &[Command::Save, Command::SaveAs, Command::Export], has_scene, requests);
    ui.separator();
    items(ui, &[Command::Close], has_scene, requests);
    items(ui, &[Command::Quit], true, requests);
}

fn scene_menus(ui: &mut Ui, Workspace { session, tools, .. }: &mut Workspace, requests: &mut Vec<Request>) {
    ui.menu_button("Edit", |ui| {
        for (command, step) in
            [(Command::Undo, session.document.undo_label()), (Command::Redo, session.document.redo_label())]
        {
            let name = format!("{} {}", command.describe().0, step.unwrap_or_default().to_lowercase());
            item(ui, command, name.trim_end(), step.is_some(), requests);
        }
        ui.separator();
        items(ui, &TransformKind::ALL.map(Command::AddKey), session.node().is_some(), requests);
        ui.separator();
        items(ui, &[Command::Duplicate, Command::Delete, Command::Deselect], session.selection.is_some(), requests);
    });
    ui.menu_button("Add", |ui| {
        for (number, (name, ..)) in ADDITIONS.iter().enumerate() {
            if ui.button(*name).clicked() {
                session.add_object(number);
            }
        }
        tools.iter_mut().for_each(|tool| tool.add_menu(ui, session));
    });
    ui.menu_button("View", |ui| {
        items(ui, &[Command::LookThroughCamera], true, requests);
        items(ui, &[Command::SetCamera], session.orbit.is_some(), requests);
        ui.separator();
        items(ui, &[Command::FrameSelection, Command::Face(0), Command::Face(1), Command::Face(2)], true, requests);
        ui.separator();
        items(ui, &[Command::ToggleSource, Command::ToggleCurves, Command::Shortcuts], true, requests);
    });
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        widgets::request_on_click(ui.add(widgets::primary("Export film")), Command::Export, requests);
        let state = match session.document.modified().next() {
            Some(_) => "not saved",
            None if session.document.has_home() => "saved",
            None => "new",
        };
        ui.weak(format!("{}  ·  {state}  ", session.document.source(0).name()));
    });
}
