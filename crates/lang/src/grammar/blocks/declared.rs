//! Blocks as values: what `#declare` and macro arguments hold.

use super::{atmosphere, camera, finish, interior, map, material, normal, object, pigment, texture, transform};
use crate::diagnostic::Result;
use crate::grammar::{function, words};
use crate::source::{Keyword as K, Token};
use crate::values::{BlockValue, Value};
use crate::vm::{Vm, record};
use kinora_base::Shared;
use kinora_scene::{Body, Combination, Object, Texture};

/// Reads a block as a declaration's right side or a macro argument. `None` if the next token starts no block.
pub fn value(vm: &mut Vm) -> Result<Option<Value>> {
    let Some(keyword) = vm.peek_keyword()? else { return words::value(vm) };
    let block = match keyword {
        K::Texture => BlockValue::Texture(layered_texture(vm)?),
        K::Pigment => BlockValue::Pigment(pigment(vm.past())?.into()),
        K::Normal => BlockValue::Normal(normal::normal(vm.past())?.into()),
        K::Finish => BlockValue::Finish(finish::finish(vm.past())?.into()),
        K::Material => BlockValue::Material(material::material(vm.past())?.into()),
        K::Interior => BlockValue::Interior(interior::interior(vm.past(), None)?.value),
        K::Media => BlockValue::Media(interior::media(vm.past())?.into()),
        K::Density => BlockValue::Density(pigment::density(vm.past())?.into()),
        K::ColorMap => BlockValue::ColourMap(map::colours(vm.past())?),
        K::PigmentMap => BlockValue::PigmentMap(map::pigments(vm.past())?),
        K::DensityMap => BlockValue::PigmentMap(map::densities(vm.past())?),
        K::NormalMap => BlockValue::NormalMap(map::normals(vm.past())?),
        K::SlopeMap => BlockValue::SlopeMap(map::slopes(vm.past())?),
        K::TextureMap => BlockValue::TextureMap(map::textures(vm.past())?),
        K::Transform => BlockValue::Transform(transform(vm.past())?.into()),
        K::Camera => BlockValue::Camera(camera::camera(vm.past())?.into()),
        K::Fog => BlockValue::Fog(atmosphere::fog(vm.past())?.into()),
        K::Rainbow => BlockValue::Rainbow(atmosphere::rainbow(vm.past())?.into()),
        K::SkySphere => BlockValue::SkySphere(atmosphere::sky_sphere(vm.past())?.into()),
        K::Function => return Ok(Some(Value::Function(function::definition(vm.past())?.into()))),
        K::Spline => return Ok(Some(Value::Spline(function::spline(vm.past())?))),
        _ => return Ok(object::optional(vm)?.map(declared_object)),
    };
    Ok(Some(Value::Block(block)))
}

fn declared_object(mut object: Object) -> Value {
    object.flags.inherits_lights =
        matches!(&object.body, Body::Csg(csg) if matches!(csg.combination, Combination::LightGroup { .. }));
    Value::Object(object.into())
}

/// Reads a declared texture. A `texture` that follows directly is another layer, and a directive ends the declaration.
fn layered_texture(vm: &mut Vm) -> Result<Shared<Texture>> {
    let mut layers = None;
    texture::add_layers(vm, &mut layers)?;
    while vm.peek_raw()? == Token::Keyword(K::Texture) {
        let start = vm.span().0;
        texture::add_layers(vm, &mut layers)?;
        record::later_layer(vm, start);
    }
    Ok(layers.map(texture::declared).unwrap_or_default())
}
