//! An outline swept along an axis: prisms, and the solid of a line of text.

use super::beam::{Beam, Stretch, nonzero};
use super::outline::{Outline, SAME_POINT, straight_loops};
use super::rectangles::Window;
use super::roots::{Roots, evaluate};
use super::shape::{Curved, Shape, normals_singly, nothing, within};
use super::spline::{Bezier, SplineKind, reported_bounds};
use super::tree::Queue;
use super::{BuiltShape, ShapeError, require_finite};
use crate::lanes::Points;
use crate::{Crossings, Lanes};
use fearless_simd::{f64x8, mask64x8, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{Aabb, Content, DAffine3, DMat3, DVec2, DVec3, Triple};

/// Parts 0 and 1 are the caps.
const FIRST_WALL: usize = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Content)]
pub enum Sweep {
    #[default]
    Linear,
    /// The section at each height is the outline times that height.
    Conic,
}

/// Points are (x, z).
pub fn prism(
    kind: SplineKind,
    sweep: Sweep,
    heights: [f64; 2],
    points: &[DVec2],
    open: bool,
) -> Result<BuiltShape, ShapeError> {
    require_finite("prism", DVec2::from(heights).is_finite() && points.iter().all(|point| point.is_finite()))?;
    let least = if kind == SplineKind::Bezier { 4 } else { kind.points_per_segment() + 1 };
    kind.require_points("prism", points.len(), least)?;
    let (curves, was_open) =
        if kind == SplineKind::Linear { straight_loops(points) } else { curved_loops(kind, points) };
    let heights = [heights[0].min(heights[1]), heights[0].max(heights[1])];
    let section = reported_bounds(kind, &curves);
    let outline = Outline::new(&[curves]);
    let to_shape = DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::Y);
    // POV-Ray turns the normal of a prism's base inwards.
    let body = Extrusion { outline, sweep, heights, cap_normals: (!open).then_some([1.0, 1.0]), to_shape };
    let (bounds, extent) = (body.swept(body.outline.bounds()), body.swept(section));
    if was_open && kind != SplineKind::Linear {
        let warning = "this prism is left out, because its outline does not end where it began";
        return Ok(nothing("prism", extent).warned(Some(warning)));
    }
    let shape = Shape { name: "prism", source: (kind, sweep, heights, points, open).digest(), bounds, extent, body };
    Ok(shape.made().warned(was_open.then_some("this prism's outline does not end where it began, so it was closed")))
}

/// The curves of loops that each bring their own control points, and whether one is left open.
fn curved_loops(kind: SplineKind, mut points: &[DVec2]) -> (Vec<Bezier<DVec2>>, bool) {
    let mut curves: Vec<Bezier<DVec2>> = Vec::new();
    let mut broken = false;
    while points.len() >= kind.points_per_segment() {
        let (first, mut closed) = (curves.len(), false);
        for mut curve in kind.segments(points) {
            if let Some(previous) = curves[first..].last() {
                broken |= !curve.0[0].abs_diff_eq(previous.0[3], SAME_POINT);
                curve.0[0] = previous.0[3];
            }
            let start = curves.get(first).unwrap_or(&curve).0[0];
            closed = curve.0[3].abs_diff_eq(start, SAME_POINT);
            curves.push(Bezier([curve.0[0], curve.0[1], curve.0[2], if closed { start } else { curve.0[3] }]));
            if closed {
                break;
            }
        }
        broken |= !closed;
        let count = curves.len() - first;
        points = &points[if kind == SplineKind::Bezier { 4 * count } else { count + kind.points_per_segment() - 1 }..];
    }
    (curves, broken)
}

/// In its own frame the outline lies in x and y, and is swept along z.
#[derive(Debug)]
pub struct Extrusion {
    pub outline: Outline,
    pub sweep: Sweep,
    /// If they are out of order there are only caps.
    pub heights: [f64; 2],
    /// The z of the normal of each cap, if there are caps.
    pub cap_normals: Option<[f64; 2]>,
    /// Orthogonal.
    pub to_shape: DMat3,
}

/// Rays as lines in the outline's plane: at distance `s` a ray is over the point `(origin + s direction) / scale`,
/// where the scale is the z of that sum.
struct Shadow<S: Simd> {
    origin: Triple<f64x8<S>>,
    direction: Triple<f64x8<S>>,
    /// The line holds the points whose dot product with this, as (x, y, 1), is zero.
    line: Triple<f64x8<S>>,
    conic: bool,
}

impl<S: Simd> Shadow<S> {
    #[inline(always)]
    fn at(&self, distance: f64x8<S>) -> Triple<f64x8<S>> {
        let point = self.origin + self.direction.scaled(distance);
        if self.conic { Triple { z: point.z, ..point.scaled(1.0 / point.z) } } else { point }
    }

    /// The distance at which rays are over a point of their line.
    #[inline(always)]
    fn distance_to(&self, x: f64x8<S>, y: f64x8<S>) -> f64x8<S> {
        let Self { origin, direction, .. } = self;
        let (pace_x, pace_y) = (direction.x - x * direction.z, direction.y - y * direction.z);
        ((x * origin.z - origin.x) * pace_x + (y * origin.z - origin.y) * pace_y) / (pace_x * pace_x + pace_y * pace_y)
    }

    #[inline(always)]
    fn side_of(&self, point: DVec2) -> f64x8<S> {
        self.line.x * point.x + self.line.y * point.y + self.line.z
    }

    /// The least and greatest x, then y, that rays are over within `stretch`.
    #[inline(always)]
    fn rectangle(&self, stretch: Stretch<S>) -> [f64x8<S>; 4] {
        let (first, last) = (self.at(stretch.entry), self.at(stretch.exit));
        // A ray that passes the height of a cone's apex runs off to infinity and back.
        let (bounded, far) = ((first.z * last.z).simd_gt(0.0), f64x8::splat(first.z.token(), f64::INFINITY));
        [
            bounded.select(first.x.min(last.x), -far),
            bounded.select(first.x.max(last.x), far),
            bounded.select(first.y.min(last.y), -far),
            bounded.select(first.y.max(last.y), far),
        ]
    }
}

impl Extrusion {
    /// The box, in the shape's space, that a rectangle of the outline's plane sweeps.
    pub fn swept(&self, section: Aabb) -> Aabb {
        if section.is_empty() {
            return section;
        }
        let corners = self.heights.into_iter().flat_map(|height| {
            let scale = if self.sweep == Sweep::Conic { height } else { 1.0 };
            [section.min, section.max].map(|corner| (corner * scale).with_z(height))
        });
        Aabb::of_points(corners).transformed(&DAffine3::from_mat3(self.to_shape))
    }

    #[inline(always)]
    fn cross_cap<S: Simd>(&self, lanes: mask64x8<S>, shadow: &Shadow<S>, cap: [f64x8<S>; 2], beam: &mut Beam<S>) {
        let [distance, part] = cap;
        let lanes = lanes & beam.wants(distance);
        if self.cap_normals.is_some() && lanes.any_true() {
            let point = shadow.at(distance);
            beam.offer_part(self.outline.contains(lanes, point.x, point.y), distance, part, beam.all(0.0));
        }
    }

    #[simd]
    fn cross_walls<S: Simd>(&self, lanes: mask64x8<S>, shadow: &Shadow<S>, level: Stretch<S>, beam: &mut Beam<S>) {
        let [left, right, bottom, top] = shadow.rectangle(Stretch { exit: level.exit.min(beam.limit), ..level });
        let mut queue = Queue::new();
        self.outline.walk(
            lanes.token(),
            Window::around(lanes, [left, right, bottom, top]),
            #[inline(always)]
            |bounds @ Aabb { min, max }, number| {
                let reach = bounds.size() * 0.5;
                let reach = shadow.line.x.abs() * reach.x + shadow.line.y.abs() * reach.y;
                let near = (lanes & shadow.side_of(bounds.centre().truncate()).abs().simd_le(reach))
                    & (left.simd_le(max.x) & right.simd_ge(min.x))
                    & (bottom.simd_le(max.y) & top.simd_ge(min.y));
                let enter = near.any_true();
                let Some(number) = number.filter(|_| enter) else { return enter };
                let piece = &self.outline.pieces[number];
                if piece.straight {
                    let [start, end] = piece.ends;
                    let (before, after) = (shadow.side_of(start), shadow.side_of(end));
                    let along = before / (before - after);
                    let distance =
                        shadow.distance_to(along * (end.x - start.x) + start.x, along * (end.y - start.y) + start.y);
                    let crossed = near & (before.simd_lt(0.0) ^ after.simd_lt(0.0)) & level.holds(distance);
                    beam.offer_part(crossed, distance, beam.all((FIRST_WALL + number) as u32 as f64), along);
                } else {
                    queue.push(near, level, number);
                }
                false
            },
        );
        let pieces = &self.outline.pieces;
        while let Some(round) = queue.next::<8>(beam.limit, |piece| pieces[piece].polynomials.as_flattened()) {
            let (x, y) = (round.cubic(0), round.cubic(1));
            let mut side = x;
            for power in 0..4 {
                side[power] = shadow.line.x * x[power] + shadow.line.y * y[power];
            }
            side[0] += shadow.line.z;
            let mut roots = Roots::new(round.lanes, side);
            while let Some((found, along)) = roots.next(round.lanes) {
                let distance = shadow.distance_to(evaluate(&x, along).0, evaluate(&y, along).0);
                beam.offer_part(found & level.holds(distance), distance, round.piece + FIRST_WALL as f64, along);
            }
        }
    }
}

impl Curved for Extrusion {
    #[simd]
    fn search<S: Simd>(&self, lanes: mask64x8<S>, beam: &mut Beam<S>) {
        let to_own = self.to_shape.transpose();
        let (mut origin, mut direction) = (beam.origin.times_matrix(&to_own), beam.direction.times_matrix(&to_own));
        let per_height = 1.0 / nonzero(direction.z, 1e-30);
        let (base, top) = ((self.heights[0] - origin.z) * per_height, (self.heights[1] - origin.z) * per_height);
        let conic = self.sweep == Sweep::Conic;
        if !conic {
            (origin.z, direction.z) = (beam.all(1.0), beam.all(0.0));
        }
        let shadow = Shadow { origin, direction, line: origin.cross(direction), conic };
        let nearer_cap = base.simd_lt(top).select(beam.all(0.0), beam.all(1.0));
        let between_caps = Stretch { entry: base.min(top), exit: base.max(top) };

        self.cross_cap(lanes, &shadow, [between_caps.entry, nearer_cap], beam);
        let level = between_caps.overlap(beam.whole());
        let mut lanes = lanes & !beam.crossed & beam.reaches(level);
        if self.heights[0] < self.heights[1] && lanes.any_true() {
            self.cross_walls(lanes, &shadow, level, beam);
            if !conic {
                // A ray from outside meets the near cap or a wall before the far cap.
                lanes &= between_caps.entry.simd_le(0.0)
                    & within(Triple { z: beam.all(0.0), ..origin }, &self.outline.bounds());
            }
        }
        self.cross_cap(lanes, &shadow, [between_caps.exit, 1.0 - nearer_cap], beam);
    }

    #[inline(always)]
    fn contains<S: Simd>(&self, lanes: mask64x8<S>, point: Triple<f64x8<S>>) -> mask64x8<S> {
        let point = point.times_matrix(&self.to_shape.transpose());
        let level = lanes & point.z.simd_ge(self.heights[0]) & point.z.simd_lt(self.heights[1]);
        let point = if self.sweep == Sweep::Conic { point.scaled(1.0 / point.z) } else { point };
        self.outline.contains(level, point.x, point.y)
    }

    fn normals(&self, points: &Points, crossings: &Crossings, active: Lanes) -> Points {
        normals_singly(points, crossings, active, |_, crossing| {
            let (part, along) = (crossing.part as usize, crossing.coords[0].into());
            if let Some(&z) = self.cap_normals.as_ref().and_then(|caps| caps.get(part)) {
                return self.to_shape.z_axis * z;
            }
            let piece = &self.outline.pieces[part - FIRST_WALL];
            let normal = piece.normal(along);
            self.to_shape * normal.extend(if self.sweep == Sweep::Conic { -normal.dot(piece.at(along)) } else { 0.0 })
        })
    }
}
