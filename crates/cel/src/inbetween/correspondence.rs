//! Which place on one outline goes to which on another.

use super::polyline::{Polyline, equalise};
use super::{Equalise, Matching};
use crate::Outline;
use crate::plane::mean;
use glam::DVec2;

/// Outlines are compared at so many even steps, however many points they have.
const SAMPLES: usize = 256;
/// Going corner to corner is preferred to even spacing unless it means this much more squared travel.
const CORNER_ALLOWANCE: f64 = 1.5;
/// Polygons with so few corners get that allowance so many times over. Both are heuristics, not fitted to data.
const FEW_CORNERS: usize = 12;
const FEW_CORNERS_ALLOWANCE: f64 = 4.0;
/// These break ties between the turns of a symmetric shape. The second is over twice the first, so it wins.
const SMALL_TURN_BONUS: f64 = 0.01;
const AS_DRAWN_BONUS: f64 = 0.025;

/// An outline, and whether its start is a matter of choice.
pub(super) type Side<'a> = (&'a Outline, bool);

pub(super) struct Correspondence {
    /// Whether the second outline is walked backwards.
    backwards: bool,
    /// Shares of the two lengths that meet, from start to end.
    anchors: Vec<[f64; 2]>,
    /// The second outline's point that the first one's start goes to, if all go point to point.
    shift: Option<usize>,
}

/// The sum of conj(a) b over pairs, as a complex number: largest in x for least travel, and turned by the best rotation.
pub(super) fn agreement(pairs: impl Iterator<Item = (DVec2, DVec2)>) -> DVec2 {
    pairs.map(|(a, b)| DVec2::new(a.dot(b), a.perp_dot(b))).sum()
}

fn centred(mut points: Vec<DVec2>) -> Vec<DVec2> {
    let centre = mean(&points);
    points.iter_mut().for_each(|point| *point -= centre);
    points
}

fn samples(polyline: &Polyline) -> Vec<DVec2> {
    centred((0..SAMPLES).map(|i| polyline.at((i as f64 + 0.5) / SAMPLES as f64)).collect())
}

/// The mean squared travel of centred points, after the best rotation if `arc`.
fn travel(a: &[DVec2], b: &[DVec2], arc: bool) -> f64 {
    let fit = agreement(a.iter().copied().zip(b.iter().copied()));
    let spread: f64 = a.iter().chain(b).map(|point| point.length_squared()).sum();
    (spread - 2.0 * if arc { fit.length() } else { fit.x }) / a.len() as f64
}

impl Correspondence {
    pub fn find([(a, a_loops), (b, b_loops)]: [Side; 2], pins: &[[DVec2; 2]], matching: &Matching) -> Self {
        // Not the picture's tolerance, so that a preview is matched like the film.
        let fine = |outline: &Outline| outline.bounds().size().max_element() * 1e-4;
        let first = Polyline::of(a, a_loops, false, fine(a));
        let seconds = [false, true].map(|backwards| Polyline::of(b, b_loops, backwards, fine(b)));
        let (these, those) = (samples(&first), seconds.each_ref().map(samples));
        let score = |(backwards, step): (bool, usize)| {
            let (early, late) = those[usize::from(backwards)].split_at(step);
            let (head, tail) = these.split_at(late.len());
            let fit: DVec2 = [(head, late), (tail, early)]
                .map(|(a, b)| agreement(a.iter().copied().zip(b.iter().copied())))
                .iter()
                .sum();
            // Of two turns that fit alike the smaller wins, unless the other is how they were drawn.
            let fit = if matching.arc { fit.length() + SMALL_TURN_BONUS * fit.x } else { fit.x };
            let favour = if matching.arc { AS_DRAWN_BONUS } else { 1e-9 };
            if (backwards, step) == (false, 0) { fit + fit.abs() * favour } else { fit }
        };
        let (ways, steps) = if matching.search { (2, if a_loops || b_loops { SAMPLES } else { 1 }) } else { (1, 1) };
        let choices = (0..ways).flat_map(|way| (0..steps).map(move |step| (way == 1, step)));
        let best = choices.map(|choice| (score(choice), choice)).max_by(|a, b| a.0.total_cmp(&b.0));
        let (backwards, step) = best.unwrap_or_default().1;

        let snapped = |polyline: &Polyline, share: f64| {
            let corner = polyline.corner_near(share);
            let by_points = matches!(matching.equalise, Equalise::Pad | Equalise::Split);
            if by_points || (corner - share).abs() < 1.0 / SAMPLES as f64 { corner } else { share }
        };
        let pinned = |backwards: bool| {
            let on = |polyline: &Polyline, pin: DVec2| snapped(polyline, polyline.nearest(pin).0);
            let shares = pins.iter().map(|&[from, to]| [on(&first, from), on(&seconds[usize::from(backwards)], to)]);
            in_order(shares.collect(), a_loops && b_loops)
        };
        if !pins.is_empty() {
            let (anchors, others) = (pinned(backwards), pinned(!backwards));
            let (backwards, anchors) =
                if others.len() > anchors.len() { (!backwards, others) } else { (backwards, anchors) };
            return Self { backwards, anchors, shift: None };
        }
        let (second, offset) = (&seconds[usize::from(backwards)], step as f64 / SAMPLES as f64);
        let start = if b_loops { [0.0, snapped(second, offset)] } else { [snapped(&first, 1.0 - offset), 0.0] };
        let start = start.map(f64::fract);
        let mut correspondence = Self { backwards, anchors: vec![start, start.map(|share| share + 1.0)], shift: None };

        let count = a.points.len();
        if matching.equalise == Equalise::Best
            && count > 0
            && (count, a.closed, a_loops) == (b.points.len(), b.closed, b_loops)
            && a.closed == a_loops
        {
            let mut turned = those[usize::from(backwards)].clone();
            turned.rotate_left(step);
            let (own, target) = (centred(a.points.clone()), second.at(offset));
            let nearest = (0..count)
                .min_by(|&i, &j| b.points[i].distance(target).total_cmp(&b.points[j].distance(target)))
                .unwrap_or(0);
            let shifts = [0, 1, count - 1].map(|aside| (nearest + aside) % count);
            let costs = shifts[..if steps > 1 { 3 } else { 1 }]
                .iter()
                .map(|&shift| (travel(&own, &centred(b.restarted(shift, backwards).points), matching.arc), shift));
            // The slack takes in shapes that are alike but for a stretch, whose corners travel more than their sides.
            let slack = travel(&these, &turned, matching.arc)
                * CORNER_ALLOWANCE
                * if count <= FEW_CORNERS { FEW_CORNERS_ALLOWANCE } else { 1.0 }
                + fine(a) * fine(a);
            correspondence.shift =
                costs.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 <= slack).map(|best| best.1);
        }
        correspondence
    }

    pub fn is_point_to_point(&self) -> bool {
        self.shift.is_some()
    }

    /// The two outlines with equally many points and handles.
    pub fn apply(&self, [(a, a_loops), (b, b_loops)]: [Side; 2], way: Equalise, tolerance: f64) -> [Outline; 2] {
        if let Some(shift) = self.shift.filter(|&shift| a.points.len() == b.points.len() && shift < a.points.len()) {
            let mut pair = [a.clone(), b.restarted(shift, self.backwards)];
            if pair.iter().any(|outline| !outline.handles.is_empty()) {
                for outline in &mut pair {
                    outline.handles = outline.all_handles().map(Some).collect();
                }
            }
            return pair;
        }
        let polylines =
            [Polyline::of(a, a_loops, false, tolerance), Polyline::of(b, b_loops, self.backwards, tolerance)];
        let mut lines = [Vec::new(), Vec::new()];
        for [from, to] in self.anchors.array_windows() {
            let sections = equalise([0, 1].map(|side| polylines[side].section(from[side], to[side])), way);
            for (line, section) in lines.iter_mut().zip(sections) {
                line.pop();
                line.extend(section);
            }
        }
        let closed = a_loops && b_loops;
        lines.map(|mut points| {
            points.truncate(points.len() - usize::from(closed));
            Outline { points, handles: Vec::new(), closed }
        })
    }
}

/// Anchors through as many of the pins as run the same way on both outlines.
fn in_order(mut pins: Vec<[f64; 2]>, is_loop: bool) -> Vec<[f64; 2]> {
    let start = if is_loop { pins[0].map(f64::fract) } else { [0.0; 2] };
    for pin in &mut pins {
        *pin = [0, 1].map(|side| if pin[side] < start[side] { pin[side] + 1.0 } else { pin[side] });
    }
    pins.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let mut anchors = vec![start];
    for pin in pins.into_iter().chain([start.map(|share| share + 1.0)]) {
        if pin[1] >= anchors[anchors.len() - 1][1] {
            anchors.push(pin);
        }
    }
    anchors
}

impl Outline {
    /// The same line from another of its points, or from its other end if it is open and `backwards`.
    pub(crate) fn restarted(&self, start: usize, backwards: bool) -> Self {
        let mut outline = self.clone();
        if self.closed && !self.points.is_empty() {
            outline.points.rotate_left((start + usize::from(backwards)) % self.points.len());
            outline.handles.rotate_left(start.min(self.handles.len()));
        }
        if backwards {
            outline.points.reverse();
            outline.handles.reverse();
            outline.handles.iter_mut().flatten().for_each(|handles| handles.reverse());
        }
        outline
    }
}
