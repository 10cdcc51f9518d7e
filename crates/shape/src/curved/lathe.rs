//! A curve of (radius, y), turned about the y axis.

use super::beam::{Beam, Stretch, nonzero};
use super::outline::Outline;
use super::ring::{Passage, box_around};
use super::roots::{Roots, blend, evaluate, quadratic_roots, shifted, squared, stretched};
use super::shape::{Curved, Shape, normals_singly, outward, turn};
use super::spline::{SplineKind, reported_bounds};
use super::tree::{Queue, Round, Tree};
use super::{BuiltShape, ShapeError, require, require_finite};
use crate::lanes::Points;
use crate::{Crossing, Crossings, Lanes};
use fearless_simd::{f64x8, mask64x8, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{Content, DVec2, DVec3, Triple};

/// Level rays are tilted by this much, so that a height names a distance.
const LEAST_RISE: f64 = 1e-12;
const MOST_NARROWINGS: usize = 40;

/// Points are (radius, y).
pub fn lathe(kind: SplineKind, points: &[DVec2]) -> Result<BuiltShape, ShapeError> {
    require_finite("lathe", points.iter().all(|point| point.is_finite()))?;
    kind.require_points("lathe", points.len(), kind.points_per_segment())?;
    for (number, point) in (2..).zip(&points[1..points.len() - 1]) {
        require(point.x >= 0.0, || {
            format!("point {number} of this lathe has radius {}, but only the first and last may be negative", point.x)
        })?;
    }
    let curves: Vec<_> = kind.segments(points).collect();
    let (segments, reported) = (curves.len() as f64, reported_bounds(kind, &curves));
    let (extent, bore) = (box_around(reported), reported.min.x);
    let profile = Outline::new(&[curves]);
    let bounds = box_around(profile.bounds());
    let rings = Tree::new(profile.piece_bounds());
    let body = Lathe { straight: profile.pieces.iter().all(|piece| piece.straight), profile, rings, segments, bore };
    Ok(Shape { name: "lathe", source: (kind, points).digest(), bounds, extent, body }.made())
}

#[derive(Debug)]
struct Lathe {
    profile: Outline,
    /// Over the rings that the profile's pieces sweep.
    rings: Tree,
    segments: f64,
    /// The profile's least radius. Where that does not reach the axis, POV-Ray leaves a hole through the inside.
    bore: f64,
    straight: bool,
}

/// The part of a piece that is level with a stretch of each ray, running the way the ray does.
///
/// A ray that is nearly level meets the front and the back of a lathe at nearly the same point of the profile. Over
/// the whole piece those two roots would be lost in rounding; over this window they lie well apart.
struct Window<S: Simd> {
    /// The distance at which the ray is level with a point of the window.
    distance: [f64x8<S>; 4],
    start: f64x8<S>,
    width: f64x8<S>,
}

impl<S: Simd> Window<S> {
    /// Narrows the window by taking the distance to be linear in it. Returns the share that is left, and how much
    /// distance it had to allow for that being untrue.
    #[inline(always)]
    fn narrow(&mut self, lanes: mask64x8<S>, stretch: Stretch<S>) -> (f64x8<S>, f64x8<S>) {
        let [constant, linear, square, cube] = self.distance;
        let bends = [(square + cube) * 0.25, (square + cube + cube) * 0.25];
        let (below, above) = (bends[0].max(bends[1]).max(0.0), bends[0].min(bends[1]).min(0.0));
        let rise = nonzero(linear + square + cube, 1e-100);
        let rate = 1.0 / rise;
        let margin = f64x8::splat(lanes.token(), 1e-9).copysign(rate);
        let from = ((stretch.entry - constant + above) * rate - margin).max(0.0).min(1.0);
        let width = ((stretch.exit - constant + below) * rate + margin).max(0.0).min(1.0) - from;
        let narrowed = stretched(shifted(self.distance, from), width);
        blend(&mut self.distance, lanes, &narrowed);
        self.start = lanes.select(self.start + self.width * from, self.start);
        self.width = lanes.select(self.width * width, self.width);
        (width.abs(), below - above + rise * margin)
    }
}

impl Lathe {
    #[inline(always)]
    fn cross<S: Simd>(&self, round: &Round<S, 8>, passage: &Passage<S>, per_height: f64x8<S>, beam: &mut Beam<S>) {
        let (radius, mut distance, stretch) = (round.cubic(0), round.cubic(1), round.stretch);
        distance[0] -= beam.origin.y;
        for coefficient in &mut distance {
            *coefficient *= per_height;
        }
        let mut window = Window { distance, start: beam.all(0.0), width: beam.all(1.0) };
        let mut narrowing = round.lanes;
        for _ in 0..MOST_NARROWINGS {
            let (share, bend) = window.narrow(narrowing, stretch);
            narrowing &= share.simd_lt(0.7) & share.simd_gt(0.0) & bend.simd_gt(stretch.length() + radius[0].abs());
            if !narrowing.any_true() {
                break;
            }
        }
        let mut lanes = round.lanes & window.width.simd_ne(0.0);
        let radius = stretched(shifted(radius, window.start), window.width);
        let mut past = window.distance;
        past[0] -= passage.closest;
        if self.straight {
            let (met, shares) = quadratic_roots([
                passage.gap + passage.spread * past[0] * past[0] - radius[0] * radius[0],
                passage.spread * past[0] * past[1] - radius[0] * radius[1],
                passage.spread * past[1] * past[1] - radius[1] * radius[1],
            ]);
            for share in shares {
                let distance = window.distance[0] + window.distance[1] * share;
                let valid = lanes & met & share.simd_ge(0.0) & share.simd_le(1.0) & stretch.holds(distance);
                beam.offer_part(valid, distance, round.piece, window.start + window.width * share);
            }
            return;
        }
        let (mut sextic, radius_squared): ([_; 7], [_; 7]) = (squared(&past), squared(&radius));
        for (coefficient, radius_squared) in sextic.iter_mut().zip(radius_squared) {
            *coefficient = *coefficient * passage.spread - radius_squared;
        }
        sextic[0] += passage.gap;
        let mut roots = Roots::new(lanes, sextic);
        while let Some((found, share)) = roots.next(lanes) {
            let (distance, _) = evaluate(&window.distance, share);
            beam.offer_part(
                found & stretch.holds(distance),
                distance,
                round.piece,
                window.start + window.width * share,
            );
            lanes = found & distance.simd_le(stretch.entry);
        }
    }
}

impl Curved for Lathe {
    #[simd]
    fn search<S: Simd>(&self, lanes: mask64x8<S>, beam: &mut Beam<S>) {
        let (passage, mut queue) = (Passage::of(beam), Queue::new());
        self.rings.walk(
            #[inline(always)]
            |ring, piece| passage.visit(lanes, beam, &mut queue, ring, piece),
        );
        let per_height = beam.reciprocal.y.max(-1.0 / LEAST_RISE).min(1.0 / LEAST_RISE);
        while let Some(round) = queue.next(beam.limit, |piece| self.profile.pieces[piece].polynomials.as_flattened()) {
            self.cross(&round, &passage, per_height, beam);
        }
    }

    #[inline(always)]
    fn contains<S: Simd>(&self, lanes: mask64x8<S>, point: Triple<f64x8<S>>) -> mask64x8<S> {
        let radius = (point.x * point.x + point.z * point.z).sqrt();
        radius.simd_ge(self.bore) & self.profile.contains(lanes, radius, point.y)
    }

    fn normals(&self, points: &Points, crossings: &Crossings, active: Lanes) -> Points {
        normals_singly(points, crossings, active, |point, crossing| {
            let normal = self.profile.pieces[crossing.part as usize].normal(crossing.coords[0].into());
            (outward(point) * normal.x).with_y(normal.y)
        })
    }

    fn uv(&self, point: DVec3, crossing: Crossing) -> Option<DVec2> {
        let [start, end] = self.profile.pieces[crossing.part as usize].span;
        Some(DVec2::new(turn(point), (start + (end - start) * f64::from(crossing.coords[0])) / self.segments))
    }
}
