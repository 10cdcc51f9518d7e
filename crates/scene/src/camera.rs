//! The camera, with `look_at`, `angle` and transforms already worked into its vectors.

use crate::{Object, Origin};
use kinora_base::math::{asin, atan2, hypot};
use kinora_base::{Content, DAffine3, DMat3, DVec2, DVec3};
use kinora_field::{Function, Normal, Pigment};
use std::f64::consts::PI;

/// A point that a flat projection cannot show is placed this many pictures away from the middle.
const OUT_OF_SIGHT: f64 = 100.0;

/// A `camera`.
#[derive(Clone, Debug, Content)]
pub struct Camera {
    /// How the picture maps to rays.
    pub projection: Projection,
    /// Where the camera stands.
    pub location: DVec3,
    /// The vector from the location to the centre of the image plane.
    pub direction: DVec3,
    /// The vector that spans the image plane's height.
    pub up: DVec3,
    /// The vector that spans the image plane's width.
    pub right: DVec3,
    /// The field of view of the wide-angle projections, in degrees.
    pub angle: f64,
    /// The pattern that bends the rays.
    pub normal: Option<Normal>,
    /// The depth of field.
    pub blur: FocalBlur,
    /// The `look_at` point as it was written, before any transform. Only an editor needs it.
    #[content(skip)]
    pub look_at: Option<DVec3>,
    /// Where the camera was written.
    #[content(skip)]
    pub origin: Origin,
}

/// How a camera maps the picture to rays.
#[derive(Clone, Debug, Content)]
pub enum Projection {
    /// A pinhole camera.
    Perspective,
    /// A camera whose rays are parallel.
    Orthographic,
    /// A round picture in which the distance from the centre is the angle from the axis.
    Fisheye,
    /// A rectangular picture like a fisheye's.
    UltraWideAngle,
    /// A fisheye of 180 degrees for a dome, which sees less up and down.
    Omnimax,
    /// A cylindrical equirectangular picture.
    Panoramic,
    /// A `cylinder` camera of type 1 to 4.
    Cylinder(u8),
    /// A `spherical` camera, which shows longitude and latitude.
    Spherical {
        /// The field of view across the picture, in degrees.
        horizontal: f64,
        /// The field of view up the picture, in degrees.
        vertical: f64,
    },
    /// A `mesh_camera`.
    Mesh(MeshCamera),
    /// A `user_defined` camera.
    UserDefined(Box<UserCamera>),
}

/// A camera whose rays are functions of x and y, which run from -1/2 to 1/2 across the picture and up it.
#[derive(Clone, Debug, Default, Content)]
pub struct UserCamera {
    /// The function for a ray's origin, with three results. Without one, the camera's own location serves.
    pub location: Option<Function>,
    /// The function for a ray's direction, with three results. Without one, the camera's own direction serves.
    pub direction: Option<Function>,
    /// The camera's transforms, which act on the results.
    pub to_world: DAffine3,
}

/// A camera whose rays leave from the faces of meshes.
#[derive(Clone, Debug, Content)]
pub struct MeshCamera {
    /// The number of rays that are averaged in each pixel.
    pub rays_per_pixel: u32,
    /// How rays are spread over the faces, from 0 to 3.
    pub distribution: u8,
    /// How far a ray sees, or 0 for no limit.
    pub max_distance: f64,
    /// Whether rays follow blended normals.
    pub smooth: bool,
    /// The meshes whose faces send the rays.
    pub meshes: Vec<Object>,
}

/// The settings of focal blur, which is in effect when both `aperture` and `max_samples` are not 0.
#[derive(Clone, Debug, Content)]
pub struct FocalBlur {
    /// The size of the lens.
    pub aperture: f64,
    /// The distance at which things are sharp.
    pub focal_distance: f64,
    /// The fewest rays for a pixel.
    pub min_samples: u32,
    /// The most rays for a pixel.
    pub max_samples: u32,
    /// How sure sampling must be of a pixel's colour before it stops.
    pub confidence: f64,
    /// The error in a pixel's colour that is accepted.
    pub variance: f64,
    /// The pigment that gives the aperture its shape.
    pub bokeh: Option<Pigment>,
}

impl Default for Camera {
    /// Returns POV-Ray's defaults.
    fn default() -> Self {
        Self {
            projection: Projection::Perspective,
            location: DVec3::ZERO,
            direction: DVec3::Z,
            up: DVec3::Y,
            right: DVec3::X * 1.33,
            angle: 90.0,
            normal: None,
            look_at: None,
            origin: Origin::default(),
            blur: FocalBlur {
                aperture: 0.0,
                focal_distance: 1.0,
                min_samples: 0,
                max_samples: 0,
                confidence: 0.9,
                variance: 1e-4,
                bokeh: None,
            },
        }
    }
}

impl Camera {
    /// Applies a transform to the camera's place and vectors.
    pub fn transform(&mut self, by: &DAffine3) {
        self.location = by.transform_point3(self.location);
        for vector in [&mut self.direction, &mut self.up, &mut self.right] {
            *vector = by.transform_vector3(*vector);
        }
        if let Projection::UserDefined(user) = &mut self.projection {
            user.to_world = *by * user.to_world;
        }
    }

    /// Widens or narrows a flat projection to the shape of a picture, keeping its height.
    pub fn reframe(&mut self, [width, height]: [u32; 2]) {
        let factor = f64::from(width) / f64::from(height) * self.up.length() / self.right.length();
        if factor.is_normal() && matches!(self.projection, Projection::Perspective | Projection::Orthographic) {
            self.right *= factor;
        }
    }

    /// Returns where the picture shows a point, from -1/2 to 1/2 across it and up it, or `None` if the projection has no
    /// inverse. A point behind a flat projection lies far outside the picture, on its own side.
    pub fn place_of(&self, point: DVec3) -> Option<DVec2> {
        let (angle, size) = (self.angle.to_radians(), DVec2::new(self.right.length(), self.up.length()));
        let along = |[x, y, z]: [DVec3; 3]| DMat3::from_cols(x, y, z).inverse() * (point - self.location);
        let [right, up, ahead] = [self.right, self.up, self.direction].map(DVec3::normalize_or_zero);
        let (seen, unit) = (along([self.right, self.up, self.direction]), along([right, up, ahead]));
        let place = match self.projection {
            Projection::Perspective | Projection::Orthographic if seen.z <= 0.0 => {
                seen.truncate().normalize_or(DVec2::NEG_Y) * OUT_OF_SIGHT
            }
            Projection::Perspective => (seen.truncate() / seen.z).clamp_length_max(OUT_OF_SIGHT),
            Projection::Orthographic => seen.truncate(),
            Projection::Fisheye => {
                unit.truncate().normalize_or(DVec2::X) * atan2(hypot(unit.x, unit.y), unit.z) / angle / size
            }
            Projection::UltraWideAngle => {
                // The ray is (sin a, sin b, cos a cos b), whose length follows from a quadratic.
                let (sum, product) = (unit.length_squared(), unit.x * unit.y);
                let length = ((sum + (sum * sum - 4.0 * product * product).max(0.0).sqrt()) / 2.0).sqrt();
                let [a, b] = [unit.x, unit.y].map(|part| asin((part / length).clamp(-1.0, 1.0)));
                DVec2::new(if unit.z < 0.0 { PI.copysign(a) - a } else { a }, b * size.x / size.y) / angle
            }
            Projection::Panoramic => DVec2::new(atan2(seen.x, seen.z), atan2(seen.y, hypot(seen.x, seen.z))) / PI,
            Projection::Cylinder(1) => DVec2::new(atan2(unit.x, unit.z) / angle, seen.y / hypot(unit.x, unit.z)),
            Projection::Cylinder(2) => DVec2::new(seen.x / hypot(unit.y, unit.z), atan2(unit.y, unit.z) / angle),
            Projection::Cylinder(3) => DVec2::new(atan2(unit.x, unit.z) / angle, seen.y),
            Projection::Cylinder(_) => DVec2::new(seen.x, atan2(unit.y, unit.z) / angle),
            Projection::Spherical { horizontal, vertical } => {
                let DVec3 { x, y, z } = along([up.cross(ahead), ahead.cross(right), ahead]);
                DVec2::new(atan2(x, z).to_degrees() / horizontal, atan2(y, hypot(x, z)).to_degrees() / vertical)
            }
            Projection::Omnimax | Projection::Mesh(_) | Projection::UserDefined(_) => return None,
        };
        Some(if place.is_finite() { place } else { DVec2::NEG_Y * OUT_OF_SIGHT })
    }
}
