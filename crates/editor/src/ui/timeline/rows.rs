//! A row for each track: its name, and scrolling and selecting among the rows.

use super::drag::Dragged;
use super::{Timeline, menu};
use crate::document::BlockId;
use crate::session::{KeyId, Row, Session};
use crate::widgets::{controls, theme};
use eframe::egui::{Align2, CursorIcon, FontId, Id, PointerButton, Rect, Sense, StrokeKind, Ui, pos2, vec2};
use std::rc::Rc;

pub(super) const HEIGHT: f32 = 26.0;
/// The frame around many selected keys stands off from them by so much, to leave their ends free.
const FRAME_MARGIN: f32 = 11.0;

/// How far the rows are scrolled.
#[derive(Default)]
pub(super) struct Scroll {
    offset: f32,
    /// The key and the object that were last brought into view.
    revealed: (Option<KeyId>, Option<BlockId>),
    /// All the rows as they were last shown.
    known: Option<Rc<[Row]>>,
}

impl Scroll {
    fn update(&mut self, ui: &Ui, body: Rect, rows: &[&Row], session: &Session, may_jump: bool) {
        if ui.rect_contains_pointer(body) {
            self.offset -= ui.input(|input| input.smooth_scroll_delta.y);
        }
        let is_new = std::mem::replace(&mut self.revealed, (session.key, session.selection)) != self.revealed;
        let wanted = self.added_row(rows, session).or_else(|| is_new.then(|| active_row(rows, session))?);
        if let Some(number) = wanted.filter(|_| may_jump) {
            self.offset = self.offset.max((number + 1) as f32 * HEIGHT - body.height()).min(number as f32 * HEIGHT);
        }
        self.offset = self.offset.min(rows.len() as f32 * HEIGHT - body.height()).max(0.0);
    }

    /// Finds the first of these rows that an edit has just added.
    fn added_row(&mut self, rows: &[&Row], session: &Session) -> Option<usize> {
        let all = session.rows();
        let old = self.known.replace(all.clone()).filter(|old| old.len() < all.len())?;
        let kept =
            old.iter().zip(all.iter()).take_while(|(a, b)| a.owner == b.owner && a.property == b.property).count();
        rows.iter().position(|row| row.key(0) == all[kept].key(0))
    }

    fn rect_of(&self, body: Rect, number: usize) -> Rect {
        Rect::from_min_size(body.min + vec2(0.0, number as f32 * HEIGHT - self.offset), vec2(body.width(), HEIGHT))
    }

    /// Returns the numbers of the rows that a part of the body touches.
    fn touched(&self, body: Rect, part: Rect, count: usize) -> std::ops::Range<usize> {
        let [first, last] = [part.top(), part.bottom()].map(|y| (y - body.top() + self.offset) / HEIGHT);
        (first as usize).min(count)..(last.ceil() as usize).min(count)
    }
}

fn has_active_key(row: &Row, session: &Session) -> bool {
    session.key.is_some_and(|key| row.key(key.keyframe) == key)
}

/// Finds the row of the active key, or else the first of the active object.
fn active_row(rows: &[&Row], session: &Session) -> Option<usize> {
    let of_object = || rows.iter().position(|row| row.owner.is_some() && row.owner == session.selection);
    rows.iter().position(|row| has_active_key(row, session)).or_else(of_object)
}

impl Timeline {
    pub(super) fn show_rows(&mut self, ui: &mut Ui, body: Rect, session: &mut Session) {
        let (all, plot) = (session.rows(), body.intersect(self.ruler.rect));
        let (shots, [start, end]) = (session.shots(), self.ruler.in_view());
        let [first, last] = [start, end].map(|seconds| shots.timeline.shot_index(shots.film.frame_near(seconds)));
        let rows = Vec::from_iter(all.iter().filter(|row| row.shot.is_none() || (first..=last).contains(&row.shot)));
        self.rows.update(ui, body, &rows, session, self.drag.is_none());
        ui.set_clip_rect(plot);
        self.background(ui, body, &rows, session);
        for number in self.rows.touched(body, body, rows.len()) {
            let (row, rect) = (rows[number], self.rows.rect_of(body, number));
            ui.set_clip_rect(body.with_max_x(plot.left()));
            let is_first = number == 0 || rows[number - 1].owner != row.owner || rect.top() <= body.top();
            name(ui, rect.with_max_x(plot.left()), row, is_first, session);
            ui.set_clip_rect(plot);
            if !self.shows_curves {
                self.show_bars(ui, rect, row, session);
            }
        }
        let hint = match active_row(&rows, session) {
            _ if all.is_empty() => {
                "No keys yet. Select something and press I, or turn on Auto-key, move the playhead and drag it."
            }
            Some(number) if self.shows_curves => self
                .curves
                .show(ui, plot, &self.ruler, rows[number], session)
                .map_or("This track is worked out by the scene.", |()| ""),
            None if self.shows_curves => "Pick a track on the left to see its curves.",
            _ => "",
        };
        if !self.shows_curves {
            self.selection_frame(ui, body, &rows, session);
        }
        let hint = ui.painter().layout(hint.into(), FontId::proportional(13.5), theme::WEAK, plot.width() - 40.0);
        ui.painter().galley(plot.center() - hint.size() / 2.0, hint, theme::WEAK);
        if rows.len() as f32 * HEIGHT > body.height() {
            let share = body.height() / (rows.len() as f32 * HEIGHT);
            let top = body.top() + self.rows.offset * share;
            ui.painter().vline(body.right() - 3.0, top..=top + (body.height() * share).max(8.0), (3.0, theme::RAISED));
        }
    }

    /// On empty space, a click deselects the keys and a drag selects those in a box. Under curves, both scrub.
    fn background(&mut self, ui: &Ui, body: Rect, rows: &[&Row], session: &mut Session) {
        let response = controls::area(ui, ui.clip_rect(), Id::unique("rows"), "Tracks", Sense::CLICK | Sense::DRAG);
        response.context_menu(|ui| menu::background_menu(ui, session));
        let (extends, corner) = ui.input(|input| (input.modifiers.shift, input.pointer.press_origin()));
        let Some(pointer) = response.interact_pointer_pos() else { return };
        if self.shows_curves && (response.clicked() || response.dragged_by(PointerButton::Primary)) {
            session.go_to(session.film().frame_near(self.ruler.seconds_at(pointer.x)));
        } else if response.clicked() && !extends {
            (session.key, self.chosen_shot) = (None, None);
        } else if let Some(corner) = corner.filter(|_| response.drag_started_by(PointerButton::Primary)) {
            self.start_drag(ui, Dragged::Box(corner, session.selected_keys().filter(|_| extends).collect()));
        }
        if let Some(Dragged::Box(corner, kept)) = self.drag.as_ref().map(|drag| &drag.what) {
            let (area, mut keys) = (Rect::from_two_pos(*corner, pointer), kept.clone());
            for row in &rows[self.rows.touched(body, area.intersect(body), rows.len())] {
                let film = session.shot_film(row.shot);
                let meets = |[start, end]: [f32; 2]| start <= area.right() && end >= area.left();
                let places = |key| Some(session.key_times(key)?.map(|time| self.ruler.x_of(film.seconds_at(time))));
                keys.extend(session.keys_of(row).filter(|&key| places(key).is_some_and(meets)));
            }
            session.select_keys(keys);
        }
    }

    /// Frames many selected keys. A drag on a side of the frame scales them about the other side.
    fn selection_frame(&mut self, ui: &Ui, body: Rect, rows: &[&Row], session: &Session) {
        let keys = Vec::from_iter(session.selected_keys());
        let place = |key: &KeyId| rows.partition_point(|row| (row.file, row.track) < (key.file, key.track));
        let (Some(span), [first, .., last]) = (session.span_of_keys(&keys), &keys[..]) else { return };
        let [top, bottom] = [first, last].map(|key| self.rows.rect_of(body, place(key).min(rows.len().max(1) - 1)));
        let frame = self.ruler.between(span, top.union(bottom)).expand2(vec2(FRAME_MARGIN, -1.0));
        ui.painter().rect_stroke(frame, 4.0, (1.0, theme::SELECTED.gamma_multiply(0.5)), StrokeKind::Middle);
        for (side, name) in ["Start of selected keys", "End of selected keys"].into_iter().enumerate() {
            let middle = pos2([frame.left(), frame.right()][side], frame.intersect(body).center().y);
            let grip = Rect::from_center_size(middle, vec2(5.0, 18.0));
            let response = controls::area(ui, grip.expand(2.0), Id::unique(name), name, Sense::DRAG);
            ui.painter().rect_filled(grip, 2.0, theme::SELECTED);
            let response = response.on_hover_cursor(CursorIcon::ResizeHorizontal).on_hover_text("Scale in time");
            if response.drag_started_by(PointerButton::Primary) {
                let held = session.hold_keys(keys.iter().copied());
                self.start_drag(ui, Dragged::Scale { held, pivot: span[1 - side], handle: span[side] });
            }
        }
    }
}

fn name(ui: &Ui, rect: Rect, row: &Row, is_first: bool, session: &mut Session) {
    let (painter, owner) = (ui.painter(), row.owner.map(|id| session.label(id)).unwrap_or_default());
    let name = format!("Track of {owner} {}", row.property);
    let response = controls::area(ui, rect, Id::unique(("track", row.file, row.track)), &name, Sense::CLICK);
    if response.double_clicked() || (response.clicked() && ui.input(|input| input.modifiers.shift)) {
        let kept = session.selected_keys().filter(|_| ui.input(|input| input.modifiers.shift));
        session.select_keys(Vec::from_iter(kept.chain(session.keys_of(row))));
    } else if response.clicked() {
        session.select_keys([row.key(1)]);
        session.show_shot(row.shot);
    }
    if has_active_key(row, session) {
        painter.rect_filled(rect, 0.0, theme::ACCENT.gamma_multiply(0.45));
    }
    let right = rect.right_center() - vec2(18.0, 0.0);
    let property = painter.text(right, Align2::RIGHT_CENTER, &row.property, theme::small(), theme::WEAK);
    painter.circle_filled(rect.right_center() - vec2(10.0, 0.0), 3.0, theme::of_kind(row.kind));
    if is_first {
        painter.hline(rect.x_range(), rect.top(), (1.0, theme::LINE));
        let colour = match row.owner {
            Some(owner) if session.is_selected(owner) => theme::SELECTED,
            _ if row.shot.is_some() && row.shot != session.playing_shot() => theme::WEAK,
            _ => theme::TEXT,
        };
        let painter = painter.with_clip_rect(rect.with_max_x(property.left() - 4.0));
        painter.text(
            rect.left_center() + vec2(10.0, 0.0),
            Align2::LEFT_CENTER,
            owner,
            FontId::proportional(13.5),
            colour,
        );
    }
}
