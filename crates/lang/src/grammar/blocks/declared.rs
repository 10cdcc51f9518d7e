//! Blocks as values: what `#declare` and macro arguments hold.

use super::camera::{self, View};
use super::material::{self, Material};
use super::{atmosphere, finish, interior, map, normal, object, pigment, texture, transform};
use crate::diagnostic::Result;
use crate::grammar::cels::Art;
use crate::grammar::words;
use crate::source::token::Token;
use crate::values::Value;
use crate::vm::{Parser, record};
use kinora_base::{Content, DAffine3, DVec2, Rgbft, Shared};
use kinora_field::{BlendMap, Normal, PatternKind, Pigment};
use kinora_scene::{Body, Combination, Finish, Fog, Interior, Media, Object, Rainbow, SkySphere, Texture};
use kinora_syntax::keyword::Keyword as K;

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
    /// Also a `density_map`.
    PigmentMap(Shared<BlendMap<Pigment>>),
    NormalMap(Shared<BlendMap<Normal>>),
    SlopeMap(Shared<BlendMap<DVec2>>),
    TextureMap(Shared<BlendMap<Shared<Texture>>>),
    Transform(Shared<DAffine3>),
    Camera(Shared<View>),
    Fog(Shared<Fog>),
    Rainbow(Shared<Rainbow>),
    SkySphere(Shared<SkySphere>),
    Drawing(Art),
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

    /// The size of a pigment's image, which `max_extent` reports.
    pub fn image_size(&self) -> Option<[u32; 2]> {
        let Self::Pigment(pigment) = self else { return None };
        let PatternKind::Image(map) = &pigment.pattern.kind else { return None };
        Some([map.image.width() as u32, map.image.height() as u32])
    }
}

/// Reads a block as a declaration's right side or a macro argument. `None` if the next token starts no block.
pub fn value(p: &mut Parser) -> Result<Option<Value>> {
    let Some(keyword) = p.peek_keyword()? else { return words::value(p) };
    let block = match keyword {
        K::Texture => BlockValue::Texture(layered_texture(p)?),
        K::Pigment => BlockValue::Pigment(pigment(p.past())?.into()),
        K::Normal => BlockValue::Normal(normal::normal(p.past())?.into()),
        K::Finish => BlockValue::Finish(finish::finish(p.past())?.into()),
        K::Material => BlockValue::Material(material::material(p.past())?.into()),
        K::Interior => BlockValue::Interior(interior::interior(p.past(), None)?.value),
        K::Media => BlockValue::Media(interior::media(p.past())?.into()),
        K::Density => BlockValue::Density(pigment::density(p.past())?.into()),
        K::ColorMap => BlockValue::ColourMap(map::colours(p.past())?),
        K::PigmentMap => BlockValue::PigmentMap(map::pigments(p.past())?),
        K::DensityMap => BlockValue::PigmentMap(map::densities(p.past())?),
        K::NormalMap => BlockValue::NormalMap(map::normals(p.past())?),
        K::SlopeMap => BlockValue::SlopeMap(map::slopes(p.past())?),
        K::TextureMap => BlockValue::TextureMap(map::textures(p.past())?),
        K::Transform => BlockValue::Transform(transform(p.past())?.into()),
        K::Camera => BlockValue::Camera(camera::camera(p.past())?.into()),
        K::Fog => BlockValue::Fog(atmosphere::fog(p.past())?.into()),
        K::Rainbow => BlockValue::Rainbow(atmosphere::rainbow(p.past())?.into()),
        K::SkySphere => BlockValue::SkySphere(atmosphere::sky_sphere(p.past())?.into()),
        _ => return Ok(object::optional(p)?.map(declared_object)),
    };
    Ok(Some(Value::Block(block)))
}

fn declared_object(mut object: Object) -> Value {
    object.flags.inherits_lights =
        matches!(&object.body, Body::Csg(csg) if matches!(csg.combination, Combination::LightGroup { .. }));
    Value::Object(object.into())
}

/// A `texture` that follows directly is another layer; a directive ends the declaration.
fn layered_texture(p: &mut Parser) -> Result<Shared<Texture>> {
    let mut layers = None;
    texture::add_layers(p, &mut layers)?;
    while p.peek_held()? == Token::Keyword(K::Texture) {
        let start = p.span().0;
        texture::add_layers(p, &mut layers)?;
        record::later_layer(p, start);
    }
    Ok(layers.map(texture::declared).unwrap_or_default())
}
