//! Choosing a scene to open, or where to save one. It is drawn here, so it needs no desktop service.

use super::dialogs::{self, Answer};
use crate::widgets::theme;
use eframe::egui::{Button, Context, Frame, Key, RichText, ScrollArea, TextEdit, Ui, vec2};
use kinora_lang::has_extension;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct FileDialog {
    is_saving: bool,
    /// The extensions of the files that can be added, if the dialog is for adding one to the scene.
    adds: Option<&'static [&'static str]>,
    folder: PathBuf,
    /// The folder's entries, folders first: whether each is a file, and its name.
    entries: Vec<(bool, String)>,
    /// The text field, which holds a name in the folder or a path.
    typed: String,
    wants_focus: bool,
}

impl FileDialog {
    pub fn opening(folder: &Path) -> Self {
        let mut dialog = Self { wants_focus: true, ..Self::default() };
        dialog.enter(folder.into());
        dialog
    }

    pub fn saving(folder: &Path, name: &str) -> Self {
        Self { is_saving: true, typed: name.into(), ..Self::opening(folder) }
    }

    pub fn adding(folder: &Path, extensions: &'static [&'static str]) -> Self {
        let mut dialog = Self { adds: Some(extensions), ..Self::opening(folder) };
        dialog.enter(folder.into());
        dialog
    }

    fn enter(&mut self, folder: PathBuf) {
        let found = std::fs::read_dir(&folder).into_iter().flatten().flatten();
        let named = found.filter_map(|entry| Some((!entry.path().is_dir(), entry.file_name().into_string().ok()?)));
        let extensions = self.adds.unwrap_or(&["pov", "inc", "ini"]);
        self.entries = named
            .filter(|(is_file, name)| !name.starts_with('.') && (!is_file || has_extension(name, extensions)))
            .collect();
        self.entries.sort_by_key(|(is_file, name)| (*is_file, name.to_lowercase()));
        self.folder = folder;
    }

    fn path(&self) -> PathBuf {
        let path = typed_path(&self.folder, &self.typed);
        if self.is_saving && path.extension().is_none() && !path.is_dir() { path.with_extension("pov") } else { path }
    }

    pub fn show(&mut self, context: &Context) -> Answer<PathBuf> {
        let (title, opens) =
            if self.adds.is_some() { ("Add a file", "Add file") } else { ("Open a scene", "Open scene") };
        dialogs::modal(context, if self.is_saving { "Save the scene as" } else { title }, 520.0, |ui| {
            ui.horizontal(|ui| {
                if let Some(parent) =
                    self.folder.parent().filter(|_| ui.button("Up").on_hover_text("To the folder above").clicked())
                {
                    self.enter(parent.into());
                }
                ui.add(eframe::egui::Label::new(RichText::new(self.folder.display().to_string()).weak()).truncate());
            });
            let mut is_confirmed =
                Frame::NONE.fill(theme::BACKGROUND).corner_radius(4).inner_margin(4).show(ui, |ui| self.list(ui)).inner;
            let field =
                TextEdit::singleline(&mut self.typed).hint_text("A name, or a whole path").desired_width(f32::INFINITY);
            let field = ui.add(field).accessible_name("File name");
            is_confirmed |= field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if std::mem::take(&mut self.wants_focus) {
                crate::widgets::controls::focus_and_select(&field, &self.typed);
            }
            let path = self.path();
            let replaces = self.is_saving && path.is_file();
            if replaces {
                ui.colored_label(theme::SELECTED, "A file of that name is there already.");
            }
            let verb = [[opens; 2], ["Save scene", "Replace"]][usize::from(self.is_saving)][usize::from(replaces)];
            match dialogs::buttons(ui, &[verb, "Cancel"]) {
                Some(1) => Answer::Dismissed,
                // Enter alone never replaces a file.
                None if !is_confirmed || replaces => Answer::Pending,
                _ if path.is_dir() => {
                    self.enter(path);
                    (self.typed, self.wants_focus) = (String::new(), true);
                    Answer::Pending
                }
                _ => Answer::Given(path),
            }
        })
    }

    /// Returns whether a file was double-clicked.
    fn list(&mut self, ui: &mut Ui) -> bool {
        let (mut folder, mut is_confirmed) = (None, false);
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical().max_height(280.0).min_scrolled_height(280.0).auto_shrink(false);
        area.show_rows(ui, 22.0, self.entries.len(), |ui, shown| {
            for (is_file, name) in &self.entries[shown] {
                let text =
                    if *is_file { RichText::new(name) } else { RichText::new(format!("{name}/")).color(theme::FUTURE) };
                let response = ui.add(
                    Button::selectable(*name == self.typed, text)
                        .right_text("")
                        .min_size(vec2(ui.available_width(), 22.0)),
                );
                match is_file {
                    true if response.clicked() => {
                        (self.typed, is_confirmed) = (name.clone(), response.double_clicked())
                    }
                    false if response.clicked() => folder = Some(self.folder.join(name)),
                    _ => {}
                }
            }
        });
        if let Some(folder) = folder {
            self.enter(folder);
        }
        is_confirmed
    }
}

/// Reads a path as people type or paste it: perhaps in quotes, or starting from `~`.
pub fn typed_path(folder: &Path, typed: &str) -> PathBuf {
    let typed = Path::new(typed.trim().trim_matches('"'));
    typed
        .strip_prefix("~")
        .ok()
        .zip(std::env::home_dir())
        .map_or_else(|| folder.join(typed), |(rest, home)| home.join(rest))
}
