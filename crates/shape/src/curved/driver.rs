//! Runs the formulas of a curved shape on a packet, eight rays or points at a time.

use super::BuiltShape;
use super::compaction::{Compaction, WIDTH};
use crate::prelude::*;
use kinora_base::{Digest, Digester};
use kinora_kernel::shape::{MinDistance, RayQuery, cuboid::Cuboid, padded};

/// The queries of eight rays.
pub type Query8<S> = RayQuery<f64x8<S>>;

/// A formula with what every shape needs beside it. Each `CurvedShape<T>` implements [`Shape`] with the macros below.
#[derive(Debug)]
pub struct CurvedShape<T> {
    pub name: &'static str,
    /// The digest of every number that the other fields were made from.
    pub source: Digest,
    /// A box around the surface.
    pub bounds: Aabb,
    /// The box for `min_extent` and `max_extent`. It is `bounds`, unless POV-Ray reports another.
    pub extent: Aabb,
    pub formula: T,
}

impl<T> Content for CurvedShape<T> {
    fn feed(&self, digester: &mut Digester) {
        self.source.feed(digester);
    }
}

impl<T> CurvedShape<T> {
    /// Pads the bounds, and makes a primitive.
    pub fn build(self) -> BuiltShape
    where
        Self: Shape,
    {
        let bounds = if self.bounds.is_empty() { self.bounds } else { padded(self.bounds, self.bounds) };
        BuiltShape::of(Primitive::shape(Self { bounds, ..self }))
    }
}

/// Implements [`Shape::name`], [`Shape::bounds`] and [`Shape::extent`] by the fields of a [`CurvedShape`]. Given
/// `no_extent`, it leaves out the last.
macro_rules! name_and_bounds {
    () => {
        name_and_bounds!(no_extent);

        fn extent(&self, to_world: &DAffine3) -> Aabb {
            self.extent.transformed(to_world)
        }
    };
    (no_extent) => {
        fn name(&self) -> &'static str {
            self.name
        }

        fn bounds(&self) -> Aabb {
            self.bounds
        }
    };
}

/// Makes the body of [`Shape::intersect`] from a closure that commits the first hit of each active lane to a query.
macro_rules! intersect_with {
    ($shape:ident, $rays:ident, $hits:ident, $ignored:expr, $formula:expr) => {
        vectorized!(simd => super::driver::intersect(simd, $rays, (&$shape.bounds, $ignored), $hits, #[inline(always)] $formula))
    };
}

/// Makes the body of [`Shape::contains`] from a closure that takes a mask of lanes and their points.
macro_rules! contains_with {
    ($shape:ident, $points:ident, $active:ident, $formula:expr) => {{
        let bounds = $shape.bounds_hold_inside().then_some($shape.bounds);
        vectorized!(simd => super::driver::contains(simd, $points, $active, bounds, #[inline(always)] $formula))
    }};
}

/// Makes the body of [`Shape::normals`] from such a closure. For a formula that takes one hit, use [`map_hits`].
macro_rules! normals_with {
    ($points:ident, $active:ident, $formula:expr) => {
        vectorized!(simd => super::driver::normals(simd, $points, $active, #[inline(always)] $formula))
    };
}

#[simd]
pub fn intersect<S: Simd>(
    simd: S,
    rays: &RayPacket,
    limits: (&Aabb, MinDistance),
    hits: &mut HitPacket,
    formula: impl Fn(&mut Query8<S>),
) -> Lanes {
    let (mut waiting, mut hit_lanes) = (rays.active, 0);
    while waiting != 0 {
        let compaction = Compaction::take(simd, &mut waiting);
        let Some(query) = &mut start_query(simd, &compaction, rays, limits) else { continue };
        formula(query);
        let distances = query.hit_distance();
        for lane in each_lane(query.hit.to_bitmask() as Lanes).map(|lane| lane % WIDTH) {
            let (slot, distance) = (compaction.slot(lane), distances[lane]);
            debug_assert!(distance > rays.t_min[slot] && rays.active >> slot & 1 == 1, "a hit lies outside its ray");
            hits.set(slot, Hit { distance, part: query.part[lane] as u32, coords: [query.u[lane] as f32, 0.0] });
            hit_lanes |= Lanes::from(distance < rays.t_max[slot]) << slot;
        }
    }
    hit_lanes
}

#[simd]
fn start_query<S: Simd>(
    _: S,
    from: &Compaction<S>,
    rays: &RayPacket,
    limits: (&Aabb, MinDistance),
) -> Option<Query8<S>> {
    let (origin, direction) = (from.vectors(&rays.origin), from.vectors(&rays.direction));
    let (t_min, t_max) = (from.numbers(&rays.t_min), from.numbers(&rays.t_max));
    RayQuery::new(&Ray8 { origin, direction, t_min, t_max, active: from.filled }, limits.0, limits.1)
}

#[simd]
pub fn contains<S: Simd>(
    simd: S,
    points: &Points,
    active: Lanes,
    bounds: Option<Aabb>,
    formula: impl Fn(mask64x8<S>, Triple<f64x8<S>>) -> mask64x8<S>,
) -> Lanes {
    let mut inside = 0;
    for half in halves(simd, active) {
        let (mut lanes, point) = (half.mask(active), half.load_vectors(points));
        if let Some(bounds) = bounds {
            lanes &= Cuboid(bounds).contains(point);
        }
        if lanes.any_true() {
            inside |= half.lanes(lanes & formula(lanes, point));
        }
    }
    inside
}

#[simd]
pub fn normals<S: Simd>(
    simd: S,
    points: &Points,
    active: Lanes,
    formula: impl Fn(mask64x8<S>, Triple<f64x8<S>>) -> Triple<f64x8<S>>,
) -> Points {
    let mut normals = Points::default();
    for half in halves(simd, active) {
        half.store_vectors(&mut normals, formula(half.mask(active), half.load_vectors(points)));
    }
    normals
}
