//! A part as separate shapes, each a rim with its holes.

use crate::budget::afford_little;
use crate::effects::boundary;
use crate::{FillRule, Outline, Part};
use glam::DVec2;

/// How far straight edges may stray from curves, as a share of the part's size. It does not depend on the picture, so
/// that a preview is matched like the film.
const FLATNESS: f64 = 2e-4;
/// The same for the shapes in a frame, if the picture asks for no less. Coarser ones would no longer fit their match.
pub(super) const COARSEST: f64 = 1e-3;
/// A part with more outlines is a texture or a page rather than a few shapes.
const MAX_OUTLINES: usize = 256;
/// Each hole adds to a system of equations, whose cost goes as the cube of its size.
const MAX_HOLES: usize = 12;

/// Polygons that cross nothing, with the area on their left. The first is the rim, and the rest are its holes.
pub(super) type Shape = Vec<Outline>;

/// How a part's outlines make up its shapes. It still holds when they have moved.
pub(super) struct Layout {
    /// Whether the outlines overlap, as the strokes of many fonts do, so that their union stands for them.
    is_union: bool,
    polygon_count: usize,
    /// For each ring of each shape, its polygon, and whether that runs the wrong way.
    shapes: Vec<Vec<(usize, bool)>>,
}

impl Layout {
    /// `None` if the outlines are not the edges of an area, or if a stroke would show the difference.
    pub fn of(part: &Part, stroked: bool) -> Option<Self> {
        let all_loop = part.outlines.iter().all(|outline| super::pairing::loops(part, outline, stroked));
        let side = part.bounds().size().max_element();
        if !all_loop || part.outlines.len() > MAX_OUTLINES || !side.is_normal() {
            return None;
        }
        let own = polygons(part, matching_tolerance(part));
        // Some fonts mark anchors by outlines of one point.
        let solid: Vec<usize> = (0..own.len()).filter(|&i| own[i].points.len() > 2).collect();
        let edges = union(part, own.clone())?;
        let is_same = |(&i, edge): (&usize, &Outline)| {
            own[i].points.len() == edge.points.len() && own[i].points[0].distance(edge.points[0]) < side * 1e-5
        };
        let is_union = solid.len() != edges.len() || !solid.iter().zip(&edges).all(is_same);
        if is_union && (part.rule == FillRule::EvenOdd || stroked || part.stroke.is_some()) {
            return None;
        }
        let edges = if is_union { anchored(part, edges) } else { edges };
        let areas: Vec<f64> = edges.iter().map(Outline::area).collect();
        let ring = |edge: usize| match is_union {
            true => (edge, false),
            false => (solid[edge], own[solid[edge]].area() * areas[edge] < 0.0),
        };
        let (rims, holes): (Vec<usize>, Vec<usize>) = (0..edges.len()).partition(|&edge| areas[edge] > 0.0);
        let mut shapes: Vec<_> = rims.iter().map(|&rim| vec![ring(rim)]).collect();
        for hole in holes {
            let around = (0..rims.len()).filter(|&shape| edges[rims[shape]].winding(edges[hole].points[0]) != 0);
            shapes[around.min_by(|&a, &b| areas[rims[a]].total_cmp(&areas[rims[b]]))?].push(ring(hole));
        }
        let polygon_count = if is_union { edges.len() } else { own.len() };
        let is_usable = !shapes.is_empty() && shapes.iter().all(|shape| shape.len() <= 1 + MAX_HOLES);
        is_usable.then_some(Self { is_union, polygon_count, shapes })
    }

    /// The shapes as they lie now. `None` if the outlines have come to overlap in another way.
    pub fn shapes(&self, part: &Part, tolerance: f64) -> Option<Vec<Shape>> {
        let polygons = match self.is_union {
            true => anchored(part, union(part, polygons(part, matching_tolerance(part)))?),
            false => polygons(part, tolerance.min(part.bounds().size().max_element() * COARSEST)),
        };
        let ring = |&(polygon, is_reversed): &(usize, bool)| {
            Some(polygons.get(polygon).filter(|polygon| polygon.points.len() > 2)?.restarted(0, is_reversed))
        };
        let shapes = self.shapes.iter().map(|rings| rings.iter().map(ring).collect());
        (polygons.len() == self.polygon_count).then(|| shapes.collect())?
    }
}

pub(super) fn matching_tolerance(part: &Part) -> f64 {
    part.bounds().size().max_element() * FLATNESS
}

fn polygons(part: &Part, tolerance: f64) -> Vec<Outline> {
    let polygon = |outline: &Outline| {
        let mut points = Vec::new();
        outline.trace(tolerance, |point| points.push(point));
        points.dedup();
        points.truncate(points.len() - usize::from(points.len() > 1 && points.first() == points.last()));
        Outline::polygon(points)
    };
    part.outlines.iter().map(polygon).collect()
}

fn union(part: &Part, polygons: Vec<Outline>) -> Option<Vec<Outline>> {
    boundary(part.bounds().size().max_element(), &afford_little, polygons, |winding| part.rule.fills(winding)).ok()
}

/// Starts each edge of a union at the earliest of the part's own points that lies on it, and sorts the edges by those.
/// So neither the starts nor the order change when the part moves.
fn anchored(part: &Part, edges: Vec<Outline>) -> Vec<Outline> {
    let near = part.bounds().size().max_element() * 1e-5;
    let own = || part.outlines.iter().flat_map(|outline| &outline.points);
    let anchor = |edge: Outline| {
        let (hull, on_edge) =
            (edge.hull().grown(near), |at: DVec2| edge.points.iter().position(|p| p.distance(at) < near));
        let mut within = own().enumerate().filter(|(_, at)| at.cmpge(hull.min).all() && at.cmple(hull.max).all());
        let (rank, start) = within.find_map(|(rank, &at)| Some((rank, on_edge(at)?))).unwrap_or((usize::MAX, 0));
        (rank, edge.restarted(start, false))
    };
    let mut edges: Vec<_> = edges.into_iter().map(anchor).collect();
    edges.sort_by_key(|(rank, _)| *rank);
    edges.into_iter().map(|(_, edge)| edge).collect()
}

/// Whether a place lies in a shape's area.
pub(super) fn holds(shape: &[Outline], place: DVec2) -> bool {
    shape.iter().map(|ring| ring.winding(place)).sum::<i32>() != 0
}

/// An area with its first moment, so that areas add up to their common centroid.
#[derive(Clone, Copy, Default)]
pub(super) struct Mass {
    pub area: f64,
    moment: DVec2,
}

impl Mass {
    /// The mass of a polygon, which is negative if it runs clockwise.
    pub fn of_polygon(points: &[DVec2]) -> Self {
        let triangle = |[b, c]: &[DVec2; 2]| {
            let area = (b - points[0]).perp_dot(c - points[0]) / 2.0;
            Self { area, moment: (points[0] + b + c) * (area / 3.0) }
        };
        points.array_windows().map(triangle).sum()
    }

    pub fn of(shape: &[Outline]) -> Self {
        shape.iter().map(|ring| Self::of_polygon(&ring.points)).sum()
    }

    pub fn centre(self) -> DVec2 {
        self.moment / self.area
    }

    pub fn without(self, piece: Self) -> Self {
        Self { area: self.area - piece.area, moment: self.moment - piece.moment }
    }
}

impl std::iter::Sum for Mass {
    fn sum<I: Iterator<Item = Self>>(masses: I) -> Self {
        masses.fold(Self::default(), |sum, mass| Self { area: sum.area + mass.area, moment: sum.moment + mass.moment })
    }
}
