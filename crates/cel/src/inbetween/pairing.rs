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
/// How many glyphs to either side are compared, to choose among twins.
const LONGEST_RUN: usize = 12;

/// A thing in the first drawing, in the second, or one in each.
pub(super) type Pair = [Option<usize>; 2];

pub(super) struct Pairing {
    pub pairs: Vec<Pair>,
    /// For each pin, the part and the outline that are nearest to it in each drawing.
    homes: Vec<[(usize, usize); 2]>,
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

/// Whether two parts have one name, or show one character.
pub(super) fn have_same_label(a: &Part, b: &Part) -> bool {
    a.name.is_some() && a.name == b.name || a.glyph.is_some() && a.glyph == b.glyph
}

pub(super) fn pair_parts(drawings: [&Drawing; 2], matching: &Matching) -> Pairing {
    let homes: Vec<_> =
        matching.pins.iter().map(|pin| [0, 1].map(|side| nearest_outline(drawings[side], pin[side]))).collect();
    let [a, b] = drawings.map(|drawing| &drawing.parts);
    let looks = [a, b].map(|parts| Descriptor::of_all(parts.iter().map(Part::bounds).collect()));
    let glyph = |part: &Part| part.glyph.filter(|_| matching.is_automatic());
    let are_twins = |(a, b): &(&Part, &Part)| glyph(a).is_some() && a.glyph == b.glyph;
    // Of several twins, the one with the most equal neighbours is taken, so that a word or a term travels whole.
    let run = |i: usize, j: usize| {
        let ahead = a[i..].iter().zip(&b[j..]).take(LONGEST_RUN).take_while(are_twins);
        let behind = a[..i].iter().rev().zip(b[..j].iter().rev()).take(LONGEST_RUN).take_while(are_twins);
        // Signs part terms rather than join them.
        ahead
            .chain(behind)
            .map(|(own, _)| if own.glyph.is_some_and(char::is_alphanumeric) { 1.0 } else { 0.4 })
            .sum::<f64>()
    };
    let cost = |i: usize, j: usize| {
        let apart = || looks[0][i].centre.distance(looks[1][j].centre);
        match () {
            () if homes.iter().any(|[from, to]| (from.0, to.0) == (i, j)) => -2.0,
            () if a[i].name.is_some() && a[i].name == b[j].name => {
                -1.0 - 0.1 * f64::from(are_twins(&(&a[i], &b[j]))) + (i.abs_diff(j) as f64) * 1e-9
            }
            () if !matching.search => i.abs_diff(j) as f64,
            () if are_twins(&(&a[i], &b[j])) => -0.5 - 0.01 * run(i, j) + 0.001 * apart(),
            () if glyph(&a[i]).and(b[j].glyph).is_some() => apart(),
            () => looks[0][i].distance(&looks[1][j]) + paint_distance(&a[i], &b[j]),
        }
    };
    let names = [a, b].map(|parts| parts.iter().map(|part| part.name.as_deref()).collect::<BTreeSet<_>>());
    let glyphs = [a, b].map(|parts| parts.iter().map(glyph).collect::<BTreeSet<_>>());
    let kinds = [a, b].map(|parts| {
        let kinds = parts.iter().map(|part| {
            let name = part.name.as_deref().filter(|&name| names.iter().all(|names| names.contains(&Some(name))));
            (name, glyph(part).filter(|&glyph| name.is_none() && glyphs.iter().all(|all| all.contains(&Some(glyph)))))
        });
        kinds.collect::<Vec<_>>()
    });
    let pairs = cheapest_first(&kinds, cost);
    let whole = pairs.iter().filter_map(|&[i, j]| Some([i?, j?]));
    let (twins, others): (Vec<_>, Vec<_>) = whole.partition(|&[i, j]| are_twins(&(&a[i], &b[j])));
    if twins.is_empty() || others.is_empty() {
        return Pairing { pairs, homes };
    }
    // Another glyph morphs only into one beside the same twin, so that no half-made letter flies across the line.
    let neighbours = [0, 1].map(|side| neighbours(&twins, side, [a, b][side].len()));
    let is_far = |i: usize, j: usize| {
        let is_apart = (0..2).all(|way| neighbours[0][i][way] != neighbours[1][j][way]);
        glyph(&a[i]).and(b[j].glyph).is_some()
            && !have_same_label(&a[i], &b[j])
            && (is_apart || a[i].is_rule() || b[j].is_rule())
    };
    Pairing { pairs: cheapest_first(&kinds, |i, j| if is_far(i, j) { f64::INFINITY } else { cost(i, j) }), homes }
}

/// For each of the `count` parts of one side, the numbers of the twins that come before it and after it.
fn neighbours(twins: &[[usize; 2]], side: usize, count: usize) -> Vec<[Option<usize>; 2]> {
    let numbers: BTreeMap<usize, usize> = twins.iter().map(|twin| twin[side]).zip(0..).collect();
    let around = |part| [numbers.range(..part).next_back(), numbers.range(part..).next()];
    (0..count).map(|part| around(part).map(|twin| twin.map(|(_, &number)| number))).collect()
}

pub(super) fn pair_outlines(
    drawings: [&Drawing; 2],
    [i, j]: [usize; 2],
    pairing: &Pairing,
    matching: &Matching,
    stroked: bool,
) -> Vec<OutlinePair> {
    let parts @ [a, b] = [&drawings[0].parts[i], &drawings[1].parts[j]];
    let looks = parts.map(|part| Descriptor::of_all(part.outlines.iter().map(Outline::bounds).collect()));
    let holes = parts.map(Part::holes);
    let pins_of = |k: usize, l: usize| {
        let pins = pairing.homes.iter().zip(&matching.pins);
        pins.filter(move |(home, _)| **home == [(i, k), (j, l)]).map(|(_, pin)| *pin)
    };
    let cost = |k: usize, l: usize| match () {
        () if pins_of(k, l).next().is_some() => -1.0,
        () if holes[0][k] != holes[1][l] => f64::INFINITY,
        () if !matching.search => k.abs_diff(l) as f64,
        () => looks[0][k].distance(&looks[1][l]) + f64::from(a.outlines[k].closed != b.outlines[l].closed),
    };
    let outline_pair = |outlines: Pair| {
        let correspondence = outlines[0].zip(outlines[1]).map(|(k, l)| {
            let sides = [(a, k), (b, l)].map(|(part, k)| (&part.outlines[k], loops(part, &part.outlines[k], stroked)));
            Correspondence::find(sides, &pins_of(k, l).collect::<Vec<_>>(), matching)
        });
        OutlinePair {
            outlines,
            is_hole: (0..2).any(|side| outlines[side].is_some_and(|k| holes[side][k])),
            correspondence,
        }
    };
    cheapest_first(&holes, cost).into_iter().map(outline_pair).collect()
}

/// Pairs in the order of the first list, and then what is left of the second.
pub(super) fn cheapest_first<Kind: Ord>(kinds: &[Vec<Kind>; 2], cost: impl Fn(usize, usize) -> f64) -> Vec<Pair> {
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
pub(super) struct Descriptor {
    centre: DVec2,
    size: DVec2,
    rank: f64,
}

impl Descriptor {
    pub fn of_all(boxes: Vec<Rect>) -> Vec<Self> {
        let whole = boxes.iter().copied().fold(Rect::default(), Rect::union);
        let side = whole.size().max_element().max(f64::MIN_POSITIVE);
        let look = |(i, own): (usize, &Rect)| Self {
            centre: (own.centre() - whole.centre()) / side,
            size: own.size() / side,
            rank: i as f64 / boxes.len() as f64,
        };
        boxes.iter().enumerate().map(look).collect()
    }

    pub fn distance(&self, other: &Self) -> f64 {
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
