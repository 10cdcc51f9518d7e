//! `pigment` and `density` blocks, which hold the same things under different names.

use super::depth::Part;
use super::reading::start_from_named;
use super::{image, map, pattern};
use crate::diagnostic::Result;
use crate::grammar::function;
use crate::source::token::{Span, Token};
use crate::vm::{Parser, record};
use kinora_base::{Rgbft, with_stack};
use kinora_field::{BlendMap, PatternKind, Pigment, PigmentMap};
use kinora_syntax::keyword::Keyword as K;

pub fn pigment(p: &mut Parser) -> Result<Pigment> {
    p.braced(body)
}

pub(super) fn density(p: &mut Parser) -> Result<Pigment> {
    p.braced(blank_body)
}

pub(super) fn body(p: &mut Parser) -> Result<Pigment> {
    let mut pigment = p.frame.defaults().layer().pigment.clone();
    edit(p, &mut pigment)?;
    Ok(pigment)
}

/// Densities and `pigment_pattern` take no account of `#default`.
pub(super) fn blank_body(p: &mut Parser) -> Result<Pigment> {
    let mut pigment = Pigment::default();
    start_from_named!(p, Density, pigment);
    edit(p, &mut pigment)?;
    Ok(pigment)
}

/// Reads a block's contents into a pigment, which keeps what they do not mention.
pub(super) fn edit(p: &mut Parser, pigment: &mut Pigment) -> Result<()> {
    let span = p.span();
    start_from_named!(p, Pigment, *pigment);
    if p.accept_keyword(K::UvMapping)? {
        pigment.map = Some(PigmentMap::Pigments(BlendMap::list([p.nested(body)?]).into()));
        pigment.pattern.make_mut().set_kind(PatternKind::UvMapping);
    } else if plain_colour(p, pigment)? && p.peek()? == Token::CloseBrace {
        return Ok(());
    }
    items(p, span, pigment)
}

/// Reads what follows the name or colour in the block that starts at `span`.
pub(super) fn items(p: &mut Parser, span: Span, pigment: &mut Pigment) -> Result<()> {
    while item(p, pigment)? {}
    if matches!(pigment.pattern.kind, PatternKind::Average) && pigment.map.is_none() {
        return Err(p.error(span, "an average needs a map of what to average"));
    }
    Part::Pigment(pigment).check(p, span)?;
    pattern::check(p, span, &pigment.pattern)
}

/// Reads a colour, if one comes next.
pub(super) fn plain_colour(p: &mut Parser, pigment: &mut Pigment) -> Result<bool> {
    let found = p.at_colour_or_number()?;
    if found {
        record::colour_item(p);
        pigment.colour =
            if p.at_colour()? { p.colour()? } else { record::bare_colour(p, Parser::colour, |_, _| true)? };
        if pigment.uniform().is_none() {
            pigment.pattern.make_mut().kind = PatternKind::Plain;
        }
    }
    Ok(found)
}

/// Reads a pattern or a modifier, if one comes next.
pub(super) fn item(p: &mut Parser, pigment: &mut Pigment) -> Result<bool> {
    match p.item()? {
        Some(K::ColorMap) => pigment.map = Some(PigmentMap::Colours(map::colours(p.past())?)),
        Some(K::PigmentMap) => pigment.map = Some(PigmentMap::Pigments(map::pigments(p.past())?)),
        Some(K::DensityMap) => pigment.map = Some(PigmentMap::Pigments(map::densities(p.past())?)),
        Some(K::QuickColor) => pigment.quick_colour = Some(p.past().colour()?),
        Some(K::ImageMap) => {
            let image = p.past().braced(|p| image::map(p, image::Purpose::Colour, None))?;
            pigment.pattern.make_mut().set_kind(PatternKind::Image(image));
        }
        Some(K::Facets) => return Err(p.error(p.span(), "facets is a pattern for normals only")),
        None if p.free_word()?.is_none() => return Ok(false),
        None if p.accept_word("user_defined")? => pigment.pattern.make_mut().set_kind(function::channels(p)?),
        _ => {
            return pattern::item(p, pigment.pattern.make_mut(), &mut |p, kind| {
                pigment.map = Some(list(p, kind)?);
                Ok(())
            });
        }
    }
    Ok(true)
}

fn list(p: &mut Parser, kind: &PatternKind) -> Result<PigmentMap> {
    let pigments = match p.item()? {
        Some(K::Pigment) => map::list(p, kind, K::Pigment, pigment, p.frame.defaults().layer().pigment.clone())?,
        Some(K::Density) => map::list(p, kind, K::Density, density, Pigment::default())?,
        _ => return Ok(PigmentMap::Colours(map::colour_list(p, kind)?)),
    };
    Ok(PigmentMap::Pigments(pigments.into()))
}

/// Up to version 3.1, `filter` in an upper layer meant what `transmit` means now.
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
