//! Elastic matching of two rings: stretches that run the same way and lie alike go to each other, and so do corners.
//!
//! This is dynamic time warping on the square-root velocity of the curves, with a penalty for travel. The weights are
//! heuristics, chosen by looking at sheets of morphing letters.

use super::polyline::Polyline;
use crate::Rect;
use crate::plane::angle_between;
use glam::DVec2;

/// A vertex that turns by more radians than this is a corner, and is always sampled.
const CORNER: f64 = 0.4;
/// How many places on the second ring are tried as the partner of the first one's start.
const STARTS: usize = 6;
/// What a ring's bending counts for in spacing its samples, beside its length.
const BEND_WEIGHT: f64 = 0.3;
/// A narrow ring's box is widened by this share toward a square, or its two sides would seem far apart.
const SQUARING: f64 = 0.3;
/// The gain for each radian of two like corners that meet. Two equal rings gain 1 for their edges.
const CORNER_WEIGHT: f64 = 0.003;
/// How often the pace along a path is averaged with its neighbours'.
const SMOOTHINGS: usize = 16;

/// Shares of two rings' lengths that meet. Both rise strictly, through less than one lap.
pub(super) type Anchors = Vec<[f64; 2]>;

/// What a match is judged by, beside the directions of the stretches that meet.
#[derive(Clone, Copy)]
pub(super) struct Weights {
    /// The higher this is, the more place counts against direction.
    pub travel: f64,
    /// At 1, directions count for nothing, and stretches only have to be equally long.
    pub evenness: f64,
}

/// A ring, sampled at its corners, and between them more densely where it curves.
pub(super) struct Samples {
    pub shares: Vec<f64>,
    /// The angle of each sample that is a corner, and otherwise 0.
    corners: Vec<f64>,
    /// The places, as shares of the ring's box.
    places: Vec<DVec2>,
    /// Each edge's direction, times the root of its share of the length.
    velocities: Vec<DVec2>,
}

impl Samples {
    /// Takes about `count` samples, and at most twice as many.
    pub fn new(ring: &Polyline, count: usize) -> Self {
        let (points, last) = (&ring.points, ring.points.len() - 1);
        let turn = |i: usize| angle_between(points[i] - points[(i + last - 1) % last], points[i + 1] - points[i]);
        let turns: Vec<f64> = (0..last).map(turn).collect();
        let mut corners: Vec<usize> = (0..last).filter(|&i| turns[i].abs() > CORNER).collect();
        let prominence = |i: usize| turns[i].abs() * points[(i + last - 1) % last].distance(points[i + 1]);
        corners.sort_by(|&a, &b| prominence(b).total_cmp(&prominence(a)));
        corners.truncate(count);
        corners.sort_unstable();

        // Samples are evenly spaced in a measure that is mostly length and partly bending.
        let bend = |i: usize| Some(turns[i % last].abs()).filter(|&turn| turn <= CORNER).unwrap_or(0.0);
        let per_radian = BEND_WEIGHT / (0..last).map(bend).sum::<f64>().max(12.0);
        let mut measures = vec![0.0];
        for i in 0..last {
            measures
                .push(measures[i] + ring.shares[i + 1] - ring.shares[i] + per_radian * bend(i).midpoint(bend(i + 1)));
        }
        let whole = measures[last];
        let share_at = |measure: f64| {
            let (lap, measure) = ((measure / whole).floor(), measure % whole);
            let end = measures.partition_point(|&known| known <= measure).clamp(1, last);
            let along = (measure - measures[end - 1]) / (measures[end] - measures[end - 1]);
            lap + ring.shares[end - 1] + (ring.shares[end] - ring.shares[end - 1]) * along
        };
        let stops = if corners.is_empty() { &[0][..] } else { &corners };
        let (mut shares, mut angles) = (Vec::new(), Vec::new());
        for (number, &stop) in stops.iter().enumerate() {
            let (from, to) =
                (measures[stop], stops.get(number + 1).map_or(measures[stops[0]] + whole, |&i| measures[i]));
            let pieces = ((to - from) / whole * count as f64).round().max(1.0);
            shares.push(ring.shares[stop]);
            angles.push(if corners.is_empty() { 0.0 } else { turns[stop] });
            shares.extend((1..pieces as u32).map(|piece| share_at(from + (to - from) * f64::from(piece) / pieces)));
            angles.resize(shares.len(), 0.0);
        }

        let places: Vec<DVec2> = shares.iter().map(|&share| ring.around(share)).collect();
        let bounds = Rect::around(places.iter().copied());
        let size = bounds.size().lerp(DVec2::splat(bounds.size().max_element()), SQUARING);
        let mut samples = Self { shares, corners: angles, places: Vec::new(), velocities: Vec::new() };
        let velocity =
            |(i, (start, end)): (usize, (DVec2, DVec2))| (end - start).normalize_or_zero() * samples.length(i).sqrt();
        samples.velocities = crate::sides(&places).enumerate().map(velocity).collect();
        samples.places = places.into_iter().map(|place| (place - bounds.centre()) / size).collect();
        samples
    }

    fn len(&self) -> usize {
        self.shares.len()
    }

    /// The share of a sample, counting on past a lap.
    fn share(&self, sample: usize) -> f64 {
        self.shares[sample % self.len()] + (sample / self.len()) as f64
    }

    fn length(&self, edge: usize) -> f64 {
        self.share(edge + 1) - self.share(edge)
    }
}

/// How alike two corners are, in radians.
fn likeness(a: f64, b: f64) -> f64 {
    if a * b > 0.0 { a.abs().min(b.abs()) } else { 0.0 }
}

/// Pairs of samples that go once round both rings. The last is the first again, a lap on.
type Path = Vec<[usize; 2]>;

/// For each pair of samples, the cost of going on along both rings, along the first, and along the second.
struct Costs {
    counts: [usize; 2],
    /// Each row is there twice over, so that a lap from any start is one slice.
    steps: Vec<[f32; 3]>,
}

impl Costs {
    fn new([a, b]: [&Samples; 2], weights: Weights) -> Self {
        let counts @ [n, m] = [a.len(), b.len()];
        let lengths = [a, b].map(|ring| (0..ring.len()).map(|edge| ring.length(edge)).collect::<Vec<_>>());
        let mut steps = Vec::with_capacity(2 * n * m);
        for i in 0..n {
            steps.extend((0..m).map(|j| {
                let (next_i, next_j) = (if i + 1 == n { 0 } else { i + 1 }, if j + 1 == m { 0 } else { j + 1 });
                let travel = |to_i: usize, to_j: usize| {
                    weights.travel / 8.0 * (a.places[i] + a.places[to_i]).distance_squared(b.places[j] + b.places[to_j])
                };
                let corners = likeness(a.corners[i], b.corners[j]) + likeness(a.corners[next_i], b.corners[next_j]);
                let (aligned, even) = (a.velocities[i].dot(b.velocities[j]), (lengths[0][i] * lengths[1][j]).sqrt());
                let gain = aligned + weights.evenness * (even - aligned) + CORNER_WEIGHT * corners;
                let both = travel(next_i, next_j) * (lengths[0][i] + lengths[1][j]) - gain;
                [both, travel(next_i, j) * lengths[0][i], travel(i, next_j) * lengths[1][j]].map(|cost| cost as f32)
            }));
            steps.extend_from_within(steps.len() - m..);
        }
        Self { counts, steps }
    }

    /// The cheapest path through a pair of samples, and its cost.
    fn through(&self, start: [usize; 2]) -> (f32, Path) {
        let ([n, m], width) = (self.counts, self.counts[1] + 1);
        let start = [start[0] % n, start[1] % m];
        let steps = |i: usize| &self.steps[(start[0] + i) % n * 2 * m + start[1]..][..width];
        let mut totals = vec![f32::INFINITY; (n + 1) * width];
        totals[0] = 0.0;
        for i in 0..=n {
            let (done, row) = totals[..(i + 1) * width].split_at_mut(i * width);
            if i > 0 {
                let (above, steps) = (&done[(i - 1) * width..], steps(i - 1));
                row[0] = above[0] + steps[0][1];
                for j in 1..width {
                    row[j] = (above[j - 1] + steps[j - 1][0]).min(above[j] + steps[j][1]);
                }
            }
            for (j, step) in steps(i)[..m].iter().enumerate() {
                if row[j] + step[2] < row[j + 1] {
                    row[j + 1] = row[j] + step[2];
                }
            }
        }
        let mut path = vec![[n, m]];
        while let [i, j] = path[path.len() - 1]
            && i + j > 0
        {
            let came_by = |[i, j]: [usize; 2], step: usize| totals[i * width + j] + steps(i)[j][step];
            path.push(match totals[i * width + j] {
                total if i > 0 && j > 0 && came_by([i - 1, j - 1], 0) == total => [i - 1, j - 1],
                total if j == 0 || i > 0 && came_by([i - 1, j], 1) == total => [i - 1, j],
                _ => [i, j - 1],
            });
        }
        (totals[n * width + m], path.into_iter().rev().map(|[i, j]| [start[0] + i, start[1] + j]).collect())
    }
}

/// The best few matches of two rings, best first.
pub(super) fn matches(rings: [&Samples; 2], weights: Weights, most: usize) -> Vec<Anchors> {
    let costs = Costs::new(rings, weights);
    let (mut found, mut middles) = (Vec::new(), Vec::new());
    for start in 0..STARTS {
        // A poor start spoils only the ends of a path, so the path is found again from its middle.
        let path = costs.through([0, start * rings[1].len() / STARTS]).1;
        let middle = path.iter().find(|pair| pair[0] >= rings[0].len() / 2).map(|&[i, j]| [i, j % rings[1].len()]);
        if let Some(middle) = middle.filter(|middle| !middles.contains(middle)) {
            middles.push(middle);
            found.push(costs.through(middle));
        }
    }
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    found.dedup_by(|a, b| (a.0 - b.0).abs() < 1e-4);
    found.iter().take(most).map(|(_, path)| anchors(rings, path)).collect()
}

/// A path stands still on one ring wherever the other has more detail. This spreads such runs out, and evens the pace.
fn anchors(rings: [&Samples; 2], path: &Path) -> Anchors {
    let count = path.len() - 1;
    let side = |side: usize| {
        let (own, other) = (rings[side], rings[1 - side]);
        let sample = |node: usize| path[node % count][side] + node / count * own.len();
        let corner = |node: usize| own.corners[sample(node) % own.len()];
        let partner = |node: usize| other.corners[path[node % count][1 - side] % other.len()];
        let first = (1..=count).find(|&node| sample(node) != sample(node - 1)).unwrap_or(0);
        // One node of each run stays on the sample: that of the most alike corner, or else the middle one.
        let nodes: Vec<usize> = (first..first + count).collect();
        let keeper = |run: &[usize]| {
            let merit =
                |node: usize| likeness(corner(node), partner(node)) - 1e-6 * node.abs_diff(run[run.len() / 2]) as f64;
            run.iter().copied().max_by(|&a, &b| merit(a).total_cmp(&merit(b))).unwrap_or(first)
        };
        let mut kept: Vec<usize> = nodes.chunk_by(|&a, &b| sample(a) == sample(b)).map(keeper).collect();
        kept.push(kept[0] + count);
        let (mut shares, mut is_fixed) = (vec![0.0; count], vec![false; count]);
        for &[from, to] in kept.array_windows() {
            let [start, end] = [from, to].map(|node| own.share(sample(node)));
            is_fixed[from % count] = corner(from) != 0.0;
            for node in from..to {
                shares[node % count] =
                    start + (end - start) * (node - from) as f64 / (to - from) as f64 - (node / count) as f64;
            }
        }
        for _ in 0..SMOOTHINGS {
            let old = [&[shares[count - 1] - 1.0], &shares[..], &[shares[0] + 1.0]].concat();
            for node in (0..count).filter(|&node| !is_fixed[node]) {
                shares[node] = (old[node] + 2.0 * old[node + 1] + old[node + 2]) / 4.0;
            }
        }
        shares
    };
    side(0).into_iter().zip(side(1)).map(<[f64; 2]>::from).collect()
}
