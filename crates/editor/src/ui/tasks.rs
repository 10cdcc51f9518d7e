//! The bar that shows exports and other long work, which go on while the scene is edited.

use crate::background::{Task, Work};
use crate::widgets::theme;
use eframe::egui::{Align, Label, Layout, Panel, ProgressBar, RichText, Ui};
use kinora_film::units;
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
    is_export: bool,
}

impl Entry {
    fn is_over(&self) -> bool {
        self.task.as_ref().is_some_and(|task| task.outcome().is_some())
    }
}

impl TaskBar {
    /// Adds an export, which starts once the earlier ones have ended.
    pub fn queue_export(&mut self, title: String, work: Work) {
        self.entries.push(Entry { title, waiting: Some(work), task: None, is_export: true });
    }

    /// Starts work at once. If it ends with nothing to say, it leaves the bar by itself.
    pub fn start(&mut self, title: String, work: Work) {
        self.entries.push(Entry { title, waiting: None, task: Some(Task::start(None, work)), is_export: false });
    }

    /// Returns the title of the first work that has not ended.
    pub fn unfinished(&self) -> Option<&str> {
        self.entries.iter().find(|entry| !entry.is_over()).map(|entry| &*entry.title)
    }

    /// Whether work of this title has yet to end.
    pub fn has(&self, title: &str) -> bool {
        self.entries.iter().any(|entry| entry.title == title && !entry.is_over())
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let is_silent =
            |task: &Task| task.outcome().is_some_and(|outcome| outcome.as_ref().is_ok_and(String::is_empty));
        self.entries.retain(|entry| !entry.task.as_ref().is_some_and(is_silent));
        if let Some(next) = self.entries.iter_mut().find(|entry| entry.is_export && !entry.is_over())
            && let Some(work) = next.waiting.take()
        {
            next.task = Some(Task::start(None, work));
        }
        if self.unfinished().is_some() {
            ui.ctx().request_repaint_after(REDRAW_INTERVAL);
        }
        // Copying files is mostly over at once, and the panes should not jump for it.
        let is_shown = |entry: &Entry| {
            entry.is_export
                || entry.is_over()
                || entry.task.iter().any(|task| task.began.elapsed() > 5 * REDRAW_INTERVAL)
        };
        if self.entries.iter().any(is_shown) {
            Panel::bottom("tasks").frame(theme::header()).show(ui, |ui| {
                self.entries.retain(|entry| {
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
fn row(ui: &mut Ui, entry: &Entry) -> bool {
    let verb = if entry.is_over() { "Dismiss" } else { "Cancel" };
    let is_pressed = ui.button(verb).accessible_name(format!("{verb}: {}", entry.title)).clicked();
    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        match entry.task.as_ref().map(|task| (task, task.outcome())) {
            None => {
                ui.weak(format!("{}  ·  waits for the export before it", entry.title));
                !is_pressed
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
