//! Blocks as values: what `#declare` and macro arguments hold.

use super::{atmosphere, camera, finish, interior, map, material, normal, object, pigment, texture, transform};
use crate::diagnostic::Result;
use crate::grammar::{function, words};
use crate::source::token::Token;
use crate::values::Value;
use crate::values::block::BlockValue;
use crate::vm::{Parser, record};
use kinora_base::Shared;
use kinora_scene::{Body, Combination, Object, Texture};
use kinora_syntax::keyword::Keyword as K;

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
        K::Function => return Ok(Some(Value::Function(function::definition(p.past())?.into()))),
        K::Spline => return Ok(Some(Value::Spline(function::spline(p.past())?))),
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
