//! What coarse samples tell of a surface: whether it is closed, which side is out, and how densely to sample it.

use crate::{Axis, Direction, Net};
use kinora_base::{Aabb, DVec2, DVec3};
use std::collections::HashMap;

/// A direction is cut into no more parts than this, unless it has more spans.
const MAX_PARTS: f64 = 1024.0;

/// Whether a surface has an inside, and which side is out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Enclosure {
    /// Whether, in each direction, the two edges meet or both shrink to points.
    pub is_solid: bool,
    /// The factor, 1 or -1, that turns [`Net::normal`] outwards. A sheet faces whoever sees u run right and v run up.
    pub side: f64,
}

/// A curve of the surface across one span.
pub struct SpanCurve {
    /// The curve's point half way across the span.
    pub middle: DVec3,
    /// The curve's approximate length.
    pub length: f64,
    /// About how far it strays from its chord.
    pub bow: f64,
}

impl Axis {
    /// Cuts each span into equal parts.
    pub fn cuts(&self, parts: impl Fn(usize) -> usize) -> Vec<f64> {
        let (breaks, mut cuts) = (self.breaks(), Vec::new());
        for (span, ends) in breaks.windows(2).enumerate() {
            let parts = parts(span);
            cuts.extend((0..parts).map(|part| ends[0].0 + (ends[1].0 - ends[0].0) * part as f64 / parts as f64));
        }
        cuts.push(self.range()[1]);
        cuts
    }

    /// Enough steps across a span to settle its polynomial and show its bending.
    fn steps(&self) -> usize {
        (self.order() - 1).max(2)
    }
}

impl Net {
    fn coarse_cuts(&self) -> [Vec<f64>; 2] {
        self.axes().each_ref().map(|axis| axis.cuts(|_| axis.steps()))
    }

    /// The box around the control points, which holds the surface.
    pub fn hull(&self) -> Aabb {
        Aabb::of_points(self.points().iter().copied())
    }

    /// Finds from coarse samples whether the surface is closed, and its outward side.
    pub fn enclosure(&self) -> Enclosure {
        let grid = self.grid(self.coarse_cuts(), false);
        let ([width, height], hull) = (grid.parameters.each_ref().map(Vec::len), self.hull());
        let meet = |a: usize, b: usize| grid.points[a].distance(grid.points[b]) <= 1e-9 * hull.size().length();
        let [(wraps_u, pinched_u), (wraps_v, pinched_v)] =
            [(width - 1, width, height), (width * (height - 1), 1, width)].map(|(across, step, count)| {
                let edge = (0..count).map(|place| place * step);
                let pinched = edge.clone().all(|at| meet(at, 0) && meet(at + across, across));
                (edge.clone().all(|at| meet(at, at + across)), pinched)
            });
        let cells = (0..height - 1).flat_map(|row| row * width..(row + 1) * width - 1);
        let volume = cells.map(|at| {
            let [a, b, c, d] = [at, at + 1, at + width + 1, at + width].map(|at| grid.points[at] - hull.centre());
            (c - a).cross(d - b).dot(a + b + c + d)
        });
        let side = if (wraps_u || wraps_v) && volume.sum::<f64>() > 0.0 { 1.0 } else { -1.0 };
        Enclosure { is_solid: (wraps_u || pinched_u) && (wraps_v || pinched_v), side }
    }

    /// The parameters of a point on or close to the surface, found by looking ever more closely.
    pub fn nearest(&self, point: DVec3) -> DVec2 {
        let (mut cuts, mut best) = (self.spaced(|_| 16.0), DVec2::ZERO);
        for _ in 0..12 {
            let (grid, width) = (self.grid(cuts, false), |grid: &crate::Grid| grid.parameters[0].len());
            let gap = |at: &usize| grid.points[*at].distance_squared(point);
            let at = (0..grid.points.len()).min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(0);
            let places = [at % width(&grid), at / width(&grid)];
            cuts = [0, 1].map(|way| {
                let (all, place) = (&grid.parameters[way], places[way]);
                let (low, high) = (all[place.saturating_sub(2)], all[(place + 2).min(all.len() - 1)]);
                best[way] = all[place];
                (0..=12).map(|step| low + (high - low) * f64::from(step) / 12.0).collect()
            });
        }
        best
    }

    /// The outward normal at each control point's place. Those that coincide share one, so that seams and poles stay
    /// shut when they move along it.
    pub fn control_normals(&self) -> Vec<DVec3> {
        let places = self.axes().each_ref().map(|axis| (0..axis.count()).map(|control| axis.place(control)).collect());
        let (hull, side) = (self.hull(), self.enclosure().side);
        // The odd offset keeps round coordinates away from the edges of the bins.
        let bin = |point: DVec3| ((point - hull.min) / hull.size().length() * 1e7 + 0.371).as_ivec3();
        let mut sums = HashMap::<_, DVec3>::new();
        for (&point, normal) in self.points().iter().zip(self.grid(places, true).normals) {
            *sums.entry(bin(point)).or_default() += normal * side;
        }
        self.points().iter().map(|&point| sums[&bin(point)].normalize_or_zero()).collect()
    }

    /// Parameters that cut each span into as many `parts` as its most demanding curve asks for. A crease is sampled on both
    /// sides.
    pub fn spaced(&self, parts: impl Fn(&SpanCurve) -> f64) -> [Vec<f64>; 2] {
        let grid = self.grid(self.coarse_cuts(), false);
        let [width, height] = grid.parameters.each_ref().map(Vec::len);
        self.axes().each_ref().map(|axis| {
            let (along, across, lines) =
                if axis.direction() == Direction::U { (1, width, height) } else { (width, 1, width) };
            let (breaks, steps) = (axis.breaks(), axis.steps());
            let need = |span: usize, line: usize| {
                let point = |step: usize| grid.points[line * across + (span * steps + step) * along];
                let length = (0..steps).map(|step| point(step).distance(point(step + 1))).sum();
                let bends = (1..steps).map(|step| (point(step - 1) + point(step + 1) - 2.0 * point(step)).length());
                let bow = bends.fold(0.0, f64::max) * (steps * steps) as f64 / 8.0;
                parts(&SpanCurve { middle: point(steps / 2), length, bow }).min(MAX_PARTS)
            };
            let most_needed = |span| (0..lines).map(|line| need(span, line)).fold(1.0, f64::max);
            let needs: Vec<f64> = (0..breaks.len() - 1).map(most_needed).collect();
            let thinning = (MAX_PARTS / needs.iter().sum::<f64>()).min(1.0);
            let mut cuts = axis.cuts(|span| (needs[span] * thinning).ceil() as usize);
            let creases = breaks.windows(2).take(needs.len() - 1).filter(|ends| ends[1].1 + 1 >= axis.order());
            cuts.extend(creases.map(|ends| ends[1].0 - (ends[1].0 - ends[0].0) * 1e-9));
            cuts.sort_by(f64::total_cmp);
            cuts
        })
    }
}
