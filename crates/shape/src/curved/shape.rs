//! The bridge from shapes that work on eight lanes to [`Form`], which hands over sixteen.

use super::Made;
use super::beam::{Beam, BlindSpot, WIDTH};
use crate::{Crossing, Crossings, Form, Lanes, PACKET, Packet, Primitive, TextureWeights, each_lane};
use fearless_simd::{f64x8, mask64x8, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{Aabb, Content, DAffine3, DVec2, DVec3, Digest, Digester, Triple, math, vectorized};
use kinora_field::NoiseSettings;
use kinora_field::function::{Graph, Term};
use std::f64::consts::TAU;

pub type Vectors = Triple<[f64; PACKET]>;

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

    fn normals(&self, points: &Vectors, crossings: &Crossings, active: Lanes) -> Vectors;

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
    pub fn made(self) -> Made {
        let bounds = if self.bounds.is_empty() { self.bounds } else { self.bounds.grown(padding(self.bounds)) };
        Made::of(Primitive::form(Self { bounds, ..self }))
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
    fn enclose<S: Simd>(&self, simd: S, points: &Vectors, active: Lanes) -> Lanes {
        let mut inside = 0;
        for half in 0..PACKET / WIDTH {
            let (mut lanes, point) = load_half(simd, points, active, half);
            if T::BOUNDS_HOLD_INSIDE {
                lanes &= within(point, &self.bounds);
            }
            if lanes.any_true() {
                inside |= ((lanes & self.body.contains(lanes, point)).to_bitmask() as Lanes) << (half * WIDTH);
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

    fn contains(&self, points: &Vectors, active: Lanes, _: NoiseSettings) -> Lanes {
        vectorized!(simd => self.enclose(simd, points, active))
    }

    fn normals(&self, points: &Vectors, crossings: &Crossings, active: Lanes, _: NoiseSettings) -> Vectors {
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

/// The largest coordinate within `bounds`, which sets the size of rounding errors.
pub fn magnitude(bounds: Aabb) -> f64 {
    bounds.min.abs().max(bounds.max.abs()).max_element()
}

pub fn padding(bounds: Aabb) -> f64 {
    PADDING * magnitude(bounds)
}

#[inline(always)]
pub fn within<S: Simd>(point: Triple<f64x8<S>>, Aabb { min, max }: &Aabb) -> mask64x8<S> {
    (point.x.simd_ge(min.x) & point.x.simd_le(max.x))
        & (point.y.simd_ge(min.y) & point.y.simd_le(max.y))
        & (point.z.simd_ge(min.z) & point.z.simd_le(max.z))
}

#[inline(always)]
fn load_half<S: Simd>(simd: S, points: &Vectors, active: Lanes, half: usize) -> (mask64x8<S>, Triple<f64x8<S>>) {
    let point = points.as_ref().map(
        #[inline(always)]
        |values| f64x8::load_array_ref(simd, &values.as_chunks().0[half]),
    );
    (mask64x8::from_bitmask(simd, u64::from(active >> (half * WIDTH)) & 0xff), point)
}

/// Normals from a formula that takes one crossing.
#[inline(always)]
pub fn normals_singly(
    points: &Vectors,
    crossings: &Crossings,
    active: Lanes,
    normal: impl Fn(DVec3, Crossing) -> DVec3,
) -> Vectors {
    let mut normals = Triple::splat([0.0; PACKET]);
    for lane in each_lane(active) {
        let point = DVec3::new(points.x[lane], points.y[lane], points.z[lane]);
        [normals.x[lane], normals.y[lane], normals.z[lane]] = normal(point, crossings.get(lane)).to_array();
    }
    normals
}

/// Normals from a formula that takes eight points.
#[simd]
pub fn normals_by_eights<S: Simd>(
    simd: S,
    points: &Vectors,
    active: Lanes,
    normal: impl Fn(mask64x8<S>, Triple<f64x8<S>>) -> Triple<f64x8<S>>,
) -> Vectors {
    let mut normals = Triple::splat([0.0; PACKET]);
    for half in 0..PACKET / WIDTH {
        let (lanes, point) = load_half(simd, points, active, half);
        if lanes.any_true() {
            let normal = normal(lanes, point);
            normal.x.store_array(&mut normals.x.as_chunks_mut().0[half]);
            normal.y.store_array(&mut normals.y.as_chunks_mut().0[half]);
            normal.z.store_array(&mut normals.z.as_chunks_mut().0[half]);
        }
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

    fn normals(&self, points: &Vectors, _: &Crossings, _: Lanes) -> Vectors {
        *points
    }
}

/// A shape with an extent, but neither surface nor inside.
pub fn nothing(name: &'static str, extent: Aabb) -> Made {
    Shape { name, source: extent.digest(), bounds: Aabb::EMPTY, extent, body: Nothing }.made()
}
