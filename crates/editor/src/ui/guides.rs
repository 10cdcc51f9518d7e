//! Guides for framing, and the choice of the picture's shape.

use crate::session::Session;
use crate::widgets::canvas::Canvas;
use crate::widgets::theme;
use eframe::egui::{Align2, Color32, Rect, StrokeKind, Ui, vec2};

/// The usual shapes of a picture, each with the size that the viewport gives the scene for it.
pub const SHAPES: [(&str, [u32; 2]); 6] = [
    ("16:9", [1280, 720]),
    ("2.39:1", [1720, 720]),
    ("4:3", [960, 720]),
    ("Square", [720, 720]),
    ("4:5", [720, 900]),
    ("9:16", [720, 1280]),
];
/// The shares of the picture's sides that are safe for action and for titles.
const SAFE_AREAS: [f32; 2] = [0.93, 0.9];
const LINE: Color32 = Color32::from_rgba_premultiplied(150, 150, 150, 150);

/// Which guides are drawn over the camera's picture.
#[derive(Default)]
pub struct Guides {
    thirds: bool,
    safe_areas: bool,
    formats: [bool; SHAPES.len()],
}

fn aspect([width, height]: [u32; 2]) -> f32 {
    width as f32 / height as f32
}

impl Guides {
    pub fn menu(&mut self, ui: &mut Ui) {
        ui.checkbox(&mut self.thirds, "Thirds");
        ui.checkbox(&mut self.safe_areas, "Safe areas").on_hover_text("For action (93%) and for titles (90%)");
        ui.separator();
        for ((name, _), is_shown) in SHAPES.iter().zip(&mut self.formats) {
            ui.checkbox(is_shown, format!("{name} crop"));
        }
    }

    pub fn paint(&self, Canvas { rect, painter, .. }: &Canvas) {
        let frame = |inner: Rect| {
            painter.rect_stroke(inner, 0.0, (1.0, Color32::from_black_alpha(70)), StrokeKind::Outside);
            painter.rect_stroke(inner, 0.0, (1.0, LINE), StrokeKind::Inside);
        };
        for ((name, size), _) in SHAPES.iter().zip(self.formats).filter(|(_, is_shown)| *is_shown) {
            let shape = vec2(aspect(*size), 1.0);
            let crop = Rect::from_center_size(rect.center(), shape * (rect.size() / shape).min_elem());
            let (before, after) = match crop.width() < rect.width() - 0.5 {
                true => (rect.with_max_x(crop.left()), rect.with_min_x(crop.right())),
                false => (rect.with_max_y(crop.top()), rect.with_min_y(crop.bottom())),
            };
            for outside in [before, after] {
                painter.rect_filled(outside, 0.0, Color32::from_black_alpha(110));
            }
            frame(crop);
            painter.text(crop.right_top() + vec2(-5.0, 4.0), Align2::RIGHT_TOP, name, theme::small(), Color32::WHITE);
        }
        if self.safe_areas {
            SAFE_AREAS.into_iter().for_each(|share| frame(rect.scale_from_center(share)));
        }
        if self.thirds {
            for third in [1.0 / 3.0, 2.0 / 3.0].map(|share| rect.min.lerp(rect.max, share)) {
                painter.vline(third.x, rect.y_range(), (1.0, LINE));
                painter.hline(rect.x_range(), third.y, (1.0, LINE));
            }
        }
    }
}

/// Shows the camera's aspect ratio as a menu of the others.
pub fn aspect_menu(ui: &mut Ui, session: &mut Session) {
    let Some(now) = session.viewpoint().map(|viewpoint| viewpoint.aspect() as f32) else { return };
    let current = SHAPES.iter().find(|(_, size)| (aspect(*size) - now).abs() < 0.01).map(|(name, _)| *name);
    let menu = ui.menu_button(current.map_or_else(|| format!("{now:.2}:1"), str::to_owned), |ui| {
        for (name, size) in SHAPES {
            if ui.selectable_label(current == Some(name), name).clicked() {
                session.set_image_size(size);
            }
        }
    });
    menu.response.accessible_name("Aspect ratio").on_hover_text("The shape of the picture");
}
