//! Where each kind of camera sends the ray for a position in the picture.

use super::{CameraView, Positions, RawRays};
use crate::simd::*;
use kinora_base::math::{atan2, sin, sin_cos, tan};
use kinora_base::{DVec2, DVec3, Triple, Vec3s, axis_rotation, vectorized};
use kinora_field::{Function, Normal, TextureContext};
use kinora_scene::{Camera, Projection, UserCamera};
use std::f64::consts::PI;

/// POV-Ray's odd polynomial that takes a radius on an Omnimax frame to the ray's angle from the axis.
const OMNIMAX_LENS: [f64; 3] = [1.411269, 0.09439, 0.25674];
/// The aspect ratio beyond which POV-Ray's Omnimax picture is no longer as wide as the frame.
const DOME_ASPECT: f64 = 1.283458;

impl CameraView<'_> {
    pub(super) fn generate_rays(&self, positions: &Positions) -> RawRays {
        let (camera, len) = (self.camera, positions.len());
        let across = |centre| vectorized!(simd => image_plane_points(simd, camera, centre, self.size, positions));
        match &camera.projection {
            Projection::UserDefined(user) => self.aim_by_functions(user, positions),
            Projection::Perspective => RawRays {
                origins: Vec3s::filled(len, camera.location),
                directions: across(camera.direction),
                slots: None,
            },
            Projection::Orthographic => RawRays {
                origins: across(camera.location),
                directions: Vec3s::filled(len, camera.direction),
                slots: None,
            },
            _ => {
                let axes = [camera.right, camera.up, camera.direction].map(DVec3::normalize_or_zero);
                RawRays::from_fn(len, |slot| curved_ray(camera, axes, self.centred(positions.get(slot))))
            }
        }
    }

    /// Generates the rays of a `user_defined` camera. A position whose direction is 0 has no ray.
    fn aim_by_functions(&self, user: &UserCamera, positions: &Positions) -> RawRays {
        let points = Vec3s::from_fn(positions.len(), |slot| self.centred(positions.get(slot)).extend(0.0));
        let evaluate = |function: &Function| {
            let mut vectors = Vec3s::zeros(points.len());
            let mut results = [&mut *vectors.x, &mut *vectors.y, &mut *vectors.z];
            function.evaluate(&[&points.x, &points.y, &points.z], &mut results, self.noise);
            vectors
        };
        let (origins, directions) = (user.location.as_ref().map(evaluate), user.direction.as_ref().map(evaluate));
        RawRays::from_fn(positions.len(), |slot| {
            let origin = origins.as_ref().map(|origins| user.to_world.transform_point3(origins.get(slot)));
            let direction = directions.as_ref().map(|directions| user.to_world.transform_vector3(directions.get(slot)));
            let origin = Some(origin.unwrap_or(self.camera.location)).filter(|origin| origin.is_finite())?;
            Some((origin, direction.unwrap_or(self.camera.direction).try_normalize()?))
        })
    }

    /// Converts a raster position to coordinates that run from -1/2 to 1/2 across the picture, with y up.
    fn centred(&self, position: DVec2) -> DVec2 {
        DVec2::new(position.x / self.size.x - 0.5, 0.5 - position.y / self.size.y)
    }

    /// Bends unit directions by the camera's `normal`.
    pub(super) fn perturb(&self, normal: &Normal, positions: &Positions, rays: &RawRays) -> Vec3s {
        let points = Vec3s::from_fn(rays.directions.len(), |index| {
            let slot = rays.slots.as_ref().map_or(index, |slots| slots[index] as usize);
            normal_lookup_point(self.camera, self.centred(positions.get(slot))).extend(0.0)
        });
        normal.perturb(TextureContext::in_space(self.noise, &points), &rays.directions)
    }
}

impl RawRays {
    /// Collects the origin and direction of each position that has a ray.
    pub(super) fn from_fn(len: usize, ray: impl Fn(usize) -> Option<(DVec3, DVec3)>) -> Self {
        let (mut origins, mut directions, mut slots) = (Vec3s::with_capacity(len), Vec3s::with_capacity(len), vec![]);
        for slot in 0..len {
            if let Some((origin, direction)) = ray(slot) {
                origins.push(origin);
                directions.push(direction);
                slots.push(slot as u32);
            }
        }
        Self { origins, directions, slots: (slots.len() < len).then_some(slots) }
    }
}

/// Returns the points of the camera's rectangle about `centre` that lie at these raster positions.
#[simd]
fn image_plane_points<S: Simd>(simd: S, camera: &Camera, centre: DVec3, size: DVec2, positions: &Positions) -> Vec3s {
    let [right, up] = [camera.right, camera.up].map(|vector| Triple::<f64x8<S>>::broadcast(simd, vector));
    let mut points = Vec3s::zeros(positions.len());
    for group in 0..points.groups() {
        let a = positions.x.load(simd, group) / size.x - 0.5;
        let b = -(positions.y.load(simd, group) / size.y) + 0.5;
        points.store(group, right * a + centre + up * b);
    }
    points
}

pub(super) fn normalise(directions: &mut Vec3s) {
    vectorized!(simd => for group in 0..directions.groups() {
        let direction = directions.load(simd, group);
        directions.store(group, direction * (1.0 / vector::length(direction)));
    });
}

/// Returns the ray of a curved projection. `right`, `up` and `ahead` are the camera's vectors at unit length.
fn curved_ray(camera: &Camera, [right, up, ahead]: [DVec3; 3], position: DVec2) -> Option<(DVec3, DVec3)> {
    let DVec2 { x: a, y: b } = position;
    let angle = camera.angle.to_radians();
    let swing = |angle: f64, toward: DVec3| {
        let (sin, cos) = sin_cos(angle);
        toward * sin + ahead * cos
    };
    let sideways = |offset: DVec2| (right * offset.x + up * offset.y) / offset.length().max(f64::MIN_POSITIVE);
    let mut origin = camera.location;
    let direction = match camera.projection {
        Projection::Fisheye => {
            let (offset, off_axis) = on_disc(camera, position);
            (offset.length() <= 1.0).then(|| swing(off_axis, sideways(offset)))?
        }
        Projection::Omnimax => {
            let (offset, off_axis) = on_disc(camera, position);
            let radius = Some(offset.length()).filter(|&radius| radius <= 1.0)?;
            let (sin, cos) = sin_cos(off_axis);
            (offset.y * sin >= -cos * radius).then(|| swing(off_axis, sideways(offset)))?
        }
        Projection::UltraWideAngle => {
            let (sin_up, cos_up) = sin_cos(b * angle * camera.up.length() / camera.right.length());
            let (sin_right, cos_right) = sin_cos(a * angle);
            right * sin_right + up * sin_up + ahead * (cos_right * cos_up)
        }
        Projection::Panoramic => {
            camera.right * sin(PI * a) + camera.up * tan(PI * b) + camera.direction * sin(PI * (a + 0.5))
        }
        Projection::Cylinder(1) => swing(a * angle, right) + camera.up * b,
        Projection::Cylinder(2) => swing(b * angle, up) + camera.right * a,
        Projection::Cylinder(3) => {
            origin += camera.up * b;
            swing(a * angle, right)
        }
        Projection::Cylinder(_) => {
            origin += camera.right * a;
            swing(b * angle, up)
        }
        Projection::Spherical { horizontal, vertical } => {
            axis_rotation(up, a * horizontal.to_radians()) * (axis_rotation(right, -b * vertical.to_radians()) * ahead)
        }
        Projection::Perspective | Projection::Orthographic | Projection::Mesh(_) | Projection::UserDefined(_) => {
            return None;
        }
    };
    Some((origin, direction))
}

/// Returns where a camera's `normal` is looked up: at the angles or lengths that its projection makes of a position.
fn normal_lookup_point(camera: &Camera, position: DVec2) -> DVec2 {
    let (angle, width, height) = (camera.angle.to_radians(), camera.right.length(), camera.up.length());
    match camera.projection {
        Projection::Fisheye | Projection::Omnimax => {
            let (offset, off_axis) = on_disc(camera, position);
            // The angle round the axis runs from -90 to 270 degrees.
            DVec2::new(PI / 2.0 - atan2(offset.x, offset.y), off_axis)
        }
        Projection::UltraWideAngle => position * DVec2::new(angle, angle * height / width),
        Projection::Panoramic => DVec2::new(0.5 - position.x, position.y) * PI,
        Projection::Cylinder(1 | 3) => position * DVec2::new(angle, height),
        Projection::Cylinder(_) => position * DVec2::new(width, angle),
        Projection::Spherical { horizontal, vertical } => {
            position * DVec2::new(horizontal, vertical).map(f64::to_radians)
        }
        _ => position,
    }
}

/// Returns a position on the unit disc that a fisheye or omnimax picture fills, and its ray's angle from the axis.
fn on_disc(camera: &Camera, position: DVec2) -> (DVec2, f64) {
    let (width, height) = (camera.right.length(), camera.up.length());
    if matches!(camera.projection, Projection::Fisheye) {
        let offset = 2.0 * position * DVec2::new(width, height);
        return (offset, offset.length() * camera.angle.to_radians() / 2.0);
    }
    let offset = omnimax_offset(2.0 * position, width / height);
    let (radius, squared) = (offset.length(), offset.length() * offset.length());
    (offset, radius * (OMNIMAX_LENS[0] - squared * (OMNIMAX_LENS[1] - OMNIMAX_LENS[2] * squared)))
}

fn omnimax_offset(DVec2 { x, y }: DVec2, aspect: f64) -> DVec2 {
    if aspect > DOME_ASPECT {
        DVec2::new(x * aspect / DOME_ASPECT, (y - 1.0) / DOME_ASPECT + 1.0)
    } else if aspect > 1.0 {
        DVec2::new(x, (y - 1.0) / aspect + 1.0)
    } else {
        DVec2::new(x, y / aspect)
    }
}
