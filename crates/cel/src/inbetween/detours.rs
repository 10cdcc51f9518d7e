//! Letters that change places pass over and under one another.

use super::plan::PartPair;
use crate::{Drawing, Rect};
use glam::DVec2;

/// With more words and terms on the move than this, all take straight paths.
const MAX_TERMS: usize = 256;
/// How far apart two terms pass each other, in heights of the taller.
const CLEARANCE: f64 = 1.2;
/// No term strays further than this many clearances, however many others it has to pass.
const MAX_CLEARANCES: f64 = 2.0;

/// Twins that follow one another and travel together.
struct Term {
    pairs: Vec<usize>,
    /// Its box in each drawing.
    boxes: [Rect; 2],
}

fn travel([from, to]: [Rect; 2]) -> DVec2 {
    to.centre() - from.centre()
}

impl Term {
    fn height(&self) -> f64 {
        self.boxes[0].size().y.max(self.boxes[1].size().y)
    }

    /// Whether it would run through another on a straight path.
    fn meets(&self, other: &Self) -> bool {
        let [from, to] = [0, 1].map(|side| self.boxes[side].centre() - other.boxes[side].centre());
        from.x * to.x < 0.0 && from.lerp(to, from.x / (from.x - to.x)).y.abs() < (self.height() + other.height()) / 2.0
    }
}

/// The length in which a pair's `rise` is measured, so that it still serves when the drawings are scaled.
fn unit(boxes: [Rect; 2]) -> f64 {
    boxes[0].size().length() + boxes[1].size().length()
}

/// How far a part with these boxes is from its straight path. It leaves the line before it gets under way, since its
/// neighbour may be met at once.
pub(super) fn offset(rise: f64, boxes: [Rect; 2], t: f64) -> DVec2 {
    let from_middle = 2.0 * t.clamp(0.0, 1.0) - 1.0;
    let squared = from_middle * from_middle;
    travel(boxes) * (from_middle * (1.0 - squared) / 4.0) + DVec2::Y * (rise * unit(boxes) * (1.0 - squared * squared))
}

/// Gives detours to the twins that would run through others. Of two, the one that gains to the right goes above.
pub(super) fn assign(drawings: [&Drawing; 2], pairs: &mut [PartPair]) {
    let boxes = |pair: &PartPair| {
        let [a, b] = [&drawings[0].parts[pair.parts[0]?], &drawings[1].parts[pair.parts[1]?]];
        (a.glyph.is_some() && a.glyph == b.glyph).then(|| [a.bounds(), b.bounds()])
    };
    let mut terms = Vec::<Term>::new();
    for (number, own) in pairs.iter().enumerate().filter_map(|(number, pair)| Some((number, boxes(pair)?))) {
        let is_next = |term: &&mut Term| {
            let last = pairs[term.pairs[term.pairs.len() - 1]].parts;
            last.map(|part| Some(part? + 1)) == pairs[number].parts
                && travel(own).distance(travel(term.boxes)) < term.height().max(own[0].size().max_element()) / 2.0
        };
        match terms.last_mut().filter(is_next) {
            Some(term) => {
                term.pairs.push(number);
                term.boxes = [0, 1].map(|side| term.boxes[side].union(own[side]));
            }
            None => terms.push(Term { pairs: vec![number], boxes: own }),
        }
    }
    if terms.len() > MAX_TERMS {
        return;
    }
    terms.sort_by(|a, b| travel(a.boxes).x.total_cmp(&travel(b.boxes).x));
    // For each term, the room that is needed by the longest chain of terms that pass under it, and over it.
    let [under, over] = [false, true].map(|is_reversed| {
        let (mut rooms, mut order) = (vec![0.0; terms.len()], (0..terms.len()).collect::<Vec<_>>());
        if is_reversed {
            order.reverse();
        }
        for (place, &own) in order.iter().enumerate() {
            let met = order[..place].iter().filter(|&&other| terms[own].meets(&terms[other]));
            let room = |&other: &usize| rooms[other] + CLEARANCE * terms[own].height().max(terms[other].height());
            rooms[own] = met.map(room).fold(0.0, f64::max);
        }
        rooms
    });
    let furthest = MAX_CLEARANCES * CLEARANCE * terms.iter().map(Term::height).fold(0.0, f64::max);
    for (term, rise) in terms.iter().zip(under.iter().zip(over).map(|(under, over)| (under - over) / 2.0)) {
        for &number in &term.pairs {
            let unit = boxes(&pairs[number]).map_or(0.0, unit);
            pairs[number].rise = if unit > 0.0 { rise.min(furthest).max(-furthest) / unit } else { 0.0 };
        }
    }
}
