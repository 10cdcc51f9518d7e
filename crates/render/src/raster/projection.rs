//! Where drafts are seen from, and the projections into their buffers.

use glam::{DMat4, DVec4};
use kinora_base::{Aabb, Content, DAffine3, DMat3, DVec2, DVec3};
use kinora_shape::Ray;

/// A light that is nearer than so many radii of a surface's bounds needs a cube of buffers. It is a choice: nearer
/// lights would need a very wide view.
const MIN_LIGHT_DISTANCE: f64 = 1.3;
/// A cube's faces are a little wider than 2, so that they overlap.
const CUBE_FACE_WIDTH: f64 = 2.01;
/// Each face's side has this share of the pixels that a single buffer's would. The choice trades memory for sharpness.
const CUBE_FACE_SHARE: f64 = 0.7;

/// A camera or a light.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct Viewpoint {
    pub location: DVec3,
    /// The right, up and ahead vectors. The picture spans the first two. A light needs only the last, and only if it is
    /// parallel.
    pub axes: DMat3,
    /// Whether all its rays run straight ahead.
    pub is_parallel: bool,
    /// The size of a camera's picture, in pixels.
    pub size: DVec2,
}

impl Viewpoint {
    pub(super) fn transformed(&self, by: &DAffine3) -> Self {
        Self { location: by.transform_point3(self.location), axes: by.matrix3 * self.axes, ..*self }
    }

    /// Tells whether a ray runs along one of the viewpoint's own, away from it or else `towards` it.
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
pub(super) struct Projection {
    pub matrix: DMat4,
    pub size: DVec2,
    /// The number of pixels to a unit of length, where w is 1.
    pub scale: f64,
    /// The depth of a unit of length, where w is 1.
    pub depth_scale: f64,
    /// What has less depth than this is behind the eye.
    pub least_depth: f64,
}

impl Projection {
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

    /// Returns one projection that takes in the bounds or, from close by, the six faces of a cube.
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
        } else if offset.length() > MIN_LIGHT_DISTANCE * radius {
            let width = 2.0 * radius / (offset.length_squared() - radius * radius).sqrt();
            vec![facing(light.location, offset.normalize(), width, side)]
        } else {
            let faces = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
            faces.map(|ahead| facing(light.location, ahead, CUBE_FACE_WIDTH, side * CUBE_FACE_SHARE)).collect()
        }
    }

    #[inline]
    pub fn project(&self, point: DVec3) -> DVec4 {
        self.matrix * point.extend(1.0)
    }

    /// Returns the pixels to a unit of length for something of this size. Out of sight only its shadow matters, so it
    /// needs fewer.
    pub fn detail(&self, point: DVec3, size: f64) -> f64 {
        let projected = self.project(point);
        let scale =
            if self.least_depth.is_finite() { self.scale } else { self.scale / projected.w.abs().max(size / 4.0) };
        let aside = (DVec2::new(projected.x, projected.y) - self.size * 0.5 * projected.w).abs();
        let in_sight = aside.cmple(self.size * 0.5 * projected.w + 2.0 * size * self.scale).all();
        if in_sight { scale } else { scale / 4.0 }
    }
}
