//! Curves in a plane, and the even–odd rule: a lathe's profile, a prism's section, a polygon, a line of glyphs.

use super::rectangles::{Rectangles, Window};
use super::roots::{Bracket, evaluate, shifted, stretched};
use super::spline::{Bezier, slope_at, value_at};
use fearless_simd::{f64x8, mask64x8, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{Aabb, DVec2};

/// Pieces reach this share past their ends, so that no ray slips between two of them.
const OVERLAP: f64 = 1e-9;
/// Points closer than this are the same, as far as closing a loop goes.
pub const SAME_POINT: f64 = 1e-10;

/// A part of a curve that only rises or only falls.
#[derive(Debug)]
pub struct Piece {
    /// The cubics of x and of y.
    pub polynomials: [[f64; 4]; 2],
    /// Exactly those of its neighbours.
    pub ends: [DVec2; 2],
    pub straight: bool,
    /// Where it begins and ends, counted in the curves of its region.
    pub span: [f64; 2],
    /// The chord's change of x for each unit of y.
    lean: f64,
    /// How far it strays from the chord, in x.
    bulge: f64,
}

impl Piece {
    fn new(curve: Bezier<DVec2>, span: [f64; 2]) -> Self {
        let [start, first, second, end] = curve.0;
        let mut polynomial = curve.polynomial();
        let [constant, linear, square, cube] = polynomial.map(|coefficient| coefficient.abs().max_element());
        let straight = square + cube <= 1e-13 * (constant + linear);
        if straight {
            polynomial = [start, end - start, DVec2::ZERO, DVec2::ZERO];
        }
        let polynomial = stretched(shifted(polynomial, -OVERLAP), 1.0 + 2.0 * OVERLAP);
        let lean = (end.x - start.x) / (end.y - start.y);
        let stray = |point: DVec2| (start.x + (point.y - start.y) * lean - point.x).abs();
        Self {
            polynomials: [0, 1].map(|axis| polynomial.map(|coefficient| coefficient[axis])),
            ends: [start, end],
            straight,
            span,
            lean,
            bulge: if straight { 0.0 } else { stray(first).max(stray(second)) },
        }
    }

    pub fn at(&self, along: f64) -> DVec2 {
        self.polynomials.each_ref().map(|cubic| value_at(cubic, along)).into()
    }

    /// The direction to the right of travel, of any length.
    pub fn normal(&self, along: f64) -> DVec2 {
        // A Bézier curve may stand still at its ends.
        let [x, y] = self.polynomials.each_ref().map(|cubic| slope_at(cubic, along.clamp(1e-6, 1.0 - 1e-6)));
        DVec2::new(y, -x)
    }

    /// The piece's x at the height `y`.
    #[simd]
    fn x_at<S: Simd>(&self, lanes: mask64x8<S>, y: f64x8<S>) -> f64x8<S> {
        let (simd, [start, end]) = (lanes.token(), self.ends);
        let (across, mut up) = (broadcast(simd, &self.polynomials[0]), broadcast(simd, &self.polynomials[1]));
        up[0] -= y;
        let along = Bracket::unit(mask64x8::splat(simd, end.y > start.y)).refine(
            lanes,
            (y - start.y) / (end.y - start.y),
            #[inline(always)]
            |along| evaluate(&up, along),
        );
        evaluate(&across, along).0
    }
}

#[inline(always)]
pub fn broadcast<S: Simd>(simd: S, &[a, b, c, d]: &[f64; 4]) -> [f64x8<S>; 4] {
    [f64x8::splat(simd, a), f64x8::splat(simd, b), f64x8::splat(simd, c), f64x8::splat(simd, d)]
}

/// The union of regions, each filled by the even–odd rule.
#[derive(Debug)]
pub struct Outline {
    pub pieces: Vec<Piece>,
    /// The number of each region's first piece, and the bounds of its pieces.
    regions: Vec<(usize, Rectangles)>,
    among_regions: Rectangles,
}

impl Outline {
    pub fn new(regions: &[Vec<Bezier<DVec2>>]) -> Self {
        let mut pieces = Vec::with_capacity(regions.iter().map(Vec::len).sum());
        let mut cut = |curves: &Vec<Bezier<DVec2>>| {
            let (first, mut bounds) = (pieces.len(), Vec::with_capacity(curves.len()));
            for (number, &curve) in curves.iter().enumerate() {
                let (mut rest, mut start) = (curve, 0.0);
                for end in curve.coordinate(1).turns().into_iter().chain([1.0]) {
                    let [part, after] = if end < 1.0 { rest.split((end - start) / (1.0 - start)) } else { [rest; 2] };
                    if part.0.iter().any(|&point| point != part.0[0]) {
                        bounds.push(part.bounds());
                        pieces.push(Piece::new(part, [start, end].map(|share| number as f64 + share)));
                    }
                    (rest, start) = (after, end);
                }
            }
            (!bounds.is_empty()).then(|| (first, Rectangles::new(bounds)))
        };
        let mut filled = Vec::with_capacity(regions.len());
        filled.extend(regions.iter().filter_map(&mut cut));
        let among_regions = Rectangles::new(filled.iter().map(|(_, pieces)| pieces.bounds()).collect());
        Self { pieces, regions: filled, among_regions }
    }

    /// In the plane z = 0.
    pub fn bounds(&self) -> Aabb {
        self.among_regions.bounds()
    }

    /// The number and bounds of each piece.
    pub fn piece_bounds(&self) -> impl Iterator<Item = (usize, Aabb)> {
        self.regions.iter().flat_map(|(_, pieces)| pieces.each.iter().copied()).enumerate()
    }

    /// Like [`Rectangles::walk`], over the pieces of all regions.
    #[inline(always)]
    pub fn walk<S: Simd>(&self, simd: S, window: Window, mut visit: impl FnMut(&Aabb, Option<usize>) -> bool) {
        self.among_regions.walk(
            simd,
            window,
            #[inline(always)]
            |bounds, region| {
                let enter = self.regions.len() == 1 || visit(bounds, None);
                if enter && let Some((first, pieces)) = region.map(|region| &self.regions[region]) {
                    pieces.walk(
                        simd,
                        window,
                        #[inline(always)]
                        |bounds, piece| visit(bounds, piece.map(|piece| first + piece)),
                    );
                }
                enter
            },
        );
    }

    #[simd]
    pub fn contains<S: Simd>(&self, lanes: mask64x8<S>, x: f64x8<S>, y: f64x8<S>) -> mask64x8<S> {
        let (window, mut inside) = (Window::around(lanes, [x, x, y, y]), mask64x8::splat(lanes.token(), false));
        self.among_regions.walk(
            lanes.token(),
            window,
            #[inline(always)]
            |bounds, region| {
                let near = lanes & level_and_left_of(bounds, x, y) & x.simd_ge(bounds.min.x);
                let enter = near.any_true();
                if enter && let Some(region) = region {
                    inside |= self.odd_crossings(near, &self.regions[region], window, [x, y]);
                }
                enter
            },
        );
        inside
    }

    /// The lanes from which a line towards +x crosses the region's curves an odd number of times.
    #[inline(always)]
    fn odd_crossings<S: Simd>(
        &self,
        lanes: mask64x8<S>,
        (first, region): &(usize, Rectangles),
        window: Window,
        [x, y]: [f64x8<S>; 2],
    ) -> mask64x8<S> {
        let mut odd = mask64x8::splat(lanes.token(), false);
        region.walk(
            lanes.token(),
            window.and_all_to_the_right(),
            #[inline(always)]
            |bounds, piece| {
                let near = lanes & level_and_left_of(bounds, x, y);
                let Some(piece) = piece else { return near.any_true() };
                let piece = &self.pieces[first + piece];
                let [start, end] = piece.ends;
                let level = near & (y.simd_lt(start.y) ^ y.simd_lt(end.y));
                let mut crossing = (y - start.y) * piece.lean + start.x;
                let unsure = level & (crossing - x).abs().simd_lt(piece.bulge) & x.simd_ge(bounds.min.x);
                if unsure.any_true() {
                    crossing = unsure.select(piece.x_at(unsure, y), crossing);
                }
                odd ^= level & crossing.simd_ge(x);
                false
            },
        );
        odd
    }
}

#[inline(always)]
fn level_and_left_of<S: Simd>(bounds: &Aabb, x: f64x8<S>, y: f64x8<S>) -> mask64x8<S> {
    y.simd_ge(bounds.min.y) & y.simd_le(bounds.max.y) & x.simd_le(bounds.max.x)
}

/// The edges of loops that each end where their first point recurs, and whether the last had to be closed.
pub fn straight_loops(mut points: &[DVec2]) -> (Vec<Bezier<DVec2>>, bool) {
    let (mut edges, mut was_open) = (Vec::with_capacity(points.len()), false);
    while let Some((&first, others)) = points.split_first() {
        let closing = others.iter().position(|point| point.abs_diff_eq(first, SAME_POINT));
        let corners = &points[..=closing.unwrap_or(others.len())];
        let next_corners = corners[1..].iter().chain([&first]);
        edges.extend(corners.iter().zip(next_corners).map(|(&start, &end)| Bezier::line(start, end)));
        was_open = closing.is_none();
        points = points.get(corners.len() + 1..).unwrap_or_default();
    }
    (edges, was_open)
}
