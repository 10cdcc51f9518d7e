//! Where drafts are seen from, and the projections into their buffers.

use crate::Ray;
use glam::{DMat4, DVec4};
use kinora_base::{Aabb, Content, DAffine3, DMat3, DVec2, DVec3};

/// A camera or a light.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct Viewpoint {
    pub location: DVec3,
    /// Right, up and ahead. The picture spans the first two. Of a light's, only the last counts, and only if parallel.
    pub axes: DMat3,
    /// Whether all its rays run straight ahead.
    pub is_parallel: bool,
    /// Of a camera's picture, in pixels.
    pub size: DVec2,
}

impl Viewpoint {
    pub(super) fn transformed(&self, by: &DAffine3) -> Self {
        Self { location: by.transform_point3(self.location), axes: by.matrix3 * self.axes, ..*self }
    }

    /// Whether a ray runs along one of its own, away from it or else `towards` it.
    #[inline]
    pub(super) fn is_along(&self, ray: &Ray, towards: bool) -> bool {
        let own = if self.is_parallel { self.axes.z_axis } else { ray.origin - self.location };
        let (along, aside) = (own.dot(ray.direction), own.cross(ray.direction).length_squared());
        let is_at_eye = own.length_squared() <= 1e-24 * self.location.length_squared();
        (is_at_eye && !towards) || ((along < 0.0) == towards && aside < 1e-14 * along * along)
    }
}

/// Takes a point to homogeneous pixel coordinates and depth. Depth is measured from a place within the surface, so
/// that single precision serves at any distance.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lens {
    pub matrix: DMat4,
    pub size: DVec2,
    /// Pixels to a unit of length, where w is 1.
    pub scale: f64,
    /// Depth to a unit of length, where w is 1.
    pub depth_scale: f64,
    /// What has less depth is behind the lens.
    pub least_depth: f64,
}

impl Lens {
    pub fn of_camera(&Viewpoint { location, axes, is_parallel, size }: &Viewpoint, bounds: Aabb) -> Self {
        let rows = axes.inverse().transpose();
        let row = |row: DVec3| row.extend(-row.dot(location));
        let unit = if is_parallel { 1.0 } else { 1.0 / rows.z_axis.length() };
        let (right, up, ahead) = (row(rows.x_axis * unit), row(rows.y_axis * unit), row(rows.z_axis.normalize()));
        let pivot = ahead.dot(bounds.centre().extend(1.0)).max(bounds.size().length());
        let w = if is_parallel { DVec4::W } else { ahead };
        let [x, y] = [(w * 0.5 + right) * size.x, (w * 0.5 - up) * size.y];
        Self {
            matrix: DMat4::from_cols(x, y, ahead - DVec4::W * pivot, w).transpose(),
            size,
            scale: (rows.x_axis.length() * size.x * rows.y_axis.length() * size.y).sqrt() * unit,
            depth_scale: if is_parallel { 1.0 } else { pivot },
            least_depth: if is_parallel { -pivot } else { f64::NEG_INFINITY },
        }
    }

    /// One lens that takes in the bounds or, from close by, the six faces of a cube.
    pub fn of_light(light: &Viewpoint, bounds: Aabb, side: f64) -> Vec<Self> {
        let facing = |location, ahead: DVec3, width: f64, side: f64| {
            let (right, up) = ahead.any_orthonormal_pair();
            let (axes, size) = (DMat3::from_cols(right * width, up * width, ahead), DVec2::splat(side.ceil()));
            Self::of_camera(&Viewpoint { location, axes, size, ..*light }, bounds)
        };
        let (offset, radius) = (bounds.centre() - light.location, bounds.size().length() / 2.0);
        if light.is_parallel {
            let ahead = light.axes.z_axis.normalize_or(DVec3::Z);
            vec![facing(light.location + offset.reject_from_normalized(ahead), ahead, 2.0 * radius, side)]
        } else if offset.length() > 1.3 * radius {
            let width = 2.0 * radius / (offset.length_squared() - radius * radius).sqrt();
            vec![facing(light.location, offset.normalize(), width, side)]
        } else {
            let faces = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
            faces.map(|ahead| facing(light.location, ahead, 2.01, side * 0.7)).collect()
        }
    }

    #[inline]
    pub fn project(&self, point: DVec3) -> DVec4 {
        self.matrix * point.extend(1.0)
    }

    /// Pixels to a unit of length for something of this size. Out of sight, only its shadow matters, and it needs fewer.
    pub fn detail(&self, point: DVec3, size: f64) -> f64 {
        let projected = self.project(point);
        let scale =
            if self.least_depth.is_finite() { self.scale } else { self.scale / projected.w.abs().max(size / 4.0) };
        let aside = (DVec2::new(projected.x, projected.y) - self.size * 0.5 * projected.w).abs();
        let in_sight = aside.cmple(self.size * 0.5 * projected.w + 2.0 * size * self.scale).all();
        if in_sight { scale } else { scale / 4.0 }
    }
}
