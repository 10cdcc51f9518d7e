//! The time axis that the timeline and the curves share. Its times are the movie's, in seconds.

use crate::preview::Film;
use crate::rounding::round_number;
use crate::session::{Row, Session};
use crate::widgets::{controls, theme};
use eframe::egui::{Align2, Color32, CursorIcon, Id, Painter, PointerButton, Rect, Sense, Ui, pos2, vec2};
use kinora_syntax::{Track, format_numbers};

pub const HEIGHT: f32 = 26.0;
const MARGIN: f32 = 20.0;
/// A time this near to the playhead would be partly hidden by its tag, and is left out.
const TAG_REACH: f32 = 30.0;
/// A track with so many keyframes is thinned out.
const CROWDED: usize = 200;
/// A thinned track shows one keyframe in so many screen points.
const KEYFRAME_SPACING: f32 = 3.0;
/// Markers, beats and cuts attract what is dragged to within so many screen points of them.
const SNAP_REACH: f64 = 7.0;
/// Zooming in stops when so many frames are in view.
const MIN_FRAMES_SHOWN: f64 = 4.0;
const PLAYHEAD: Color32 = Color32::from_rgb(88, 144, 232);

pub struct Ruler {
    /// The area of the ruler and all below it.
    pub rect: Rect,
    /// The times at the two margins.
    shown: [f64; 2],
    /// Whether the view keeps to the whole film as its length changes.
    pub is_fitted: bool,
    /// The frame that was last brought into view.
    followed: u32,
}

impl Default for Ruler {
    fn default() -> Self {
        Self { rect: Rect::ZERO, shown: [0.0, 1.0], is_fitted: true, followed: 1 }
    }
}

impl Ruler {
    fn seconds_per_point(&self) -> f64 {
        (self.shown[1] - self.shown[0]) / f64::from((self.rect.width() - 2.0 * MARGIN).max(1.0))
    }

    /// Returns the seconds within which something snaps.
    pub fn snap_reach(&self) -> f64 {
        SNAP_REACH * self.seconds_per_point()
    }

    pub fn x_of(&self, seconds: f64) -> f32 {
        self.rect.left() + MARGIN + ((seconds - self.shown[0]) / self.seconds_per_point()).clamp(-1e6, 1e6) as f32
    }

    pub fn seconds_at(&self, x: f32) -> f64 {
        self.shown[0] + f64::from(x - self.rect.left() - MARGIN) * self.seconds_per_point()
    }

    /// Returns the times at the left and the right edge.
    pub fn in_view(&self) -> [f64; 2] {
        [self.rect.left(), self.rect.right()].map(|x| self.seconds_at(x))
    }

    /// Returns the part of a lane that lies between two times.
    pub fn between(&self, [start, end]: [f64; 2], lane: Rect) -> Rect {
        Rect::from_x_y_ranges(self.x_of(start)..=self.x_of(end), lane.y_range())
    }

    /// Lists the keyframes that are worth drawing: those of the active key, and those in view unless they crowd.
    pub fn visible_keyframes(&self, track: &Track, row: &Row, session: &Session) -> Vec<usize> {
        let (film, mut before, mut drawn) = (session.shot_film(row.shot), f32::NEG_INFINITY, f32::NEG_INFINITY);
        let is_distinct = |&keyframe: &usize| {
            let Some(time) = track.keyframes[keyframe].time.float() else { return false };
            let x = self.x_of(film.seconds_at(time));
            let start = std::mem::replace(&mut before, x);
            let is_in_view = start.min(x) <= self.rect.right() && start.max(x) >= self.rect.left() - MARGIN;
            let is_apart = is_in_view && ((x - drawn).abs() >= KEYFRAME_SPACING || track.keyframes.len() < CROWDED);
            drawn = if is_apart { x } else { drawn };
            is_apart || [keyframe, keyframe + 1].iter().any(|&keyframe| session.key == Some(row.key(keyframe)))
        };
        (0..track.keyframes.len()).filter(is_distinct).collect()
    }

    /// Draws the ruler and the grid. A drag on the ruler scrubs, and with Shift it snaps.
    pub fn show(&mut self, ui: &Ui, rect: Rect, session: &mut Session) {
        let (film, painter) = (session.film(), ui.painter_at(rect));
        self.rect = rect;
        self.zoom(ui, &film);
        // The scale holds still under a drag that changes the film's length.
        if !ui.input(|input| input.pointer.primary_down()) {
            self.keep_in_view(&film, session.frame);
        }
        let strip = rect.with_max_y(rect.top() + HEIGHT);
        let response = controls::area(ui, strip, Id::unique("ruler"), "Time ruler", Sense::CLICK | Sense::DRAG)
            .on_hover_cursor(CursorIcon::ResizeHorizontal);
        let scrubs = response.clicked() || response.dragged_by(PointerButton::Primary);
        if let Some(seconds) = response.interact_pointer_pos().filter(|_| scrubs).map(|at| self.seconds_at(at.x)) {
            let snapped = session.cue_near(seconds, self.snap_reach(), |_, _| true);
            session.go_to(film.frame_near(snapped.filter(|_| ui.input(|it| it.modifiers.shift)).unwrap_or(seconds)));
        }
        painter.rect_filled(rect, 0.0, theme::BACKGROUND);
        painter.rect_filled(self.between(film.span(), rect), 0.0, theme::HEADER);
        painter.rect_filled(strip, 0.0, theme::PANEL);
        let step = round_number(90.0 * self.seconds_per_point());
        let [first, last] = self.in_view().map(|seconds| (seconds / step) as i64);
        for seconds in (first.max(0)..=last).map(|tick| tick as f64 * step) {
            let (x, label) = (self.x_of(seconds), format!("{} s", format_numbers(&[seconds])));
            painter.vline(x, strip.bottom() - 5.0..=rect.bottom(), (1.0, theme::LINE));
            if (x - self.x_of(session.seconds())).abs() > TAG_REACH {
                painter.text(pos2(x, strip.top() + 11.0), Align2::CENTER_CENTER, label, theme::small(), theme::WEAK);
            }
        }
        for run in session.status.ready.chunk_by(|a, b| a + 1 == *b) {
            let frames = [run[0], run[run.len() - 1] + 1];
            let [from, to] = if run[0] == 0 { film.span() } else { frames.map(|frame| film.seconds_of(frame)) };
            painter.hline(self.x_of(from)..=self.x_of(to), strip.bottom() - 1.0, (2.0, theme::READY));
        }
        if let Some(start) = session.recording_start() {
            let [from, to] = [start, session.frame].map(|frame| self.x_of(film.seconds_of(frame)));
            painter.hline(from.min(to)..=from.max(to), strip.bottom() - 4.0, (2.0, theme::ERROR));
            painter.circle_filled(pos2(from, strip.bottom() - 4.0), 3.0, theme::ERROR);
        }
    }

    /// Ctrl and the wheel zoom about the pointer; a sideways scroll or a middle drag pans.
    fn zoom(&mut self, ui: &Ui, film: &Film) {
        let Some(at) = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(self.rect)) else { return };
        let (zoom, pan) = ui.input(|input| {
            let dragged = if input.pointer.middle_down() { input.pointer.delta().x } else { 0.0 };
            (input.zoom_delta(), input.smooth_scroll_delta.x + dragged)
        });
        if (zoom, pan) != (1.0, 0.0) {
            let (held, old, length) = (self.seconds_at(at.x), self.shown[1] - self.shown[0], film.span()[1]);
            let span = (old / f64::from(zoom)).max(MIN_FRAMES_SHOWN / film.frame_rate).min(length);
            let start = held - (held - self.shown[0]) * span / old - f64::from(pan) * self.seconds_per_point();
            self.shown = [0.0, span].map(|offset| start.clamp(0.0, length - span) + offset);
            self.is_fitted = span == length;
        }
    }

    /// Keeps the view within the film, and turns the page when the playhead leaves it.
    fn keep_in_view(&mut self, film: &Film, frame: u32) {
        let (length, now, [start, end]) = (film.span()[1], film.seconds_of(frame), self.shown);
        let has_left = std::mem::replace(&mut self.followed, frame) != frame && !(start..=end).contains(&now);
        let span = if self.is_fitted { length } else { (end - start).min(length) };
        let start = if has_left { now - 0.1 * span } else { start };
        self.shown = [0.0, span].map(|offset| start.clamp(0.0, length - span) + offset);
    }

    pub fn paint_playhead(&self, painter: &Painter, session: &Session) {
        let (x, painter) = (self.x_of(session.seconds()), painter.with_clip_rect(self.rect));
        painter.vline(x, self.rect.top() + 10.0..=self.rect.bottom(), (2.0, PLAYHEAD));
        let number = session.frame.to_string();
        let width = (7.0 * number.len() as f32 + 10.0).max(32.0);
        let tag = Rect::from_center_size(pos2(x, self.rect.top() + 11.0), vec2(width, 18.0));
        painter.rect_filled(tag, 4.0, PLAYHEAD);
        painter.text(tag.center(), Align2::CENTER_CENTER, number, theme::small(), Color32::WHITE);
    }
}
