//! The plotter's way to fill: parallel lines.

use crate::budget::{MAX_POINTS, MAX_TOTAL_POINTS};
use crate::plane::{direction, sides};
use crate::{Cap, DrawError, Drawing, Moment, Outline, Part, Stroke};
use glam::DVec2;

/// A finer hatch is widened to this many lines.
const MAX_LINES: f64 = 4000.0;

impl Drawing {
    /// Replaces each fill by lines.
    pub(crate) fn hatch(&mut self, gap: f64, degrees: f64, moment: &Moment) -> Result<(), DrawError> {
        if self.flat_point_count(moment.tolerance) > MAX_TOTAL_POINTS {
            return Err(DrawError::TooLarge);
        }
        let mut points_left = (MAX_POINTS / moment.repeats) as usize;
        for part in std::mem::take(&mut self.parts) {
            if part.fill.is_some() {
                let lines = part.hatched(gap, degrees, moment.tolerance, points_left).ok_or(DrawError::HatchTooFine)?;
                points_left -= 2 * lines.outlines.len();
                self.parts.push(lines);
            }
            if part.stroke.is_some() {
                self.parts.push(Part { fill: None, ..part });
            }
        }
        Ok(())
    }
}

impl Part {
    /// The filled area as lines `gap` apart and half as wide, stroked with the fill's paint. At 0 degrees they are level.
    /// `None` if they would cross the outlines more than `most_points` times.
    pub fn hatched(&self, gap: f64, degrees: f64, tolerance: f64, most_points: usize) -> Option<Self> {
        let (along, bounds) = (direction(degrees.to_radians()), self.bounds());
        let (centre, gap) = (bounds.centre(), gap.abs().max(bounds.size().length() / MAX_LINES));
        let mut crossings = Vec::new();
        for outline in self.outlines.iter().filter(|_| gap > 0.0 && (gap + degrees).is_finite()) {
            // Measured along the lines, and across them in gaps.
            let mut points = Vec::new();
            outline.trace(tolerance, |at| {
                points.push(DVec2::new(along.dot(at - centre), along.perp_dot(at - centre) / gap))
            });
            for (start, end) in sides(&points) {
                let [first, last] = [start.y, end.y].map(|y| y.clamp(-MAX_LINES, MAX_LINES).ceil() as i32);
                crossings.extend((first.min(last)..first.max(last)).map(|line| {
                    let share = (f64::from(line) - start.y) / (end.y - start.y);
                    (line, start.x + (end.x - start.x) * share, (last - first).signum())
                }));
                if crossings.len() > most_points {
                    return None;
                }
            }
        }
        crossings.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let (mut lines, mut winding, mut entry) = (Vec::new(), 0, centre);
        for (line, distance, turn) in crossings {
            let place = centre + along * distance + along.perp() * gap * f64::from(line);
            match (self.rule.fills(winding), self.rule.fills(winding + turn)) {
                (false, true) => entry = place,
                (true, false) => lines.push(Outline::line(vec![entry, place])),
                _ => {}
            }
            winding += turn;
        }
        let stroke = self.fill.clone().map(|paint| Stroke { cap: Cap::Butt, ..Stroke::round(paint, gap / 2.0) });
        Some(Self { fill: None, stroke, ..self.with_outlines(lines) })
    }
}
