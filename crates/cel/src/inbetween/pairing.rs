//! Which parts and outlines of two drawings belong together.

use super::Matching;
use super::correspondence::Correspondence;
use super::polyline::Polyline;
use crate::{Colour, Drawing, Outline, Paint, Part, Rect};
use glam::DVec2;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// Past this many possible pairs, things of one kind are paired in their order.
const MAX_CANDIDATES: usize = 1 << 20;
/// What size, stacking order and colour count for in pairing, beside place. They are heuristics, not fitted to data.
const SIZE_WEIGHT: f64 = 2.0;
const ORDER_WEIGHT: f64 = 0.3;
const COLOUR_WEIGHT: f64 = 0.1;
const LARGE_FIRST: f64 = 4.0;

/// A thing in the first drawing, in the second, or one in each.
pub(super) type Pair = [Option<usize>; 2];

pub(super) struct PartPair {
    pub parts: Pair,
    pub outlines: Vec<OutlinePair>,
}

pub(super) struct OutlinePair {
    pub outlines: Pair,
    pub is_hole: bool,
    pub correspondence: Option<Correspondence>,
}

/// Whether an outline has no ends to be seen. If `stroked`, the part is going to be given a stroke.
pub(super) fn loops(part: &Part, outline: &Outline, stroked: bool) -> bool {
    outline.closed || part.fill.is_some() && part.stroke.is_none() && !stroked
}

pub(super) fn pair_parts(drawings: [&Drawing; 2], matching: &Matching, stroked: bool) -> Vec<PartPair> {
    // Each pin belongs to the nearest outline of each drawing.
    let homes: Vec<_> =
        matching.pins.iter().map(|pin| [0, 1].map(|side| nearest_outline(drawings[side], pin[side]))).collect();
    let [a, b] = drawings.map(|drawing| &drawing.parts);
    let looks = [a, b].map(|parts| Descriptor::of_all(parts.iter().map(Part::bounds).collect()));
    let cost = |i: usize, j: usize| match () {
        () if homes.iter().any(|[from, to]| (from.0, to.0) == (i, j)) => -2.0,
        () if a[i].name.is_some() && a[i].name == b[j].name => -1.0 + (i.abs_diff(j) as f64) * 1e-9,
        () if !matching.search => i.abs_diff(j) as f64,
        () => looks[0][i].distance(&looks[1][j]) + paint_distance(&a[i], &b[j]),
    };
    let part_pair = |parts: Pair| {
        let [Some(i), Some(j)] = parts else { return PartPair { parts, outlines: Vec::new() } };
        let sides = [&a[i], &b[j]];
        let looks = sides.map(|part| Descriptor::of_all(part.outlines.iter().map(Outline::bounds).collect()));
        let holes = sides.map(Part::holes);
        let pins_of = |k: usize, l: usize| {
            homes.iter().zip(&matching.pins).filter(move |(home, _)| **home == [(i, k), (j, l)]).map(|(_, pin)| *pin)
        };
        let cost = |k: usize, l: usize| match () {
            () if pins_of(k, l).next().is_some() => -1.0,
            () if holes[0][k] != holes[1][l] => f64::INFINITY,
            () if !matching.search => k.abs_diff(l) as f64,
            () => looks[0][k].distance(&looks[1][l]) + f64::from(a[i].outlines[k].closed != b[j].outlines[l].closed),
        };
        let outline_pair = |outlines: Pair| {
            let correspondence = outlines[0].zip(outlines[1]).map(|(k, l)| {
                let sides = [(&a[i], k), (&b[j], l)]
                    .map(|(part, k)| (&part.outlines[k], loops(part, &part.outlines[k], stroked)));
                Correspondence::find(sides, &pins_of(k, l).collect::<Vec<_>>(), matching)
            });
            OutlinePair {
                outlines,
                is_hole: (0..2).any(|side| outlines[side].is_some_and(|k| holes[side][k])),
                correspondence,
            }
        };
        let outlines = cheapest_first(&holes, cost).into_iter().map(outline_pair).collect();
        PartPair { parts, outlines }
    };
    let names = [a, b].map(|parts| parts.iter().map(|part| part.name.as_deref()).collect::<BTreeSet<_>>());
    let shared_names = [a, b].map(|parts| {
        let own = parts.iter().map(|part| part.name.as_deref());
        own.map(|name| name.filter(|_| names.iter().all(|names| names.contains(&name)))).collect::<Vec<_>>()
    });
    cheapest_first(&shared_names, cost).into_iter().map(part_pair).collect()
}

/// Pairs in the order of the first list, and then what is left of the second.
fn cheapest_first<Kind: Ord>(kinds: &[Vec<Kind>; 2], cost: impl Fn(usize, usize) -> f64) -> Vec<Pair> {
    let [first, second] = kinds.each_ref().map(Vec::len);
    let mut candidates: Vec<_> = match first.saturating_mul(second) {
        all @ ..=MAX_CANDIDATES => (0..all).map(|n| (cost(n / second, n % second), n / second, n % second)).collect(),
        _ => {
            let mut waiting = BTreeMap::<_, VecDeque<_>>::new();
            kinds[1].iter().enumerate().for_each(|(j, kind)| waiting.entry(kind).or_default().push_back(j));
            kinds[0]
                .iter()
                .enumerate()
                .filter_map(|(i, kind)| Some((0.0, i, waiting.get_mut(&kind)?.pop_front()?)))
                .collect()
        }
    };
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut pairs, mut taken): (Vec<Pair>, _) = ((0..first).map(|i| [Some(i), None]).collect(), vec![false; second]);
    for (cost, i, j) in candidates {
        if cost != f64::INFINITY && pairs[i][1].is_none() && !taken[j] {
            (pairs[i][1], taken[j]) = (Some(j), true);
        }
    }
    pairs.extend((0..second).filter(|&j| !taken[j]).map(|j| [None, Some(j)]));
    pairs
}

/// Where a thing lies among its fellows, in shares of them all.
struct Descriptor {
    centre: DVec2,
    size: DVec2,
    rank: f64,
}

impl Descriptor {
    fn of_all(boxes: Vec<Rect>) -> Vec<Self> {
        let whole = boxes.iter().copied().fold(Rect::default(), Rect::union);
        let side = whole.size().max_element().max(f64::MIN_POSITIVE);
        let look = |(i, own): (usize, &Rect)| Self {
            centre: (own.centre() - whole.centre()) / side,
            size: own.size() / side,
            rank: i as f64 / boxes.len() as f64,
        };
        boxes.iter().enumerate().map(look).collect()
    }

    fn distance(&self, other: &Self) -> f64 {
        let (bigger, smaller) =
            (self.size.length().max(other.size.length()), self.size.length().min(other.size.length()));
        // Large things choose first, since a large thing left over is more plain to see.
        let unlikeness = self.centre.distance(other.centre)
            + SIZE_WEIGHT * (bigger - smaller)
            + ORDER_WEIGHT * (self.rank - other.rank).abs();
        unlikeness / (1.0 + LARGE_FIRST * smaller)
    }
}

fn paint_distance(a: &Part, b: &Part) -> f64 {
    match (&a.fill, &b.fill) {
        (Some(Paint::Colour(Colour { rgb: a, .. })), Some(Paint::Colour(Colour { rgb: b, .. }))) => {
            COLOUR_WEIGHT * f64::from(a.distance(*b))
        }
        (a, b) => f64::from(a.is_some() != b.is_some()),
    }
}

/// The numbers of a part and of one of its outlines.
fn nearest_outline(drawing: &Drawing, place: DVec2) -> (usize, usize) {
    let tolerance = drawing.rest.size().max_element() * 1e-3;
    let distances = drawing.parts.iter().enumerate().flat_map(|(i, part)| {
        let distance =
            move |outline: &Outline| Polyline::of(outline, outline.closed, false, tolerance).nearest(place).1;
        part.outlines.iter().enumerate().map(move |(k, outline)| (distance(outline), (i, k)))
    });
    distances.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1
}
