//! One track's values over time. Its keyframes can be dragged, and the selected key has Bézier handles.

use super::key_values;
use super::ruler::Ruler;
use crate::rounding::round_number;
use crate::session::{KeyId, Row, Session};
use crate::widgets::canvas::handle;
use crate::widgets::theme;
use eframe::egui::{Align2, Color32, Id, Pos2, Rect, Ui, pos2, vec2};
use kinora_motion::Timing;
use kinora_syntax::{Track, format_numbers};

/// Curves are sampled in steps of so many screen points.
const STEP: f32 = 2.0;
/// The height of the band that shows a track of colours.
const COLOUR_BAND: f32 = 8.0;

#[derive(Default)]
pub struct Curves {
    /// The values at the bottom and the top. They hold still during a drag.
    range: [f64; 2],
    rect: Option<Rect>,
}

impl Curves {
    fn inner(&self) -> Rect {
        self.rect.unwrap_or(Rect::ZERO).shrink(18.0)
    }

    fn per_point(&self) -> f64 {
        (self.range[1] - self.range[0]) / f64::from(self.inner().height().max(1.0))
    }

    fn y_of(&self, value: f64) -> f32 {
        self.inner().bottom() - ((value - self.range[0]) / self.per_point()).clamp(-1e5, 1e5) as f32
    }

    fn value_at(&self, y: f32) -> f64 {
        self.range[0] + f64::from(self.inner().bottom() - y) * self.per_point()
    }

    /// Draws a track's curves, or returns `None` if it is not all plain numbers.
    pub fn show(&mut self, ui: &Ui, rect: Rect, ruler: &Ruler, row: &Row, session: &mut Session) -> Option<()> {
        let source = session.document.source(row.file).clone();
        let track = source.tree.tracks().get(row.track)?;
        let film = session.shot_film(row.shot);
        let xs = (0..=(rect.width() / STEP) as usize).map(|step| rect.left() + STEP * step as f32);
        let clocks: Vec<f64> = xs.clone().map(|x| film.clock_at_seconds(ruler.seconds_at(x))).collect();
        let samples: Vec<_> = xs.zip(track.values_at(&clocks)?).collect();
        let size = samples[0].1.len();
        let shown = ruler.visible_keyframes(track, row, session).into_iter();
        let values: Vec<_> = shown
            .map(|keyframe| Some((keyframe, track.keyframes[keyframe].value.components(size)?)))
            .collect::<Option<_>>()?;
        self.rect = Some(rect);
        if !ui.input(|input| input.pointer.any_down()) || self.range[0] == self.range[1] {
            let all = samples
                .iter()
                .flat_map(|(_, value)| value)
                .chain(values.iter().flat_map(|(_, value)| value))
                .filter(|it| it.is_finite());
            let [low, high] = all.fold([f64::MAX, f64::MIN], |[low, high], &value| [low.min(value), high.max(value)]);
            self.range = if high - low > 1e-6 { [low, high] } else { [low - 1.0, high + 1.0] };
        }
        self.grid(ui, rect);
        for (x, value) in samples.iter().filter(|_| row.is_colour) {
            let band = Rect::from_min_size(pos2(*x, rect.bottom() - COLOUR_BAND), vec2(STEP + 1.0, COLOUR_BAND));
            ui.painter().rect_filled(band, 0.0, key_values::colour(&source.tree, track, value)?);
        }
        // Parts that never change go underneath, since they often lie on the others' ends.
        let mut parts: Vec<usize> = (0..size).collect();
        parts.sort_by_key(|&part| samples.iter().any(|(_, value)| value[part] != samples[0].1[part]));
        for part in parts {
            let colour = theme::AXES.get(part).copied().filter(|_| size > 1).unwrap_or(theme::TEXT);
            let line = samples.iter().map(|(x, value)| pos2(*x, self.y_of(value[part]))).filter(|at| at.is_finite());
            ui.painter().line(line.collect(), (1.6, colour));
            for &(keyframe, ref value) in &values {
                let at =
                    pos2(ruler.x_of(film.seconds_at(track.keyframes[keyframe].time.float()?)), self.y_of(value[part]));
                let (key, name) =
                    (row.key(keyframe.max(1)), format!("Stop {} {}", keyframe + 1, ["x", "y", "z", "t", "w"][part]));
                let response = handle(ui, Id::unique(("stop", keyframe, part)), &name, at, colour);
                let response = response.on_hover_text(key_values::short(&value[part..=part]));
                if response.clicked() || response.drag_started() {
                    session.select_keys([key]);
                }
                if let Some(to) = response.interact_pointer_pos().filter(|_| response.dragged()) {
                    let (mut value, step) = (value.clone(), round_number(self.per_point()));
                    value[part] = (self.value_at(to.y) / step).round() * step;
                    session.set_key_value(key, keyframe, &value);
                    session.move_keyframe(row.key(keyframe), film.round_seconds(ruler.seconds_at(to.x)));
                }
            }
        }
        if let Some(key) = session.key.filter(|key| row.key(key.keyframe) == *key) {
            self.bezier_handles(ui, ruler, (track, size), key, session);
        }
        paint_readout(ui, rect, &track.value_at(film.clock_of(session.frame))?);
        Some(())
    }

    fn grid(&self, ui: &Ui, rect: Rect) {
        let step = round_number(36.0 * self.per_point());
        let [first, last] = [rect.bottom(), rect.top()].map(|y| (self.value_at(y) / step) as i64);
        for value in (first..=last).take(100).map(|tick| tick as f64 * step) {
            ui.painter().hline(rect.x_range(), self.y_of(value), (1.0, theme::LINE));
            ui.painter().text(
                pos2(rect.right() - 8.0, self.y_of(value)),
                Align2::RIGHT_BOTTOM,
                format_numbers(&[value]),
                theme::small(),
                theme::WEAK,
            );
        }
    }

    /// Draws the key's handles. One easing serves all components, so they sit on the one that changes most.
    fn bezier_handles(
        &self,
        ui: &Ui,
        ruler: &Ruler,
        (track, size): (&Track, usize),
        key: KeyId,
        session: &mut Session,
    ) -> Option<()> {
        let film = session.key_film(key);
        let ([start, end], timing) =
            (session.key_times(key)?.map(|time| film.seconds_at(time)), track.keyframes.get(key.keyframe)?.timing?);
        // A curve that comes back to its start has no Bézier near it.
        (timing.share(1.0, 0.0, 1.0) > 0.5).then_some(())?;
        let (from, to) = (
            track.keyframes[key.keyframe - 1].value.components(size)?,
            track.keyframes[key.keyframe].value.components(size)?,
        );
        let part = (0..from.len()).max_by(|&a, &b| (to[a] - from[a]).abs().total_cmp(&(to[b] - from[b]).abs()))?;
        let (from, change) = (from[part], Some(to[part] - from[part]).filter(|change| *change != 0.0 && end > start)?);
        let place = |[u, share]: [f64; 2]| -> Pos2 {
            pos2(ruler.x_of(start + u * (end - start)), self.y_of(from + share * change))
        };
        let mut handles = timing.easing.handles().unwrap_or_else(|| fitted_handles(timing));
        for (number, anchor) in [[0.0; 2], [1.0; 2]].into_iter().enumerate() {
            let at = place([handles[2 * number], handles[2 * number + 1]]);
            ui.painter().line_segment([place(anchor), at], (1.0, theme::SELECTED));
            let at = ui.clip_rect().shrink(5.0).clamp(at);
            let response = handle(
                ui,
                Id::unique(("bezier", number)),
                &format!("Bézier handle {}", number + 1),
                at,
                Color32::WHITE,
            );
            if let Some(to) = response.interact_pointer_pos().filter(|_| response.dragged()) {
                handles[2 * number] = ((ruler.seconds_at(to.x) - start) / (end - start)).clamp(0.0, 1.0);
                handles[2 * number + 1] = (self.value_at(to.y) - from) / change;
                let numbers = handles.map(|number| format_numbers(&[(number * 100.0).round() / 100.0])).join(", ");
                session.ease_keys(&[key], &format!("cubic-bezier({numbers})"), timing.strength);
            }
        }
        Some(())
    }
}

/// Writes the value at the playhead in the plot's corner, each component in its curve's colour.
fn paint_readout(ui: &Ui, rect: Rect, value: &[f64]) {
    let mut corner = rect.left_top() + vec2(28.0, 3.0);
    for (part, number) in value.iter().enumerate() {
        let colour = theme::AXES.get(part).copied().filter(|_| value.len() > 1).unwrap_or(theme::TEXT);
        let text = key_values::short(&[*number]);
        corner.x = ui.painter().text(corner, Align2::LEFT_TOP, text, theme::small(), colour).right() + 10.0;
    }
}

/// Returns the handles of the cubic that meets another curve at a third and at two thirds of its time.
fn fitted_handles(timing: Timing) -> [f64; 4] {
    let [a, b] = [1.0, 2.0].map(|thirds| 27.0 * timing.share(thirds, 0.0, 3.0) - thirds * thirds * thirds);
    [1.0 / 3.0, (2.0 * a - b) / 18.0, 2.0 / 3.0, (2.0 * b - a) / 18.0]
}
