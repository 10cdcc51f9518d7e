//! Questions, and the list of shortcuts.

use crate::commands;
use crate::document::Document;
use crate::widgets::{controls, theme};
use eframe::egui::{Align, Button, Context, Frame, Grid, Layout, Modal, Ui};

pub enum Answer<T> {
    Pending,
    Given(T),
    Dismissed,
}

/// Shows a dialog that Esc, or a click outside it, dismisses.
pub fn modal<T>(context: &Context, title: &str, width: f32, contents: impl FnOnce(&mut Ui) -> Answer<T>) -> Answer<T> {
    let frame = Frame::popup(&context.global_style()).inner_margin(18).corner_radius(8);
    let shown = Modal::new(eframe::egui::Id::unique(title)).frame(frame).show(context, |ui| {
        ui.set_width(width);
        ui.heading(title);
        ui.add_space(8.0);
        contents(ui)
    });
    if shown.should_close() { Answer::Dismissed } else { shown.inner }
}

/// Shows a row of choices, of which the first is the usual one, and returns the index of one that is clicked.
pub fn buttons(ui: &mut Ui, choices: &[&str]) -> Option<usize> {
    ui.add_space(12.0);
    let row = |ui: &mut Ui| {
        ui.spacing_mut().button_padding = [12.0, 5.0].into();
        let button =
            |number: usize| if number == 0 { controls::primary(choices[0]) } else { Button::new(choices[number]) };
        (0..choices.len()).filter(|&number| ui.add(button(number)).clicked()).min()
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row).inner).inner
}

pub fn ask(context: &Context, title: &str, text: &str, choices: &[&str]) -> Answer<usize> {
    modal(context, title, 400.0, |ui| {
        ui.label(text);
        buttons(ui, choices).map_or(Answer::Pending, Answer::Given)
    })
}

pub fn conflict(context: &Context, document: &mut Document) {
    let Some(file) = document.conflict() else { return };
    let text = format!(
        "Another program has saved {}, and it has unsaved changes here. Loading can be undone. If you keep yours, the \
         file stays as it is until you save.",
        document.source(file).name()
    );
    if let Answer::Given(choice) = ask(context, "Changed on disk", &text, &["Keep mine", "Load theirs"]) {
        document.resolve(file, choice == 1);
    }
}

/// Shows the list of shortcuts, and returns whether it stays up.
pub fn shortcuts(context: &Context) -> bool {
    let answer = modal(context, "Shortcuts", 620.0, |ui| {
        let entries: Vec<_> = commands::ALL.chunk_by(|a, b| a.0 == b.0).collect();
        Grid::new("shortcuts").spacing([26.0, 0.0]).show(ui, |ui| {
            let half = entries.len().div_ceil(2);
            for line in 0..half {
                for same in [line, half + line].iter().filter_map(|&number| entries.get(number)) {
                    let keys = same
                        .iter()
                        .map(|entry| context.format_shortcut(&eframe::egui::KeyboardShortcut::new(entry.2, entry.3)));
                    ui.label(same[0].1);
                    ui.colored_label(theme::SELECTED, keys.collect::<Vec<_>>().join(" or "));
                }
                ui.end_row();
            }
        });
        buttons(ui, &["OK"]).map_or(Answer::Pending, Answer::Given)
    });
    matches!(answer, Answer::Pending)
}
