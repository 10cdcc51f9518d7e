//! The blocks that a name can stand for.

use kinora_base::{Content, DAffine3, DVec2, DVec3, Rgbft, Shared};
use kinora_cel::Figure;
use kinora_field::{BlendMap, Normal, PatternKind, Pigment};
use kinora_scene::{Camera, Finish, Fog, Interior, Media, Placed, Rainbow, SkySphere, Texture};

/// A declared block other than an object, function or spline.
#[derive(Clone, Debug, Content)]
pub enum BlockValue {
    Texture(Shared<Texture>),
    Pigment(Shared<Pigment>),
    Normal(Shared<Normal>),
    Finish(Shared<Finish>),
    Material(Shared<Material>),
    Interior(Shared<Interior>),
    Media(Shared<Media>),
    Density(Shared<Pigment>),
    ColourMap(Shared<BlendMap<Rgbft>>),
    /// A `pigment_map` or a `density_map`.
    PigmentMap(Shared<BlendMap<Pigment>>),
    NormalMap(Shared<BlendMap<Normal>>),
    SlopeMap(Shared<BlendMap<DVec2>>),
    TextureMap(Shared<BlendMap<Shared<Texture>>>),
    Transform(Shared<DAffine3>),
    Camera(Shared<CameraValue>),
    Fog(Shared<Fog>),
    Rainbow(Shared<Rainbow>),
    SkySphere(Shared<SkySphere>),
    Drawing(FigureValue),
    Rig(Shared<kinora_motion::rig::Pose>),
}

impl BlockValue {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Texture(_) => "a texture",
            Self::Pigment(_) => "a pigment",
            Self::Normal(_) => "a normal",
            Self::Finish(_) => "a finish",
            Self::Material(_) => "a material",
            Self::Interior(_) => "an interior",
            Self::Media(_) => "a medium",
            Self::Density(_) => "a density",
            Self::ColourMap(_) => "a color_map",
            Self::PigmentMap(_) => "a pigment_map",
            Self::NormalMap(_) => "a normal_map",
            Self::SlopeMap(_) => "a slope_map",
            Self::TextureMap(_) => "a texture_map",
            Self::Transform(_) => "a transform",
            Self::Camera(_) => "a camera",
            Self::Fog(_) => "a fog",
            Self::Rainbow(_) => "a rainbow",
            Self::SkySphere(_) => "a sky_sphere",
            Self::Drawing(_) => "a drawing",
            Self::Rig(_) => "a rig",
        }
    }

    /// Returns the size of a pigment's image, which `max_extent` reports.
    pub fn image_size(&self) -> Option<[u32; 2]> {
        let Self::Pigment(pigment) = self else { return None };
        let PatternKind::Image(map) = &pigment.pattern.kind else { return None };
        Some([map.image.width() as u32, map.image.height() as u32])
    }
}

#[derive(Clone, Debug, Default, Content)]
pub struct Material {
    pub texture: Option<Placed<Texture>>,
    pub interior_texture: Option<Placed<Texture>>,
    pub interior: Option<Placed<Interior>>,
}

/// A camera, with what later items and statements may still refer to.
#[derive(Clone, Debug, Content)]
pub struct CameraValue {
    pub camera: Camera,
    pub sky: DVec3,
    pub look_at: DVec3,
}

impl Default for CameraValue {
    fn default() -> Self {
        Self { camera: Camera::default(), sky: DVec3::Y, look_at: DVec3::Z }
    }
}

/// A figure as a value of the language.
#[derive(Clone, Debug, Content)]
pub struct FigureValue {
    pub figure: Shared<Figure>,
    /// A measure of the work of drawing it.
    pub cost: u64,
    pub depth: u64,
    /// Whether it was read outside the shots of a film that has some, and so goes by the film's clock.
    pub is_outside_shot: bool,
}
