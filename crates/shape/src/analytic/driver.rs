//! Runs the formulas of an analytic shape on a packet, a register at a time.

use crate::prelude::*;
use fearless_simd::{f32x8, i32x8, u32x8};
use kinora_kernel::Double;
use kinora_kernel::shape::{
    Intersection, Ray, cone::Cone, cuboid::Cuboid, plane::Disc, plane::Plane, quadric::Quadric, sphere::Sphere,
};

/// The formulas of a shape whose hits have a closed form.
pub(crate) trait Analytic {
    /// POV-Ray loses sight of the shape beyond this distance, unless the shape has been deformed.
    const MAX_DISTANCE: f64;

    fn intersect<R: Double>(&self, ray: &Ray<R>) -> Option<Intersection<R>>;

    fn contains<R: Double>(&self, point: Triple<R>) -> R::Mask;

    fn normal<R: Double>(&self, point: Triple<R>, part: R) -> Triple<R>;
}

macro_rules! analytic {
    ($max_distance:expr => $($shape:ty),*) => {$(
        impl Analytic for $shape {
            const MAX_DISTANCE: f64 = $max_distance;

            #[inline(always)]
            fn intersect<R: Double>(&self, ray: &Ray<R>) -> Option<Intersection<R>> {
                self.intersect(ray)
            }

            #[inline(always)]
            fn contains<R: Double>(&self, point: Triple<R>) -> R::Mask {
                self.contains(point)
            }

            #[inline(always)]
            fn normal<R: Double>(&self, point: Triple<R>, part: R) -> Triple<R> {
                self.normal(point, part)
            }
        }
    )*};
}

analytic!(1e7 => Sphere, Plane, Disc, Quadric, super::Triangle);
analytic!(f64::INFINITY => Cuboid, Cone, super::ConvexPrism);

/// The lanes that have a hit, and those of them that may have more.
#[derive(Clone, Copy, Default)]
pub(crate) struct HitLanes {
    pub lanes: Lanes,
    pub more: Lanes,
}

/// Finds the first hits of the `active` rays.
#[simd]
pub(crate) fn intersect<S: Simd, A: Analytic>(
    simd: S,
    to_local: Option<&DAffine3>,
    (rays, active): (&RayPacket, Lanes),
    hits: &mut HitPacket,
    shape: &A,
) -> HitLanes {
    let mut found = HitLanes::default();
    each_register!(group in simd, active => {
        let mut ray = rays.load(group, active, to_local);
        if to_local.is_none() {
            ray.t_max = ray.t_max.min(A::MAX_DISTANCE);
        }
        if let Some(Intersection { hit, t, part, more }) = shape.intersect(&ray) {
            found.lanes |= group.lanes(hit);
            found.more |= group.lanes(hit & more);
            group.store(&mut hits.distance, t);
            let (low, high) = part.split();
            // Adding 2²³ leaves a whole number in the lowest bits, which is cheaper than a saturating conversion.
            let parts = (low.narrow(high) + 8_388_608.0).to_bits() & 0xff;
            parts.store_array(&mut hits.part.as_chunks_mut().0[group.index]);
        }
    });
    debug_assert!(found.lanes & !active == 0, "a lane without a ray has a hit");
    debug_assert!(
        each_lane(found.lanes).all(|lane| (rays.t_min[lane]..rays.t_max[lane]).contains(&hits.distance[lane]))
    );
    found
}

/// Returns those of the `active` points that are inside.
#[simd]
pub(crate) fn contains<S: Simd, A: Analytic>(
    simd: S,
    to_local: Option<&DAffine3>,
    points: &Points,
    active: Lanes,
    shape: &A,
) -> Lanes {
    let mut inside = 0;
    each_register!(group in simd, active => {
        inside |= group.lanes(shape.contains(in_space(group, points, to_local)));
    });
    inside & active
}

/// Finds the normals, in the shape's own space, of the halves that have an active hit.
#[simd]
pub(crate) fn normals<S: Simd, A: Analytic>(
    simd: S,
    to_local: Option<&DAffine3>,
    (points, hits, active): (&Points, &HitPacket, Lanes),
    normals: &mut Points,
    shape: &A,
) {
    for half in halves(simd, active) {
        let parts: i32x8<S> = u32x8::load_array_ref(simd, &hits.part.as_chunks().0[half.index]).bitcast();
        let (low, high) = parts.to_float::<f32x8<S>>().widen();
        half.store_vectors(normals, shape.normal(in_space(half, points, to_local), low.combine(high)));
    }
}
