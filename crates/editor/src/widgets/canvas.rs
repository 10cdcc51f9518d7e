//! The picture's place on the screen, and handles on it.

use super::{controls, theme};
use crate::viewpoint::Viewpoint;
use eframe::egui::{Color32, CursorIcon, Id, Painter, Pos2, Rect, Response, Sense, Stroke, Ui, Vec2, vec2};
use kinora_base::{DVec2, DVec3};

/// The picture in the viewport, for drawing over it in the scene's space.
pub struct Canvas {
    /// Where the picture lies.
    pub rect: Rect,
    pub viewpoint: Viewpoint,
    /// A painter that is clipped to the viewport.
    pub painter: Painter,
}

impl Canvas {
    /// Returns a point's place on the screen, unless it is behind the camera.
    pub fn project(&self, point: DVec3) -> Option<Pos2> {
        let place = self.viewpoint.project(point)?.clamp(DVec2::splat(-1e3), DVec2::splat(1e3));
        Some(self.rect.center() + vec2(place.x as f32, -place.y as f32) * self.rect.size())
    }

    /// Returns the origin and unit direction of the ray through a place on the screen.
    pub fn ray(&self, at: Pos2) -> (DVec3, DVec3) {
        let place = (at - self.rect.center()) / self.rect.size();
        self.viewpoint.ray(DVec2::new(place.x.into(), (-place.y).into()))
    }

    /// Returns the point under `at` that is as far ahead as `beside`.
    pub fn unproject(&self, at: Pos2, beside: DVec3) -> DVec3 {
        let ((origin, direction), ahead) = (self.ray(at), self.viewpoint.right.cross(self.viewpoint.up));
        origin + direction * ((beside - origin).dot(ahead) / direction.dot(ahead))
    }

    /// Returns the length in the scene that one screen point covers.
    pub fn unit_at(&self, point: DVec3) -> f64 {
        self.viewpoint.height_at(point) / f64::from(self.rect.height())
    }

    /// Draws the part of a line that is in front of the camera.
    pub fn line(&self, a: DVec3, b: DVec3, stroke: impl Into<Stroke>) {
        let [near, far] = [a, b].map(|end| self.viewpoint.to_view(end).z);
        let least = 0.01 * near.max(far);
        let cut = a.lerp(b, (least - near) / (far - near));
        let [a, b] = [(a, near), (b, far)].map(|(end, depth)| self.project(if depth < least { cut } else { end }));
        if let Some(ends) = a.zip(b) {
            self.painter.line_segment(ends.into(), stroke);
        }
    }
}

/// Draws a dot that can be clicked and dragged. During a drag, `interact_pointer_pos` says where to.
pub fn handle(ui: &Ui, id: Id, name: &str, at: Pos2, colour: Color32) -> Response {
    let response =
        controls::area(ui, Rect::from_center_size(at, Vec2::splat(14.0)), id, name, Sense::CLICK | Sense::DRAG);
    let (radius, fill) = if response.hovered() || response.dragged() { (5.5, theme::SELECTED) } else { (4.0, colour) };
    ui.painter().circle(at, radius, fill, (1.0, Color32::from_black_alpha(180)));
    response.on_hover_cursor(CursorIcon::Grab)
}
