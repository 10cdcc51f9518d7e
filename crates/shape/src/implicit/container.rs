//! The box or sphere of `contained_by`.

use crate::Ray;
use kinora_base::{Aabb, Content, DVec3};

#[derive(Clone, Copy, Debug, Content)]
pub enum Container {
    Box(Aabb),
    Sphere { centre: DVec3, radius: f64 },
}

impl Default for Container {
    fn default() -> Self {
        Self::Box(Aabb::around(DVec3::ZERO, DVec3::ONE))
    }
}

impl Container {
    pub(super) fn bounds(&self) -> Aabb {
        match *self {
            Self::Box(bounds) => bounds,
            Self::Sphere { centre, radius } => Aabb::around(centre, DVec3::splat(radius)),
        }
    }

    #[inline]
    pub(super) fn contains(&self, point: DVec3) -> bool {
        match *self {
            Self::Box(bounds) => bounds.contains(point),
            Self::Sphere { centre, radius } => point.distance_squared(centre) <= radius * radius,
        }
    }

    /// The distances at which a ray's line enters and leaves.
    #[inline]
    pub(super) fn span(&self, ray: &Ray) -> Option<[f64; 2]> {
        let [entry, exit] = match *self {
            Self::Box(bounds) => {
                let ends = [bounds.min, bounds.max].map(|corner| (corner - ray.origin) / ray.direction);
                // A ray that lies in a wall gives NaN there, which limits nothing.
                (0..3).fold([f64::MIN, f64::MAX], |[entry, exit], axis| {
                    let (low, high) = (ends[0][axis], ends[1][axis]);
                    let (first, last) = if ray.direction[axis].is_sign_negative() { (high, low) } else { (low, high) };
                    [if first > entry { first } else { entry }, if last < exit { last } else { exit }]
                })
            }
            Self::Sphere { centre, radius } => {
                let per_squared = 1.0 / ray.direction.length_squared();
                let nearest = (centre - ray.origin).dot(ray.direction) * per_squared;
                let half = ((radius * radius - ray.at(nearest).distance_squared(centre)) * per_squared).sqrt();
                [nearest - half, nearest + half]
            }
        };
        (entry < exit).then_some([entry, exit])
    }

    /// At a point on its wall.
    pub(super) fn normal(&self, point: DVec3) -> DVec3 {
        match *self {
            Self::Box(bounds) => {
                let offset = point - bounds.centre();
                let axis = (offset.abs() - bounds.size() * 0.5).max_position();
                DVec3::AXES[axis] * offset[axis].signum()
            }
            Self::Sphere { centre, .. } => point - centre,
        }
    }
}
