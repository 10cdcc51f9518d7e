//! Runs the formulas of a curved shape on a packet, eight rays or points at a time.

use super::BuiltShape;
use crate::prelude::*;
use kinora_base::{Digest, Digester};
use kinora_kernel::shape::{MinDistance, RayQuery, cuboid::Cuboid, padded};

const WIDTH: usize = 8;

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
    /// The box that POV-Ray reports.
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

/// Reads one half of a packet and, if they all fit in its idle lanes, the rays of the other half too.
struct Compaction<S: Simd> {
    filled: mask64x8<S>,
    /// The lanes that hold rays of the second half.
    second: mask64x8<S>,
    /// Whether those are in reverse order, which often makes them fit.
    reversed: bool,
}

impl<S: Simd> Compaction<S> {
    /// Takes up to eight rays out of `waiting`.
    #[inline(always)]
    fn take(simd: S, waiting: &mut Lanes) -> Self {
        let [first, second] = waiting.to_le_bytes();
        let reversed = first & second != 0;
        let placed = if reversed { second.reverse_bits() } else { second };
        let fits = first & placed == 0;
        *waiting &= if fits { 0 } else { 0xff00 };
        let second = if fits { placed } else { 0 };
        Self {
            filled: mask64x8::from_bitmask(simd, (first | second).into()),
            second: mask64x8::from_bitmask(simd, second.into()),
            reversed: reversed && fits,
        }
    }

    /// Returns the packet's lane for one of the eight.
    #[inline(always)]
    fn slot(&self, lane: usize) -> usize {
        let from_second = if self.reversed { PACKET - 1 - lane } else { WIDTH + lane };
        if self.second.to_bitmask() >> lane & 1 == 1 { from_second } else { lane }
    }

    #[inline(always)]
    fn numbers(&self, values: &[f64; PACKET]) -> f64x8<S> {
        let [low, high] = Half::both(self.filled.token());
        self.second
            .select(if self.reversed { high.load(values).reverse() } else { high.load(values) }, low.load(values))
    }

    #[inline(always)]
    fn vectors(&self, values: &Points) -> Triple<f64x8<S>> {
        Triple::new(self.numbers(&values.x), self.numbers(&values.y), self.numbers(&values.z))
    }
}
