//! The export dialog: what to write, how long it will take, and how far it has got.

use super::dialogs::{self, Answer};
use super::files::typed_path;
use crate::export::{BackgroundJob, ExportSettings};
use crate::lens::Lens;
use crate::session::Session;
use crate::widgets::controls::row;
use crate::widgets::theme;
use eframe::egui::{Context, DragValue, ProgressBar, TextEdit, Ui};
use kinora_film::{Timeline, units};
use kinora_lang::Setup;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Each format's name, the ending of its files, and what it is for.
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
    settings: ExportSettings,
    estimate: Option<(ExportSettings, BackgroundJob)>,
    running: Option<BackgroundJob>,
}

impl ExportDialog {
    pub fn new(session: &Session, folder: &Path) -> Self {
        let snapshot = session.snapshot();
        let given = session.ini.as_ref().and_then(|ini| Some([ini.size[0]?.max(1), ini.size[1]?.max(1)]));
        let aspect = snapshot.map_or(16.0 / 9.0, |snapshot| Lens::of(&snapshot.scene.camera).aspect());
        let aspect = given.map_or(aspect, |[width, height]| f64::from(width) / f64::from(height));
        let is_film = session.has_length() || snapshot.is_some_and(|it| it.read_clock);
        let timeline = if is_film { session.shots().timeline.clone() } else { Timeline::still(None) };
        let name = Path::new(&session.document.source(0).name()).with_extension(if is_film { "gif" } else { "png" });
        let settings = ExportSettings {
            path: PathBuf::new(),
            is_for_povray: false,
            size: given.unwrap_or(sized(960, aspect)),
            antialiases: true,
            timeline,
        };
        Self {
            folder: folder.into(),
            typed: folder.join(name).display().to_string(),
            aspect,
            settings,
            estimate: None,
            running: None,
        }
    }

    /// Shows the dialog, and returns whether it stays up.
    pub fn show(&mut self, context: &Context, session: &Session, base_setup: &Setup) -> bool {
        let answer = dialogs::modal(context, "Export", 520.0, |ui| {
            ui.add_enabled_ui(!self.is_running(), |ui| self.fields(ui));
            ui.add_space(8.0);
            if self.running.is_some() { self.progress(ui) } else { self.offer(ui, session, base_setup) }
        });
        context.request_repaint_after(Duration::from_millis(100));
        matches!(answer, Answer::Pending) || self.is_running()
    }

    fn is_running(&self) -> bool {
        self.running.as_ref().is_some_and(|running| running.outcome().is_none())
    }

    fn fields(&mut self, ui: &mut Ui) {
        let before = self.settings.clone();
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
        self.settings.path = typed_path(&self.folder, &self.typed);
        self.settings.is_for_povray = self.typed.ends_with(FORMATS[6].1);
        row(ui, "Size", |ui| {
            let [width, height] = &mut self.settings.size;
            let side = |side| DragValue::new(side).range(2..=16384).update_while_editing(false);
            let is_changed = ui
                .add(side(width))
                .accessible_name("Width")
                .on_hover_text("The height follows the camera's shape")
                .changed();
            ui.weak("×");
            ui.add(side(height)).accessible_name("Height");
            if is_changed {
                self.settings.size = sized(self.settings.size[0], self.aspect);
            }
            ui.add_space(12.0);
            ui.checkbox(&mut self.settings.antialiases, "Smooth edges").on_hover_text("Anti-aliasing");
        });
        self.running.take_if(|_| before != self.settings);
    }

    fn offer(&mut self, ui: &mut Ui, session: &Session, base_setup: &Setup) -> Answer<()> {
        let (settings, document) = (&self.settings, &session.document);
        if settings.is_for_povray {
            self.estimate = None;
        } else if self.estimate.as_ref().is_none_or(|(of, _)| of != settings)
            && !ui.input(|input| input.pointer.any_down())
        {
            self.estimate = Some((settings.clone(), settings.estimate(document.version(), base_setup)));
        }
        let frames = units::count(settings.timeline.frames().count(), "frame");
        match self.estimate.as_ref().map(|(_, running)| running.outcome()) {
            Some(Some(Ok(estimate))) => ui.label(format!("{estimate}, for {frames}.")),
            Some(Some(Err(error))) => ui.colored_label(theme::ERROR, error),
            Some(None) => ui.weak(format!("Estimating the time for {frames}…")),
            None => ui.weak(FORMATS[6].2),
        };
        if settings.is_for_povray && (!document.has_file() || document.modified().next().is_some()) {
            ui.colored_label(theme::SELECTED, "This copies the scene's files, so save them first.");
            return dialogs::buttons(ui, &["Close"]).map_or(Answer::Pending, |_| Answer::Dismissed);
        }
        match dialogs::buttons(ui, &[if settings.is_taken() { "Export and replace" } else { "Start export" }, "Close"])
        {
            Some(0) => (self.estimate, self.running) = (None, Some(settings.run(document.version(), base_setup))),
            Some(_) => return Answer::Dismissed,
            None => {}
        }
        Answer::Pending
    }

    fn progress(&mut self, ui: &mut Ui) -> Answer<()> {
        let Some(running) = &self.running else { return Answer::Pending };
        match running.outcome() {
            None => {
                let share = running.progress();
                let left = units::seconds(running.began.elapsed().as_secs_f64() * (1.0 - share) / share.max(0.01));
                let text = match share {
                    ..0.02 => "Starting…".into(),
                    ..0.995 => format!("{:.0}%  ·  {left} left", 100.0 * share),
                    _ => "Putting the film together…".into(),
                };
                ui.add(ProgressBar::new(share as f32).text(text).corner_radius(4));
                dialogs::buttons(ui, &["Cancel export"]).into_iter().for_each(|_| running.cancel());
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

/// Returns a size of this width and shape. Its height is even, as video encoders want.
fn sized(width: u32, aspect: f64) -> [u32; 2] {
    [width, 2 * (f64::from(width) / aspect / 2.0).round().max(1.0) as u32]
}
