//! Boxes. Their parts are numbered -x, +x, -y, +y, -z, +z.

use super::{Basic, Meeting, between};
use crate::lanes::{Octet, Vectors, splat};
use fearless_simd::{f64x8, mask64x8, prelude::*};
use kinora_base::{Aabb, DAffine3, DMat3, DVec2, DVec3, Triple};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cuboid(pub Aabb);

impl Cuboid {
    /// The moved box, if its faces still look the same ways.
    pub fn moved(&self, by: &DAffine3) -> Option<Self> {
        let scale = DVec3::new(by.matrix3.x_axis.x, by.matrix3.y_axis.y, by.matrix3.z_axis.z);
        (by.matrix3 == DMat3::from_diagonal(scale) && scale.min_element() > 0.0).then(|| Self(self.0.transformed(by)))
    }

    /// The faces unfold into a cross.
    pub fn uv(self, point: DVec3, part: u32) -> DVec2 {
        let DVec3 { x, y, z } = (point - self.0.min) / self.0.size().max(DVec3::splat(f64::MIN_POSITIVE));
        let (u, v) = match part {
            0 => (z, 1.0 + y),
            1 => (3.0 - z, 1.0 + y),
            2 => (1.0 + x, z),
            3 => (1.0 + x, 3.0 - z),
            4 => (4.0 - x, 1.0 + y),
            _ => (1.0 + x, 1.0 + y),
        };
        DVec2::new(u / 4.0, v / 3.0)
    }
}

impl Basic for Cuboid {
    const FADES_OUT: bool = false;

    #[inline(always)]
    fn meet<S: Simd>(&self, simd: S, rays: &Octet<S>) -> Option<Meeting<S>> {
        let (Aabb { min, max }, Octet { origin, direction, .. }) = (self.0, rays);
        let x = between(simd, min.x, max.x, origin.x, direction.x);
        let y = between(simd, min.y, max.y, origin.y, direction.y);
        let z = between(simd, min.z, max.z, origin.z, direction.z);
        let (entry, exit) = (x.0.max(y.0).max(z.0), x.1.min(y.1).min(z.1));
        let entering = entry.simd_gt(rays.near);
        let distance = entering.select(entry, exit);
        let crossed = rays.spans(distance) & entry.simd_le(exit);
        if !crossed.any_true() {
            return None;
        }
        let (on_x, on_y) = (entering.select(x.0, x.1).simd_eq(distance), entering.select(y.0, y.1).simd_eq(distance));
        let low_face = on_x.select(splat(simd, 0.0), on_y.select(splat(simd, 2.0), splat(simd, 4.0)));
        let rising = on_x.select(direction.x, on_y.select(direction.y, direction.z)).simd_gt(0.0);
        let part = (rising ^ entering).select(low_face + 1.0, low_face);
        Some(Meeting { crossed, distance, part, again: entering & exit.simd_lt(rays.far) })
    }

    #[inline(always)]
    fn holds<S: Simd>(&self, _: S, Triple { x, y, z }: Vectors<S>) -> mask64x8<S> {
        let Aabb { min, max } = self.0;
        x.simd_ge(min.x) & x.simd_le(max.x) & y.simd_ge(min.y) & y.simd_le(max.y) & z.simd_ge(min.z) & z.simd_le(max.z)
    }

    #[inline(always)]
    fn normal<S: Simd>(&self, simd: S, _: Vectors<S>, part: f64x8<S>) -> Vectors<S> {
        let (zero, x, y, z) = (splat(simd, 0.0), part - 0.5, part - 2.5, part - 4.5);
        Triple::new(
            x.simd_lt(1.0).select(x, zero),
            y.abs().simd_lt(1.0).select(y, zero),
            z.simd_gt(-1.0).select(z, zero),
        )
    }
}
