//! The area that a stroke covers.

use crate::budget::MAX_POINTS;
use crate::{Cap, Join, Outline, Stroke};
use glam::DVec2;

/// A round join or cap is halved at most this often.
pub(crate) const MAX_HALVINGS: u32 = 7;

impl Stroke {
    /// The edge of the strokes of some outlines, as polygons that cross nothing. `None` if they are too complex.
    pub fn edge(&self, outlines: &[Outline], tolerance: f64) -> Option<Vec<Outline>> {
        let afford = |work: f64| if work <= MAX_POINTS { Ok(()) } else { Err(crate::DrawError::TooLarge) };
        afford(outlines.iter().map(|outline| self.rim_point_count(outline, tolerance)).sum()).ok()?;
        let rims: Vec<_> = outlines.iter().flat_map(|outline| self.area(outline, tolerance)).collect();
        crate::effects::boundary(crate::FIELD, &afford, rims, |winding| winding != 0).ok()
    }

    /// Polygons that cover the stroke of `outline` when filled by the non-zero rule.
    pub fn area(&self, outline: &Outline, tolerance: f64) -> Vec<Outline> {
        let (mut points, radius) = (Vec::with_capacity(outline.points.len()), self.width / 2.0);
        outline.trace(tolerance, |point| points.push(point));
        let is_same = |a: DVec2, b: DVec2| a.distance_squared(b) < tolerance * tolerance * 1e-6;
        points.dedup_by(|a, b| is_same(*a, *b));
        if outline.closed && points.len() > 1 && is_same(points[0], points[points.len() - 1]) {
            points.pop();
        }
        // A closed outline with no size is one that an inbetween has shrunk away.
        if radius <= 0.0 || radius.is_nan() || points.len() <= usize::from(outline.closed && outline.points.len() > 1) {
            return Vec::new();
        }
        let mut pen = Pen { stroke: self, radius, tolerance, rim: Vec::with_capacity(points.len() * 2 + 8) };
        let mut rims = Vec::new();
        for backwards in [false, true] {
            match points[..] {
                [point] => pen.cap(point, if backwards { DVec2::NEG_X } else { DVec2::X }),
                _ if outline.closed => {
                    let count = points.len();
                    (0..count).for_each(|i| pen.join([i, i + 1, i + 2].map(|i| points[i % count])));
                    rims.push(Outline::polygon(std::mem::take(&mut pen.rim)));
                }
                [.., before, last] => {
                    points.array_windows().for_each(|corner| pen.join(*corner));
                    pen.cap(last, (last - before).normalize());
                }
                [] => {}
            }
            points.reverse();
        }
        if !pen.rim.is_empty() {
            rims.push(Outline::polygon(pen.rim));
        }
        rims
    }
}

/// Draws the right-hand rim of a line.
struct Pen<'a> {
    stroke: &'a Stroke,
    radius: f64,
    tolerance: f64,
    rim: Vec<DVec2>,
}

impl Pen<'_> {
    fn join(&mut self, [before, corner, after]: [DVec2; 3]) {
        let (into, onward) = (corner - before, after - corner);
        let (shorter, radius) = (into.length().min(onward.length()), self.radius);
        let (first, second) = (-into.normalize().perp(), -onward.normalize().perp());
        let (cosine, sine) = (first.dot(second), first.perp_dot(second));
        let mitre = (first + second) * radius / (1.0 + cosine);
        let is_inside = sine < 0.0;
        let is_mitred = match self.stroke.join {
            _ if is_inside => radius * -sine < shorter * (1.0 + cosine) / 2.0,
            _ if mitre.length() - radius < self.tolerance => true,
            Join::Mitre(limit) => mitre.length() <= limit * radius,
            Join::Round | Join::Bevel => false,
        };
        if is_mitred {
            return self.rim.push(corner + mitre);
        }
        self.rim.push(corner + first * radius);
        if is_inside {
            self.rim.push(corner);
        } else if self.stroke.join == Join::Round {
            self.arc(corner, first, second, MAX_HALVINGS);
        }
        self.rim.push(corner + second * radius);
    }

    fn cap(&mut self, end: DVec2, heading: DVec2) {
        let right = -heading.perp();
        let tip = if self.stroke.cap == Cap::Square { end + heading * self.radius } else { end };
        self.rim.push(tip + right * self.radius);
        if self.stroke.cap == Cap::Round {
            self.arc(end, right, -right, MAX_HALVINGS);
        }
        self.rim.push(tip - right * self.radius);
    }

    /// Adds the points that lie anticlockwise between two directions.
    fn arc(&mut self, centre: DVec2, from: DVec2, to: DVec2, halvings: u32) {
        let middle = (from - to).perp().normalize_or(from);
        if halvings > 0 && self.radius * (1.0 - middle.dot(from)) > self.tolerance {
            self.arc(centre, from, middle, halvings - 1);
            self.rim.push(centre + middle * self.radius);
            self.arc(centre, middle, to, halvings - 1);
        }
    }
}
