//! The time axis that the timeline and the curves share.

use crate::preview::Film;
use crate::rounding::round_number;
use crate::session::{KeyId, Row, Session};
use crate::widgets::{controls, theme};
use eframe::egui::{Align2, Color32, CursorIcon, Painter, PointerButton, Rect, Sense, Ui, pos2, vec2};
use kinora_syntax::{Track, format_numbers};

pub const HEIGHT: f32 = 26.0;
const MARGIN: f32 = 20.0;
/// A track with so many keyframes is thinned out.
const CROWDED: usize = 200;
/// A thinned track shows one keyframe in so many screen points.
const KEYFRAME_SPACING: f32 = 3.0;

pub struct Ruler {
    /// The area of the ruler and all below it.
    pub rect: Rect,
    /// The shares of the film at the two margins.
    shown: [f64; 2],
    /// The film that was shown last.
    film: Film,
}

impl Default for Ruler {
    fn default() -> Self {
        Self { rect: Rect::ZERO, shown: [0.0, 1.0], film: Film::of(Default::default()) }
    }
}

impl Ruler {
    fn share_per_point(&self) -> f64 {
        (self.shown[1] - self.shown[0]) / f64::from((self.rect.width() - 2.0 * MARGIN).max(1.0))
    }

    pub fn x_of(&self, clock: f64) -> f32 {
        self.x_of_share(self.film.share_at(clock))
    }

    fn x_of_share(&self, share: f64) -> f32 {
        self.rect.left() + MARGIN + ((share - self.shown[0]) / self.share_per_point()).clamp(-1e6, 1e6) as f32
    }

    pub fn clock_at(&self, x: f32) -> f64 {
        self.film.clock_at(self.share_at(x))
    }

    fn share_at(&self, x: f32) -> f64 {
        self.shown[0] + f64::from(x - self.rect.left() - MARGIN) * self.share_per_point()
    }

    /// Lists the keyframes that are worth drawing: those of the selected key, and those in view unless they crowd.
    pub fn visible_keyframes(&self, track: &Track, row: &Row, selected: Option<KeyId>) -> Vec<usize> {
        let (mut before, mut drawn) = (f32::NEG_INFINITY, f32::NEG_INFINITY);
        let is_distinct = |&keyframe: &usize| {
            let Some(x) = track.keyframes[keyframe].time.float().map(|time| self.x_of(time)) else { return false };
            let start = std::mem::replace(&mut before, x);
            let is_in_view = start.min(x) <= self.rect.right() && start.max(x) >= self.rect.left() - MARGIN;
            let is_apart = is_in_view && ((x - drawn).abs() >= KEYFRAME_SPACING || track.keyframes.len() < CROWDED);
            drawn = if is_apart { x } else { drawn };
            is_apart || [keyframe, keyframe + 1].iter().any(|&keyframe| selected == Some(row.key(keyframe)))
        };
        (0..track.keyframes.len()).filter(is_distinct).collect()
    }

    /// Draws the ruler and the grid. A drag on it, or on empty space below it, scrubs.
    pub fn show(&mut self, ui: &Ui, rect: Rect, session: &mut Session) {
        (self.rect, self.film) = (rect, session.film());
        self.zoom(ui);
        let (film, painter) = (session.film(), ui.painter_at(rect));
        let strip = rect.with_max_y(rect.top() + HEIGHT);
        let response =
            controls::area(ui, rect, eframe::egui::Id::unique("ruler"), "Time ruler", Sense::CLICK | Sense::DRAG);
        if response.hover_pos().is_some_and(|at| strip.contains(at)) {
            ui.ctx().set_cursor_icon(CursorIcon::ResizeHorizontal);
        }
        if let Some(at) = response
            .interact_pointer_pos()
            .filter(|_| response.clicked() || response.dragged_by(PointerButton::Primary))
        {
            session.go_to(film.frame_at(self.clock_at(at.x)));
        }
        painter.rect_filled(rect, 0.0, theme::BACKGROUND);
        painter.rect_filled(
            Rect::from_x_y_ranges(self.x_of_share(0.0)..=self.x_of_share(1.0), rect.y_range()),
            0.0,
            theme::HEADER,
        );
        painter.rect_filled(strip, 0.0, theme::PANEL);
        let step = round_number(90.0 * self.share_per_point() * film.milliseconds);
        let [first, last] = self.shown.map(|share| (share * film.milliseconds / step) as i64);
        for milliseconds in (first..=last).map(|tick| tick as f64 * step) {
            let x = self.x_of_share(milliseconds / film.milliseconds);
            painter.vline(x, strip.bottom() - 5.0..=rect.bottom(), (1.0, theme::LINE));
            painter.text(
                pos2(x, strip.top() + 11.0),
                Align2::CENTER_CENTER,
                format!("{} s", format_numbers(&[milliseconds / 1e3])),
                theme::small(),
                theme::WEAK,
            );
        }
        for run in session.status.ready.chunk_by(|a, b| a + 1 == *b) {
            let [from, to] =
                if run[0] == 0 { film.ends() } else { [run[0], run[run.len() - 1]].map(|frame| film.clock_of(frame)) };
            painter.hline(self.x_of(from) - 1.0..=self.x_of(to) + 1.0, strip.bottom() - 1.0, (2.0, theme::READY));
        }
    }

    /// Ctrl and the wheel zoom about the pointer; a sideways scroll or a middle drag pans.
    fn zoom(&mut self, ui: &Ui) {
        let Some(at) = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(self.rect)) else { return };
        let (zoom, pan) = ui.input(|input| {
            (
                input.zoom_delta(),
                input.smooth_scroll_delta.x + if input.pointer.middle_down() { input.pointer.delta().x } else { 0.0 },
            )
        });
        let (held, old) = (self.share_at(at.x), self.shown[1] - self.shown[0]);
        let span = (old / f64::from(zoom)).clamp(1e-3, 1.0);
        let start = held - (held - self.shown[0]) * span / old - f64::from(pan) * self.share_per_point();
        self.shown = [0.0, span].map(|offset| start.clamp(0.0, 1.0 - span) + offset);
    }

    pub fn paint_playhead(&self, painter: &Painter, session: &Session) {
        let (x, colour) = (self.x_of(session.clock()), Color32::from_rgb(88, 144, 232));
        let painter = painter.with_clip_rect(self.rect);
        painter.vline(x, self.rect.top() + 10.0..=self.rect.bottom(), (2.0, colour));
        let tag = Rect::from_center_size(pos2(x, self.rect.top() + 11.0), vec2(32.0, 18.0));
        painter.rect_filled(tag, 4.0, colour);
        painter.text(tag.center(), Align2::CENTER_CENTER, session.frame.to_string(), theme::small(), Color32::WHITE);
    }
}
