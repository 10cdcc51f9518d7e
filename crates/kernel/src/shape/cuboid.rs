//! Boxes. Their parts are the faces, numbered in the order -x, +x, -y, +y, -z, +z.

use super::{Intersection, Interval, Ray};
use crate::{Double, Mask};
use kinora_base::{Aabb, Content, DAffine3, DMat3, DVec2, DVec3, Triple};

/// A box whose faces are square to the axes.
#[derive(Clone, Copy, Debug, Content)]
pub struct Cuboid(pub Aabb);

impl Cuboid {
    /// Finds the first hit. `None` is a quick way to say that no lane has one.
    #[inline(always)]
    pub fn intersect<R: Double>(&self, ray: &Ray<R>) -> Option<Intersection<R>> {
        let (Aabb { min, max }, Ray { origin, direction, .. }) = (self.0, ray);
        let x = Interval::exact_slab(origin.x, direction.x, min.x, max.x);
        let y = Interval::exact_slab(origin.y, direction.y, min.y, max.y);
        let within = x.overlap(y).overlap(Interval::exact_slab(origin.z, direction.z, min.z, max.z));
        let entering = within.entry.gt(ray.t_min);
        let t = entering.select(within.entry, within.exit);
        let hit = ray.in_range(t) & within.exists();
        if !hit.any() {
            return None;
        }
        let (on_x, on_y) = (entering.select(x.entry, x.exit).eq(t), entering.select(y.entry, y.exit).eq(t));
        let low_face = on_x.select(t.splat(0.0), on_y.select(t.splat(2.0), t.splat(4.0)));
        let rising = on_x.select(direction.x, on_y.select(direction.y, direction.z)).gt(0.0);
        let part = (rising ^ entering).select(low_face + 1.0, low_face);
        Some(Intersection { hit, t, part, more: entering & within.exit.lt(ray.t_max) })
    }

    /// Tells whether a point is inside or on a face.
    #[inline(always)]
    pub fn contains<R: Double>(&self, Triple { x, y, z }: Triple<R>) -> R::Mask {
        let Aabb { min, max } = self.0;
        (x.ge(min.x) & x.le(max.x)) & (y.ge(min.y) & y.le(max.y)) & (z.ge(min.z) & z.le(max.z))
    }

    /// Returns the normal of a face.
    #[inline(always)]
    pub fn normal<R: Double>(&self, _point: Triple<R>, part: R) -> Triple<R> {
        let (zero, x, y, z) = (part.splat(0.0), part - 0.5, part - 2.5, part - 4.5);
        Triple::new(x.lt(1.0).select(x, zero), y.abs().lt(1.0).select(y, zero), z.gt(-1.0).select(z, zero))
    }

    /// Returns the uv of a point on a face. The faces unfold into a cross.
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

    /// Returns the transformed box, if its faces still look the same ways.
    pub fn transformed(&self, by: &DAffine3) -> Option<Self> {
        let scale = DVec3::new(by.matrix3.x_axis.x, by.matrix3.y_axis.y, by.matrix3.z_axis.z);
        (by.matrix3 == DMat3::from_diagonal(scale) && scale.min_element() > 0.0).then(|| Self(self.0.transformed(by)))
    }
}
