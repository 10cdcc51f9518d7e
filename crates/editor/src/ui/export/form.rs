//! The export dialog's fields.

use crate::export::{Antialiasing, ExportSettings, Part};
use crate::session::Session;
use crate::ui::files::typed_path;
use crate::ui::guides::SHAPES;
use crate::viewpoint::Viewpoint;
use eframe::egui::emath::Numeric;
use eframe::egui::{Checkbox, CollapsingHeader, ComboBox, DragValue, Response, ScrollArea, TextEdit, Ui};
use kinora_film::Timeline;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

/// Each format's name, the ending of its files, and what it is for.
const FORMATS: [(&str, &str, &str); 14] = [
    ("GIF", ".gif", "Plays anywhere, in 256 colours and without sound"),
    ("APNG", ".apng", "Plays in browsers, without loss or sound"),
    ("MP4", ".mp4", "Plays anywhere, with sound. Needs ffmpeg"),
    ("WebM", ".webm", "For the web, with sound and alpha. Needs ffmpeg"),
    ("MOV", ".mov", "For video editors, with sound and alpha. Needs ffmpeg"),
    ("MPEG-1", ".mpg", "For old players. Needs ffmpeg"),
    ("POV-Ray", "-povray", ABOUT_POVRAY),
    ("PNG", ".png", "A numbered image for each frame"),
    ("JPEG", ".jpg", "A small numbered image for each frame"),
    ("EXR", ".exr", "A numbered image for each frame, in linear light of any brightness"),
    ("HDR", ".hdr", "A numbered image for each frame, in linear light of any brightness"),
    ("PPM", ".ppm", "A numbered image for each frame, and a script that converts them"),
    ("TGA", ".tga", "A numbered image for each frame"),
    ("BMP", ".bmp", "A numbered image for each frame"),
];
const POVRAY: usize = 6;
pub const ABOUT_POVRAY: &str = "A folder from which stock POV-Ray renders the film, with AutoClck.mcr and povray.ini";
const LABEL_WIDTH: f32 = 92.0;
/// The height of all but the further options, which scroll in a window that is too low for them.
const FIXED_HEIGHT: f32 = 420.0;

/// What has been entered, which is kept from one export to the next.
#[derive(Clone)]
pub struct Form {
    scene: PathBuf,
    folder: PathBuf,
    /// The names of the output, a further sound, the depth pass, the contact sheet and a library, as they are typed.
    typed: [String; 5],
    /// The shape that the scene is made for, and the one that is chosen.
    own_aspect: f64,
    aspect: f64,
    frame_rate: Option<f64>,
    seconds: Option<f64>,
    loops: bool,
    /// The index of the limit that is shown.
    limit: usize,
    pub settings: ExportSettings,
}

pub fn row(ui: &mut Ui, label: &str, controls: impl FnOnce(&mut Ui)) {
    crate::widgets::controls::wide_row(ui, label, LABEL_WIDTH, controls);
}

pub fn number<N: Numeric>(ui: &mut Ui, name: &str, value: &mut N, range: RangeInclusive<N>, suffix: &str) -> Response {
    let speed = if N::INTEGRAL { 0.2 } else { 0.01 * value.to_f64().max(0.5) };
    let field = DragValue::new(value).range(range).speed(speed).suffix(suffix).update_while_editing(false);
    ui.add(field).accessible_name(name).on_hover_text(name)
}

fn line(ui: &mut Ui, name: &str, text: &mut String, hint: &str, width: f32) {
    ui.add(TextEdit::singleline(text).hint_text(hint).desired_width(width)).accessible_name(name);
}

impl Form {
    /// Takes up the `last` form if that was of this scene, or else starts afresh.
    pub fn new(session: &Session, folder: &Path, last: Option<Self>) -> Self {
        let given = session.ini.as_ref().and_then(|ini| Some([ini.size[0]?.max(1), ini.size[1]?.max(1)]));
        let aspect = session.snapshot().map_or(16.0 / 9.0, |snapshot| Viewpoint::of(&snapshot.scene.camera).aspect());
        let aspect = given.map_or(aspect, |[width, height]| f64::from(width) / f64::from(height));
        let scene = &session.document.source(0).path;
        if let Some(last) = last.filter(|last| last.scene == *scene && (last.own_aspect - aspect).abs() < 1e-6) {
            return last;
        }
        let movie = if session.status.overview.sounds.is_empty() { "gif" } else { "mp4" };
        let name = scene.with_extension(if session.is_film() { movie } else { "png" });
        let path = folder.join(name.file_name().unwrap_or_default()).display().to_string();
        Self {
            scene: scene.clone(),
            folder: folder.into(),
            typed: [path, String::new(), String::new(), String::new(), String::new()],
            own_aspect: aspect,
            aspect,
            frame_rate: None,
            seconds: None,
            loops: session.timing().cyclic,
            limit: 0,
            settings: ExportSettings::new(given.unwrap_or(sized(960, aspect)), session.preview.setup.limits),
        }
    }

    /// Shows the fields, and returns whether the user asks for a pixel's rays.
    pub fn show(&mut self, ui: &mut Ui, session: &Session) -> bool {
        let timeline = &session.shots().timeline;
        self.destination(ui);
        self.size(ui);
        let (is_rendered, mut wants_pixel) = (!self.settings.is_for_povray, false);
        if session.is_film() {
            ui.add_enabled_ui(is_rendered, |ui| self.part(ui, timeline, session.frame));
        }
        self.sampling(ui);
        row(ui, "Afterwards", |ui| {
            ui.checkbox(&mut self.settings.watches, "Export again after each save").on_hover_text(
                "Also when another program saves a file that the film reads. Only frames that differ are rendered",
            );
        });
        CollapsingHeader::new("More options").show_unindented(ui, |ui| {
            let room = (ui.ctx().content_rect().height() - FIXED_HEIGHT).max(100.0);
            ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
                self.time(ui, timeline);
                self.resources(ui);
                ui.add_enabled_ui(is_rendered, |ui| {
                    self.files(ui);
                    row(ui, "Rays", |ui| {
                        ui.checkbox(&mut self.settings.counts_rays, "Count them").on_hover_text(
                            "With intersection tests and noise calls. Every frame is then traced afresh",
                        );
                        wants_pixel = ui.button("List those of one pixel…").clicked();
                    });
                });
            });
        });
        self.complete_settings(session);
        wants_pixel
    }

    /// Returns the settings in the camera's own shape, which is the one that the viewport shows.
    pub fn as_in_viewport(&self) -> ExportSettings {
        let [width, height] = self.settings.size;
        let size = if self.settings.reframes {
            with_shorter_side(width.min(height), self.own_aspect)
        } else {
            [width, height]
        };
        ExportSettings { size, reframes: false, ..self.settings.clone() }
    }

    /// Works the typed names, and the scene's timing as it is now, into the settings.
    pub fn complete_settings(&mut self, session: &Session) {
        let path = |typed: &String| (!typed.trim().is_empty()).then(|| typed_path(&self.folder, typed));
        let (settings, mut timing) = (&mut self.settings, session.timing());
        [_, settings.audio, settings.depth, settings.contact_sheet, settings.library] = self.typed.each_ref().map(path);
        settings.path = typed_path(&self.folder, &self.typed[0]);
        settings.is_for_povray = self.typed[0].ends_with(FORMATS[POVRAY].1);
        settings.reframes = self.aspect != self.own_aspect;
        (timing.seconds, timing.frame_rate, timing.cyclic) =
            (self.seconds.or(timing.seconds), self.frame_rate, self.loops);
        (settings.is_film, settings.timing) = (session.is_film() || self.seconds.is_some(), timing);
    }

    fn destination(&mut self, ui: &mut Ui) {
        let typed = &mut self.typed[0];
        for (title, formats) in ["Movie", "Images"].into_iter().zip(FORMATS.chunks(POVRAY + 1)) {
            row(ui, title, |ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                for &(name, ending, tip) in formats {
                    if ui.selectable_label(typed.ends_with(ending), name).on_hover_text(tip).clicked() {
                        let stem = FORMATS.iter().find_map(|format| typed.strip_suffix(format.1));
                        *typed = format!("{}{ending}", stem.unwrap_or(typed));
                    }
                }
            });
        }
        row(ui, "To", |ui| line(ui, "Export to", typed, "A file's name", f32::INFINITY));
    }

    /// Puts a shape into the outputs' names, in place of any other, so that one delivery does not replace another.
    fn name_after_shape(&mut self, shape: Option<&str>) {
        let tag = |name: &str| format!("-{}", name.to_lowercase().replace(':', "x"));
        let [pictures, _, depth, sheet, _] = &mut self.typed;
        for typed in [pictures, depth, sheet] {
            if let Some((stem, ending)) = FORMATS.iter().find_map(|it| Some((typed.strip_suffix(it.1)?, it.1))) {
                let stem = SHAPES.iter().find_map(|(name, _)| stem.strip_suffix(&tag(name))).unwrap_or(stem);
                *typed = format!("{stem}{}{ending}", shape.map(tag).unwrap_or_default());
            }
        }
    }

    fn size(&mut self, ui: &mut Ui) {
        row(ui, "Shape", |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let is_own = self.aspect == self.own_aspect;
            let shapes = SHAPES.map(|(name, [width, height])| (name, f64::from(width) / f64::from(height)));
            for (index, (name, aspect)) in [("The camera's", self.own_aspect)].into_iter().chain(shapes).enumerate() {
                if ui.selectable_label(aspect == self.aspect && is_own == (index == 0), name).clicked() {
                    // The shorter side stays, as it does between 1920 x 1080 and 1080 x 1920.
                    let side = self.settings.size[0].min(self.settings.size[1]);
                    (self.aspect, self.settings.size) = (aspect, with_shorter_side(side, aspect));
                    self.name_after_shape(Some(name).filter(|_| (aspect - self.own_aspect).abs() > 1e-6));
                }
            }
        });
        row(ui, "Size", |ui| {
            let size = &mut self.settings.size;
            if number(ui, "Width", &mut size[0], 2..=16384, "").changed() {
                *size = sized(size[0], self.aspect);
            }
            ui.weak("×");
            if number(ui, "Height", &mut size[1], 2..=16384, "").changed() {
                self.aspect = f64::from(size[0]) / f64::from(size[1]);
            }
            ui.add_space(8.0);
            ui.spacing_mut().item_spacing.x = 2.0;
            for side in [540, 720, 1080, 2160] {
                if ui.selectable_label(size[0].min(size[1]) == side, format!("{side}p")).clicked() {
                    *size = with_shorter_side(side, self.aspect);
                }
            }
        });
    }

    fn part(&mut self, ui: &mut Ui, timeline: &Timeline, playhead: u32) {
        let (part, (first, last)) = (&mut self.settings.part, timeline.frames().into_inner());
        let name = |part: &Part| match part {
            Part::Whole => "The whole film".into(),
            Part::Shot(name) => format!("The shot {name}"),
            Part::Frames(_) => "A range of frames".into(),
            Part::Still(_) => "One picture".into(),
            Part::Shard(_) => "One shard".to_owned(),
        };
        let shots = timeline.shots().iter().map(|placed| Part::Shot(placed.shot.name.to_string()));
        let others =
            [Part::Frames([first, last]), Part::Still(timeline.time_of(first + playhead - 1)), Part::Shard([1, 2])];
        row(ui, "Frames", |ui| {
            let list = ComboBox::from_id_salt("part").selected_text(name(part)).width(170.0).show_ui(ui, |ui| {
                for choice in [Part::Whole].into_iter().chain(shots).chain(others) {
                    if ui.selectable_label(name(&choice) == name(part), name(&choice)).clicked() {
                        *part = choice;
                    }
                }
            });
            list.response.accessible_name("Frames to export");
            match part {
                Part::Whole | Part::Shot(_) => {}
                Part::Frames([from, to]) => {
                    number(ui, "First frame to export", from, first..=u32::MAX, "");
                    ui.weak("to");
                    number(ui, "Last frame to export", to, *from..=u32::MAX, "");
                }
                Part::Still(seconds) => _ = number(ui, "Time of the picture", seconds, 0.0..=1e9, " s"),
                Part::Shard([which, count]) => {
                    number(ui, "Shard", which, 1..=*count, "");
                    ui.weak("of");
                    number(ui, "Number of shards", count, 1..=100_000, "");
                }
            }
        });
    }

    fn sampling(&mut self, ui: &mut Ui) {
        let (capabilities, settings) = (self.settings.capabilities(), &mut self.settings);
        row(ui, "Edges", |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (antialiasing, name, tip) in [
                (Antialiasing::Draft, "Draft", "Quick surfaces, hard shadows and no anti-aliasing"),
                (Antialiasing::Off, "Jagged", "No anti-aliasing"),
                (Antialiasing::On, "Smooth edges", "Pixels that differ by the threshold get so many samples a side"),
                (Antialiasing::Deadline, "By a deadline", "The best anti-aliasing that finishes in time"),
            ] {
                ui.selectable_value(&mut settings.antialiasing, antialiasing, name).on_hover_text(tip);
            }
            ui.add_space(8.0);
            match settings.antialiasing {
                Antialiasing::On => {
                    number(ui, "Anti-aliasing threshold", &mut settings.threshold, 0.0..=4.0, "");
                    number(ui, "Samples a side", &mut settings.samples, 1..=9, "×");
                }
                Antialiasing::Deadline => _ = number(ui, "Deadline", &mut settings.deadline_minutes, 0.1..=1e6, " min"),
                Antialiasing::Draft | Antialiasing::Off => {}
            }
        });
        row(ui, "Picture", |ui| {
            let alpha = ui.add_enabled(capabilities.alpha, Checkbox::new(&mut settings.alpha, "See-through"));
            alpha.on_hover_text("Leaves the background clear").on_disabled_hover_text("This format has no alpha");
            let mut is_blurred = settings.shutter.open > 0.0;
            if ui.add_enabled(!settings.is_for_povray, Checkbox::new(&mut is_blurred, "Motion blur")).changed() {
                settings.shutter.open = if is_blurred { 0.5 } else { 0.0 };
            }
            if is_blurred {
                number(ui, "Share of a frame that the shutter is open", &mut settings.shutter.open, 0.01..=1.0, "");
                number(ui, "Moments in a frame", &mut settings.shutter.samples, 2..=256, " moments");
            }
        });
    }

    fn time(&mut self, ui: &mut Ui, timeline: &Timeline) {
        row(ui, "Time", |ui| {
            let (mut rate, mut seconds) =
                (self.frame_rate.unwrap_or(timeline.frame_rate), self.seconds.unwrap_or(timeline.seconds()));
            if number(ui, "Frames a second to export", &mut rate, Timeline::FRAME_RATES, " fps").changed() {
                self.frame_rate = Some(rate);
            }
            if timeline.shots().is_empty() && number(ui, "Length to export", &mut seconds, 0.001..=1e6, " s").changed()
            {
                self.seconds = Some(seconds);
            }
            ui.checkbox(&mut self.loops, "Repeats")
                .on_hover_text("Stops one frame short, so that a cycle has no stutter");
        });
        row(ui, "Quality", |ui| _ = number(ui, "POV-Ray's quality level", &mut self.settings.quality, 0..=9, ""));
        row(ui, "Declare", |ui| {
            line(ui, "Declarations", &mut self.settings.declarations, "Count=3; Title=\"Hi\"", f32::INFINITY)
        });
    }

    fn resources(&mut self, ui: &mut Ui) {
        row(ui, "Library", |ui| {
            line(
                ui,
                "Further library folder",
                &mut self.typed[4],
                "A folder of includes, images or fonts",
                f32::INFINITY,
            )
        });
        row(ui, "Limits", |ui| {
            number(ui, "Threads", &mut self.settings.threads, 1..=1024, " threads");
            ui.add_space(8.0);
            let limits = self.settings.limits.by_name();
            let list = ComboBox::from_id_salt("limit").show_index(ui, &mut self.limit, limits.len(), |at| limits[at].0);
            list.accessible_name("Limit to change");
            let unit = if matches!(limits[self.limit].0, "file" | "memory") { " MB" } else { "" };
            number(ui, "Value of the limit", limits[self.limit].1, 1..=u64::MAX, unit);
        });
    }

    fn files(&mut self, ui: &mut Ui) {
        let (capabilities, settings, [_, audio, depth, sheet, _]) =
            (self.settings.capabilities(), &mut self.settings, &mut self.typed);
        row(ui, "Colours", |ui| {
            ui.checkbox(&mut settings.dither, "Dither").on_hover_text("Hides bands in smooth shades");
            if capabilities.bits {
                number(ui, "Bits a channel", &mut settings.bits, 5..=16, " bits");
            }
            if capabilities.is_jpeg {
                number(ui, "JPEG quality", &mut settings.jpeg_quality, 1..=100, "% quality");
            }
        });
        ui.add_enabled_ui(capabilities.sound, |ui| {
            row(ui, "Further sound", |ui| line(ui, "Further sound file", audio, "music.flac", f32::INFINITY));
        });
        row(ui, "Depth pass", |ui| {
            line(ui, "File of the depth pass", depth, "depth.exr", 300.0);
            number(ui, "Distance that is mid-grey", &mut settings.depth_scale, 1e-6..=1e12, " is mid-grey");
        });
        row(ui, "Contact sheet", |ui| line(ui, "File of the contact sheet", sheet, "sheet.png", f32::INFINITY));
        row(ui, "Kept frames", |ui| {
            let mut gigabytes = settings.cache_bytes as f64 / 1e9;
            if number(ui, "Most that is kept of frames", &mut gigabytes, 0.0..=1e6, " GB").changed() {
                settings.cache_bytes = (gigabytes * 1e9) as u64;
            }
            ui.checkbox(&mut settings.fresh, "Render them all again");
        });
    }
}

/// Returns a size of this width and shape. Its height is even, as video encoders want.
fn sized(width: u32, aspect: f64) -> [u32; 2] {
    [width, 2 * (f64::from(width) / aspect / 2.0).round().max(1.0) as u32]
}

fn with_shorter_side(side: u32, aspect: f64) -> [u32; 2] {
    let [short, long] = sized(side, aspect.min(aspect.recip()));
    if aspect < 1.0 { [short, long] } else { [long, short] }
}
