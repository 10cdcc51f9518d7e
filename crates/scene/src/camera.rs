//! The camera, with `look_at`, `angle` and transforms already worked into its vectors.

use crate::{Object, Origin};
use kinora_base::{Content, DAffine3, DVec3};
use kinora_field::{Function, Normal, Pigment};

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
}
