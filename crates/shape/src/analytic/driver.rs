//! Runs the formulas of an analytic shape on a packet, half at a time. The closures must be inlined.

use crate::prelude::*;
use fearless_simd::{f32x8, i32x8, u32x8};
use kinora_kernel::shape::Intersection;

/// POV-Ray loses sight of most shapes beyond this distance.
pub(crate) const MAX_DISTANCE: f64 = 1e7;

/// The lanes that have a hit, and those of them that may have more.
#[derive(Clone, Copy, Default)]
pub(crate) struct HitLanes {
    pub lanes: Lanes,
    pub more: Lanes,
}

/// Finds the first hits of the `active` rays. `max_distance` holds only if the shape needs no transform, since POV-Ray
/// keeps sight of a sphere that has been deformed.
#[simd]
pub(crate) fn intersect<S: Simd>(
    simd: S,
    to_local: Option<&DAffine3>,
    (rays, active, max_distance): (&RayPacket, Lanes, f64),
    hits: &mut HitPacket,
    formula: impl Fn(&Ray8<S>) -> Option<Intersection<f64x8<S>>>,
) -> HitLanes {
    let mut found = HitLanes::default();
    for half in halves(simd, active) {
        let mut ray = rays.load(half, active, to_local);
        if to_local.is_none() {
            ray.t_max = ray.t_max.min(max_distance);
        }
        if let Some(Intersection { hit, t, part, more }) = formula(&ray) {
            found.lanes |= half.lanes(hit);
            found.more |= half.lanes(hit & more);
            half.store(&mut hits.distance, t);
            let (low, high) = part.split();
            let parts: u32x8<S> = low.narrow(high).to_int::<i32x8<S>>().bitcast();
            parts.store_array(&mut hits.part.as_chunks_mut().0[half.index]);
        }
    }
    found
}

/// Returns those of the `active` points that are inside.
#[simd]
pub(crate) fn contains<S: Simd>(
    simd: S,
    to_local: Option<&DAffine3>,
    points: &Points,
    active: Lanes,
    formula: impl Fn(Triple<f64x8<S>>) -> mask64x8<S>,
) -> Lanes {
    let mut inside = 0;
    for half in halves(simd, active) {
        inside |= half.lanes(formula(in_space(half, points, to_local)));
    }
    inside & active
}

/// Finds the normals, in the shape's own space, of the halves that have an active hit.
#[simd]
pub(crate) fn normals<S: Simd>(
    simd: S,
    to_local: Option<&DAffine3>,
    (points, hits, active): (&Points, &HitPacket, Lanes),
    normals: &mut Points,
    formula: impl Fn(Triple<f64x8<S>>, f64x8<S>) -> Triple<f64x8<S>>,
) {
    for half in halves(simd, active) {
        let parts: i32x8<S> = u32x8::load_array_ref(simd, &hits.part.as_chunks().0[half.index]).bitcast();
        let (low, high) = parts.to_float::<f32x8<S>>().widen();
        half.store_vectors(normals, formula(in_space(half, points, to_local), low.combine(high)));
    }
}
