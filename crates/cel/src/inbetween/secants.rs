//! As-rigid-as-possible interpolation of polygons, by the secants between all pairs of their vertices.
//!
//! Intrinsic interpolation blends the length and the angle of each edge. Here every secant is blended so, and the
//! vertices go where they fit all secants best, with the short ones counting most. The secants across a stroke keep it
//! thick, and those across a gap keep it open. Each turns the way round that continuity with its neighbours demands,
//! which may be the long way. So the angle that an edge subtends at a vertex never reaches a half turn, and the vertex
//! is never asked to cross it. Secants that the fit still neglects are given more weight, and it is made again.

use super::shapes::Mass;
use crate::effects::crossings;
use crate::plane::{bearing, direction};
use crate::{Rect, sides};
use glam::DVec2;
use std::f64::consts::{PI, TAU};
use std::ops::Range;

/// The fit is made at this many evenly spaced times between the ends.
const KEYS: usize = 5;
/// Crossings are looked for at this many steps of time.
const CHECKS: u32 = 18;
/// If no secant turns by more radians than this, straight paths are good enough.
const SLIGHT_TURN: f64 = 0.9;
/// The share of its length below which a secant is given more weight, and that below which it counts as a flaw.
const NEGLECTED: f64 = 0.6;
const PINCHED: f64 = 0.3;
/// A crossing is as bad as this many pinched secants.
const CROSSING_FLAWS: usize = 10;
/// The factors on the weight of an edge, and on that of a neglected secant in each new fit.
const EDGE_WEIGHT: f64 = 16.0;
const BOOST: f64 = 6.0;
/// In the strain, what a radian of turning counts for beside stretching.
const TURN_WEIGHT: f64 = 2.0;
/// Secants count for more the shorter they are, down to these shares of the cage's size: in the strain, and in the fit.
const SHORTEST_STRAINED: f64 = 0.05;
const SHORTEST_FITTED: f64 = 1e-3;
/// On the way, a shape is at most this many times as wide and as high as at either end, so that it keeps off its neighbours.
const MAX_SPREAD: f64 = 1.1;

/// Polygons with the same vertices at both ends of a morph.
pub(super) struct Cage {
    pub ends: [Vec<DVec2>; 2],
    pub rings: Vec<Range<usize>>,
}

/// How far each vertex is from its straight path, over time.
#[derive(Default)]
pub(super) struct Deviations(Vec<[DVec2; KEYS]>);

impl Deviations {
    /// Each vertex's deviation, on the polynomial through the keys that is 0 at both ends. Endless zeros follow.
    pub fn at(&self, t: f64) -> impl Iterator<Item = DVec2> {
        let place = t.clamp(0.0, 1.0) * (KEYS + 1) as f64;
        let weights: [f64; KEYS] = std::array::from_fn(|key| {
            let others = (0..KEYS + 2).filter(|&other| other != key + 1);
            others.map(|other| (place - other as f64) / ((key + 1) as f64 - other as f64)).product()
        });
        let deviations =
            self.0.iter().map(move |keys| keys.iter().zip(weights).map(|(key, weight)| key * weight).sum());
        deviations.chain(std::iter::repeat(DVec2::ZERO))
    }
}

#[derive(Clone, Copy, Default)]
struct Secant {
    lengths: [f64; 2],
    turn: f64,
}

/// A cage with the secant from each vertex to each earlier one, row by row.
pub(super) struct Secants {
    pub cage: Cage,
    secants: Vec<Secant>,
}

/// The place of a pair of vertices in a lower triangle without its diagonal.
fn index(a: usize, b: usize) -> usize {
    a.max(b) * (a.max(b) - 1) / 2 + a.min(b)
}

fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(|i| (0..i).map(move |j| (i, j)))
}

impl Cage {
    fn len(&self) -> usize {
        self.ends[0].len()
    }

    /// Each vertex's successor on its ring.
    fn successors(&self) -> Vec<usize> {
        self.rings.iter().flat_map(|ring| (ring.start + 1..ring.end).chain([ring.start])).collect()
    }

    fn at(&self, deviations: &Deviations, t: f64) -> Vec<DVec2> {
        self.ends[0]
            .iter()
            .zip(&self.ends[1])
            .zip(deviations.at(t))
            .map(|((a, b), deviation)| a.lerp(*b, t) + deviation)
            .collect()
    }

    /// Squeezes the shifts of some places, if they would spread those too far. That makes no edges cross.
    fn confined(&self, places: &[DVec2], shifts: Vec<DVec2>) -> Vec<DVec2> {
        let [from, to] = self.ends.each_ref().map(|end| Rect::around(end.iter().copied()).size());
        let bounds = Rect::around(places.iter().zip(&shifts).map(|(place, shift)| place + shift));
        let excess = (1.0 - from.max(to) * MAX_SPREAD / bounds.size()).max(DVec2::ZERO);
        places.iter().zip(shifts).map(|(place, shift)| shift - (place + shift - bounds.centre()) * excess).collect()
    }

    /// The pairs of edges that cross, each by its first vertex.
    fn crossings(&self, places: &[DVec2]) -> Vec<[usize; 2]> {
        let edges: Vec<[DVec2; 2]> =
            self.rings.iter().flat_map(|ring| sides(&places[ring.clone()])).map(Into::into).collect();
        let mut found = crossings(&|_| Ok(()), &edges).unwrap_or_default();
        found.sort_by_key(|crossing| crossing.2);
        found.as_chunks().0.iter().map(|[first, second]| [first.0, second.0]).collect()
    }
}

impl Secants {
    pub fn new(cage: Cage) -> Self {
        let mut secants = vec![Secant::default(); cage.len() * (cage.len() - 1) / 2];
        let follow = |angle: f64, previous: f64| match angle - previous {
            step if step.abs() <= PI => angle,
            step => angle - TAU * (step / TAU).round(),
        };
        for (number, ring) in cage.rings.iter().enumerate() {
            for earlier in &cage.rings[..=number] {
                let rows =
                    || ring.clone().map(|i| (i, earlier.start..earlier.end.min(i))).filter(|row| !row.1.is_empty());
                // Each bearing follows on from the one before it in its row, and a row's first from the row before.
                let (mut firsts, mut sum) = ([0.0; 2], 0.0);
                for (i, columns) in rows() {
                    let mut bearings = firsts;
                    for j in columns.clone().rev() {
                        let vectors = [0, 1].map(|end| cage.ends[end][i] - cage.ends[end][j]);
                        bearings = [0, 1].map(|end| follow(bearing(vectors[end]), bearings[end]));
                        if j + 1 == columns.end {
                            firsts = bearings;
                        }
                        sum += bearings[1] - bearings[0];
                        secants[index(i, j)] =
                            Secant { lengths: vectors.map(DVec2::length), turn: bearings[1] - bearings[0] };
                    }
                }
                let laps = (sum / rows().map(|row| row.1.len()).sum::<usize>() as f64 / TAU).round();
                rows().for_each(|(i, columns)| columns.for_each(|j| secants[index(i, j)].turn -= laps * TAU));
            }
        }
        Self { cage, secants }
    }

    /// How much turning and stretching the morph takes, apart from a change of size. It ranks the matches of two shapes.
    pub fn strain(&self) -> f64 {
        let Cage { ends, .. } = &self.cage;
        let sizes = ends.each_ref().map(|end| Rect::around(end.iter().copied()).size().length());
        let mut masses = vec![0.0; self.cage.len()];
        for (i, next) in self.cage.successors().into_iter().enumerate() {
            let length: f64 = (0..2).map(|end| ends[end][i].distance(ends[end][next]) / sizes[end]).sum();
            masses[i] += length;
            masses[next] += length;
        }
        let strain = |((i, j), secant): ((usize, usize), &Secant)| {
            let [from, to] = [0, 1].map(|end| secant.lengths[end] / sizes[end]);
            let mean = from.midpoint(to);
            let stretch = (to - from) / mean;
            masses[i] * masses[j] * (stretch * stretch + TURN_WEIGHT * secant.turn * secant.turn)
                / (mean + SHORTEST_STRAINED)
        };
        pairs(self.cage.len()).zip(&self.secants).map(strain).sum()
    }

    /// By what share the area half way exceeds the mean of the two ends' areas.
    pub fn swelling(&self, deviations: &Deviations) -> f64 {
        let area = |t: f64| {
            let places = self.cage.at(deviations, t);
            self.cage.rings.iter().map(|ring| Mass::of_polygon(&places[ring.clone()]).area).sum::<f64>()
        };
        (area(0.5) / area(0.0).midpoint(area(1.0)) - 1.0).max(0.0)
    }

    /// The best of at most `rounds` fits, and a count of its flaws.
    pub fn fit(&self, rounds: usize) -> (Deviations, usize) {
        if self.secants.iter().all(|secant| secant.turn.abs() < SLIGHT_TURN) {
            return (Deviations::default(), 0);
        }
        let (cage, count, next) = (&self.cage, self.cage.len(), self.cage.successors());
        let time = |key: usize| (key + 1) as f64 / (KEYS + 1) as f64;
        let mut wanted: [Vec<DVec2>; KEYS] = std::array::from_fn(|_| Vec::with_capacity(self.secants.len()));
        for ((i, j), &Secant { lengths: [from, to], turn }) in pairs(count).zip(&self.secants) {
            let (mut heading, step) = ((cage.ends[0][i] - cage.ends[0][j]) / from, direction(turn * time(0)));
            for (key, wanted) in wanted.iter_mut().enumerate() {
                heading = heading.rotate(step);
                wanted.push(heading * (from + (to - from) * time(key)));
            }
        }
        let mut weights = vec![1.0; self.secants.len()];
        next.iter().enumerate().for_each(|(i, &next)| weights[index(i, next)] = EDGE_WEIGHT);
        // A cage that is too coarse for its shape may cross itself at an end, and no fit mends that.
        let excused = cage.ends.iter().map(|end| cage.crossings(end).len()).sum::<usize>();

        let mut best = (Deviations::default(), usize::MAX);
        for _ in 0..rounds {
            let keys: [_; KEYS] = std::array::from_fn(|key| {
                let places = cage.at(&Deviations::default(), time(key));
                cage.confined(&places, nearest(&places, &wanted[key], &weights))
            });
            let deviations = Deviations((0..count).map(|vertex| keys.each_ref().map(|key| key[vertex])).collect());
            if !deviations.0.as_flattened().iter().all(|deviation| deviation.is_finite()) {
                break;
            }
            let (mut is_neglected, mut flaws) = (vec![false; weights.len()], 0);
            for (key, wanted) in wanted.iter().enumerate() {
                let places = cage.at(&deviations, time(key));
                for (((i, j), wanted), is_neglected) in pairs(count).zip(wanted).zip(&mut is_neglected) {
                    let (kept, whole) = ((places[i] - places[j]).dot(*wanted), wanted.length_squared());
                    *is_neglected |= kept < NEGLECTED * whole;
                    flaws += usize::from(kept < PINCHED * whole);
                }
            }
            for check in 1..CHECKS {
                let found = cage.crossings(&cage.at(&deviations, f64::from(check) / f64::from(CHECKS)));
                flaws += CROSSING_FLAWS * found.len().saturating_sub(excused);
                for [a, b] in found {
                    for (i, j) in [(a, b), (a, next[b]), (next[a], b), (next[a], next[b])] {
                        is_neglected[index(i, j)] = true;
                    }
                }
            }
            if flaws < best.1 {
                best = (deviations, flaws);
            }
            if flaws == 0 {
                break;
            }
            weights.iter_mut().zip(is_neglected).filter(|pair| pair.1).for_each(|(weight, _)| *weight *= BOOST);
        }
        best
    }
}

/// The shifts of some places, with a mean of 0, that bring their secants nearest to those wanted.
fn nearest(places: &[DVec2], wanted: &[DVec2], weights: &[f64]) -> Vec<DVec2> {
    let count = places.len();
    let (mut laplacian, mut shifts) = (vec![0.0; count * count], vec![DVec2::ZERO; count]);
    let shortest = Rect::around(places.iter().copied()).size().length() * SHORTEST_FITTED;
    for (((i, j), wanted), weight) in pairs(count).zip(wanted).zip(weights) {
        let weight = weight / (wanted.length_squared() + shortest * shortest);
        let pull = (wanted - (places[i] - places[j])) * weight;
        laplacian[i * count + j] = -weight;
        laplacian[i * count + i] += weight;
        laplacian[j * count + j] += weight;
        shifts[i] += pull;
        shifts[j] -= pull;
    }
    // Secants say nothing of where the whole lies, so one vertex is tied down.
    laplacian[0] *= 2.0;
    solve(&mut laplacian, &mut shifts);
    let mean = shifts.iter().sum::<DVec2>() / count as f64;
    shifts.into_iter().map(|shift| shift - mean).collect()
}

/// Solves a positive definite system, given by its lower triangle, in place by Cholesky's method.
fn solve(matrix: &mut [f64], values: &mut [DVec2]) {
    let count = values.len();
    for i in 0..count {
        let (above, row) = matrix[..=i * count + i].split_at_mut(i * count);
        for (j, earlier) in above.chunks(count).enumerate() {
            row[j] = (row[j] - dot(&row[..j], &earlier[..j])) / earlier[j];
        }
        row[i] = (row[i] - dot(&row[..i], &row[..i])).sqrt();
        values[i] =
            (values[i] - values[..i].iter().zip(&*row).map(|(value, entry)| value * entry).sum::<DVec2>()) / row[i];
    }
    for (i, row) in matrix.chunks(count).enumerate().rev() {
        let solved = values[i] / row[i];
        values[i] = solved;
        values[..i].iter_mut().zip(row).for_each(|(value, entry)| *value -= solved * entry);
    }
}

/// Four sums in a fixed order, which the compiler can keep in SIMD lanes.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks(), b.as_chunks());
    let lanes: glam::DVec4 =
        a.iter().zip(b).map(|(&a, &b)| glam::DVec4::from_array(a) * glam::DVec4::from_array(b)).sum();
    lanes.element_sum() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}
