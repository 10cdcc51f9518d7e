//! What lies between and beyond the objects.

use crate::Media;
use kinora_base::{Content, DVec3, Rgb, Rgbft};
use kinora_field::{BlendMap, Pigment, Turbulence};

/// The background, the sky and all that fills the air.
#[derive(Clone, Debug, Default, Content)]
pub struct Atmosphere {
    /// The background as written. With none, it is black, and clear where the picture has alpha.
    pub background: Option<Rgbft>,
    /// The last `sky_sphere`.
    pub sky_sphere: Option<SkySphere>,
    /// The fogs, in the order written.
    pub fogs: Vec<Fog>,
    /// The rainbows, in the order written.
    pub rainbows: Vec<Rainbow>,
    /// The media that fill the air.
    pub media: Vec<Media>,
}

/// A `sky_sphere`, which colours the rays that hit nothing.
#[derive(Clone, Debug, Content)]
pub struct SkySphere {
    /// The pigments in the order written, so the last is on top.
    pub pigments: Vec<Pigment>,
    /// The factor for the sky's colour.
    pub emission: Rgb,
    /// The transforms of the whole sky.
    pub to_world: kinora_base::DAffine3,
}

/// A `fog`.
#[derive(Clone, Debug, Content)]
pub struct Fog {
    /// Whether the fog thins out with height.
    pub kind: FogKind,
    /// The fog's colour. Its transmit is the least share of light that gets through.
    pub colour: Rgbft,
    /// The distance over which light falls to 1/e.
    pub distance: f64,
    /// The height below which ground fog has its full density.
    pub offset: f64,
    /// The height above `offset` over which ground fog thins out.
    pub altitude: f64,
    /// The direction in which ground fog thins out, of unit length.
    pub up: DVec3,
    /// The turbulence that varies the density.
    pub turbulence: Option<Turbulence>,
    /// How strongly the turbulence shows.
    pub turbulence_depth: f32,
}

/// A `fog_type`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
pub enum FogKind {
    /// The density is the same everywhere.
    Constant,
    /// The density falls off above some height.
    Ground,
}

/// A `rainbow`. Its angles are in radians.
#[derive(Clone, Debug, Content)]
pub struct Rainbow {
    /// The unit vector towards the arc's centre.
    pub direction: DVec3,
    /// The unit vector towards the arc's top, square to `direction`.
    pub up: DVec3,
    /// The angle from the centre to the middle of the band.
    pub angle: f64,
    /// The band's width.
    pub width: f64,
    /// How much of the circle is seen.
    pub arc_angle: f64,
    /// How much of the circle is seen before it starts to fade.
    pub falloff_angle: f64,
    /// The distance over which the rainbow builds up, as fog does.
    pub distance: f64,
    /// How much noise is added to the place in the band.
    pub jitter: f64,
    /// The colours across the band.
    pub colours: BlendMap<Rgbft>,
}
