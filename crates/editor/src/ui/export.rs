//! The export dialog: what to write, how long it will take, and how far it has got.

use super::dialogs::{self, Answer};
use super::files::typed_path;
use super::theme;
use super::widgets::row;
use crate::Session;
use crate::export::{Errand, Order};
use crate::lens::Lens;
use eframe::egui::{Context, DragValue, ProgressBar, TextEdit, Ui};
use kinora_film::{Timeline, units};
use kinora_lang::Setup;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Each with what ends its name, and what it is for.
const FORMATS: [(&str, &str, &str); 7] = [
    ("GIF", ".gif", "Plays anywhere, in 256 colours"),
    ("APNG", ".apng", "Plays in browsers, without loss"),
    ("MP4", ".mp4", "Needs ffmpeg"),
    ("WebM", ".webm", "Needs ffmpeg"),
    ("PNG", ".png", "A numbered image for each frame"),
    ("PPM", ".ppm", "A numbered image for each frame, and a script that converts them"),
    ("POV-Ray", "-povray", "A folder from which stock POV-Ray renders the film, with AutoClck.mcr and povray.ini"),
];

pub struct ExportDialog {
    folder: PathBuf,
    typed: String,
    aspect: f64,
    order: Order,
    estimate: Option<(Order, Errand)>,
    running: Option<Errand>,
}

impl ExportDialog {
    pub fn new(session: &Session, folder: &Path) -> Self {
        let snapshot = session.snapshot();
        let aspect = snapshot.map_or(16.0 / 9.0, |snapshot| Lens::of(&snapshot.scene.camera).aspect());
        let is_film =
            session.document.tree(0).animation().milliseconds.is_some() || snapshot.is_some_and(|it| it.read_clock);
        let timeline = if is_film { session.film().timeline() } else { Timeline::still(None) };
        let name = Path::new(&session.document.source(0).name()).with_extension(if is_film { "gif" } else { "png" });
        let order =
            Order { path: PathBuf::new(), is_for_povray: false, size: sized(960, aspect), antialiases: true, timeline };
        Self {
            folder: folder.into(),
            typed: folder.join(name).display().to_string(),
            aspect,
            order,
            estimate: None,
            running: None,
        }
    }

    /// Returns whether it stays up.
    pub fn show(&mut self, context: &Context, session: &Session, usual: &Setup) -> bool {
        let answer = dialogs::modal(context, "Export", 520.0, |ui| {
            ui.add_enabled_ui(!self.is_running(), |ui| self.fields(ui));
            ui.add_space(8.0);
            if self.running.is_some() { self.progress(ui) } else { self.offer(ui, session, usual) }
        });
        context.request_repaint_after(Duration::from_millis(100));
        matches!(answer, Answer::Pending) || self.is_running()
    }

    fn is_running(&self) -> bool {
        self.running.as_ref().is_some_and(|errand| errand.outcome().is_none())
    }

    fn fields(&mut self, ui: &mut Ui) {
        let before = self.order.clone();
        row(ui, "Format", |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (name, ending, tip) in FORMATS {
                if ui.selectable_label(self.typed.ends_with(ending), name).on_hover_text(tip).clicked() {
                    let stem = FORMATS.iter().find_map(|format| self.typed.strip_suffix(format.1));
                    self.typed = format!("{}{ending}", stem.unwrap_or(&self.typed));
                }
            }
        });
        row(ui, "To", |ui| {
            ui.add(TextEdit::singleline(&mut self.typed).desired_width(f32::INFINITY)).accessible_name("Export to")
        });
        self.order.path = typed_path(&self.folder, &self.typed);
        self.order.is_for_povray = self.typed.ends_with(FORMATS[6].1);
        row(ui, "Size", |ui| {
            let [width, height] = &mut self.order.size;
            let side = |side| DragValue::new(side).range(2..=16384).update_while_editing(false);
            let is_changed = ui
                .add(side(width))
                .accessible_name("Width")
                .on_hover_text("The height follows the camera's shape")
                .changed();
            ui.weak("×");
            ui.add(side(height)).accessible_name("Height");
            if is_changed {
                self.order.size = sized(self.order.size[0], self.aspect);
            }
            ui.add_space(12.0);
            ui.checkbox(&mut self.order.antialiases, "Smooth edges").on_hover_text("Anti-aliasing");
        });
        self.running.take_if(|_| before != self.order);
    }

    fn offer(&mut self, ui: &mut Ui, session: &Session, usual: &Setup) -> Answer<()> {
        let (order, document) = (&self.order, &session.document);
        if order.is_for_povray {
            self.estimate = None;
        } else if self.estimate.as_ref().is_none_or(|(of, _)| of != order)
            && !ui.input(|input| input.pointer.any_down())
        {
            self.estimate = Some((order.clone(), order.estimate(document.version(), usual)));
        }
        let frames = units::count(order.timeline.frames().count(), "frame");
        match self.estimate.as_ref().map(|(_, errand)| errand.outcome()) {
            Some(Some(Ok(estimate))) => ui.label(format!("{estimate}, for {frames}.")),
            Some(Some(Err(fault))) => ui.colored_label(theme::ERROR, fault),
            Some(None) => ui.weak(format!("Estimating the time for {frames}…")),
            None => ui.weak(FORMATS[6].2),
        };
        if order.is_for_povray && (!document.has_home() || document.modified().next().is_some()) {
            ui.colored_label(theme::SELECTED, "This copies the scene's files, so save them first.");
            return dialogs::buttons(ui, &["Close"]).map_or(Answer::Pending, |_| Answer::Dismissed);
        }
        match dialogs::buttons(ui, &[if order.is_taken() { "Export and replace" } else { "Start export" }, "Close"]) {
            Some(0) => (self.estimate, self.running) = (None, Some(order.run(document.version(), usual))),
            Some(_) => return Answer::Dismissed,
            None => {}
        }
        Answer::Pending
    }

    fn progress(&mut self, ui: &mut Ui) -> Answer<()> {
        let Some(errand) = &self.running else { return Answer::Pending };
        match errand.outcome() {
            None => {
                let share = errand.progress();
                let left = units::seconds(errand.began.elapsed().as_secs_f64() * (1.0 - share) / share.max(0.01));
                let text = match share {
                    ..0.02 => "Starting…".into(),
                    ..0.995 => format!("{:.0}%  ·  {left} left", 100.0 * share),
                    _ => "Putting the film together…".into(),
                };
                ui.add(ProgressBar::new(share as f32).text(text).corner_radius(4));
                dialogs::buttons(ui, &["Cancel export"]).into_iter().for_each(|_| errand.cancel());
            }
            Some(outcome) => {
                let (Ok(text) | Err(text)) = outcome;
                ui.colored_label(if outcome.is_ok() { theme::READY } else { theme::ERROR }, text);
                match dialogs::buttons(ui, &["Done", "Export again"]) {
                    Some(0) => return Answer::Dismissed,
                    Some(_) => self.running = None,
                    None => {}
                }
            }
        }
        Answer::Pending
    }
}

/// Video encoders want even sides.
fn sized(width: u32, aspect: f64) -> [u32; 2] {
    [width, 2 * (f64::from(width) / aspect / 2.0).round().max(1.0) as u32]
}
