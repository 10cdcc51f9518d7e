//! `texture` blocks: plain, layered and patterned.

use super::depth::Part;
use super::reading::{self, named};
use super::{finish, image, map, normal, pattern, pigment, transform};
use crate::diagnostic::Result;
use crate::source::{Keyword as K, Span, Token};
use crate::values::BlockValue;
use crate::vm::Vm;
use kinora_base::{Shared, with_stack};
use kinora_field::{BlendMap, Pattern, PatternKind};
use kinora_scene::{Layer, Placed, Texture};

pub(super) fn texture(vm: &mut Vm) -> Result<Placed<Texture>> {
    vm.braced(body)
}

/// Returns the texture with its transforms worked in, for places that cannot keep them apart.
pub(super) fn fixed(mut texture: Placed<Texture>) -> Shared<Texture> {
    if !texture.is_unchanged() {
        texture.edit();
    }
    texture.value
}

/// Does as [`fixed`] for a texture that others start from, which may give its pigment a pattern.
pub(super) fn declared(mut texture: Placed<Texture>) -> Shared<Texture> {
    texture.apply_deferred();
    fixed(texture)
}

/// Reads a texture's contents. A named texture that is only moved stays shared with its other uses.
pub(super) fn body(vm: &mut Vm) -> Result<Placed<Texture>> {
    let span = vm.span();
    let mut texture = match vm.peek_keyword()? {
        Some(K::UvMapping) => listed(PatternKind::UvMapping, vec![fixed(vm.past().nested(body)?)]),
        Some(K::Tiles) => tiles(vm.past())?,
        Some(K::MaterialMap) => vm.past().braced(material_map)?,
        _ => match named!(vm, Texture) {
            Some(named) if vm.peek()? == Token::CloseBrace => return Ok(named.into()),
            named => named.unwrap_or_else(|| vm.frame.defaults().texture.clone()).into(),
        },
    };
    let mut no_bump_scale = false;
    while item(vm, &mut texture, &mut no_bump_scale)? {}
    if no_bump_scale {
        set_no_bump_scale(texture.edit());
    }
    if let Texture::Patterned { pattern, map } = &*texture.value {
        if map.entries.is_empty() {
            return Err(vm.error(span, "a texture with a pattern needs a texture_map; is `pigment {` missing?"));
        }
        Part::Texture(&texture.value).check(vm, span)?;
        pattern::check(vm, span, pattern)?;
    }
    Ok(texture)
}

fn item(vm: &mut Vm, texture: &mut Placed<Texture>, no_bump_scale: &mut bool) -> Result<bool> {
    let Some(keyword) = vm.item()? else {
        return Ok(named_part(vm, texture)?
            || (vm.free_word()?.is_some() && pattern_item(vm, texture)?)
            || (vm.frame.version() < 300 && loose_item(vm, texture)?));
    };
    match keyword {
        K::Pigment | K::Normal | K::Finish => edit_top_layer(vm, keyword, texture)?,
        K::NoBumpScale => *no_bump_scale = vm.past().switch()?,
        _ => match transform::movement(vm, keyword)? {
            Some(movement) => texture.transform(&movement.matrix),
            None if vm.frame.version() < 300 && texture.value.top_layer().is_some() => return loose_item(vm, texture),
            None => return pattern_item(vm, texture),
        },
    }
    Ok(true)
}

/// Reads the `pigment`, `normal` or `finish` block at the peeked `keyword` into the top layer.
pub(super) fn edit_top_layer(vm: &mut Vm, keyword: K, texture: &mut Placed<Texture>) -> Result<()> {
    let layer = top_layer(vm, texture)?;
    match keyword {
        K::Pigment => vm.past().braced(|vm| edit_pigment(vm, texture)),
        K::Finish => vm.past().braced(|vm| finish::edit(vm, layer.finish.make_mut())),
        _ => vm
            .past()
            .braced(|vm| normal::edit(vm, layer.normal.get_or_insert_with(|| normal::default(vm).into()).make_mut())),
    }
}

/// Reads a pigment into the top layer. A lone colour leaves the transforms deferred, so that moved and recoloured copies
/// still share a texture.
fn edit_pigment(vm: &mut Vm, texture: &mut Placed<Texture>) -> Result<()> {
    let span = vm.span();
    if !pigment::plain_colour(vm, &mut top_layer(vm, texture)?.pigment)? {
        texture.apply_deferred();
        return pigment::edit(vm, &mut top_layer(vm, texture)?.pigment);
    }
    if vm.peek()? == Token::CloseBrace {
        return Ok(());
    }
    texture.apply_deferred();
    pigment::items(vm, span, &mut top_layer(vm, texture)?.pigment)
}

fn top_layer<'a>(vm: &Vm, texture: &'a mut Placed<Texture>) -> Result<&'a mut Layer> {
    match texture.edit() {
        Texture::Layers(layers) => layers.last_mut(),
        Texture::Patterned { .. } => None,
    }
    .ok_or_else(|| vm.error(vm.span(), "a patterned texture has no pigment, normal or finish of its own"))
}

/// Reads a pigment, normal or finish given by its bare name.
fn named_part(vm: &mut Vm, texture: &mut Placed<Texture>) -> Result<bool> {
    use BlockValue::{Finish, Normal, Pigment};
    match reading::named_block(vm, |block| matches!(block, Pigment(_) | Normal(_) | Finish(_)).then(|| block.clone()))?
    {
        Some(Pigment(pigment)) => {
            texture.settle();
            top_layer(vm, texture)?.pigment = (*pigment).clone();
        }
        Some(Normal(normal)) => top_layer(vm, texture)?.normal = Some(normal),
        Some(Finish(finish)) => top_layer(vm, texture)?.finish = finish,
        _ => return Ok(false),
    }
    Ok(true)
}

/// Reads an item of a pigment, normal or finish, which could stand directly in a texture before version 3.0.
fn loose_item(vm: &mut Vm, texture: &mut Placed<Texture>) -> Result<bool> {
    let keyword = vm.peek_keyword()?;
    if keyword.is_none() && !vm.at_colour_or_number()? {
        return Ok(false);
    }
    texture.apply_deferred();
    let layer = top_layer(vm, texture)?;
    match keyword {
        Some(K::Bumps | K::Dents | K::Ripples | K::Waves | K::Wrinkles | K::BumpMap) => {
            let normal = layer.normal.get_or_insert_default().make_mut();
            normal::item(vm, normal)?;
            normal.amount = vm.float_or(normal.amount.into())? as f32;
        }
        Some(keyword @ (K::Frequency | K::Phase)) => {
            pattern::modifier(vm, keyword, &mut layer.normal.get_or_insert_default().make_mut().pattern)?;
        }
        // Here these two keep the ramp wave.
        Some(keyword @ (K::Marble | K::Wood)) => {
            vm.skip();
            layer.pigment.pattern.make_mut().kind = PatternKind::named(keyword.text()).unwrap_or_default();
        }
        _ if !vm.at_colour()? && vm.at_number()? => layer.finish.make_mut().crand = vm.single()?,
        _ if pigment::plain_colour(vm, &mut layer.pigment)? || pigment::item(vm, &mut layer.pigment)? => {}
        _ => {
            finish::edit(vm, layer.finish.make_mut())?;
            return Ok(vm.peek_keyword()? != keyword);
        }
    }
    Ok(true)
}

/// Reads a pattern, a modifier of it or its map, which make the texture a patterned one.
fn pattern_item(vm: &mut Vm, texture: &mut Placed<Texture>) -> Result<bool> {
    let (mut pattern, mut map) = match &*fixed(texture.clone()) {
        Texture::Patterned { pattern, map } => (Pattern::clone(pattern), map.clone()),
        Texture::Layers(_) => (Pattern::default(), BlendMap::list([])),
    };
    let span = vm.span();
    let takes_pattern = texture.value.top_layer().is_none() || texture.value.ptr_eq(&vm.frame.defaults().texture);
    if vm.accept_keyword(K::TextureMap)? {
        map = (*map::textures(vm)?).clone();
    } else if !pattern::item(vm, &mut pattern, &mut |vm, kind| {
        map = map::list(vm, kind, K::Texture, |vm| self::texture(vm).map(fixed), vm.frame.defaults().texture.clone())?;
        Ok(())
    })? {
        return Ok(false);
    }
    if !takes_pattern || matches!(pattern.kind, PatternKind::Plain | PatternKind::Facets(_)) {
        let error =
            vm.error(span, format_args!("`{}` cannot stand directly in a plain texture", vm.job.spelling(span)));
        return Err(error.with_help("put it in the texture's pigment or normal"));
    }
    *texture = Shared::new(Texture::Patterned { pattern: pattern.into(), map }).into();
    Ok(true)
}

fn listed(kind: PatternKind, textures: Vec<Shared<Texture>>) -> Placed<Texture> {
    Shared::new(Texture::Patterned { pattern: Pattern::new(kind).into(), map: BlendMap::list(textures) }).into()
}

fn tiles(vm: &mut Vm) -> Result<Placed<Texture>> {
    let tile = |vm: &mut Vm| {
        let mut layers = None;
        while vm.item()? == Some(K::Texture) {
            add_layers(vm, &mut layers)?;
        }
        layers.map(fixed).ok_or_else(|| vm.expected("a texture"))
    };
    let both = |vm: &mut Vm| {
        let first = tile(vm)?;
        vm.expect_keyword(K::Tile2)?;
        // The order is the reverse of a checker's.
        Ok(listed(PatternKind::named("checker").unwrap_or_default(), vec![tile(vm)?, first]))
    };
    if vm.peek()? == Token::OpenBrace { vm.braced(both) } else { both(vm) }
}

fn material_map(vm: &mut Vm) -> Result<Placed<Texture>> {
    let image = image::map(vm, image::Purpose::Data, None)?;
    let mut textures = Vec::new();
    while vm.item()? == Some(K::Texture) {
        textures.push(fixed(texture(vm.past())?));
    }
    if textures.is_empty() {
        return Err(vm.expected("a texture"));
    }
    Ok(listed(PatternKind::Image(image), textures))
}

fn set_no_bump_scale(texture: &mut Texture) {
    match texture {
        Texture::Layers(layers) => {
            layers
                .iter_mut()
                .flat_map(|layer| &mut layer.normal)
                .for_each(|normal| normal.make_mut().set_no_bump_scale());
        }
        Texture::Patterned { pattern, map } => {
            pattern.make_mut().no_bump_scale = true;
            map.entries.iter_mut().for_each(|(_, entry)| with_stack(|| set_no_bump_scale(entry.make_mut())));
        }
    }
}

/// Reads the texture block at the peeked keyword, and lays it over `below`.
pub(super) fn add_layers(vm: &mut Vm, below: &mut Option<Placed<Texture>>) -> Result<()> {
    let span = vm.span();
    let above = texture(vm.past())?;
    lay_over(vm, span, below, above)
}

pub(super) fn lay_over(
    vm: &Vm,
    span: Span,
    below: &mut Option<Placed<Texture>>,
    mut above: Placed<Texture>,
) -> Result<()> {
    if vm.frame.version() <= 310
        && let Texture::Layers(layers) = &*above.value
    {
        let bottom = usize::from(below.is_none());
        if layers.len() > bottom
            && let Texture::Layers(layers) = above.edit()
        {
            layers[bottom..].iter_mut().for_each(|layer| pigment::filter_to_transmit(&mut layer.pigment));
        }
    }
    let Some(below) = below else {
        *below = Some(above);
        return Ok(());
    };
    let (Texture::Layers(layers), Texture::Layers(upper)) = (below.edit(), above.edit()) else {
        return Err(vm.error(span, "a patterned texture cannot lie over or under another texture"));
    };
    layers.append(upper);
    if layers.len() as u64 > vm.job.limits().nesting {
        return Err(vm.past_limit(span, "the number of layers", "nesting"));
    }
    below.take_deferred(&mut above);
    Ok(())
}

/// Reads a `texture`, `pigment`, `normal` or `finish` written directly in an object or a blob's component.
#[inline]
pub(super) fn edit_own_texture(vm: &mut Vm, keyword: K, texture: &mut Option<Placed<Texture>>) -> Result<()> {
    match keyword {
        K::Texture => add_layers(vm, texture),
        _ => edit_top_layer(vm, keyword, texture.get_or_insert_with(|| vm.frame.defaults().texture.clone().into())),
    }
}
