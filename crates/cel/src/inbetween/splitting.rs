//! Cutting one shape into a piece for each of several others.

use super::elastic::Samples;
use super::polyline::Polyline;
use super::shapes::{Mass, Shape, holds};
use crate::{Outline, Rect, sides};
use glam::DVec2;

/// About how many places on the rim are tried as the ends of a cut.
const SAMPLES: usize = 40;
/// What the length of a cut, and the way that its pieces lie, count for beside their areas. Both are heuristics.
const LENGTH_WEIGHT: f64 = 0.5;
const HEADING_WEIGHT: f64 = 1.5;

/// One side of a straight cut across a shape.
#[derive(Clone)]
pub(super) struct Cut {
    /// The stretch of the rim that is kept, in shares of its length.
    rim: [f64; 2],
    /// The rings of the holes that lie on this side.
    holes: Vec<usize>,
}

impl Cut {
    pub fn apply(&self, shape: &Shape) -> Shape {
        let [from, to] = self.rim.map(f64::fract);
        let rim =
            Polyline::of(&shape[0], true, false, f64::INFINITY).section(from, if to > from { to } else { to + 1.0 });
        [Outline::polygon(rim)].into_iter().chain(self.holes.iter().map(|&hole| shape[hole].clone())).collect()
    }
}

/// For each target, the cuts that leave its piece. The pieces lie as the targets do, and have like shares of the area.
/// Where no cut is found, several targets get the same piece.
pub(super) fn split(shape: &Shape, targets: &[Mass]) -> Vec<Vec<Cut>> {
    let mut cuts = vec![Vec::new(); targets.len()];
    if targets.len() < 2 {
        return cuts;
    }
    let spread = Rect::around(targets.iter().map(|target| target.centre())).size();
    let along = |target: usize| targets[target].centre()[spread.max_position()];
    let mut order: Vec<usize> = (0..targets.len()).collect();
    order.sort_by(|&a, &b| along(a).total_cmp(&along(b)));
    let halves: [&[usize]; 2] = order.split_at(order.len() / 2).into();
    let masses = halves.map(|half| half.iter().map(|&target| targets[target]).collect::<Vec<_>>());
    let Some(sides) = halve(shape, masses.each_ref().map(|half| half.iter().copied().sum())) else { return cuts };
    for ((half, masses), cut) in halves.into_iter().zip(masses).zip(sides) {
        for (&target, further) in half.iter().zip(split(&cut.apply(shape), &masses)) {
            cuts[target] = [vec![cut.clone()], further].concat();
        }
    }
    cuts
}

/// The short cut that best parts a shape as two masses are parted.
fn halve(shape: &Shape, targets: [Mass; 2]) -> Option<[Cut; 2]> {
    let rim = Polyline::of(&shape[0], true, false, f64::INFINITY);
    let shares = Samples::new(&rim, SAMPLES).shares;
    let (count, places) =
        (shares.len(), shares.iter().chain(&shares).map(|&share| rim.around(share)).collect::<Vec<_>>());
    let holes: Vec<Mass> = shape[1..].iter().map(|hole| Mass::of_polygon(&hole.points)).collect();
    let whole: Mass = holes.iter().copied().chain([Mass::of_polygon(&places[..count])]).sum();
    let wanted = targets[0].area / (targets[0].area + targets[1].area);
    let (heading, size) = ((targets[0].centre() - targets[1].centre()).normalize_or_zero(), shape[0].hull().size());
    let extent = (size * heading).length().max(f64::MIN_POSITIVE);

    let mut chords = Vec::new();
    for (from, to) in (0..count).flat_map(|from| (from + 2..from + count - 1).map(move |to| (from, to))) {
        let piece = Outline::polygon(places[from..=to].into());
        let inner = holes.iter().copied().filter(|hole| piece.winding(hole.centre()) != 0);
        let mass: Mass = inner.chain([Mass::of_polygon(&piece.points)]).sum();
        let share = mass.area / whole.area;
        if share > 0.0 && share < 1.0 {
            let unevenness =
                (share - wanted) * (share - wanted) / (share * (1.0 - share) * wanted * (1.0 - wanted)).sqrt();
            let apart = (mass.centre() - whole.without(mass).centre()) / extent;
            let astray = apart.perp_dot(heading).abs() / 2.0 - apart.dot(heading);
            let length = places[from].distance(places[to]) / whole.area.sqrt();
            chords.push((unevenness + HEADING_WEIGHT * astray + LENGTH_WEIGHT * length, [from, to]));
        }
    }
    chords.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [from, to] =
        chords.into_iter().map(|chord| chord.1).find(|&[from, to]| is_inside(shape, places[from], places[to]))?;
    let (from, to) = (shares[from], shares[to % count]);
    let piece = Cut { rim: [from, to], holes: Vec::new() }.apply(shape);
    let (inner, outer) = (1..shape.len()).partition(|&hole| holds(&piece, shape[hole].points[0]));
    Some([Cut { rim: [from, to], holes: inner }, Cut { rim: [to, from], holes: outer }])
}

/// Whether a chord runs through the shape's area with room on both sides, so that it leaves no sliver.
fn is_inside(shape: &Shape, start: DVec2, end: DVec2) -> bool {
    let beside = |along: f64, side: f64| start.lerp(end, along) + (end - start).perp() * side;
    let kite = [beside(0.01, 0.0), beside(0.5, 0.12), beside(0.99, 0.0), beside(0.5, -0.12)];
    let parts =
        |(a, b): (DVec2, DVec2), (c, d): (DVec2, DVec2)| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) <= 0.0;
    let crosses = |edge| sides(&kite).any(|side| parts(side, edge) && parts(edge, side));
    let is_clear = |ring: &Outline| {
        !sides(&ring.points).any(crosses) && Outline::polygon(kite.into()).winding(ring.points[0]) == 0
    };
    kite.iter().all(|&corner| holds(shape, corner)) && shape.iter().all(is_clear)
}
