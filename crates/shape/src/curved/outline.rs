//! Curves in a plane, and the even–odd rule: a lathe's profile, a prism's section, a polygon, a line of glyphs.

use super::rectangles::{Rectangles, Window};
use super::spline::Bezier;
use crate::prelude::*;
use kinora_kernel::shape::outline::Segment;

/// Points closer than this are the same, as far as closing a loop goes.
pub const SAME_POINT: f64 = 1e-10;

/// Up to this many straight edges are tested in turn. It is an estimate of where culling starts to pay.
const FEW_EDGES: usize = 12;

/// The union of regions, each filled by the even–odd rule.
#[derive(Debug)]
pub struct Outline {
    pub segments: Vec<Segment>,
    /// The number of each region's first segment, and the bounds of its segments.
    regions: Vec<(usize, Rectangles)>,
    among_regions: Rectangles,
    /// Whether it is one region with [`FEW_EDGES`], all straight.
    pub is_small_polygon: bool,
}

impl Outline {
    pub fn new(regions: &[Vec<Bezier<DVec2>>]) -> Self {
        let mut segments = Vec::with_capacity(regions.iter().map(Vec::len).sum());
        let mut cut = |curves: &Vec<Bezier<DVec2>>| {
            let (first, mut bounds) = (segments.len(), Vec::with_capacity(curves.len()));
            for (number, &curve) in curves.iter().enumerate() {
                let (mut rest, mut start) = (curve, 0.0);
                for end in curve.coordinate(1).turns().into_iter().chain([1.0]) {
                    let [part, after] = if end < 1.0 { rest.split((end - start) / (1.0 - start)) } else { [rest; 2] };
                    if part.0.iter().any(|&point| point != part.0[0]) {
                        bounds.push(part.bounds());
                        segments.push(Segment::new(
                            part.0,
                            part.polynomial(),
                            [start, end].map(|share| number as f64 + share),
                        ));
                    }
                    (rest, start) = (after, end);
                }
            }
            (!bounds.is_empty()).then(|| (first, Rectangles::new(bounds)))
        };
        let mut filled = Vec::with_capacity(regions.len());
        filled.extend(regions.iter().filter_map(&mut cut));
        let among_regions = Rectangles::new(filled.iter().map(|(_, segments)| segments.bounds()).collect());
        let is_small_polygon =
            filled.len() == 1 && segments.len() <= FEW_EDGES && segments.iter().all(|segment| segment.straight);
        Self { segments, regions: filled, among_regions, is_small_polygon }
    }

    /// Returns the bounds, in the plane z = 0.
    pub fn bounds(&self) -> Aabb {
        self.among_regions.bounds()
    }

    /// Returns the number and bounds of each segment.
    pub fn segment_bounds(&self) -> impl Iterator<Item = (usize, Aabb)> {
        self.regions.iter().flat_map(|(_, segments)| segments.each.iter().copied()).enumerate()
    }

    /// Does as [`Rectangles::traverse`] over the segments of all regions.
    #[inline(always)]
    pub fn traverse<S: Simd>(&self, simd: S, window: Window, mut visit: impl FnMut(&Aabb, Option<usize>) -> bool) {
        self.among_regions.traverse(
            simd,
            window,
            #[inline(always)]
            |bounds, region| {
                let enter = self.regions.len() == 1 || visit(bounds, None);
                if enter && let Some((first, segments)) = region.map(|region| &self.regions[region]) {
                    segments.traverse(
                        simd,
                        window,
                        #[inline(always)]
                        |bounds, segment| visit(bounds, segment.map(|segment| first + segment)),
                    );
                }
                enter
            },
        );
    }

    #[simd]
    pub fn contains<S: Simd>(&self, lanes: mask64x8<S>, x: f64x8<S>, y: f64x8<S>) -> mask64x8<S> {
        let mut inside = mask64x8::splat(lanes.token(), false);
        if self.is_small_polygon {
            for segment in &self.segments {
                inside ^= segment.chord_crosses_to_the_right([x, y]);
            }
            return inside & lanes;
        }
        let window = Window::around(lanes, [x, x, y, y]);
        self.among_regions.traverse(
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

    /// Returns the lanes from which a line towards +x crosses the region's curves an odd number of times.
    #[inline(always)]
    fn odd_crossings<S: Simd>(
        &self,
        lanes: mask64x8<S>,
        (first, region): &(usize, Rectangles),
        window: Window,
        [x, y]: [f64x8<S>; 2],
    ) -> mask64x8<S> {
        let mut odd = mask64x8::splat(lanes.token(), false);
        region.traverse(
            lanes.token(),
            window.and_all_to_the_right(),
            #[inline(always)]
            |bounds, segment| {
                let near = lanes & level_and_left_of(bounds, x, y);
                let Some(segment) = segment else { return near.any_true() };
                odd ^= self.segments[first + segment].crosses_to_the_right(near, [x, y], bounds.min.x);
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

/// Returns the edges of loops that each end where their first point recurs, and whether the last had to be closed.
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
