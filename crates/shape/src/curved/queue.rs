//! A queue that gives each ray its nearest segment of a shape, so that lanes stay busy even when the rays diverge.

use super::prelude::*;
use kinora_kernel::shape::{Candidates, Interval, revolution::RadialRay};
use smallvec::SmallVec;

/// So many segments fit in a queue without an allocation.
const ROOM: usize = 16;

/// The segments that rays may hit, each with the interval in which they may.
pub struct Queue<S: Simd, T = usize>(SmallVec<[(Interval<f64x8<S>>, T); ROOM]>);

impl<S: Simd, T: Copy> Queue<S, T> {
    #[inline(always)]
    pub fn new() -> Self {
        Self(SmallVec::new())
    }

    #[inline(always)]
    pub fn push(&mut self, lanes: mask64x8<S>, interval: Interval<f64x8<S>>, segment: T) {
        if lanes.any_true() {
            let entry = lanes.select(interval.entry, f64x8::splat(lanes.token(), f64::INFINITY));
            self.0.push((Interval { entry, ..interval }, segment));
        }
    }

    /// Tells whether the queue has used its room. Each pop reads all of a queue, so a long one is slow to empty.
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.0.len() >= ROOM
    }

    /// Takes each lane's nearest segment that begins by `t_max`, and loads its part and numbers from `describe`.
    #[inline(always)]
    pub fn pop_with<'a, const N: usize>(
        &mut self,
        t_max: f64x8<S>,
        describe: impl Fn(T) -> (usize, &'a [f64]),
    ) -> Option<Candidates<f64x8<S>, N>> {
        let simd = t_max.token();
        let (zero, never) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, f64::INFINITY));
        let mut entry = never;
        for (interval, _) in &self.0 {
            entry = entry.min(interval.entry);
        }
        let lanes = entry.simd_le(t_max) & entry.simd_lt(never);
        if !lanes.any_true() {
            self.0.clear();
            return None;
        }
        let mut next = Candidates { lanes, interval: Interval { entry, exit: zero }, part: zero, numbers: [zero; N] };
        let mut unserved = lanes;
        for (interval, segment) in &mut self.0 {
            let served = unserved & interval.entry.simd_eq(entry);
            if served.any_true() {
                let (part, numbers) = describe(*segment);
                unserved &= !served;
                interval.entry = served.select(never, interval.entry);
                next.interval.exit = served.select(interval.exit, next.interval.exit);
                next.part = served.select(f64x8::splat(simd, part as u32 as f64), next.part);
                for (lanes, &number) in next.numbers.iter_mut().zip(&numbers[..N]) {
                    *lanes = served.select(f64x8::splat(simd, number), *lanes);
                }
            }
        }
        Some(next)
    }
}

impl<S: Simd> Queue<S> {
    /// Queues the segments of a surface of revolution, given a tree of their rings.
    #[inline(always)]
    pub fn push_rings(&mut self, rings: &Tree, ray: &RadialRay<f64x8<S>>, query: &Query8<S>) {
        rings.traverse(
            #[inline(always)]
            |ring, segment| {
                let Some(lanes) = ray.may_enter(query.active, query, ring) else { return false };
                if let Some(segment) = segment {
                    for interval in ray.clip(query, ring) {
                        self.push(lanes & query.reaches(interval), interval, segment);
                    }
                }
                true
            },
        );
    }

    /// Does as [`Self::pop_with`] for segments that were queued by number.
    #[inline(always)]
    pub fn pop<'a, const N: usize>(
        &mut self,
        t_max: f64x8<S>,
        numbers: impl Fn(usize) -> &'a [f64],
    ) -> Option<Candidates<f64x8<S>, N>> {
        self.pop_with(
            t_max,
            #[inline(always)]
            |segment| (segment, numbers(segment)),
        )
    }
}
