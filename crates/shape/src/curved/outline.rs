//! Curves in a plane, and the even–odd rule: a lathe's profile, a prism's section, a polygon, a line of glyphs.

use super::rectangles::{Rectangles, Window};
use super::spline::Bezier;
use crate::prelude::*;
use kinora_kernel::shape::outline::Segment;
use std::sync::Arc;

/// Points closer than this are the same, as far as closing a loop goes.
pub const SAME_POINT: f64 = 1e-10;

/// Up to this many straight edges are tested in turn. It is an estimate of where culling starts to pay.
const FEW_EDGES: usize = 12;

/// Loops that are filled together by the even–odd rule.
#[derive(Debug)]
pub struct Region {
    segments: Arc<[Segment]>,
    /// The bounds of the segments.
    rectangles: Rectangles,
}

impl Region {
    pub fn new(curves: &[Bezier<DVec2>]) -> Self {
        let (mut segments, mut bounds) = (Vec::with_capacity(curves.len()), Vec::with_capacity(curves.len()));
        for (number, &curve) in curves.iter().enumerate() {
            let (mut rest, mut start) = (curve, 0.0);
            for end in curve.coordinate(1).turns().into_iter().chain([1.0]) {
                let [part, after] = if end < 1.0 { rest.split((end - start) / (1.0 - start)) } else { [rest; 2] };
                if part.0.iter().any(|&point| point != part.0[0]) {
                    let span = [start, end].map(|share| number as f64 + share);
                    bounds.push(part.bounds());
                    segments.push(Segment::new(part.0, part.polynomial(), span));
                }
                (rest, start) = (after, end);
            }
        }
        Self { segments: segments.into(), rectangles: Rectangles::new(bounds) }
    }

    /// Returns the number and bounds of each segment.
    pub fn segment_bounds(&self) -> impl Iterator<Item = (usize, Aabb)> {
        self.rectangles.each.iter().copied().enumerate()
    }

    /// Returns the lanes from which a line towards +x crosses the curves an odd number of times.
    #[inline(always)]
    fn odd_crossings<S: Simd>(&self, lanes: mask64x8<S>, window: Window, [x, y]: [f64x8<S>; 2]) -> mask64x8<S> {
        let mut odd = mask64x8::splat(lanes.token(), false);
        self.rectangles.traverse(
            lanes.token(),
            window.and_all_to_the_right(),
            #[inline(always)]
            |bounds, segment| {
                let near = lanes & level_and_left_of(bounds, x, y);
                let Some(segment) = segment else { return near.any_true() };
                odd ^= self.segments[segment].crosses_to_the_right(near, [x, y], bounds.min.x);
                false
            },
        );
        odd
    }
}

/// Regions, which other outlines may share. Their segments are numbered on from one to the next.
#[derive(Debug)]
pub struct Regions {
    /// Each region, after the number of its first segment.
    each: Box<[(usize, Arc<Region>)]>,
    rectangles: Rectangles,
}

impl Regions {
    /// Does as [`Rectangles::traverse`] over the segments of all regions.
    #[inline(always)]
    pub fn traverse<'a, S: Simd>(
        &'a self,
        simd: S,
        window: Window,
        mut visit: impl FnMut(&Aabb, Option<(usize, &'a Segment)>) -> bool,
    ) {
        self.rectangles.traverse(
            simd,
            window,
            #[inline(always)]
            |bounds, region| {
                let enter = self.each.len() == 1 || visit(bounds, None);
                if enter && let Some((first, region)) = region.map(|region| &self.each[region]) {
                    let (first, segments) = (*first, &*region.segments);
                    region.rectangles.traverse(
                        simd,
                        window,
                        #[inline(always)]
                        |bounds, segment| visit(bounds, segment.map(|segment| (first + segment, &segments[segment]))),
                    );
                }
                enter
            },
        );
    }
}

/// The union of regions.
#[derive(Debug)]
pub enum Outline {
    /// One region with [`FEW_EDGES`], all straight, and its bounds.
    SmallPolygon(Arc<[Segment]>, Aabb),
    Regions(Regions),
}

impl Outline {
    pub fn new(regions: impl IntoIterator<Item = Arc<Region>>) -> Self {
        let filled = regions.into_iter().filter(|region| !region.segments.is_empty());
        let each: Box<[_]> = filled
            .scan(0, |next, region| Some((std::mem::replace(next, *next + region.segments.len()), region)))
            .collect();
        if let [(_, only)] = &*each
            && only.segments.len() <= FEW_EDGES
            && only.segments.iter().all(|segment| segment.straight)
        {
            return Self::SmallPolygon(only.segments.clone(), only.rectangles.bounds());
        }
        let rectangles = Rectangles::new(each.iter().map(|(_, region)| region.rectangles.bounds()).collect());
        Self::Regions(Regions { each, rectangles })
    }

    /// Returns the bounds, in the plane z = 0.
    #[inline(always)]
    pub fn bounds(&self) -> Aabb {
        match self {
            Self::SmallPolygon(_, bounds) => *bounds,
            Self::Regions(regions) => regions.rectangles.bounds(),
        }
    }

    /// Returns the segments of a region, or none if there is no such region.
    #[inline(always)]
    pub fn segments_of(&self, region: usize) -> &[Segment] {
        match self {
            Self::SmallPolygon(segments, _) if region == 0 => segments,
            Self::SmallPolygon(..) => &[],
            Self::Regions(regions) => regions.each.get(region).map_or(&[], |(_, region)| &region.segments),
        }
    }

    pub fn segments(&self) -> impl Iterator<Item = &Segment> {
        (0..).map(|region| self.segments_of(region)).take_while(|segments| !segments.is_empty()).flatten()
    }

    #[inline]
    pub fn segment(&self, number: usize) -> &Segment {
        match self {
            Self::SmallPolygon(segments, _) => &segments[number],
            Self::Regions(Regions { each, .. }) => {
                let (first, region) = &each[each[1..].partition_point(|(first, _)| *first <= number)];
                &region.segments[number - first]
            }
        }
    }

    #[simd]
    pub fn contains<S: Simd>(&self, lanes: mask64x8<S>, x: f64x8<S>, y: f64x8<S>) -> mask64x8<S> {
        let mut inside = mask64x8::splat(lanes.token(), false);
        let regions = match self {
            Self::SmallPolygon(segments, _) => {
                for segment in segments.iter() {
                    inside ^= segment.chord_crosses_to_the_right([x, y]);
                }
                return inside & lanes;
            }
            Self::Regions(regions) => regions,
        };
        let window = Window::around(lanes, [x, x, y, y]);
        regions.rectangles.traverse(
            lanes.token(),
            window,
            #[inline(always)]
            |bounds, region| {
                let near = lanes & level_and_left_of(bounds, x, y) & x.simd_ge(bounds.min.x);
                let enter = near.any_true();
                if enter && let Some(region) = region {
                    inside |= regions.each[region].1.odd_crossings(near, window, [x, y]);
                }
                enter
            },
        );
        inside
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
