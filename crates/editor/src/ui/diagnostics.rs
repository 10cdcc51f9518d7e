//! Errors and warnings in words, and the button that installs the include files which some of them ask for.

use crate::widgets::theme;
use eframe::egui::{Context, Id, Label, RichText, Ui};
use kinora_base::Cancel;
use kinora_film::includes::{Installer, LICENCE};
use kinora_lang::{Diagnostic, Location};
use std::sync::{Arc, OnceLock};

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

/// The window's installer, and its last run. It lives in egui's memory, since it outlasts any one scene.
#[derive(Clone)]
struct Installation {
    installer: Arc<Installer>,
    /// Filled in when the run ends.
    run: Option<Arc<OnceLock<Result<(), String>>>>,
}

/// Gives the window the installer that its button runs.
pub fn set_installer(context: &Context, installer: Installer) {
    context.data_mut(|data| data.insert_temp(Id::NULL, Installation { installer: installer.into(), run: None }));
}

/// Offers to install POV-Ray's include files, if that would mend the error. The session finds the new files by itself.
pub fn offer_includes(ui: &mut Ui, error: &Diagnostic) {
    let installation = ui.data(|data| data.get_temp::<Installation>(Id::NULL));
    let Some(Installation { installer, run }) = installation.filter(|_| error.needs_standard_includes()) else {
        return;
    };
    match run.as_deref().map(OnceLock::get) {
        Some(None) => {
            ui.label("Installing…");
            return;
        }
        Some(Some(Err(why))) => _ = ui.colored_label(theme::ERROR, why),
        _ => {}
    }
    let terms = format!("Fetched from {}\n{LICENCE}", installer.source.display());
    if ui.button("Install POV-Ray's include files (CC BY-SA 3.0)").on_hover_text(terms).clicked() {
        let (context, run) = (ui.ctx().clone(), Arc::new(OnceLock::new()));
        let started = Installation { installer: installer.clone(), run: Some(run.clone()) };
        ui.data_mut(|data| data.insert_temp(Id::NULL, started));
        std::thread::spawn(move || {
            run.get_or_init(|| installer.install(&Cancel::default()).map(drop).map_err(|why| why.to_string()));
            context.request_repaint();
        });
    }
}
