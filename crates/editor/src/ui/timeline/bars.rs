//! A bar for each key, with a diamond at each end.

use super::drag::Dragged;
use super::{Timeline, menu};
use crate::session::{KeyId, Row, Session};
use crate::ui::{easing, key_values};
use crate::widgets::{controls, icons, theme, time_field};
use eframe::egui::{Color32, CursorIcon, Id, PointerButton, Rect, Response, Sense, Stroke, StrokeKind, Ui, pos2, vec2};
use kinora_syntax::{SyntaxTree, Track};

/// Values stand this far within a bar, clear of its diamonds.
const INSET: f32 = 10.0;

impl Timeline {
    pub(super) fn show_bars(&mut self, ui: &Ui, rect: Rect, row: &Row, session: &mut Session) {
        let (source, film) = (session.document.source(row.file).clone(), session.shot_film(row.shot));
        let Some(track) = source.tree.tracks().get(row.track) else { return };
        let own = if row.shot.is_some() { self.ruler.between(film.span(), rect) } else { rect };
        if row.owner.is_some_and(|owner| session.is_selected(owner)) {
            ui.painter().rect_filled(own, 0.0, theme::ACCENT.gamma_multiply(0.14));
        } else if row.shot.is_some() {
            ui.painter().rect_filled(own, 0.0, Color32::from_white_alpha(4));
        }
        let shown = self.ruler.visible_keyframes(track, row, session);
        let owner = row.owner.map(|id| session.label(id) + " ").unwrap_or_default();
        let seconds_of = |keyframe: usize| Some(film.seconds_at(track.keyframes[keyframe].time.float()?));
        for key in shown.iter().filter(|&&keyframe| keyframe > 0).map(|&keyframe| row.key(keyframe)) {
            let (Some(start), Some(end)) = (seconds_of(key.keyframe - 1), seconds_of(key.keyframe)) else { continue };
            let bar = self.ruler.between([start, end], rect.shrink(3.0));
            let bar = bar.with_max_x(bar.right().max(bar.left() + 2.0));
            let name = format!("{owner}{} key {}", row.property, key.keyframe);
            let response = controls::area(ui, bar, Id::unique(key), &name, Sense::CLICK | Sense::DRAG);
            let response = response.on_hover_cursor(CursorIcon::Grab).on_hover_ui(|ui| {
                let [from, to] =
                    [1, 0].map(|back| key_values::written(&source.tree, &track.keyframes[key.keyframe - back]));
                ui.label(format!(
                    "{}\n{from}  to  {to}",
                    time_field::format_key_times(session, key).unwrap_or_default()
                ));
            });
            let is_lit = response.hovered() || session.is_key_selected(key);
            paint_bar(ui, bar, (&source.tree, track), row, key.keyframe, is_lit);
            if session.is_key_selected(key) {
                ui.painter().rect_stroke(bar, 4.0, (1.5, theme::SELECTED), StrokeKind::Inside);
            }
            respond(ui, &response, (row, key), None, session);
            if response.drag_started_by(PointerButton::Primary) {
                self.start_drag(ui, Dragged::Keys(session.hold_keys(session.selected_keys()), [start, end]));
            }
            for (keyframe, seconds, prefix) in [(key.keyframe - 1, start, "Start"), (key.keyframe, end, "End")] {
                let grip =
                    Rect::from_center_size(pos2(self.ruler.x_of(seconds), bar.center().y), vec2(12.0, rect.height()));
                let (id, name) = (Id::unique((key, keyframe)), format!("{prefix} of {name}"));
                let response = controls::area(ui, grip, id, &name, Sense::CLICK | Sense::DRAG);
                let response = response.on_hover_cursor(CursorIcon::ResizeHorizontal);
                respond(ui, &response, (row, key), Some(keyframe), session);
                if response.drag_started_by(PointerButton::Primary) {
                    // A lone key has two keyframes in one place, which move as one.
                    let held = if start == end && track.keyframes.len() == 2 {
                        session.hold_keys([key])
                    } else {
                        session.hold_keyframes([row.key(keyframe)])
                    };
                    self.start_drag(ui, Dragged::Keys(held, [seconds; 2]));
                }
            }
        }
        for (number, seconds) in shown.iter().filter_map(|&number| Some((number, seconds_of(number)?))) {
            let is_lit = [number, number + 1].iter().any(|&keyframe| session.is_key_selected(row.key(keyframe)));
            let (at, fill) =
                (pos2(self.ruler.x_of(seconds), rect.center().y), if is_lit { theme::SELECTED } else { theme::TEXT });
            ui.painter().add(icons::diamond(at, 5.5, fill, Stroke::new(1.0, theme::BACKGROUND)));
        }
        // What lies outside a row's shot is not seen in the film.
        for outside in [rect.with_max_x(own.left() - 6.0), rect.with_min_x(own.right() + 6.0)] {
            if outside.is_positive() {
                ui.painter().rect_filled(outside, 0.0, theme::HEADER.gamma_multiply(0.6));
            }
        }
    }
}

/// Selects a key whose bar or `keyframe` is clicked, and gives it its menu.
fn respond(ui: &Ui, response: &Response, (row, key): (&Row, KeyId), keyframe: Option<usize>, session: &mut Session) {
    let extends = ui.input(|input| input.modifiers.shift);
    let is_taken = response.drag_started_by(PointerButton::Primary) || response.secondary_clicked();
    if extends && (response.clicked() || (is_taken && !session.is_key_selected(key))) {
        session.toggle_key(key);
    } else if response.clicked() {
        session.select_keys([key]);
        session.show_shot(row.shot);
    } else if is_taken && !session.is_key_selected(key) {
        session.select_keys([key]);
    }
    response.context_menu(|ui| menu::key_menu(ui, row, keyframe, session));
}

fn paint_bar(ui: &Ui, bar: Rect, (tree, track): (&SyntaxTree, &Track), row: &Row, keyframe: usize, is_lit: bool) {
    let (painter, ends) = (ui.painter(), [&track.keyframes[keyframe - 1], &track.keyframes[keyframe]]);
    let colour_of = |end: usize| key_values::colour(tree, track, ends[end].value.numbers.as_deref()?);
    if let Some(colours) = row.is_colour.then(|| Some([colour_of(0)?, colour_of(1)?])).flatten() {
        return key_values::paint_blend(painter, bar.shrink(1.0), colours, ends[1].timing.unwrap_or_default());
    }
    painter.rect_filled(bar, 4.0, theme::of_kind(row.kind).gamma_multiply(if is_lit { 0.9 } else { 0.65 }));
    let mut room = bar.intersect(ui.clip_rect()).shrink2(vec2(INSET, 0.0));
    // The end's value comes first, since the bar before shows the start's.
    for end in [1, 0].into_iter().take(if keyframe == 1 { 2 } else { 1 }) {
        if room.width() < 2.0 * INSET {
            break;
        }
        let text = painter.layout_no_wrap(key_values::written(tree, ends[end]), theme::small(), Color32::WHITE);
        let width = text.size().x;
        if width > room.width() {
            break;
        }
        let left = if end == 1 { room.right() - width } else { room.left() };
        painter.galley(pos2(left, room.center().y - text.size().y / 2.0), text, Color32::WHITE);
        room = if end == 1 { room.with_max_x(left - INSET) } else { room.with_min_x(left + width + INSET) };
    }
    let is_hold = ends[0].value.numbers.is_some() && ends[0].value.numbers == ends[1].value.numbers;
    if let Some(timing) = ends[1].timing.filter(|_| room.width() > INSET && !is_hold) {
        let sketch = Rect::from_center_size(room.center(), vec2(room.width().min(60.0), room.height() - 8.0));
        easing::paint_curve(painter, sketch, timing, Color32::from_white_alpha(120));
    }
}
