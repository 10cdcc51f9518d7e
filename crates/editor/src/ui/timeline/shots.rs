//! The strip of shots.

use super::drag::Dragged;
use super::{Named, Timeline, label_within, menu};
use crate::session::Session;
use crate::widgets::{controls, theme, time_field};
use eframe::egui::{
    Button, Color32, CursorIcon, Id, Painter, PointerButton, Rect, Sense, Shape, Stroke, StrokeKind, Ui, vec2,
};
use kinora_film::PlacedShot;
use kinora_lang::{Transition, TransitionKind};

pub(super) const HEIGHT: f32 = 30.0;
/// The length of a transition that has just been chosen, unless half the shot is shorter.
const NEW_TRANSITION_SECONDS: f64 = 0.5;
/// A shot narrower than this has no grips, so that it can still be clicked.
const MIN_GRIPPED_WIDTH: f32 = 14.0;
const FILL: Color32 = Color32::from_rgb(56, 68, 92);
const PLAYING_FILL: Color32 = Color32::from_rgb(70, 92, 134);

impl Timeline {
    pub(super) fn show_shots(&mut self, ui: &mut Ui, lane: Rect, session: &mut Session) {
        let (list, lane) = (session.shots(), lane.shrink(3.0));
        let [first, last] = self.ruler.in_view().map(|seconds| list.timeline.shot_index(list.film.frame_near(seconds)));
        let Some((first, last)) = first.zip(last) else {
            let rect = self.ruler.between(list.film.span(), lane);
            ui.painter().rect_stroke(rect, 4.0, (1.0, theme::RAISED), StrokeKind::Inside);
            label_within(
                ui.painter(),
                rect,
                "One take. Add a shot with +, or cut it at the playhead with Ctrl+K.",
                theme::WEAK,
            );
            let response = controls::area(ui, rect, Id::unique("whole film"), "The whole film", Sense::CLICK);
            response.context_menu(|ui| menu::background_menu(ui, session));
            return;
        };
        let shown = || list.timeline.shots().iter().enumerate().take(last + 1).skip(first);
        for (index, shot) in shown() {
            self.show_shot(ui, lane, index, shot, session);
        }
        // Grips lie over both neighbours, so they come after all shots.
        for (index, shot) in shown() {
            self.show_grips(ui, lane, index, shot);
        }
        for (index, shot) in shown() {
            if let Some(name) = self.rename_field(ui, Named::Shot(index), self.ruler.between(span(shot), lane)) {
                session.rename_shot(index, &name);
            }
        }
    }

    fn show_shot(&mut self, ui: &Ui, lane: Rect, index: usize, shot: &PlacedShot, session: &mut Session) {
        let (rect, name, painter) = (self.ruler.between(span(shot), lane), &shot.shot.name, ui.painter());
        let response =
            controls::area(ui, rect, Id::unique(("shot", index)), &format!("Shot {name}"), Sense::CLICK | Sense::DRAG);
        let rect = rect.shrink2(vec2((rect.width() / 6.0).min(1.0), 0.0));
        painter.rect_filled(rect, 4.0, if session.playing_shot() == Some(index) { PLAYING_FILL } else { FILL });
        let mut free = rect;
        if let Some(transition) = shot.shot.transition {
            free = rect.with_min_x(self.ruler.x_of(shot.start() + transition.seconds).min(rect.right()));
            // A film opens from black, with no shot before that could darken.
            let is_fade_in = index == 0 && transition.kind == TransitionKind::Fade;
            let kind = if is_fade_in { TransitionKind::Dissolve } else { transition.kind };
            paint_transition(painter, rect.with_max_x(free.left()), kind);
        }
        let length = || time_field::format_time(&session.shot_film(Some(index)), shot.seconds());
        let label = label_within(painter, if free.width() > 50.0 { free } else { rect }, name, theme::TEXT);
        if label.is_positive() && rect.right() - label.right() > 48.0 {
            label_within(painter, rect.with_min_x(label.right()), &length(), theme::TEXT.gamma_multiply(0.7));
        }
        if self.chosen_shot == Some(index) {
            painter.rect_stroke(rect, 4.0, (1.5, theme::SELECTED), StrokeKind::Inside);
        }
        let response = response.on_hover_ui(|ui| _ = ui.label(format!("{name}, {}", length())));
        if response.double_clicked() {
            self.start_renaming(Named::Shot(index), name);
        } else if response.clicked() {
            session.select(None);
            session.show_shot(Some(index));
            (session.key, self.chosen_shot) = (None, Some(index));
        } else if response.drag_started_by(PointerButton::Primary) {
            self.start_drag(ui, Dragged::Shot(index));
        }
        menu::with_fields(&response, |ui| self.shot_menu(ui, index, shot, session));
    }

    fn show_grips(&mut self, ui: &Ui, lane: Rect, index: usize, shot: &PlacedShot) {
        if self.ruler.between(span(shot), lane).width() < MIN_GRIPPED_WIDTH {
            return;
        }
        let (name, [start, end]) = (&shot.shot.name, span(shot));
        let mut grip = |seconds: f64, lane: Rect, name: String, what: Dragged| {
            let rect = self.ruler.between([seconds; 2], lane).expand2(vec2(4.0, 0.0));
            let response = controls::area(ui, rect, Id::unique(&name), &name, Sense::DRAG);
            if response.hovered() || response.dragged() {
                ui.painter().vline(rect.center().x, lane.y_range(), (3.0, theme::SELECTED));
            }
            if response.on_hover_cursor(CursorIcon::ResizeHorizontal).drag_started_by(PointerButton::Primary) {
                self.start_drag(ui, what);
            }
        };
        grip(end, lane, format!("End of shot {name}"), Dragged::Cut(index, end));
        if let Some(Transition { kind, seconds }) = shot.shot.transition {
            let (end, upper) = (start + seconds, lane.with_max_y(lane.center().y + 3.0));
            grip(end, upper, format!("End of the transition into {name}"), Dragged::Transition(index, kind, end));
        }
    }

    fn shot_menu(&mut self, ui: &mut Ui, index: usize, shot: &PlacedShot, session: &mut Session) {
        let (transition, rate) = (shot.shot.transition, session.film().frame_rate);
        if let Some(seconds) = menu::time_row(ui, session, "Length", "Length of the shot", shot.seconds()) {
            session.trim_shot(index, (seconds * rate).round() as u32);
        }
        ui.separator();
        let kinds = [None].into_iter().chain(TransitionKind::ALL.map(Some));
        for (kind, name) in kinds.zip(["Cut", "Dissolve", "Fade through black", "Wipe"]) {
            if ui.radio(transition.map(|it| it.kind) == kind, name).clicked() {
                let seconds = transition.map_or(NEW_TRANSITION_SECONDS.min(shot.seconds() / 2.0), |it| it.seconds);
                session.set_transition(index, kind.map(|kind| Transition { kind, seconds }));
                ui.close();
            }
        }
        if let Some(Transition { kind, seconds }) = transition
            && let Some(seconds) = menu::time_row(ui, session, "Over", "Length of the transition", seconds)
        {
            session.set_transition(index, Some(Transition { kind, seconds }));
        }
        ui.separator();
        if menu::item(ui, "Rename shot") {
            self.start_renaming(Named::Shot(index), &shot.shot.name);
        }
        if ui.add_enabled(session.playing_shot() == Some(index), Button::new("Split at the playhead")).clicked() {
            session.split_shot();
            ui.close();
        }
        if menu::item(ui, "Add a shot after") {
            session.add_shot(Some(index));
        }
        if menu::item(ui, "Duplicate shot") {
            session.duplicate_shot(index);
        }
        if menu::item(ui, "Delete shot") {
            session.delete_shot(index);
        }
    }
}

fn span(shot: &PlacedShot) -> [f64; 2] {
    [shot.start(), shot.start() + shot.seconds()]
}

/// Shades the share of the picture that the shot does not have yet.
fn paint_transition(painter: &Painter, rect: Rect, kind: TransitionKind) {
    let (shade, line) = (Color32::from_black_alpha(110), Stroke::new(1.0, theme::TEXT.gamma_multiply(0.7)));
    let (corners, edge) = match kind {
        TransitionKind::Fade => {
            let dip = vec![rect.left_top(), rect.center_bottom(), rect.right_top()];
            (dip.clone(), dip)
        }
        TransitionKind::Dissolve => {
            (vec![rect.left_top(), rect.right_top(), rect.left_bottom()], vec![rect.left_bottom(), rect.right_top()])
        }
        TransitionKind::Wipe => {
            let arrow = vec![rect.left_top(), rect.right_center(), rect.left_bottom()];
            (arrow.clone(), arrow)
        }
    };
    painter.extend([Shape::convex_polygon(corners, shade, Stroke::NONE), Shape::line(edge, line)]);
}
