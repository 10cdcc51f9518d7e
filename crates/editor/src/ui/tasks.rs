//! The bar that shows exports and other long work, which go on while the scene is edited.

use super::export::Form;
use crate::background::{Task, Work};
use crate::session::Session;
use crate::watch::Watch;
use crate::widgets::theme;
use eframe::egui::{Align, Label, Layout, Panel, ProgressBar, RichText, Ui};
use kinora_film::units;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

const REDRAW_INTERVAL: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct TaskBar {
    entries: Vec<Entry>,
}

struct Entry {
    title: String,
    /// The work, while it waits for the exports before it.
    waiting: Option<Work>,
    task: Option<Task>,
    export: Option<Export>,
}

/// What it takes to make an export again.
struct Export {
    form: Form,
    watch: Arc<Watch>,
}

impl Export {
    fn work(&mut self, session: &Session) -> Work {
        self.form.complete_settings(session);
        self.form.settings.export(session.document.version(), &session.preview.setup, &self.watch)
    }
}

impl Entry {
    /// Returns what tells that the export is to be made again, if the user wants that.
    fn watch(&self) -> Option<&Watch> {
        self.export.as_ref().filter(|export| export.form.settings.watches).map(|export| &*export.watch)
    }

    fn stop_watching(&mut self) {
        if let Some(export) = &mut self.export {
            export.form.settings.watches = false;
        }
    }

    fn exports_to(&self, path: &Path) -> bool {
        self.export.as_ref().is_some_and(|export| export.form.settings.path == path)
    }

    fn is_over(&self) -> bool {
        self.task.as_ref().is_some_and(|task| task.outcome().is_some())
    }
}

impl TaskBar {
    /// Adds an export, which starts once the earlier ones have ended.
    pub fn queue_export(&mut self, form: Form, session: &Session) {
        let path = &form.settings.path;
        // An earlier export to the same file would undo this one at the next save.
        self.entries.iter_mut().filter(|entry| entry.exports_to(path)).for_each(Entry::stop_watching);
        self.entries.retain(|entry| !(entry.exports_to(path) && entry.is_over()));
        let title = format!("Exporting {}", path.file_name().unwrap_or_default().display());
        let mut export = Export { form, watch: Arc::default() };
        self.entries.push(Entry { title, waiting: Some(export.work(session)), task: None, export: Some(export) });
    }

    /// Stops the exports that follow the scene, which has been saved. They start again by themselves.
    pub fn note_save(&mut self) {
        for (entry, watch) in self.entries.iter().filter_map(|entry| Some((entry, entry.watch()?))) {
            watch.outdate();
            entry.task.iter().for_each(Task::cancel);
        }
    }

    /// Lets the session load what has been saved, and queues the exports again that this has outdated.
    pub fn check_disk(&mut self, session: &mut Session) {
        let is_due = |entry: &&mut Entry| entry.is_over() && entry.watch().is_some_and(Watch::take_change);
        // The session looks second, so that it has every save that the exports have seen.
        let due = Vec::from_iter(self.entries.iter_mut().filter(is_due));
        session.check_disk();
        for entry in due {
            (entry.task, entry.waiting) = (None, entry.export.as_mut().map(|export| export.work(session)));
        }
    }

    /// Makes no export again, since its scene has been closed.
    pub fn stop_watching(&mut self) {
        self.entries.iter_mut().for_each(Entry::stop_watching);
    }

    /// Starts work at once. If it ends with nothing to say, it leaves the bar by itself.
    pub fn start(&mut self, title: String, work: Work) {
        self.entries.push(Entry { title, waiting: None, task: Some(Task::start(None, work)), export: None });
    }

    /// Returns the title of the first work that has not ended.
    pub fn unfinished(&self) -> Option<&str> {
        self.entries.iter().find(|entry| !entry.is_over()).map(|entry| &*entry.title)
    }

    /// Whether an export to this file has yet to end.
    pub fn exports_to(&self, path: &Path) -> bool {
        self.entries.iter().any(|entry| entry.exports_to(path) && !entry.is_over())
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let is_silent =
            |task: &Task| task.outcome().is_some_and(|outcome| outcome.as_ref().is_ok_and(String::is_empty));
        self.entries.retain(|entry| !entry.task.as_ref().is_some_and(is_silent));
        let is_running = |entry: &Entry| entry.export.is_some() && entry.task.is_some() && !entry.is_over();
        if !self.entries.iter().any(is_running)
            && let Some(next) = self.entries.iter_mut().find(|entry| entry.waiting.is_some())
        {
            let threads = next.export.as_ref().map(|export| export.form.settings.threads);
            next.task = next.waiting.take().map(|work| Task::start(threads, work));
        }
        if self.unfinished().is_some() {
            ui.ctx().request_repaint_after(REDRAW_INTERVAL);
        }
        // Copying files is mostly over at once, and the panes should not jump for it.
        let is_shown = |entry: &Entry| {
            entry.export.is_some()
                || entry.is_over()
                || entry.task.iter().any(|task| task.began.elapsed() > 5 * REDRAW_INTERVAL)
        };
        if self.entries.iter().any(is_shown) {
            Panel::bottom("tasks").frame(theme::header()).show(ui, |ui| {
                self.entries.retain_mut(|entry| {
                    !is_shown(entry)
                        || ui
                            .horizontal(|ui| {
                                ui.with_layout(Layout::right_to_left(Align::Center), |ui| row(ui, entry)).inner
                            })
                            .inner
                });
            });
        }
    }
}

/// Shows an entry from the right, and returns whether it stays.
fn row(ui: &mut Ui, entry: &mut Entry) -> bool {
    let is_watching = entry.watch().is_some();
    let verb = match entry.is_over() {
        true if is_watching => "Stop watching",
        true => "Dismiss",
        false => "Cancel",
    };
    let is_pressed = ui.button(verb).accessible_name(format!("{verb}: {}", entry.title)).clicked();
    if is_pressed {
        entry.stop_watching();
    } else if is_watching {
        ui.weak("Again after each save");
    }
    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        match entry.task.as_ref().map(|task| (task, task.outcome())) {
            None => {
                ui.weak(format!("{}  ·  waits for the export before it", entry.title));
                !is_pressed
            }
            Some((_, Some(_))) if entry.watch().is_some_and(Watch::is_stale) => {
                ui.weak(format!("{}  ·  starts again", entry.title));
                true
            }
            Some((_, Some(outcome @ (Ok(text) | Err(text))))) => {
                let colour = if outcome.is_ok() { theme::READY } else { theme::ERROR };
                ui.add(Label::new(RichText::new(text).color(colour)).wrap());
                !is_pressed
            }
            Some((task, None)) => {
                let share = task.share();
                let left = units::seconds(task.began.elapsed().as_secs_f64() * (1.0 - share) / share.max(0.01));
                let text = match share {
                    ..0.02 => "Starting…".into(),
                    ..0.995 => format!("{:.0}%  ·  {left} left", 100.0 * share),
                    _ => "Finishing…".into(),
                };
                ui.label(&entry.title);
                ui.add(ProgressBar::new(share as f32).text(text).corner_radius(4));
                if is_pressed {
                    task.cancel();
                }
                true
            }
        }
    })
    .inner
}
