//! A row for each track and a bar for each key.

use super::curves::Curves;
use super::easing;
use super::ruler::{self, Ruler};
use crate::session::{KeyId, Row, Session};
use crate::widgets::{controls, icons, theme};
use eframe::egui::{
    Align2, Color32, CursorIcon, FontId, Id, Rect, Sense, Stroke, StrokeKind, Ui, UiBuilder, pos2, vec2,
};

const NAMES_WIDTH: f32 = 200.0;
const ROW: f32 = 26.0;

#[derive(Default)]
pub struct Timeline {
    pub shows_curves: bool,
    ruler: Ruler,
    curves: Curves,
    scrolled: f32,
    /// The key that was last brought into view.
    revealed: Option<KeyId>,
    /// The times that the dragged bar had at first, and the clock under the pointer then.
    dragged: ([f64; 2], f64),
}

impl Timeline {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let (_, whole) = ui.allocate_space(ui.available_size());
        self.ruler.show(ui, whole.with_min_x(whole.left() + NAMES_WIDTH), session);
        let (body, rows) = (whole.with_min_y(whole.top() + ruler::HEIGHT), session.rows());
        self.scroll(ui, body, &rows, session.key);
        let mut ui = ui.new_child(UiBuilder::new().max_rect(body));
        for (number, row) in rows.iter().enumerate().skip((self.scrolled / ROW) as usize) {
            let top = number as f32 * ROW - self.scrolled;
            if top > body.height() {
                break;
            }
            let rect = Rect::from_min_size(body.min + vec2(0.0, top), vec2(body.width(), ROW));
            ui.set_clip_rect(body.with_max_x(self.ruler.rect.left()));
            name(&ui, rect, row, number == 0 || rows[number - 1].owner != row.owner, session);
            ui.set_clip_rect(body.intersect(self.ruler.rect));
            if !self.shows_curves {
                self.bars(&ui, rect, row, session);
            }
        }
        let plot = body.intersect(self.ruler.rect);
        ui.set_clip_rect(plot);
        let selected = rows.iter().find(|row| is_selected(row, session));
        let hint = match selected.or(rows.iter().find(|row| row.owner == session.selection)) {
            _ if rows.is_empty() => {
                "No keys yet. Select something and press I, or turn on Auto-key, move the playhead and drag it."
            }
            Some(row) if self.shows_curves => self
                .curves
                .show(&ui, plot, &self.ruler, row, session)
                .map_or("This track is worked out by the scene.", |()| ""),
            None if self.shows_curves => "Pick a track on the left to see its curves.",
            _ => "",
        };
        ui.painter().text(plot.center(), Align2::CENTER_CENTER, hint, FontId::proportional(13.5), theme::WEAK);
        ui.set_clip_rect(whole);
        self.ruler.paint_playhead(ui.painter(), session);
        if rows.len() as f32 * ROW > body.height() {
            let share = body.height() / (rows.len() as f32 * ROW);
            let top = body.top() + self.scrolled * share;
            ui.painter().vline(body.right() - 3.0, top..=top + body.height() * share, (3.0, theme::RAISED));
        }
    }

    fn scroll(&mut self, ui: &Ui, body: Rect, rows: &[Row], key: Option<KeyId>) {
        if ui.rect_contains_pointer(body) {
            self.scrolled -= ui.input(|input| input.smooth_scroll_delta.y);
        }
        let newly_selected = key.filter(|_| std::mem::replace(&mut self.revealed, key) != key);
        if let Some(number) = newly_selected.and_then(|key| rows.iter().position(|row| row.key(key.keyframe) == key)) {
            self.scrolled = self.scrolled.max((number + 1) as f32 * ROW - body.height()).min(number as f32 * ROW);
        }
        self.scrolled = self.scrolled.min(rows.len() as f32 * ROW - body.height()).max(0.0);
    }

    fn bars(&mut self, ui: &Ui, rect: Rect, row: &Row, session: &mut Session) {
        let source = session.document.source(row.file).clone();
        let Some(track) = source.tree.tracks().get(row.track) else { return };
        let shown = self.ruler.visible_keyframes(track, row, session.key);
        if row.owner.is_some() && row.owner == session.selection {
            ui.painter().rect_filled(rect, 0.0, theme::ACCENT.gamma_multiply(0.12));
        }
        let owner = row.owner.map(|id| session.label(id) + " ").unwrap_or_default();
        for (keyframe, key) in shown
            .iter()
            .filter(|&&keyframe| keyframe > 0)
            .map(|&keyframe| (&track.keyframes[keyframe], row.key(keyframe)))
        {
            let Some(times) = session.key_times(key) else { continue };
            let [left, right] = times.map(|time| self.ruler.x_of(time));
            let bar = Rect::from_x_y_ranges(left..=right.max(left + 2.0), rect.y_range().shrink(3.0));
            let name = format!("{owner}{} key {}", row.property, key.keyframe);
            let end = |x: f32| Rect::from_center_size(pos2(x, bar.center().y), vec2(12.0, ROW));
            let parts = [
                (bar, "", [true, true]),
                (end(left), "Start of ", [true, false]),
                (end(right), "End of ", [false, true]),
            ];
            let mut is_hovered = false;
            for (rect, prefix, ends) in parts {
                let response = controls::area(
                    ui,
                    rect,
                    Id::unique((key, ends)),
                    &format!("{prefix}{name}"),
                    Sense::CLICK | Sense::DRAG,
                );
                let response = response.on_hover_cursor(if prefix.is_empty() {
                    CursorIcon::Grab
                } else {
                    CursorIcon::ResizeHorizontal
                });
                is_hovered |= response.hovered();
                if response.clicked() || response.drag_started() {
                    session.select(row.owner);
                    let pressed =
                        ui.input(|input| input.pointer.press_origin()).map_or(0.0, |at| self.ruler.clock_at(at.x));
                    (session.key, self.dragged) = (Some(key), (times, pressed));
                }
                if let Some(at) = response.interact_pointer_pos().filter(|_| response.dragged()) {
                    self.drag(session, key, ends, at.x);
                }
            }
            let (colour, is_selected) = (theme::of_kind(row.kind), session.key == Some(key));
            let rim = if is_selected { Stroke::new(1.5, theme::SELECTED) } else { Stroke::NONE };
            let fill = colour.gamma_multiply(if is_selected || is_hovered { 0.95 } else { 0.7 });
            ui.painter().rect(bar, 4.0, fill, rim, StrokeKind::Inside);
            if let Some(timing) = keyframe.timing.filter(|_| bar.width() > 22.0) {
                easing::paint_curve(ui.painter(), bar.shrink2(vec2(7.0, 4.0)), timing, Color32::from_white_alpha(120));
            }
        }
        for (number, time) in shown.iter().filter_map(|&number| Some((number, track.keyframes[number].time.float()?))) {
            let is_lit = [number, number + 1].iter().any(|&keyframe| session.key == Some(row.key(keyframe)));
            let (at, fill) =
                (pos2(self.ruler.x_of(time), rect.center().y), if is_lit { theme::SELECTED } else { theme::TEXT });
            ui.painter().add(icons::diamond(at, 5.5, fill, Stroke::new(1.0, theme::BACKGROUND)));
        }
    }

    fn drag(&self, session: &mut Session, key: KeyId, ends: [bool; 2], x: f32) {
        let (([start, end], pressed), film) = (self.dragged, session.film());
        let moved = self.ruler.clock_at(x) - pressed;
        let times = match ends {
            [true, true] => {
                let [first, last] = film.ends();
                let moved = moved.min(first.max(last) - end).max(first.min(last) - start);
                [Some(film.snap(start + moved)), Some(film.snap(film.snap(start + moved) + end - start))]
            }
            [true, _] => [Some(film.snap(start + moved)), None],
            _ => [None, Some(film.snap(end + moved))],
        };
        for end in if moved > 0.0 { [1, 0] } else { [0, 1] } {
            times[end].into_iter().for_each(|time| session.retime_key(key, end, time));
        }
    }
}

fn is_selected(row: &Row, session: &Session) -> bool {
    session.key.is_some_and(|key| row.key(key.keyframe) == key)
}

fn name(ui: &Ui, rect: Rect, row: &Row, is_first: bool, session: &mut Session) {
    let (rect, painter) = (rect.with_max_x(rect.left() + NAMES_WIDTH), ui.painter());
    let owner = row.owner.map(|id| session.label(id)).unwrap_or_default();
    let name = format!("Track of {owner} {}", row.property);
    if controls::area(ui, rect, Id::unique(("track", row.file, row.track)), &name, Sense::CLICK).clicked() {
        session.select(row.owner);
        session.key = Some(row.key(1));
    }
    if is_selected(row, session) {
        painter.rect_filled(rect, 0.0, theme::ACCENT.gamma_multiply(0.45));
    }
    let property = painter.text(
        rect.right_center() - vec2(18.0, 0.0),
        Align2::RIGHT_CENTER,
        &row.property,
        theme::small(),
        theme::WEAK,
    );
    painter.circle_filled(rect.right_center() - vec2(10.0, 0.0), 3.0, theme::of_kind(row.kind));
    if is_first {
        painter.hline(rect.x_range(), rect.top(), (1.0, theme::LINE));
        let colour = if row.owner == session.selection { theme::SELECTED } else { theme::TEXT };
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
