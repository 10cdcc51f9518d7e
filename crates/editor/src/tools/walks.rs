//! Drawing the path of a new character, and reshaping a walk's path.

use super::bones::Posing;
use crate::rounding::rounded;
use crate::session::Session;
use crate::session::additions::{CHARACTERS, Character};
use crate::tools::tool::Tool;
use crate::widgets::canvas::{Canvas, handle};
use crate::widgets::{controls, theme};
use eframe::egui::{Color32, CursorIcon, Id, Key, Pos2, Ui};
use kinora_base::DVec3;
use kinora_motion::Path;
use kinora_syntax::{Edit, format_numbers};

/// A path is drawn in so many pieces for each of its points.
const PIECES: usize = 12;
/// A click this near the last point, in screen points, ends the path. So a double click does.
const NEAR: f32 = 8.0;

/// The tool for the paths of walks.
#[derive(Default)]
pub struct WalkTool {
    /// The character that is being added, and its path so far.
    drawing: Option<(Character, Vec<DVec3>)>,
}

/// Returns the point under `at` on the level plane at a height.
fn on_level(canvas: &Canvas, at: Pos2, height: f64) -> Option<DVec3> {
    let (origin, direction) = canvas.ray(at);
    let distance = (height - origin.y) / direction.y;
    (distance > 0.0 && distance.is_finite()).then(|| (origin + direction * distance).with_y(height))
}

fn paint_path(canvas: &Canvas, points: &[DVec3]) {
    if points.len() < 2 {
        return;
    }
    let (path, count) = (Path::smooth(points), PIECES * points.len());
    let places = Vec::from_iter((0..=count).map(|piece| path.at(piece as f64 / count as f64).point));
    for stroke in [(3.5, Color32::from_black_alpha(80)), (1.6, theme::SELECTED)] {
        places.array_windows().for_each(|&[from, to]| canvas.line(from, to, stroke));
    }
}

impl Tool for WalkTool {
    fn overlay(&mut self, ui: &mut Ui, canvas: &Canvas, session: &mut Session) -> bool {
        if self.drawing.is_none() {
            reshape(ui, canvas, session);
            return false;
        }
        self.draw(ui, canvas, session);
        true
    }

    fn click(&mut self, at: Pos2, canvas: &Canvas, session: &mut Session) -> bool {
        let Some((_, points)) = &mut self.drawing else { return false };
        if points.last().and_then(|&last| canvas.project(last)).is_some_and(|last| last.distance(at) < NEAR) {
            self.finish(session);
            return true;
        }
        let surface = session.snapshot().and_then(|snapshot| snapshot.surface_on(canvas.ray(at)));
        match surface.or_else(|| on_level(canvas, at, points.last().map_or(0.0, |last| last.y))) {
            Some(point) => points.push(point),
            None => session.notify("Click on the ground."),
        }
        true
    }

    fn add_menu(&mut self, ui: &mut Ui, session: &mut Session) {
        ui.separator();
        ui.menu_button("Character", |ui| {
            for character in CHARACTERS {
                if ui.button(character.kind).on_hover_text("It walks a path that you draw").clicked() {
                    (self.drawing, session.playback) = (Some((character, Vec::new())), None);
                    session.select(None);
                }
            }
        });
    }
}

impl WalkTool {
    fn finish(&mut self, session: &mut Session) {
        if let Some((character, points)) = self.drawing.take_if(|(_, points)| points.len() > 1) {
            session.add_character(character, &points);
        }
    }

    fn draw(&mut self, ui: &Ui, canvas: &Canvas, session: &mut Session) {
        let Some((_, points)) = &self.drawing else { return };
        let pointer = ui.ctx().pointer_hover_pos().filter(|&at| canvas.painter.clip_rect().contains(at));
        let next = pointer.zip(points.last()).and_then(|(at, last)| on_level(canvas, at, last.y));
        paint_path(canvas, points);
        if let Some((&last, next)) = points.last().zip(next) {
            canvas.line(last, next, (1.0, theme::SELECTED));
        }
        for at in points.iter().filter_map(|&point| canvas.project(point)) {
            canvas.painter.circle(at, 4.0, theme::SELECTED, (1.0, Color32::BLACK));
        }
        if pointer.is_some() {
            ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        }
        let hint = if points.is_empty() { "Click where the walk starts" } else { "Click where it goes next" };
        let (is_done, is_cancelled) = controls::banner(ui, canvas.painter.clip_rect(), |ui| {
            ui.label(hint);
            let done = ui.add_enabled(points.len() > 1, controls::primary("Walk"));
            (done.on_hover_text("Or double-click, or press Enter").clicked(), ui.button("Cancel").clicked())
        });
        if is_done || ui.input(|input| input.key_pressed(Key::Enter)) {
            self.finish(session);
        } else if is_cancelled || ui.input(|input| input.key_pressed(Key::Escape)) {
            self.drawing = None;
        }
    }
}

/// Shows the selected walk's path. Its points are dragged over the ground, added between others, and removed.
fn reshape(ui: &Ui, canvas: &Canvas, session: &mut Session) -> Option<()> {
    let Posing { place, to_world, .. } = Posing::of(session)?;
    let source = session.document.source(place.file).clone();
    let written = source.tree.walk_points(place.block)?;
    let points = Vec::from_iter(written.iter().map(|(_, point)| to_world.transform_point3(*point)));
    paint_path(canvas, &points);
    let text = |point: DVec3| {
        let size = 2.0 * canvas.viewpoint.height_at(point);
        format_numbers(&rounded(to_world.inverse().transform_point3(point), size).to_array())
    };
    for (number, &point) in points.iter().enumerate() {
        let (id, name) = (Id::unique(("walk point", number)), format!("Path point {}", number + 1));
        let bytes = source.tree.bytes_of(written[number].0.clone());
        if let Some(middle) = points.get(number + 1).map(|next| point.midpoint(*next))
            && let Some(at) = canvas.project(middle)
            && handle(ui, id.with("next"), &format!("After {}", name.to_lowercase()), at, theme::RAISED)
                .on_hover_text("Add a point")
                .clicked()
        {
            session
                .edit("Add point", place.file, |_| Some(vec![Edit::insert(bytes.end, format!(", {}", text(middle)))]));
        }
        let Some(at) = canvas.project(point) else { continue };
        let response = handle(ui, id, &name, at, theme::SELECTED).on_hover_text("Drag to move, right-click to remove");
        if let Some(to) = response.interact_pointer_pos().filter(|_| response.dragged()) {
            let to = on_level(canvas, to, point.y)?;
            session.drag("Move point", place.file, |tree| {
                let (tokens, _) = tree.walk_points(place.block)?.get(number)?.clone();
                Some(vec![Edit::replace(tree.bytes_of(tokens), text(to))])
            });
        } else if response.secondary_clicked() && points.len() > 2 {
            let bytes_of = |other: usize| source.tree.bytes_of(written[other].0.clone());
            let gone = if number == 0 { bytes.start..bytes_of(1).start } else { bytes_of(number - 1).end..bytes.end };
            session.edit("Remove point", place.file, |_| Some(vec![Edit::replace(gone, "")]));
        }
    }
    Some(())
}
