//! Eight rays, moved up to a shape and scaled to its units, with the nearest crossing found so far.

use super::shape::magnitude;
use crate::{Crossing, Crossings, Lanes, PACKET, Packet, each_lane};
use fearless_simd::{f64x8, mask64x8, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{Aabb, Triple};

pub const WIDTH: usize = 8;

/// A search starts this share of the shape's size past `near`, so that a crossing is never found twice.
const RESTART_GAP: f64 = 1e-9;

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
    /// The packet's lane for each of ours.
    slots: [u8; WIDTH],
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
    /// Takes up to eight rays out of `waiting`.
    #[simd]
    pub fn take(simd: S, rays: &Packet, waiting: &mut Lanes, bounds: &Aabb, least_distance: f64) -> Self {
        let [low, high] = waiting.to_le_bytes();
        let count = waiting.count_ones() as usize;
        // Rays that are few and scattered over both halves of the packet are packed into one beam.
        let packed = low != 0 && high != 0 && count <= WIDTH;
        let half = usize::from(low == 0);
        let mut slots = [[0, 1, 2, 3, 4, 5, 6, 7], [8, 9, 10, 11, 12, 13, 14, 15]][half];
        let mut bits = u64::from([low, high][half]);
        if packed {
            slots.iter_mut().zip(each_lane(*waiting)).for_each(|(slot, lane)| *slot = lane as u8);
            bits = (1 << count) - 1;
        }
        *waiting &= if packed || half == 1 { 0 } else { 0xff00 };

        let load = Loader { simd, slots: packed.then_some(slots), half };
        let (origin, direction) = (load.vectors(&rays.origin), load.vectors(&rays.direction));
        let to_own = direction.dot(direction).sqrt();
        let to_world = 1.0 / to_own;
        let direction = direction.scaled(to_world);
        let reciprocal = direction.map(
            #[inline(always)]
            |component| 1.0 / nonzero(component, 1e-30),
        );
        let gap = RESTART_GAP * if bounds.is_unbounded() { 1.0 } else { magnitude(*bounds) };
        let start = (load.numbers(&rays.near) * to_own * (1.0 + 1e-13) + gap).max(least_distance);
        let within = Stretch::of_box(origin, reciprocal, bounds);
        let skipped = within.entry.max(start);
        let limit = (load.numbers(&rays.far) * to_own * (1.0 + 1e-13)).min(within.exit) - skipped;
        let origin = origin + direction.scaled(skipped);
        let sound = (origin.x + origin.y + origin.z).is_finite();
        Self {
            origin,
            direction,
            reciprocal,
            exit: within.exit - skipped,
            limit,
            active: mask64x8::from_bitmask(simd, bits) & limit.simd_gt(0.0) & sound,
            crossed: mask64x8::splat(simd, false),
            part: f64x8::splat(simd, 0.0),
            along: f64x8::splat(simd, 0.0),
            skipped,
            to_world,
            slots,
        }
    }

    /// Writes the crossings into the packet's lanes and returns those lanes.
    #[inline(always)]
    pub fn report(&self, rays: &Packet, found: &mut Crossings) -> Lanes {
        let distances = (self.skipped + self.limit) * self.to_world;
        let mut crossed = 0;
        for lane in each_lane(self.crossed.to_bitmask() as Lanes).map(|lane| lane % WIDTH) {
            let (slot, distance) = (usize::from(self.slots[lane]) % PACKET, distances[lane]);
            found
                .set(slot, Crossing { distance, part: self.part[lane] as u32, coords: [self.along[lane] as f32, 0.0] });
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

/// Reads either the lanes in `slots` or one half of a packet.
struct Loader<S> {
    simd: S,
    slots: Option<[u8; WIDTH]>,
    half: usize,
}

impl<S: Simd> Loader<S> {
    #[inline(always)]
    fn numbers(&self, values: &[f64; PACKET]) -> f64x8<S> {
        match self.slots {
            Some(slots) => f64x8::from_fn(
                self.simd,
                #[inline(always)]
                |lane| values[usize::from(slots[lane]) % PACKET],
            ),
            None => f64x8::load_array_ref(self.simd, &values.as_chunks().0[self.half]),
        }
    }

    #[inline(always)]
    fn vectors(&self, values: &Triple<[f64; PACKET]>) -> Triple<f64x8<S>> {
        Triple::new(self.numbers(&values.x), self.numbers(&values.y), self.numbers(&values.z))
    }
}
