//! The camera, with `look_at`, `angle` and transforms already worked into its vectors.

use crate::{Object, Origin};
use kinora_base::{Content, DAffine3, DVec3};
use kinora_field::{Function, Normal, Pigment};

#[derive(Clone, Debug, Content)]
pub struct Camera {
    pub projection: Projection,
    pub location: DVec3,
    pub direction: DVec3,
    pub up: DVec3,
    pub right: DVec3,
    /// In degrees, for the wide-angle projections.
    pub angle: f64,
    pub normal: Option<Normal>,
    pub blur: FocalBlur,
    /// As it was written, before any transform. Only an editor needs it.
    #[content(skip)]
    pub look_at: Option<DVec3>,
    #[content(skip)]
    pub origin: Origin,
}

#[derive(Clone, Debug, Content)]
pub enum Projection {
    Perspective,
    Orthographic,
    Fisheye,
    UltraWideAngle,
    Omnimax,
    Panoramic,
    /// Types 1 to 4.
    Cylinder(u8),
    /// Its field of view, in degrees.
    Spherical {
        horizontal: f64,
        vertical: f64,
    },
    Mesh(MeshCamera),
    UserDefined(Box<UserCamera>),
}

/// A camera whose rays are functions of x and y, which run from -1/2 to 1/2 across the picture and up it.
#[derive(Clone, Debug, Default, Content)]
pub struct UserCamera {
    /// Each has three results. Without one, the camera's own vector serves.
    pub location: Option<Function>,
    pub direction: Option<Function>,
    /// The camera's transforms, which act on the results.
    pub to_world: DAffine3,
}

/// A camera whose rays leave from the faces of meshes.
#[derive(Clone, Debug, Content)]
pub struct MeshCamera {
    pub rays_per_pixel: u32,
    /// 0 to 3.
    pub distribution: u8,
    /// 0 for no limit.
    pub max_distance: f64,
    pub smooth: bool,
    pub meshes: Vec<Object>,
}

/// In effect when both `aperture` and `max_samples` are not 0.
#[derive(Clone, Debug, Content)]
pub struct FocalBlur {
    pub aperture: f64,
    pub focal_distance: f64,
    pub min_samples: u32,
    pub max_samples: u32,
    pub confidence: f64,
    pub variance: f64,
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
