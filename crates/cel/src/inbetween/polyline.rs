//! Outlines measured by the share of their length, and the three ways to give two of them equally many points.

use super::Equalise;
use crate::Outline;
use glam::DVec2;
use std::collections::BinaryHeap;

/// A line of straight edges. A loop repeats its first point.
pub(super) struct Polyline {
    pub points: Vec<DVec2>,
    /// Each point's share of the length, from 0 to 1.
    pub shares: Vec<f64>,
}

impl Polyline {
    /// `points` is not empty.
    pub fn new(mut points: Vec<DVec2>) -> Self {
        if points.len() == 1 {
            points.push(points[0]);
        }
        let mut shares = Vec::with_capacity(points.len());
        shares.push(0.0);
        points.array_windows().for_each(|[a, b]| shares.push(shares[shares.len() - 1] + a.distance(*b)));
        let (length, edges) = (shares[shares.len() - 1], (shares.len() - 1) as f64);
        for (i, share) in shares.iter_mut().enumerate() {
            *share = if length.is_normal() { *share / length } else { i as f64 / edges };
        }
        Self { points, shares }
    }

    pub fn of(outline: &Outline, is_loop: bool, backwards: bool, tolerance: f64) -> Self {
        let mut points = Vec::with_capacity(outline.points.len() + 1);
        outline.trace(tolerance, |point| points.push(point));
        if points.is_empty() || is_loop {
            points.push(points.first().copied().unwrap_or_default());
        }
        if backwards {
            points.reverse();
        }
        Self::new(points)
    }

    /// The point that ends the edge on which a share lies.
    fn after(&self, share: f64) -> usize {
        self.shares.partition_point(|&known| known <= share).clamp(1, self.shares.len() - 1)
    }

    fn on_edge(&self, end: usize, share: f64) -> DVec2 {
        let (from, to) = (self.shares[end - 1], self.shares[end]);
        self.points[end - 1].lerp(self.points[end], if to > from { (share - from) / (to - from) } else { 1.0 })
    }

    pub fn at(&self, share: f64) -> DVec2 {
        self.on_edge(self.after(share), share)
    }

    /// The place on a loop at a share of any lap.
    pub fn around(&self, share: f64) -> DVec2 {
        self.at(share - share.floor())
    }

    /// Puts a cursor on a loop, at a share of any lap.
    pub fn cursor_at(&self, share: f64) -> LoopCursor<'_> {
        LoopCursor { line: self, lap: share.floor(), end: self.after(share - share.floor()) }
    }

    /// The share of the point that is nearest along the line.
    pub fn corner_near(&self, share: f64) -> f64 {
        let end = self.after(share);
        self.shares[if share - self.shares[end - 1] <= self.shares[end] - share { end - 1 } else { end }]
    }

    /// The share of the place nearest to `target`, and how far off it is.
    pub fn nearest(&self, target: DVec2) -> (f64, f64) {
        let on_edges = self.points.array_windows().zip(self.shares.array_windows()).map(|([a, b], [from, to])| {
            let along = ((target - *a).dot(*b - *a) / a.distance_squared(*b).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
            (from + (to - from) * along, a.lerp(*b, along).distance(target))
        });
        on_edges.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    }

    /// The points from one share to another. On a loop they may run on to 2.
    pub fn section(&self, from: f64, to: f64) -> Vec<DVec2> {
        let wrapped = |share: f64| self.at(if share > 1.0 { share - 1.0 } else { share });
        let mut points = vec![wrapped(from)];
        for lap in [0.0, 1.0] {
            let inside = self.after(from - lap + 1e-12)..self.shares.partition_point(|&share| share < to - lap - 1e-12);
            points.extend(self.points.get(inside).filter(|_| from - lap < 1.0 - 1e-12).unwrap_or_default());
        }
        points.push(wrapped(to));
        points
    }
}

/// A place on a loop. It only moves forward, so finding its edge needs no search.
pub(super) struct LoopCursor<'a> {
    line: &'a Polyline,
    lap: f64,
    /// The point that ends the edge at hand.
    end: usize,
}

impl LoopCursor<'_> {
    /// The share of the first point ahead.
    pub fn next_corner(&self) -> f64 {
        self.lap + self.line.shares[self.end]
    }

    /// Moves on to a share, and gives the place there.
    pub fn advance(&mut self, share: f64) -> DVec2 {
        while self.next_corner() <= share + 1e-9 {
            let is_last = self.end + 1 == self.line.shares.len();
            (self.lap, self.end) = if is_last { (self.lap + 1.0, 1) } else { (self.lap, self.end + 1) };
        }
        self.line.on_edge(self.end, (share - self.lap).max(self.line.shares[self.end - 1]))
    }
}

/// Drops the points of a loop that its edges pass within `tolerance` of anyway.
pub(super) fn thin_out(points: &mut Vec<DVec2>, tolerance: f64) {
    // `strayed` is a bound on how far the points since the last one kept lie from the edge that replaces them.
    let (count, mut kept, mut strayed) = (points.len(), 1, 0.0);
    for i in 1..count {
        let (start, here, next) = (points[kept - 1], points[i], points[if i + 1 == count { 0 } else { i + 1 }]);
        strayed += (here - start).perp_dot(next - start).abs() / start.distance(next);
        if !(strayed <= tolerance && (here - start).dot(next - here) >= 0.0) {
            (points[kept], kept, strayed) = (here, kept + 1, 0.0);
        }
    }
    points.truncate(kept);
}

/// Two lines of at least two points, with the same shapes and equally many points.
pub(super) fn equalise(mut lines: [Vec<DVec2>; 2], way: Equalise) -> [Vec<DVec2>; 2] {
    let count = lines[0].len().max(lines[1].len());
    for line in lines.iter_mut().filter(|line| line.len() < count) {
        match way {
            Equalise::Pad => *line = (0..count).map(|i| line[i * line.len() / count]).collect(),
            Equalise::Split => *line = halve_longest(line, count),
            Equalise::Even | Equalise::Best => {}
        }
    }
    if matches!(way, Equalise::Pad | Equalise::Split) { lines } else { in_step(&lines.map(Polyline::new)) }
}

fn halve_longest(line: &[DVec2], count: usize) -> Vec<DVec2> {
    // The bits of lengths and shares sort as the numbers do.
    let lengths = line.array_windows().map(|[a, b]| a.distance(*b));
    let mut pieces: BinaryHeap<_> =
        lengths.enumerate().map(|(edge, length)| (length.to_bits(), edge, 0, 1f64.to_bits())).collect();
    while pieces.len() + 1 < count
        && let Some((length, edge, from, to)) = pieces.pop()
    {
        let half = (f64::from_bits(length) / 2.0).to_bits();
        let middle = f64::from_bits(from).midpoint(f64::from_bits(to)).to_bits();
        pieces.extend([(half, edge, from, middle), (half, edge, middle, to)]);
    }
    let mut starts: Vec<_> = pieces.into_iter().map(|(_, edge, from, _)| (edge, from)).collect();
    starts.sort_unstable();
    let points = starts.into_iter().map(|(edge, from)| line[edge].lerp(line[edge + 1], f64::from_bits(from)));
    points.chain(line.last().copied()).collect()
}

/// Walks both lines at even speed, stopping at the corners of each, so that none is cut.
fn in_step(polylines: &[Polyline; 2]) -> [Vec<DVec2>; 2] {
    let count = polylines[0].points.len() + polylines[1].points.len();
    let (mut lines, mut next) = ([(); 2].map(|()| Vec::with_capacity(count)), [0; 2]);
    while let (Some(a), Some(b)) = (polylines[0].shares.get(next[0]), polylines[1].shares.get(next[1])) {
        let share = a.min(*b);
        for ((polyline, line), next) in polylines.iter().zip(&mut lines).zip(&mut next) {
            let is_corner = polyline.shares[*next] - share < 1e-9;
            line.push(if is_corner { polyline.points[*next] } else { polyline.on_edge(*next, share) });
            *next += usize::from(is_corner);
        }
    }
    lines
}
