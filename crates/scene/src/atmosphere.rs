//! What lies between and beyond the objects.

use crate::Media;
use kinora_base::{Content, DVec3, Rgb, Rgbft};
use kinora_field::{BlendMap, Pigment, Turbulence};

#[derive(Clone, Debug, Default, Content)]
pub struct Atmosphere {
    /// As written. With none, the background is black, and clear where the picture has alpha.
    pub background: Option<Rgbft>,
    pub sky_sphere: Option<SkySphere>,
    pub fogs: Vec<Fog>,
    pub rainbows: Vec<Rainbow>,
    pub media: Vec<Media>,
}

#[derive(Clone, Debug, Content)]
pub struct SkySphere {
    /// In the order written, so the last is on top.
    pub pigments: Vec<Pigment>,
    pub emission: Rgb,
    pub to_world: kinora_base::DAffine3,
}

#[derive(Clone, Debug, Content)]
pub struct Fog {
    pub kind: FogKind,
    pub colour: Rgbft,
    pub distance: f64,
    pub offset: f64,
    pub altitude: f64,
    /// Of unit length.
    pub up: DVec3,
    pub turbulence: Option<Turbulence>,
    pub turbulence_depth: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
pub enum FogKind {
    Constant,
    Ground,
}

/// Angles are in radians; `direction` and `up` are of unit length and at right angles.
#[derive(Clone, Debug, Content)]
pub struct Rainbow {
    pub direction: DVec3,
    pub up: DVec3,
    pub angle: f64,
    pub width: f64,
    pub arc_angle: f64,
    pub falloff_angle: f64,
    pub distance: f64,
    pub jitter: f64,
    pub colours: BlendMap<Rgbft>,
}
