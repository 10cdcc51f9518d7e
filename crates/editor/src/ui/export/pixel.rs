//! The dialog that lists the rays of one pixel, as `kinora render --pixel` does.

use super::REDRAW_INTERVAL;
use super::form::{number, row};
use crate::background::Task;
use crate::export::ExportSettings;
use crate::session::Session;
use crate::ui::dialogs::{self, Answer};
use crate::widgets::theme;
use eframe::egui::{Context, Label, RichText, ScrollArea, TextStyle, Ui};

/// The height of the list, which stays the same so that the fields do not move from under the pointer.
const LIST_HEIGHT: f32 = 300.0;

pub struct PixelDialog {
    settings: ExportSettings,
    pixel: [u32; 2],
    replay: Option<([u32; 2], Task)>,
}

impl PixelDialog {
    /// Starts at a place in the frame at the playhead, as these settings would export it. The place runs from 0 at the
    /// top left to 1.
    pub fn new(settings: ExportSettings, place: [f32; 2]) -> Self {
        let pixel = [0, 1].map(|axis| ((place[axis] * settings.size[axis] as f32) as u32).min(settings.size[axis] - 1));
        Self { settings, pixel, replay: None }
    }

    /// Shows the dialog, and returns whether it stays up.
    pub fn show(&mut self, context: &Context, session: &Session) -> bool {
        let answer = dialogs::modal(context, "The rays of a pixel", 820.0, |ui| {
            let [width, height] = self.settings.size;
            row(ui, "Pixel", |ui| {
                number(ui, "Column of the pixel", &mut self.pixel[0], 0..=width - 1, "");
                number(ui, "Row of the pixel", &mut self.pixel[1], 0..=height - 1, "");
                ui.weak(format!("from the top left of frame {}, as exported at {width} × {height}", session.frame));
            });
            if self.replay.as_ref().is_none_or(|(of, _)| *of != self.pixel) {
                let seconds = session.shots().timeline.time_of(session.frame_number());
                let work =
                    self.settings.replay(session.document.version(), &session.preview.setup, seconds, self.pixel);
                self.replay = Some((self.pixel, Task::start(None, work)));
            }
            let outcome = self.replay.as_ref().and_then(|(_, task)| task.outcome());
            ui.add_space(8.0);
            ui.scope(|ui| {
                ui.set_height(LIST_HEIGHT);
                match outcome {
                    Some(Ok(rays)) => list(ui, rays),
                    Some(Err(error)) => _ = ui.colored_label(theme::ERROR, error),
                    None => {
                        ui.weak("Tracing…");
                        context.request_repaint_after(REDRAW_INTERVAL);
                    }
                }
            });
            match (dialogs::buttons(ui, &["Close", "Copy"]), outcome) {
                (Some(0), _) => return Answer::Given(()),
                (Some(_), Some(Ok(rays))) => context.copy_text(rays.clone()),
                _ => {}
            }
            Answer::Pending
        });
        matches!(answer, Answer::Pending)
    }
}

/// Lays out only the lines in view, since glass and focal blur can give a pixel many thousands.
fn list(ui: &mut Ui, rays: &str) {
    let (height, count) = (ui.text_style_height(&TextStyle::Monospace), rays.lines().count());
    ui.spacing_mut().item_spacing.y = 1.0;
    ScrollArea::both().auto_shrink(false).show_rows(ui, height, count, |ui, shown| {
        for line in rays.lines().skip(shown.start).take(shown.len()) {
            ui.add(Label::new(RichText::new(line).monospace()).extend());
        }
    });
}
