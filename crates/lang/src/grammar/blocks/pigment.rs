//! `pigment` and `density` blocks, which hold the same things under different names.

use super::depth::Part;
use super::reading::start_from_named;
use super::{image, map, pattern};
use crate::diagnostic::Result;
use crate::grammar::function;
use crate::source::{Keyword as K, Span, Token};
use crate::vm::{Vm, record};
use kinora_base::{Rgbft, with_stack};
use kinora_field::{BlendMap, PatternKind, Pigment, PigmentMap};

pub fn pigment(vm: &mut Vm) -> Result<Pigment> {
    vm.braced(body)
}

pub(super) fn density(vm: &mut Vm) -> Result<Pigment> {
    vm.braced(blank_body)
}

pub(super) fn body(vm: &mut Vm) -> Result<Pigment> {
    let mut pigment = vm.frame.defaults().layer().pigment.clone();
    edit(vm, &mut pigment)?;
    Ok(pigment)
}

/// Reads the contents of a density or a `pigment_pattern`, which take no account of `#default`.
pub(super) fn blank_body(vm: &mut Vm) -> Result<Pigment> {
    let mut pigment = Pigment::default();
    start_from_named!(vm, Density, pigment);
    edit(vm, &mut pigment)?;
    Ok(pigment)
}

/// Reads a block's contents into a pigment, which keeps what they do not mention.
pub(super) fn edit(vm: &mut Vm, pigment: &mut Pigment) -> Result<()> {
    let span = vm.span();
    start_from_named!(vm, Pigment, *pigment);
    if vm.accept_keyword(K::UvMapping)? {
        pigment.map = Some(PigmentMap::Pigments(BlendMap::list([vm.nested(body)?]).into()));
        pigment.pattern.make_mut().set_kind(PatternKind::UvMapping);
    } else if plain_colour(vm, pigment)? && vm.peek()? == Token::CloseBrace {
        return Ok(());
    }
    items(vm, span, pigment)
}

/// Reads what follows the name or colour in the block that starts at `span`.
pub(super) fn items(vm: &mut Vm, span: Span, pigment: &mut Pigment) -> Result<()> {
    while item(vm, pigment)? {}
    if matches!(pigment.pattern.kind, PatternKind::Average) && pigment.map.is_none() {
        return Err(vm.error(span, "an average needs a map of what to average"));
    }
    Part::Pigment(pigment).check(vm, span)?;
    pattern::check(vm, span, &pigment.pattern)
}

/// Reads a colour, if one comes next.
pub(super) fn plain_colour(vm: &mut Vm, pigment: &mut Pigment) -> Result<bool> {
    let found = vm.at_colour_or_number()?;
    if found {
        record::colour_item(vm);
        pigment.colour = if vm.at_colour()? { vm.colour()? } else { record::bare_colour(vm, Vm::colour, |_, _| true)? };
        if pigment.uniform().is_none() {
            pigment.pattern.make_mut().kind = PatternKind::Plain;
        }
    }
    Ok(found)
}

/// Reads a pattern or a modifier, if one comes next.
pub(super) fn item(vm: &mut Vm, pigment: &mut Pigment) -> Result<bool> {
    match vm.item()? {
        Some(K::ColorMap) => pigment.map = Some(PigmentMap::Colours(map::colours(vm.past())?)),
        Some(K::PigmentMap) => pigment.map = Some(PigmentMap::Pigments(map::pigments(vm.past())?)),
        Some(K::DensityMap) => pigment.map = Some(PigmentMap::Pigments(map::densities(vm.past())?)),
        Some(K::QuickColor) => pigment.quick_colour = Some(vm.past().colour()?),
        Some(K::ImageMap) => {
            let image = vm.past().braced(|vm| image::map(vm, image::Purpose::Colour, None))?;
            pigment.pattern.make_mut().set_kind(PatternKind::Image(image));
        }
        Some(K::Facets) => return Err(vm.error(vm.span(), "facets is a pattern for normals only")),
        None if vm.free_word()?.is_none() => return Ok(false),
        None if vm.accept_word("user_defined")? => pigment.pattern.make_mut().set_kind(function::channels(vm)?),
        _ => {
            return pattern::item(vm, pigment.pattern.make_mut(), &mut |vm, kind| {
                pigment.map = Some(list(vm, kind)?);
                Ok(())
            });
        }
    }
    Ok(true)
}

fn list(vm: &mut Vm, kind: &PatternKind) -> Result<PigmentMap> {
    let pigments = match vm.item()? {
        Some(K::Pigment) => map::list(vm, kind, K::Pigment, pigment, vm.frame.defaults().layer().pigment.clone())?,
        Some(K::Density) => map::list(vm, kind, K::Density, density, Pigment::default())?,
        _ => return Ok(PigmentMap::Colours(map::colour_list(vm, kind)?)),
    };
    Ok(PigmentMap::Pigments(pigments.into()))
}

/// Turns `filter` into `transmit`, which is what it meant in an upper layer up to version 3.1.
pub(super) fn filter_to_transmit(pigment: &mut Pigment) {
    let convert = |colour: &mut Rgbft| colour.transmit += std::mem::take(&mut colour.filter);
    convert(&mut pigment.colour);
    match &mut pigment.map {
        Some(PigmentMap::Colours(map)) => map.make_mut().entries.iter_mut().for_each(|(_, colour)| convert(colour)),
        Some(PigmentMap::Pigments(map)) => {
            map.make_mut().entries.iter_mut().for_each(|(_, entry)| with_stack(|| filter_to_transmit(entry)));
        }
        None => {}
    }
}
