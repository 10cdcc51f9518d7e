//! The export dialog: what to write, and how long that will take.

mod form;
mod pixel;

pub use form::Form;
pub use pixel::PixelDialog;

use super::dialogs::{self, Answer};
use super::tasks::TaskBar;
use crate::background::Task;
use crate::export::ExportSettings;
use crate::session::Session;
use crate::widgets::theme;
use eframe::egui::{Context, Ui};
use kinora_film::Timeline;
use std::time::{Duration, Instant};

/// How often the dialog looks whether its estimate is there.
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);
/// How often it looks for files that the export would replace, while its settings stay the same.
const DISK_INTERVAL: Duration = Duration::from_secs(2);

/// What the user asks of the dialog.
pub enum Request {
    Export,
    ListRays,
}

/// What the dialog has found out about the settings that it was last shown with.
#[derive(Default)]
pub struct ExportDialog {
    estimate: Option<(ExportSettings, Task)>,
    is_taken: Option<(ExportSettings, Instant, bool)>,
}

impl ExportDialog {
    pub fn show(&mut self, context: &Context, form: &mut Form, session: &Session, tasks: &TaskBar) -> Answer<Request> {
        context.request_repaint_after(REDRAW_INTERVAL);
        dialogs::modal(context, "Export", 560.0, |ui| {
            if form.show(ui, session) {
                return Answer::Given(Request::ListRays);
            }
            ui.add_space(8.0);
            self.show_estimate(ui, &form.settings, session);
            self.offer(ui, &form.settings, session, tasks)
        })
    }

    fn show_estimate(&mut self, ui: &mut Ui, settings: &ExportSettings, session: &Session) {
        if settings.is_for_povray {
            self.estimate = None;
        } else if self.estimate.as_ref().is_none_or(|(of, _)| of != settings)
            && !ui.input(|input| input.pointer.any_down())
        {
            let work = settings.estimate(session.document.version(), &session.preview.setup);
            self.estimate = Some((settings.clone(), Task::start(Some(settings.threads), work)));
        }
        match self.estimate.as_ref().map(|(_, running)| running.outcome()) {
            Some(Some(Ok(estimate))) => ui.label(estimate),
            Some(Some(Err(error))) => ui.colored_label(theme::ERROR, error),
            Some(None) => ui.weak("Estimating the time…"),
            None => ui.weak(form::ABOUT_POVRAY),
        };
    }

    fn offer(&mut self, ui: &mut Ui, settings: &ExportSettings, session: &Session, tasks: &TaskBar) -> Answer<Request> {
        let document = &session.document;
        if settings.is_for_povray && (!document.has_file() || document.modified().next().is_some()) {
            ui.colored_label(theme::SELECTED, "This copies the scene's files, so save them first.");
            return dialogs::buttons(ui, &["Close"]).map_or(Answer::Pending, |_| Answer::Dismissed);
        }
        let is_taken = self.is_taken(settings, session) || tasks.exports_to(&settings.path);
        match dialogs::buttons(ui, &[if is_taken { "Export and replace" } else { "Start export" }, "Close"]) {
            Some(0) => Answer::Given(Request::Export),
            Some(_) => Answer::Dismissed,
            None => Answer::Pending,
        }
    }

    /// Whether the export would replace a file.
    fn is_taken(&mut self, settings: &ExportSettings, session: &Session) -> bool {
        self.is_taken.take_if(|(of, when, _)| of != settings || when.elapsed() > DISK_INTERVAL);
        let look = || {
            // The dialog may give the film another rate or length than the session's timeline has.
            let shots = session.shots().timeline.shots().iter().map(|placed| placed.shot.clone()).collect();
            let animation = session.document.tree(0).animation();
            let timeline = Timeline::of_scene(animation, shots, &settings.timing, &settings.limits);
            (settings.clone(), Instant::now(), timeline.is_ok_and(|timeline| settings.is_taken(timeline)))
        };
        self.is_taken.get_or_insert_with(look).2
    }
}
