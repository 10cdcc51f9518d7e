//! One shape on its way to another, with nothing crossing and the holes inside.
//!
//! Several elastic matches of the rims each give a cage of the rim and the holes. The one of least strain that can be
//! fitted without a flaw is kept. In each frame the cage moves, and carries the shapes' own edges along.

use super::correspondence::{Correspondence, agreement};
use super::elastic::{Anchors, Samples, Weights, matches};
use super::pairing::{Pair, cheapest_first};
use super::polyline::{Polyline, thin_out};
use super::secants::{Cage, Deviations, Secants};
use super::shapes::{COARSEST, Mass, Shape, holds};
use super::{Equalise, Matching, carried, paths};
use crate::plane::{angle_between, bearing, mean, rotation};
use crate::{Outline, Rect, sides};
use glam::{DAffine2, DMat2, DVec2};
use std::cmp::Ordering;

/// About how many samples the rim and each hole get.
const RIM_SAMPLES: usize = 56;
const HOLE_SAMPLES: usize = 18;
/// The rims are matched with each of these weights, and holes with the middle one.
const BY_DIRECTION: [Weights; 3] = [
    Weights { travel: 1.5, evenness: 0.0 },
    Weights { travel: 5.0, evenness: 0.0 },
    Weights { travel: 15.0, evenness: 0.0 },
];
/// If the shape then swells by over `MAX_SWELLING`, these are tried too. They let a stroke swing round, as from 6 to 7.
const BY_LENGTH: [Weights; 2] = [Weights { travel: 0.2, evenness: 0.6 }, Weights { travel: 0.2, evenness: 1.0 }];
const MAX_SWELLING: f64 = 0.5;
/// What swelling counts for against a match, as a share of its strain.
const SWELLING_WEIGHT: f64 = 3.0;
/// How many matches are taken for each weight, how many of them all are fitted, and how often each is.
const MATCHES: usize = 2;
const TRIES: usize = 4;
const ROUNDS: usize = 4;
/// A hole with no partner shrinks to this share of its size. It is not 0, so that its edges keep their directions.
const CLOSED: f64 = 1e-7;

pub(super) struct Morph {
    rings: Vec<RingPair>,
    /// The cage as it lay when it was fitted.
    cage: Cage,
    deviations: Deviations,
}

/// A morph, and how well it looks.
struct Fit {
    morph: Morph,
    flaws: usize,
    strain: f64,
    swelling: f64,
}

impl Fit {
    fn rank(&self, other: &Self) -> Ordering {
        let cost = |fit: &Self| fit.strain * (1.0 + SWELLING_WEIGHT * fit.swelling);
        self.flaws.cmp(&other.flaws).then(cost(self).total_cmp(&cost(other)))
    }
}

struct RingPair {
    rings: Pair,
    anchors: Anchors,
    /// Where a hole with no partner closes, as shares of the other shape's box from its centre.
    closes_at: DVec2,
}

impl Morph {
    pub fn find([a, b]: [&Shape; 2], arc: bool) -> Self {
        let (mut b, turn_back) = (b.clone(), if arc { -best_turn([&a[0], &b[0]]) } else { 0.0 });
        b.iter_mut().for_each(|ring| ring.transform(&DAffine2::from_mat2(rotation(turn_back))));
        let shapes = [a, &b];
        let samples = shapes.map(|shape| {
            let count = |ring| if ring == 0 { RIM_SAMPLES } else { HOLE_SAMPLES };
            shape.iter().enumerate().map(|(i, ring)| Samples::new(&polyline(ring), count(i))).collect::<Vec<_>>()
        });
        let best_of = |weights: &[Weights], tries: usize| {
            let rims = weights.iter().flat_map(|&weights| matches([&samples[0][0], &samples[1][0]], weights, MATCHES));
            let candidate = |rim: Anchors| {
                let rings = with_holes(shapes, &samples, rim);
                let secants = Secants::new(cage(&rings, &ends(&rings, shapes)));
                (secants.strain(), rings, secants)
            };
            let mut candidates: Vec<_> = rims.map(candidate).collect();
            candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
            let mut fits = Vec::new();
            for (strain, rings, secants) in candidates.into_iter().take(tries) {
                let (deviations, flaws) = secants.fit(ROUNDS);
                let swelling = secants.swelling(&deviations);
                fits.push(Fit { morph: Self { rings, cage: secants.cage, deviations }, flaws, strain, swelling });
                if flaws == 0 {
                    break;
                }
            }
            fits.into_iter().min_by_key(|fit| fit.flaws).expect("two rings always have a match")
        };
        let usual = best_of(&BY_DIRECTION, TRIES);
        match usual.swelling > MAX_SWELLING {
            true => std::cmp::min_by(usual, best_of(&BY_LENGTH, TRIES / 2), Fit::rank).morph,
            false => usual.morph,
        }
    }

    /// The morph's size, in units of about a hundred bytes.
    pub fn bulk(&self) -> usize {
        self.cage.ends[0].len()
    }

    /// The place, among the rings that [`Self::blend`] gives, of a ring of one side.
    pub fn place_of(&self, side: usize, ring: usize) -> Option<usize> {
        self.rings.iter().position(|pair| pair.rings[side] == Some(ring))
    }

    /// The shapes may have moved since they were matched, but have the same rings.
    pub fn blend(&self, shapes: [&Shape; 2], t: f64, arc: bool, tolerance: f64) -> Shape {
        let lines = ends(&self.rings, shapes);
        let Cage { ends, rings } = cage(&self.rings, &lines);
        let rim = rings[0].clone();
        let maps = paths(arc, || rim.clone().map(|i| (ends[0][i], ends[1][i])), t);
        // Deviations turn and stretch as the shapes have since the fit.
        let since =
            |end: usize| maps[end].matrix2 * nearest_linear(&self.cage.ends[end][rim.clone()], &ends[end][rim.clone()]);
        let carry = since(0) + since(1);
        let moved = |(i, deviation): (usize, DVec2)| {
            maps[0].transform_point2(ends[0][i]) + maps[1].transform_point2(ends[1][i]) + carry * deviation
        };
        let now: Vec<DVec2> = (0..ends[0].len()).zip(self.deviations.at(t)).map(moved).collect();
        let ring = |((pair, lines), range): ((&RingPair, &[Polyline; 2]), std::ops::Range<usize>)| {
            let polygons = [&ends[0][range.clone()], &ends[1][range.clone()], &now[range]];
            with_detail(polygons, lines, &pair.anchors, t.clamp(0.0, 1.0), tolerance)
        };
        self.rings.iter().zip(&lines).zip(rings).map(ring).collect()
    }
}

fn polyline(ring: &Outline) -> Polyline {
    Polyline::of(ring, true, false, f64::INFINITY)
}

/// The angle by which the first rim has to turn to lie most like the second.
fn best_turn(rims: [&Outline; 2]) -> f64 {
    let (sides, matching) = (rims.map(|rim| (rim, true)), Matching { arc: true, ..Matching::default() });
    let [a, b] = Correspondence::find(sides, &[], &matching).apply(sides, Equalise::Best, f64::INFINITY);
    let [from, to] = [&a, &b].map(|rim| mean(&rim.points));
    bearing(agreement(a.points.iter().zip(&b.points).map(|(a, b)| (a - from, b - to))))
}

/// Both ends of each pair of rings.
fn ends(rings: &[RingPair], shapes: [&Shape; 2]) -> Vec<[Polyline; 2]> {
    let end = |pair: &RingPair, side: usize| match pair.rings[side] {
        Some(ring) => polyline(&shapes[side][ring]),
        None => {
            let mut line = polyline(&shapes[1 - side][pair.rings[1 - side].unwrap_or(0)]);
            let (bounds, start) = (shapes[side][0].hull(), line.points[0]);
            let place = bounds.centre() + pair.closes_at * bounds.size();
            line.points.iter_mut().for_each(|point| *point = place + (*point - start) * CLOSED);
            line
        }
    };
    rings.iter().map(|pair| [0, 1].map(|side| end(pair, side))).collect()
}

fn cage(rings: &[RingPair], lines: &[[Polyline; 2]]) -> Cage {
    let mut cage = Cage { ends: [Vec::new(), Vec::new()], rings: Vec::new() };
    for (pair, lines) in rings.iter().zip(lines) {
        cage.rings.push(cage.ends[0].len()..cage.ends[0].len() + pair.anchors.len());
        for (side, end) in cage.ends.iter_mut().enumerate() {
            end.extend(pair.anchors.iter().map(|anchor| lines[side].around(anchor[side])));
        }
    }
    cage
}

/// Adds the holes to a match of the rims. Each goes to the hole, or closes at the place, that lies most alike within it.
fn with_holes(shapes: [&Shape; 2], samples: &[Vec<Samples>; 2], rim: Anchors) -> Vec<RingPair> {
    let mut rings = vec![RingPair { rings: [Some(0); 2], anchors: rim, closes_at: DVec2::ZERO }];
    let centres =
        shapes.map(|shape| shape[1..].iter().map(|hole| Mass::of_polygon(&hole.points).centre()).collect::<Vec<_>>());
    let unlikeness = |cage: &Cage, places: [DVec2; 2]| -> f64 {
        let of_vertex = |(a, b): (&DVec2, &DVec2)| {
            let (from, to) = (a - places[0], b - places[1]);
            from.distance_squared(to) / (from.length() * to.length())
        };
        cage.ends[0].iter().zip(&cage.ends[1]).map(of_vertex).sum()
    };
    let so_far = |rings: &[RingPair]| cage(rings, &ends(rings, shapes));
    let (rim, kinds) = (so_far(&rings), centres.each_ref().map(|centres| vec![(); centres.len()]));
    let mut holes = cheapest_first(&kinds, |i, j| unlikeness(&rim, [centres[0][i], centres[1][j]]).min(f64::MAX));
    holes.sort_by_key(|pair| pair.contains(&None));
    for pair in holes {
        let (anchors, closes_at) = match pair {
            [Some(i), Some(j)] => {
                (matches([&samples[0][i + 1], &samples[1][j + 1]], BY_DIRECTION[1], 1).swap_remove(0), DVec2::ZERO)
            }
            _ => {
                let side = usize::from(pair[0].is_none());
                let (hole, cage) = (pair[side].unwrap_or(0), so_far(&rings));
                let (centre, bounds) = (centres[side][hole], [side, 1 - side].map(|side| shapes[side][0].hull()));
                let cost = |place: DVec2| unlikeness(&cage, if side == 0 { [centre, place] } else { [place, centre] });
                let places = [carried(centre, bounds)].into_iter().chain(midway(&cage, 1 - side));
                let inside = places.filter(|&place| holds(shapes[1 - side], place)).map(|place| (cost(place), place));
                let place = inside.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(bounds[1].centre(), |best| best.1);
                let anchors = samples[side][hole + 1].shares.iter().map(|&share| [share; 2]).collect();
                (anchors, (place - bounds[1].centre()) / bounds[1].size())
            }
        };
        rings.push(RingPair { rings: pair.map(|hole| Some(hole? + 1)), anchors, closes_at });
    }
    rings
}

/// Places in the thick of one end of a cage: from each edge of the rim, half way to the edge that it faces.
fn midway(cage: &Cage, end: usize) -> impl Iterator<Item = DVec2> {
    let edges =
        move |rings: usize| cage.rings[..rings].iter().flat_map(move |ring| sides(&cage.ends[end][ring.clone()]));
    edges(1).filter_map(move |(start, finish)| {
        let (from, inward) = (start.midpoint(finish), (finish - start).perp());
        let hits = edges(cage.rings.len()).filter(|&(other, _)| other != start).filter_map(|(a, b)| {
            let shares = DVec2::new((a - from).perp_dot(b - a), (a - from).perp_dot(inward)) / inward.perp_dot(b - a);
            (shares.x > 0.0 && (0.0..=1.0).contains(&shares.y)).then_some(shares.x)
        });
        Some(from + inward * hits.min_by(f64::total_cmp)? / 2.0)
    })
}

/// The linear map that best takes some points to others, both measured from their means.
fn nearest_linear(from: &[DVec2], to: &[DVec2]) -> DMat2 {
    let [from_mean, to_mean] = [from, to].map(mean);
    let outer = |a: DVec2, b: DVec2| DMat2::from_cols(a * b.x, a * b.y);
    let spread: DMat2 = from.iter().map(|a| outer(a - from_mean, a - from_mean)).sum();
    from.iter().zip(to).map(|(a, b)| outer(b - to_mean, a - from_mean)).sum::<DMat2>() * spread.inverse_or_zero()
}

/// A ring of the cage with the detail of both ends laid along its edges. `polygons` are that ring at both ends and now.
fn with_detail(polygons: [&[DVec2]; 3], lines: &[Polyline; 2], anchors: &Anchors, t: f64, tolerance: f64) -> Outline {
    /// Detail is enlarged at most this much, and an edge is bowed to take up a kink of at most this many radians.
    const MAX_GROWTH: f64 = 2.0;
    const MAX_KINK: f64 = 0.6;
    let (count, weights) = (anchors.len(), [1.0 - t, t]);
    let edge =
        |polygon: usize, k: usize| polygons[polygon][if k + 1 == count { 0 } else { k + 1 }] - polygons[polygon][k];
    // The fit bends the cage at its vertices alone. That bend is spread over the edges, so that a curve stays smooth.
    let slopes = |k: usize| {
        let previous = k.checked_sub(1).unwrap_or(count - 1);
        let [from, to, now] = [0, 1, 2].map(|polygon| angle_between(edge(polygon, previous), edge(polygon, k)));
        let kink = (now - (from + (to - from) * t)).clamp(-MAX_KINK, MAX_KINK);
        let [before, after] = [previous, k].map(|k| edge(2, k).length());
        [before, -after].map(|length| kink * length / (before + after).max(f64::MIN_POSITIVE))
    };
    let slopes: Vec<[f64; 2]> = (0..count).map(slopes).collect();
    let mut points = Vec::with_capacity(lines[0].points.len() + lines[1].points.len() + count);
    let mut cursors = [0, 1].map(|side| lines[side].cursor_at(anchors[0][side]));
    for (k, from) in anchors.iter().enumerate() {
        let (to, chord) = (anchors.get(k + 1).copied().unwrap_or(anchors[0].map(|share| share + 1.0)), edge(2, k));
        let (leaving, arriving) = (slopes[k][1], slopes[(k + 1) % count][0]);
        let pieces = (leaving.abs().max(arriving.abs()) * chord.length() / tolerance).sqrt().ceil().min(8.0);
        let turns = [0, 1].map(|side| {
            let (own, growth) =
                (edge(side, k).normalize_or_zero(), (chord.length() / edge(side, k).length()).min(MAX_GROWTH));
            chord.normalize_or_zero().rotate(DVec2::new(own.x, -own.y)) * (growth * weights[side])
        });
        let spans = [0, 1].map(|side| (to[side] - from[side]).max(f64::MIN_POSITIVE));
        // There is a point wherever either end has one, and between the pieces of the bow.
        let (mut along, mut piece) = (0.0, 1.0);
        while along < 1.0 - 1e-7 {
            let bow = along * (1.0 - along) * (leaving * (1.0 - along) - arriving * along);
            let (mut point, mut next) = (polygons[2][k] + chord * along + chord.perp() * bow, piece / pieces);
            for side in 0..2 {
                let place = cursors[side].advance(from[side] + spans[side] * along);
                point += turns[side].rotate(place - polygons[side][k] - edge(side, k) * along);
                next = next.min((cursors[side].next_corner() - from[side]) / spans[side]);
            }
            points.push(point);
            (along, piece) = (next, piece + f64::from(next >= piece / pieces));
        }
    }
    // A hole that is closing keeps its shape, however small it is.
    let size = Rect::around(polygons[2].iter().copied()).size().min_element();
    thin_out(&mut points, tolerance.min(size * COARSEST) / 2.0);
    Outline::polygon(points)
}
