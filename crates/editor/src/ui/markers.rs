//! What is drawn over the picture: lights, the camera, the selection's box and its path.

use crate::preview::Role;
use crate::session::Session;
use crate::viewpoint::Viewpoint;
use crate::widgets::canvas::Canvas;
use crate::widgets::icons::Icon;
use crate::widgets::{controls, theme};
use eframe::egui::{Color32, Id, Rect, Sense, Ui, Vec2};
use kinora_base::{Aabb, DVec3};

/// No more boxes than this are drawn, however much is selected.
const MAX_BOXES: usize = 1000;

pub fn show(ui: &Ui, canvas: &Canvas, session: &mut Session) {
    let Some(snapshot) = session.status.snapshot.clone() else { return };
    path(canvas, session);
    let mut boxes_left = MAX_BOXES;
    for node in &snapshot.nodes {
        if session.is_hidden(node.id) {
            continue;
        }
        let is_selected = session.is_selected(node.id);
        let colour = theme::of_selection(is_selected, session.selection == Some(node.id));
        match node.role {
            Role::Shape | Role::Group => {
                for &bounds in
                    node.boxes.iter().take(if is_selected { boxes_left } else { 0 }).filter(|it| !it.is_unbounded())
                {
                    corners(canvas, bounds, colour);
                    boxes_left -= 1;
                }
                continue;
            }
            Role::Camera if session.orbit.is_none() => continue,
            Role::Camera => frustum(canvas, &Viewpoint::of(&snapshot.scene.camera), colour),
            Role::Light(Some(aim)) if is_selected => canvas.line(node.boxes[0].min, aim, (1.0, colour)),
            Role::Light(_) => {}
        }
        for (copy, at) in node.boxes.iter().filter_map(|bounds| canvas.project(bounds.min)).enumerate() {
            let (rect, name) = (Rect::from_center_size(at, Vec2::splat(22.0)), format!("Marker of {}", node.label));
            let response = controls::area(ui, rect, Id::unique((node.id, copy)), &name, Sense::CLICK);
            canvas.painter.circle_filled(
                at,
                11.0,
                Color32::from_black_alpha(if response.hovered() { 220 } else { 140 }),
            );
            Icon::Of(node.role).paint(&canvas.painter, at, colour);
            if response.on_hover_text(&node.label).clicked() {
                session.select_by_click(node.id, ui.input(|input| input.modifiers.shift));
            }
        }
    }
}

/// Draws the corners of a box, which hide less of the picture than its edges would.
fn corners(canvas: &Canvas, bounds: Aabb, colour: Color32) {
    let corner =
        |number: usize| DVec3::from_array([0, 1, 2].map(|axis| [bounds.min, bounds.max][number >> axis & 1][axis]));
    for (number, axis) in (0..8).flat_map(|number| [0, 1, 2].map(|axis| (number, axis))) {
        canvas.line(corner(number), corner(number).lerp(corner(number ^ 1 << axis), 0.2), (1.3, colour));
    }
}

fn frustum(canvas: &Canvas, camera: &Viewpoint, colour: Color32) {
    let length = 60.0 * canvas.unit_at(camera.location).abs() / camera.direction.length();
    let at = |x: f64, y: f64| camera.location + (camera.direction + camera.right * x + camera.up * y) * length;
    let rim = [at(-0.5, 0.5), at(0.5, 0.5), at(0.5, -0.5), at(-0.5, -0.5)];
    for (number, &corner) in rim.iter().enumerate() {
        canvas.line(corner, camera.location, (1.0, colour));
        canvas.line(corner, rim[(number + 1) % 4], (1.0, colour));
    }
    [-0.2, 0.2].into_iter().for_each(|side| canvas.line(at(side, 0.5), at(0.0, 0.75), (1.0, colour)));
}

/// Draws the motion path, with a dot for each frame so that their spacing shows the speed.
fn path(canvas: &Canvas, session: &Session) {
    let path = &session.status.path;
    if !session.shows_path || path.iter().all(|point| point.place.abs_diff_eq(path[0].place, 1e-5)) {
        return;
    }
    for [from, to] in path.array_windows() {
        let colour = if to.frame <= session.frame.into() { theme::PAST } else { theme::FUTURE };
        canvas.line(from.place, to.place, (3.0, Color32::from_black_alpha(70)));
        canvas.line(from.place, to.place, (1.3, colour));
    }
    for at in path.iter().filter(|point| point.frame.fract() == 0.0).filter_map(|point| canvas.project(point.place)) {
        canvas.painter.circle_filled(at, 1.7, Color32::WHITE);
    }
}
