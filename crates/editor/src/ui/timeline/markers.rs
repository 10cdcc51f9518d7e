//! The lane of markers.

use super::drag::Dragged;
use super::{Named, Timeline, label_within, menu};
use crate::document::BlockId;
use crate::session::Session;
use crate::widgets::{controls, theme};
use eframe::egui::{Color32, CursorIcon, Id, PointerButton, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};
use kinora_film::Marker;
use rustc_hash::FxHashMap;

pub(super) const HEIGHT: f32 = 20.0;
/// Of markers nearer to each other than so many screen points, only the first is drawn.
const MIN_SPACING: f32 = 2.0;
const COLOUR: Color32 = Color32::from_rgb(226, 208, 120);

impl Timeline {
    pub(super) fn show_markers(&mut self, ui: &mut Ui, lane: Rect, session: &mut Session) {
        let (markers, [start, end]) = (session.status.overview.markers.clone(), self.ruler.in_view());
        let (mut drawn, mut copies) = (f32::NEG_INFINITY, FxHashMap::<_, usize>::default());
        let first = markers.partition_point(|marker| marker.cue.seconds < start);
        for (number, placed) in markers.iter().enumerate().skip(first).take_while(|(_, it)| it.cue.seconds <= end) {
            let (marker, moved) = (&placed.cue, self.moved_cue.filter(|(block, _)| Some(*block) == placed.block));
            let x = self.ruler.x_of(moved.map_or(marker.seconds, |(_, seconds)| seconds));
            if (x - drawn).abs() < MIN_SPACING {
                continue;
            }
            drawn = x;
            let colour = if placed.block.is_some_and(|it| session.is_selected(it)) { theme::SELECTED } else { COLOUR };
            let top = pos2(x, lane.top() + 4.0);
            let flag = [(-4.5, 0.0), (4.5, 0.0), (4.5, 7.0), (0.0, 12.0), (-4.5, 7.0)].map(|(x, y)| top + vec2(x, y));
            ui.painter().vline(x, lane.bottom() - 4.0..=self.ruler.rect.bottom(), (1.0, colour.gamma_multiply(0.3)));
            ui.painter().add(Shape::convex_polygon(flag.into(), colour, Stroke::NONE));
            let next = markers.get(number + 1).map_or(lane.right(), |next| self.ruler.x_of(next.cue.seconds) - 4.0);
            let room = Rect::from_x_y_ranges(x + 1.0..=next, lane.y_range());
            let label = label_within(ui.painter(), room, &marker.cue.name, colour);
            let rect = Rect::from_x_y_ranges(x - 6.0..=label.right().min(next).max(x + 6.0), lane.y_range());
            if let Some(block) = placed.block {
                let copy = *copies.entry(block).and_modify(|count| *count += 1).or_default();
                self.respond_to_marker(ui, rect, (block, copy), marker, session);
            }
        }
    }

    /// Handles one of the markers that a block makes.
    fn respond_to_marker(
        &mut self,
        ui: &mut Ui,
        rect: Rect,
        (block, copy): (BlockId, usize),
        marker: &Marker,
        session: &mut Session,
    ) {
        let (name, id) = (&marker.cue.name, Id::unique(("marker", block, copy)));
        let response = controls::area(ui, rect, id, &format!("Marker at {name}"), Sense::CLICK | Sense::DRAG);
        let response = response.on_hover_cursor(CursorIcon::Grab);
        if response.double_clicked() {
            self.start_renaming(Named::Marker(block), name);
        } else if response.clicked() {
            session.select(Some(block));
            session.go_to(session.film().frame_near(marker.seconds));
        } else if response.drag_started_by(PointerButton::Primary) {
            self.start_drag(ui, Dragged::Cue(block, marker.shot, marker.seconds));
        }
        menu::with_fields(&response, |ui| {
            let typed = menu::time_row(ui, session, "Time", "Time of the marker", marker.seconds);
            ui.separator();
            if let Some(seconds) = typed.or(menu::item(ui, "Move to the playhead").then(|| session.seconds())) {
                session.move_cue(block, marker.shot, seconds);
            }
            if menu::item(ui, "Rename marker") {
                self.start_renaming(Named::Marker(block), name);
            }
            if menu::item(ui, "Delete marker") {
                session.delete_cue(block);
            }
        });
        if let Some(name) = (copy == 0).then(|| self.rename_field(ui, Named::Marker(block), rect)).flatten() {
            session.rename_marker(block, &name);
        }
    }
}
