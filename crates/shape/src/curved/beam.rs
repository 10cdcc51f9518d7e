//! Eight rays, moved up to a shape and scaled to its units, with the nearest crossing found so far.

use crate::{Crossing, Crossings, Lanes, PACKET, Packet, each_lane};
use fearless_simd::{f64x8, mask64x8, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{Aabb, Triple};

const WIDTH: usize = 8;

/// A search starts this share of the shape's size past `near`, so that a crossing is never found twice.
const RESTART_GAP: f64 = 1e-9;

/// How near to a ray's origin a shape's crossings are ignored, as they are in POV-Ray.
#[derive(Clone, Copy, Default)]
pub struct BlindSpot {
    /// In the shape's units.
    pub own: f64,
    pub world: f64,
}

impl BlindSpot {
    pub const ALGEBRAIC: Self = Self { own: 1e-4, world: 0.0 };
}

pub struct Beam<S: Simd> {
    /// Where each ray enters the shape's bounds, or starts within them. Distances here count from this point.
    pub origin: Triple<f64x8<S>>,
    /// Of unit length.
    pub direction: Triple<f64x8<S>>,
    pub reciprocal: Triple<f64x8<S>>,
    /// Where each ray leaves the bounds.
    pub exit: f64x8<S>,
    /// The distance to beat. It depends on the ray's `far`, so it may cull but must not shape a root's interval.
    pub limit: f64x8<S>,
    pub active: mask64x8<S>,
    pub crossed: mask64x8<S>,
    part: f64x8<S>,
    along: f64x8<S>,
    skipped: f64x8<S>,
    to_world: f64x8<S>,
    load: Loader<S>,
}

/// An interval along each ray, empty where `entry > exit`.
#[derive(Clone, Copy)]
pub struct Stretch<S: Simd> {
    pub entry: f64x8<S>,
    pub exit: f64x8<S>,
}

impl<S: Simd> Stretch<S> {
    /// Where a coordinate, which starts at `origin`, lies between `low` and `high`.
    #[inline(always)]
    pub fn slab(origin: f64x8<S>, reciprocal: f64x8<S>, low: f64, high: f64) -> Self {
        let (first, second) = ((low - origin) * reciprocal, (high - origin) * reciprocal);
        Self { entry: first.min(second), exit: first.max(second) }
    }

    #[inline(always)]
    fn of_box(origin: Triple<f64x8<S>>, reciprocal: Triple<f64x8<S>>, Aabb { min, max }: &Aabb) -> Self {
        Self::slab(origin.x, reciprocal.x, min.x, max.x)
            .overlap(Self::slab(origin.y, reciprocal.y, min.y, max.y))
            .overlap(Self::slab(origin.z, reciprocal.z, min.z, max.z))
    }

    #[inline(always)]
    pub fn overlap(self, other: Self) -> Self {
        Self { entry: self.entry.max(other.entry), exit: self.exit.min(other.exit) }
    }

    #[inline(always)]
    pub fn exists(self) -> mask64x8<S> {
        self.entry.simd_le(self.exit)
    }

    #[inline(always)]
    pub fn holds(self, distance: f64x8<S>) -> mask64x8<S> {
        distance.simd_ge(self.entry) & distance.simd_le(self.exit)
    }

    #[inline(always)]
    pub fn length(self) -> f64x8<S> {
        self.exit - self.entry
    }

    #[inline(always)]
    pub fn choose(lanes: mask64x8<S>, these: Self, others: Self) -> Self {
        Self { entry: lanes.select(these.entry, others.entry), exit: lanes.select(these.exit, others.exit) }
    }
}

/// `value`, kept at least `least` from zero.
#[inline(always)]
pub fn nonzero<S: Simd>(value: f64x8<S>, least: f64) -> f64x8<S> {
    value.abs().max(least).copysign(value)
}

impl<S: Simd> Beam<S> {
    /// Takes up to eight rays out of `waiting`. `None` if they all miss the bounds.
    #[simd]
    pub fn take(simd: S, rays: &Packet, waiting: &mut Lanes, bounds: &Aabb, blind: BlindSpot) -> Option<Self> {
        let load = Loader::take(simd, waiting);
        let (origin, direction) = (load.vectors(&rays.origin), load.vectors(&rays.direction));
        let reciprocal = direction.map(
            #[inline(always)]
            |component| 1.0 / nonzero(component, 1e-60),
        );
        let within = Stretch::of_box(origin, reciprocal, bounds);
        let (near, far) =
            (load.numbers(&rays.near).max(blind.world) * (1.0 + 1e-13), load.numbers(&rays.far) * (1.0 + 1e-13));
        let end = far.min(within.exit);
        let active = load.filled & within.entry.max(near).simd_lt(end);
        if !active.any_true() {
            return None;
        }
        let to_own = direction.dot(direction).sqrt();
        let to_world = 1.0 / to_own;
        let direction = direction.scaled(to_world);
        let gap = RESTART_GAP * if bounds.is_unbounded() { 1.0 } else { bounds.magnitude() };
        let skipped = (within.entry * to_own).max(near * to_own + gap).max(blind.own);
        let (origin, limit) = (origin + direction.scaled(skipped), end * to_own - skipped);
        Some(Self {
            origin,
            direction,
            reciprocal: reciprocal.scaled(to_own),
            exit: within.exit * to_own - skipped,
            limit,
            active: active & limit.simd_gt(0.0) & (origin.x + origin.y + origin.z).is_finite(),
            crossed: mask64x8::splat(simd, false),
            part: f64x8::splat(simd, 0.0),
            along: f64x8::splat(simd, 0.0),
            skipped,
            to_world,
            load,
        })
    }

    /// Writes the crossings into the packet's lanes and returns those lanes.
    #[inline(always)]
    pub fn report(&self, rays: &Packet, found: &mut Crossings) -> Lanes {
        let (distances, mut crossed) = ((self.skipped + self.limit) * self.to_world, 0);
        for lane in each_lane(self.crossed.to_bitmask() as Lanes).map(|lane| lane % WIDTH) {
            let (slot, distance, coords) = (self.load.slot(lane), distances[lane], [self.along[lane] as f32, 0.0]);
            found.set(slot, Crossing { distance, part: self.part[lane] as u32, coords });
            crossed |= Lanes::from(distance < rays.far[slot]) << slot;
        }
        crossed
    }

    #[inline(always)]
    pub fn all(&self, value: f64) -> f64x8<S> {
        f64x8::splat(self.exit.token(), value)
    }

    #[inline(always)]
    pub fn at(&self, distance: f64x8<S>) -> Triple<f64x8<S>> {
        self.origin + self.direction.scaled(distance)
    }

    /// The whole of each ray within the shape's bounds.
    #[inline(always)]
    pub fn whole(&self) -> Stretch<S> {
        Stretch { entry: self.all(0.0), exit: self.exit }
    }

    #[inline(always)]
    pub fn through(&self, bounds: &Aabb) -> Stretch<S> {
        Stretch::of_box(self.origin, self.reciprocal, bounds).overlap(self.whole())
    }

    /// The lanes on which something in `stretch` could be the nearest crossing.
    #[inline(always)]
    pub fn reaches(&self, stretch: Stretch<S>) -> mask64x8<S> {
        stretch.entry.simd_le(stretch.exit.min(self.limit))
    }

    /// The lanes on which a crossing at `distance` would be the nearest.
    #[inline(always)]
    pub fn wants(&self, distance: f64x8<S>) -> mask64x8<S> {
        distance.simd_gt(0.0) & distance.simd_lt(self.limit)
    }

    /// Keeps the crossings that are the nearest so far. `part` and `along` come back with the [`Crossing`].
    #[inline(always)]
    pub fn offer_part(&mut self, lanes: mask64x8<S>, distance: f64x8<S>, part: f64x8<S>, along: f64x8<S>) {
        let nearer = lanes & self.wants(distance);
        self.limit = nearer.select(distance, self.limit);
        self.part = nearer.select(part, self.part);
        self.along = nearer.select(along, self.along);
        self.crossed |= nearer;
    }

    #[inline(always)]
    pub fn offer(&mut self, lanes: mask64x8<S>, distance: f64x8<S>) {
        self.offer_part(lanes, distance, self.all(0.0), self.all(0.0));
    }

    /// Forgets the crossings of `lanes` and gives them a new limit.
    #[inline(always)]
    pub fn withdraw(&mut self, lanes: mask64x8<S>, limit: f64x8<S>) {
        self.crossed &= !lanes;
        self.limit = lanes.select(limit, self.limit);
    }
}

/// Reads one half of a packet and, if they all fit in its idle lanes, the rays of the other half too.
struct Loader<S: Simd> {
    filled: mask64x8<S>,
    /// The lanes that hold rays of the second half.
    second: mask64x8<S>,
    /// Whether those are in reverse order, which often makes them fit.
    reversed: bool,
}

impl<S: Simd> Loader<S> {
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

    /// The packet's lane for one of ours.
    #[inline(always)]
    fn slot(&self, lane: usize) -> usize {
        let from_second = if self.reversed { PACKET - 1 - lane } else { WIDTH + lane };
        if self.second.to_bitmask() >> lane & 1 == 1 { from_second } else { lane }
    }

    #[inline(always)]
    fn numbers(&self, values: &[f64; PACKET]) -> f64x8<S> {
        let (simd, halves) = (self.filled.token(), values.as_chunks().0);
        let (first, second) = (f64x8::load_array_ref(simd, &halves[0]), f64x8::load_array_ref(simd, &halves[1]));
        self.second.select(if self.reversed { second.reverse() } else { second }, first)
    }

    #[inline(always)]
    fn vectors(&self, values: &Triple<[f64; PACKET]>) -> Triple<f64x8<S>> {
        Triple::new(self.numbers(&values.x), self.numbers(&values.y), self.numbers(&values.z))
    }
}
