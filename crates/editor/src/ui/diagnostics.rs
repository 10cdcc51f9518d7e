//! Errors and warnings in words.

use crate::widgets::theme;
use eframe::egui::{Label, RichText, Ui};
use kinora_lang::{Diagnostic, Location};

pub fn place(at: &Location) -> String {
    format!("{}, line {}", at.file.file_name().unwrap_or_default().display(), at.line)
}

/// Writes a diagnostic's place and cause, the other places that matter, and any help, on a line each.
pub fn describe(diagnostic: &Diagnostic) -> String {
    let at = diagnostic.location.as_ref().map_or(String::new(), |at| place(at) + ": ");
    let related = diagnostic.related.iter().map(|(words, at)| format!("{}: {words}", place(at)));
    let lines = [at + &diagnostic.message].into_iter().chain(related).chain(diagnostic.help.iter().cloned());
    lines.collect::<Vec<_>>().join("\n")
}

/// Shows the last warning on one line, and all of them in its tooltip.
pub fn show_warnings(ui: &mut Ui, warnings: &[Diagnostic]) {
    let Some((last, others)) = warnings.split_last() else { return };
    let count = if others.is_empty() { "Warning".into() } else { format!("{} warnings", warnings.len()) };
    let text = format!("{count}: {}", describe(last).lines().next().unwrap_or_default());
    let label =
        Label::new(RichText::new(text).small().color(theme::SELECTED)).truncate().show_tooltip_when_elided(false);
    ui.add(label).on_hover_text(warnings.iter().map(describe).collect::<Vec<_>>().join("\n\n"));
}
