//! One open or closed line, straight or curved.

use crate::{Rect, sides};
use glam::{DAffine2, DVec2};
use kinora_base::Content;
use kurbo::{CubicBez, ParamCurveExtrema, PathEl, Point};

/// No curve is cut into more straight pieces than this.
const MAX_PIECES: f64 = 1024.0;

/// A path of straight and cubic edges, which may cross itself. A fill closes it even if it is open.
#[derive(Clone, Debug, Default, PartialEq, Content)]
pub struct Outline {
    /// A closed outline does not repeat its first point.
    pub points: Vec<DVec2>,
    /// Empty if all edges are straight. Otherwise, for each edge, its two Bezier control points if it is curved.
    pub handles: Vec<Option<[DVec2; 2]>>,
    /// Whether an edge joins the last point to the first.
    pub closed: bool,
}

impl Outline {
    /// A closed outline of straight edges.
    pub fn polygon(points: Vec<DVec2>) -> Self {
        Self { points, handles: Vec::new(), closed: true }
    }

    /// An open outline of straight edges.
    pub fn line(points: Vec<DVec2>) -> Self {
        Self { points, handles: Vec::new(), closed: false }
    }

    /// The number of edges, with the closing one.
    pub fn edge_count(&self) -> usize {
        self.points.len().saturating_sub(usize::from(!self.closed))
    }

    /// Each edge's start, handles and end.
    pub fn edges(&self) -> impl Iterator<Item = (DVec2, Option<[DVec2; 2]>, DVec2)> + '_ {
        (0..self.edge_count()).map(|edge| {
            let end = self.points.get(edge + 1).unwrap_or(&self.points[0]);
            (self.points[edge], self.handles.get(edge).copied().flatten(), *end)
        })
    }

    /// Each edge's handles, were it a curve.
    pub(crate) fn all_handles(&self) -> impl Iterator<Item = [DVec2; 2]> + '_ {
        self.edges().map(|(start, handles, end)| handles.unwrap_or_else(|| thirds(start, end)))
    }

    /// Adds an edge from the last point.
    pub fn push(&mut self, handles: Option<[DVec2; 2]>, end: DVec2) {
        if !self.points.is_empty() && (handles.is_some() || !self.handles.is_empty()) {
            self.handles.resize(self.points.len() - 1, None);
            self.handles.push(handles);
        }
        self.points.push(end);
    }

    /// Joins the last point to the first. If they are the same place they become one point.
    pub fn close(&mut self) {
        if self.points.len() > 1 && self.points.first() == self.points.last() {
            self.points.pop();
        } else if !self.handles.is_empty() {
            self.handles.resize(self.points.len(), None);
        }
        self.closed = true;
    }

    /// Moves points and handles alike, which is exact for affine maps only.
    pub fn move_points(&mut self, mut map: impl FnMut(DVec2) -> DVec2) {
        let handles = self.handles.iter_mut().flatten().flatten();
        self.points.iter_mut().chain(handles).for_each(|point| *point = map(*point));
    }

    /// Moves the points and handles by an affine map.
    pub fn transform(&mut self, affine: &DAffine2) {
        self.move_points(|point| affine.transform_point2(point));
    }

    /// Replaces curves by straight edges that stray no further than `tolerance`.
    pub fn flatten(&mut self, tolerance: f64) {
        if !self.handles.is_empty() {
            let mut points = Vec::with_capacity(self.points.len() * 4);
            self.trace(tolerance, |point| points.push(point));
            (self.points, self.handles) = (points, Vec::new());
        }
    }

    /// Visits the points that [`Self::flatten`] would leave.
    pub fn trace(&self, tolerance: f64, mut visit: impl FnMut(DVec2)) {
        if self.handles.is_empty() {
            return self.points.iter().copied().for_each(visit);
        }
        for (start, handles, end) in self.edges() {
            visit(start);
            let pieces = piece_count((start, handles, end), tolerance);
            (1..pieces).for_each(|i| visit(on_edge(start, handles, end, f64::from(i) / f64::from(pieces))));
        }
        if let Some(&last) = self.points.last().filter(|_| !self.closed) {
            visit(last);
        }
    }

    /// How many points [`Self::flatten`] would leave.
    pub(crate) fn flat_point_count(&self, tolerance: f64) -> f64 {
        let added =
            self.edges().take(self.handles.len()).map(|edge| f64::from(piece_count(edge, tolerance).max(1) - 1));
        self.points.len() as f64 + added.sum::<f64>()
    }

    /// The smallest box around the curve.
    pub fn bounds(&self) -> Rect {
        let mut bounds = Rect::around(self.points.iter().copied());
        for (start, handles, end) in self.edges().take(self.handles.len()) {
            if let Some([first, second]) = handles {
                let curve = CubicBez::new(point(start), point(first), point(second), point(end));
                curve.extrema().into_iter().for_each(|t| bounds.include(on_edge(start, handles, end, t)));
            }
        }
        bounds
    }

    /// The box around its points and handles. It holds the bounds, and is quicker to find.
    pub(crate) fn hull(&self) -> Rect {
        Rect::around(self.points.iter().chain(self.handles.iter().flatten().flatten()).copied())
    }

    /// The box around the points and handles of several outlines.
    pub(crate) fn hull_of(outlines: &[Self]) -> Rect {
        outlines.iter().map(Self::hull).fold(Rect::default(), Rect::union)
    }

    /// The area of the polygon through the points. Positive if it runs anticlockwise.
    pub fn area(&self) -> f64 {
        let Some(&origin) = self.points.first() else { return 0.0 };
        self.points.windows(2).map(|edge| (edge[0] - origin).perp_dot(edge[1] - origin)).sum::<f64>() / 2.0
    }

    /// The length along the straight lines between the points.
    pub fn length(&self) -> f64 {
        self.edges().map(|(start, _, end)| start.distance(end)).sum()
    }

    /// The length that [`Self::flatten`] would leave it.
    pub(crate) fn flat_length(&self, tolerance: f64) -> f64 {
        let Some(&first) = self.points.first() else { return 0.0 };
        let (mut length, mut last) = (0.0, first);
        self.trace(tolerance, |point| length += std::mem::replace(&mut last, point).distance(point));
        length + if self.closed { last.distance(first) } else { 0.0 }
    }

    /// How many times the polygon through the points goes anticlockwise round `place`.
    pub fn winding(&self, place: DVec2) -> i32 {
        let crossing = |(start, end): (DVec2, DVec2)| {
            let side = (end - start).perp_dot(place - start);
            match (start.y <= place.y, end.y <= place.y) {
                (true, false) => i32::from(side > 0.0),
                (false, true) => -i32::from(side < 0.0),
                _ => 0,
            }
        };
        sides(&self.points).map(crossing).sum()
    }

    /// It as one subpath.
    pub(crate) fn to_path(&self) -> impl Iterator<Item = PathEl> {
        let edges = self.edges().map(|(_, handles, end)| match handles {
            Some([first, second]) => PathEl::CurveTo(point(first), point(second), point(end)),
            None => PathEl::LineTo(point(end)),
        });
        let start = self.points.first().map(|&start| PathEl::MoveTo(point(start)));
        start.into_iter().chain(edges).chain(self.closed.then_some(PathEl::ClosePath))
    }

    /// Makes an outline of each subpath.
    pub fn from_path(path: impl IntoIterator<Item = PathEl>) -> Vec<Self> {
        let place = |point: Point| DVec2::new(point.x, point.y);
        let mut outlines: Vec<Self> = Vec::new();
        for element in path {
            match (element, outlines.last()) {
                (PathEl::MoveTo(start), _) => outlines.push(Self::line(vec![place(start)])),
                (PathEl::ClosePath, _) => {}
                (_, Some(last)) if last.closed => outlines.push(Self::line(vec![last.points[0]])),
                _ => {}
            }
            let Some(outline) = outlines.last_mut() else { continue };
            match element {
                PathEl::LineTo(end) => outline.push(None, place(end)),
                PathEl::QuadTo(control, end) => {
                    let ends = [outline.points[outline.points.len() - 1], place(end)];
                    outline.push(Some(ends.map(|end| end.lerp(place(control), 2.0 / 3.0))), place(end));
                }
                PathEl::CurveTo(first, second, end) => outline.push(Some([first, second].map(place)), place(end)),
                PathEl::ClosePath if !outline.closed => outline.close(),
                _ => {}
            }
        }
        outlines
    }
}

/// How many straight pieces follow an edge to within `tolerance`, by Wang's formula for cubics.
fn piece_count((start, handles, end): (DVec2, Option<[DVec2; 2]>, DVec2), tolerance: f64) -> u32 {
    let Some([first, second]) = handles else { return 1 };
    let bend = (start - 2.0 * first + second).length().max((first - 2.0 * second + end).length());
    (0.75 * bend / tolerance).sqrt().ceil().clamp(1.0, MAX_PIECES) as u32
}

fn point(place: DVec2) -> Point {
    Point::new(place.x, place.y)
}

/// The handles of a straight edge.
pub fn thirds(start: DVec2, end: DVec2) -> [DVec2; 2] {
    [start.lerp(end, 1.0 / 3.0), start.lerp(end, 2.0 / 3.0)]
}

/// The place at parameter `t` of an edge.
pub(crate) fn on_edge(start: DVec2, handles: Option<[DVec2; 2]>, end: DVec2, t: f64) -> DVec2 {
    let s = 1.0 - t;
    match handles {
        Some([first, second]) => s * s * (s * start + 3.0 * t * first) + t * t * (3.0 * s * second + t * end),
        None => s * start + t * end,
    }
}
