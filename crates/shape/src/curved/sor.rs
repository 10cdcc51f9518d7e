//! A surface of revolution whose squared radius is a cubic spline of the height.

use super::beam::Beam;
use super::outline::broadcast;
use super::ring::{Passage, box_around, ring};
use super::roots::{Roots, evaluate, shifted, stretched};
use super::shape::{Curved, Shape, normals_singly, turn};
use super::spline::{Bezier, slope_at};
use super::tree::{Queue, Round, Tree};
use super::{BuiltShape, ShapeError, require, require_finite};
use crate::lanes::Points;
use crate::{Crossing, Crossings, Lanes};
use fearless_simd::{f64x8, mask64x8, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{Content, DVec2, DVec3, Triple};

/// Parts 0 and 1 are the base and the cap.
const FIRST_SEGMENT: usize = 2;

/// Points are (radius, y). The first and last only set the slope at the ends.
pub fn sor(points: &[DVec2], open: bool) -> Result<BuiltShape, ShapeError> {
    require_finite("sor", points.iter().all(|point| point.is_finite()))?;
    require(points.len() >= 4, || format!("a sor needs at least 4 points, but this has {}", points.len()))?;
    for (number, point) in (1..).zip(points) {
        require(point.x >= 0.0, || format!("point {number} of this sor has the negative radius {}", point.x))?;
    }
    let (mut segments, mut rings) = (Vec::new(), Vec::new());
    for (number, &[before, low, high, after]) in (2..).zip(points.array_windows()) {
        let next = number + 1;
        require(high.y > low.y, || format!("point {next} of this sor must be higher than point {number}"))?;
        require(before.y != high.y && after.y != low.y, || {
            format!("this sor has no slope at point {number} or {next}: the points on either side are at one height")
        })?;
        let handle = |radius: f64, across: DVec2| 2.0 * radius * across.x / across.y * (high.y - low.y) / 3.0;
        let (start, end) = (low.x * low.x, high.x * high.x);
        let squares = Bezier([start, start + handle(low.x, high - before), end - handle(high.x, after - low), end]);
        rings.push(ring(squares.range().map(|square| square.max(0.0).sqrt()), [low.y, high.y]));
        segments.push([squares.polynomial(), [low.y, 1.0 / (high.y - low.y), 0.0, 0.0]]);
    }
    let tree = Tree::new(rings.into_iter().enumerate());
    let bounds = box_around(tree.bounds);
    let body = Sor { segments, tree, ends: [points[1], points[points.len() - 2]], open };
    Ok(Shape { name: "sor", source: (points, open).digest(), bounds, extent: bounds, body }.made())
}

#[derive(Debug)]
struct Sor {
    /// The squared radius as a cubic of the share of the segment's height; then its base and the share per unit.
    segments: Vec<[[f64; 4]; 2]>,
    tree: Tree,
    ends: [DVec2; 2],
    open: bool,
}

impl Curved for Sor {
    #[simd]
    fn search<S: Simd>(&self, lanes: mask64x8<S>, beam: &mut Beam<S>) {
        let (passage, mut queue) = (Passage::of(beam), Queue::new());
        for (part, end) in self.ends.into_iter().enumerate().filter(|_| !self.open) {
            let distance = (end.y - beam.origin.y) * beam.reciprocal.y;
            let on_cap = lanes & passage.squared_radius(distance).simd_lt(end.x * end.x);
            beam.offer_part(on_cap, distance, beam.all(part as f64), beam.all(0.0));
        }
        self.tree.walk(
            #[inline(always)]
            |ring, piece| passage.visit(lanes, beam, &mut queue, ring, piece),
        );
        while let Some(round) = queue.next(beam.limit, |piece| self.segments[piece].as_flattened()) {
            let Round { lanes, stretch, piece, numbers: [.., base, per_height] }: Round<S, 6> = round;
            let start = (beam.at(stretch.entry).y - base) * per_height;
            let rise = beam.direction.y * stretch.length() * per_height;
            let mut cubic = stretched(shifted(round.cubic(0), start), rise);
            for (coefficient, ray) in cubic.iter_mut().zip(passage.squared_radius_over(stretch)) {
                *coefficient -= ray;
            }
            if let Some((found, share)) = Roots::new(lanes, cubic).next(lanes) {
                let distance = stretch.entry + stretch.length() * share;
                beam.offer_part(found, distance, piece + FIRST_SEGMENT as f64, start + rise * share);
            }
        }
    }

    #[simd]
    fn contains<S: Simd>(&self, lanes: mask64x8<S>, point: Triple<f64x8<S>>) -> mask64x8<S> {
        let lanes = lanes & point.y.simd_ge(self.ends[0].y) & point.y.simd_le(self.ends[1].y);
        let mut inside = mask64x8::splat(lanes.token(), false);
        self.tree.walk(
            #[inline(always)]
            |ring, piece| {
                let level = lanes & point.y.simd_ge(ring.min.y) & point.y.simd_le(ring.max.y);
                if let Some(piece) = piece {
                    let [squares, [base, per_height, ..]] = self.segments[piece];
                    let (square, _) = evaluate(&broadcast(lanes.token(), &squares), (point.y - base) * per_height);
                    inside |= level & (point.x * point.x + point.z * point.z).simd_le(square);
                }
                level.any_true()
            },
        );
        inside
    }

    fn normals(&self, points: &Points, crossings: &Crossings, active: Lanes) -> Points {
        normals_singly(points, crossings, active, |point, crossing| match crossing.part as usize {
            0 => DVec3::NEG_Y,
            1 => DVec3::Y,
            part => {
                let [squares, [_, per_height, ..]] = self.segments[part - FIRST_SEGMENT];
                point.with_y(-0.5 * slope_at(&squares, crossing.coords[0].into()) * per_height)
            }
        })
    }

    fn uv(&self, point: DVec3, crossing: Crossing) -> Option<DVec2> {
        let radius = point.with_y(0.0).length();
        let v = match crossing.part as usize {
            0 => radius / self.ends[0].x - 1.0,
            1 => 2.0 - radius / self.ends[1].x,
            part => ((part - FIRST_SEGMENT) as f64 + f64::from(crossing.coords[0])) / self.segments.len() as f64,
        };
        Some(DVec2::new(turn(point), v))
    }
}
