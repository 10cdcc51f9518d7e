//! The bridge from shapes that work on eight lanes to [`Form`], which hands over sixteen.

use super::BuiltShape;
use super::beam::{Beam, BlindSpot};
use crate::lanes::{Points, halves, point_of, set_point};
use crate::{Crossing, Crossings, Form, Lanes, Packet, Primitive, TextureWeights, each_lane};
use fearless_simd::{f64x8, mask64x8, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{Aabb, Content, DAffine3, DVec2, DVec3, Digest, Digester, Triple, math, vectorized};
use kinora_field::NoiseSettings;
use kinora_field::function::{Graph, Term};
use std::f64::consts::TAU;

/// Bounds are grown by this share of a shape's size, so that rounding never culls a crossing.
const PADDING: f64 = 1e-7;

pub trait Curved: std::fmt::Debug + Send + Sync + 'static {
    const HAS_INSIDE: bool = true;
    const BOUNDS_HOLD_INSIDE: bool = true;

    fn blind_spot(&self) -> BlindSpot {
        BlindSpot::default()
    }

    /// Offers the beam at least the first crossing of each of `lanes`.
    fn search<S: Simd>(&self, lanes: mask64x8<S>, beam: &mut Beam<S>);

    fn contains<S: Simd>(&self, lanes: mask64x8<S>, point: Triple<f64x8<S>>) -> mask64x8<S>;

    fn normals(&self, points: &Points, crossings: &Crossings, active: Lanes) -> Points;

    fn extent(&self, own: Aabb, placed: &DAffine3) -> Aabb {
        own.transformed(placed)
    }

    fn uv(&self, _point: DVec3, _crossing: Crossing) -> Option<DVec2> {
        None
    }

    fn potential<'g>(&self, _graph: &'g Graph, _point: Triple<Term<'g>>) -> Option<(Term<'g>, f64)> {
        None
    }

    fn texture_weights(&self, _point: DVec3) -> TextureWeights {
        TextureWeights::new()
    }
}

#[derive(Debug)]
pub struct Shape<T> {
    pub name: &'static str,
    /// The digest of all that the other fields were made from.
    pub source: Digest,
    /// Holds the surface.
    pub bounds: Aabb,
    /// The box that POV-Ray reports.
    pub extent: Aabb,
    pub body: T,
}

impl<T: Curved> Shape<T> {
    pub fn made(self) -> BuiltShape {
        let bounds = if self.bounds.is_empty() { self.bounds } else { self.bounds.grown(padding(self.bounds)) };
        BuiltShape::of(Primitive::form(Self { bounds, ..self }))
    }

    #[simd]
    fn trace<S: Simd>(&self, simd: S, rays: &Packet, found: &mut Crossings) -> Lanes {
        let (mut waiting, mut crossed) = (rays.active, 0);
        while waiting != 0 {
            if let Some(beam) = &mut Beam::take(simd, rays, &mut waiting, &self.bounds, self.body.blind_spot()) {
                self.body.search(beam.active, beam);
                crossed |= beam.report(rays, found);
            }
        }
        crossed
    }

    #[simd]
    fn enclose<S: Simd>(&self, simd: S, points: &Points, active: Lanes) -> Lanes {
        let mut inside = 0;
        for half in halves(simd, active) {
            let (mut lanes, point) = (half.mask(active), half.load_vectors(points));
            if T::BOUNDS_HOLD_INSIDE {
                lanes &= within(point, &self.bounds);
            }
            if lanes.any_true() {
                inside |= half.lanes(lanes & self.body.contains(lanes, point));
            }
        }
        inside
    }
}

impl<T> Content for Shape<T> {
    fn feed(&self, digester: &mut Digester) {
        self.source.feed(digester);
    }
}

impl<T: Curved> Form for Shape<T> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn bounds(&self) -> Aabb {
        self.bounds
    }

    fn bounds_hold_inside(&self) -> bool {
        T::BOUNDS_HOLD_INSIDE
    }

    fn extent(&self, placed: &DAffine3) -> Aabb {
        self.body.extent(self.extent, placed)
    }

    fn first_crossings(&self, rays: &Packet, _: NoiseSettings, found: &mut Crossings) -> Lanes {
        vectorized!(simd => self.trace(simd, rays, found))
    }

    fn has_inside(&self) -> bool {
        T::HAS_INSIDE
    }

    fn contains(&self, points: &Points, active: Lanes, _: NoiseSettings) -> Lanes {
        vectorized!(simd => self.enclose(simd, points, active))
    }

    fn normals(&self, points: &Points, crossings: &Crossings, active: Lanes, _: NoiseSettings) -> Points {
        self.body.normals(points, crossings, active)
    }

    fn uv(&self, point: DVec3, crossing: Crossing) -> Option<DVec2> {
        self.body.uv(point, crossing)
    }

    fn potential<'g>(&self, graph: &'g Graph, point: Triple<Term<'g>>) -> Option<(Term<'g>, f64)> {
        self.body.potential(graph, point)
    }

    fn texture_weights(&self, point: DVec3, _: Crossing) -> TextureWeights {
        self.body.texture_weights(point)
    }
}

pub fn padding(bounds: Aabb) -> f64 {
    PADDING * bounds.magnitude()
}

#[inline(always)]
pub fn within<S: Simd>(point: Triple<f64x8<S>>, Aabb { min, max }: &Aabb) -> mask64x8<S> {
    (point.x.simd_ge(min.x) & point.x.simd_le(max.x))
        & (point.y.simd_ge(min.y) & point.y.simd_le(max.y))
        & (point.z.simd_ge(min.z) & point.z.simd_le(max.z))
}

/// Normals from a formula that takes one crossing.
#[inline(always)]
pub fn normals_singly(
    points: &Points,
    crossings: &Crossings,
    active: Lanes,
    normal: impl Fn(DVec3, Crossing) -> DVec3,
) -> Points {
    let mut normals = Points::default();
    for lane in each_lane(active) {
        set_point(&mut normals, lane, normal(point_of(points, lane), crossings.get(lane)));
    }
    normals
}

/// Normals from a formula that takes eight points.
#[simd]
pub fn normals_by_eights<S: Simd>(
    simd: S,
    points: &Points,
    active: Lanes,
    normal: impl Fn(mask64x8<S>, Triple<f64x8<S>>) -> Triple<f64x8<S>>,
) -> Points {
    let mut normals = Points::default();
    for half in halves(simd, active) {
        half.store_vectors(&mut normals, normal(half.mask(active), half.load_vectors(points)));
    }
    normals
}

/// The share of a turn about the y axis, from +x towards +z.
pub fn turn(point: DVec3) -> f64 {
    let share = math::atan2(point.z, point.x) / TAU;
    if share < 0.0 { share + 1.0 } else { share }
}

/// The unit vector away from the y axis, or zero on it.
#[inline(always)]
pub fn outward(point: DVec3) -> DVec3 {
    point.with_y(0.0).normalize_or_zero()
}

/// What is left of a shape that POV-Ray ignores.
#[derive(Debug)]
struct Nothing;

impl Curved for Nothing {
    fn search<S: Simd>(&self, _: mask64x8<S>, _: &mut Beam<S>) {}

    fn contains<S: Simd>(&self, lanes: mask64x8<S>, _: Triple<f64x8<S>>) -> mask64x8<S> {
        mask64x8::splat(lanes.token(), false)
    }

    fn normals(&self, points: &Points, _: &Crossings, _: Lanes) -> Points {
        *points
    }
}

/// A shape with an extent, but neither surface nor inside.
pub fn nothing(name: &'static str, extent: Aabb) -> BuiltShape {
    Shape { name, source: extent.digest(), bounds: Aabb::EMPTY, extent, body: Nothing }.made()
}
