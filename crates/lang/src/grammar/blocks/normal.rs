//! `normal` blocks.

use super::depth::Part;
use super::reading::start_from_named;
use super::{image, map, pattern};
use crate::diagnostic::Result;
use crate::vm::Parser;
use kinora_field::{BlendMap, Normal, NormalMap, PatternKind};
use kinora_syntax::keyword::Keyword as K;

pub(super) fn normal(p: &mut Parser) -> Result<Normal> {
    p.braced(body)
}

pub(super) fn body(p: &mut Parser) -> Result<Normal> {
    let mut normal = default(p);
    edit(p, &mut normal)?;
    Ok(normal)
}

pub(super) fn default(p: &Parser) -> Normal {
    p.frame.defaults().layer().normal.as_deref().cloned().unwrap_or_default()
}

/// Reads a block's contents into a normal, which keeps what they do not mention.
pub(super) fn edit(p: &mut Parser, normal: &mut Normal) -> Result<()> {
    let span = p.span();
    start_from_named!(p, Normal, *normal);
    if p.accept_keyword(K::UvMapping)? {
        normal.map = Some(NormalMap::Normals(BlendMap::list([p.nested(body)?]).into()));
        normal.pattern.set_kind(PatternKind::UvMapping);
    }
    while item(p, normal)? {}
    if matches!(normal.pattern.kind, PatternKind::Average) && !matches!(normal.map, Some(NormalMap::Normals(_))) {
        return Err(p.error(span, "an average needs a normal_map"));
    }
    if normal.pattern.no_bump_scale {
        normal.set_no_bump_scale();
    }
    Part::Normal(normal).check(p, span)?;
    pattern::check(p, span, &normal.pattern)
}

/// Reads the next item, if it is one of a normal.
pub(super) fn item(p: &mut Parser, normal: &mut Normal) -> Result<bool> {
    let keyword = p.item()?;
    if let Some(amount) = p.optional_float()? {
        normal.amount = amount as f32;
        return Ok(true);
    }
    match keyword {
        Some(K::BumpSize) => normal.amount = p.past().single()?,
        Some(K::Accuracy) => normal.accuracy = p.past().single()?,
        Some(K::NoBumpScale) => normal.pattern.no_bump_scale = p.past().switch()?,
        Some(K::SlopeMap) => normal.map = Some(NormalMap::Slopes(map::slopes(p.past())?)),
        Some(K::NormalMap) => normal.map = Some(NormalMap::Normals(map::normals(p.past())?)),
        Some(K::BumpMap) => {
            let image = p.past().braced(|p| image::map(p, image::Purpose::Data, Some(&mut normal.amount)))?;
            normal.pattern.set_kind(PatternKind::Image(image));
        }
        _ => {
            return pattern::item(p, &mut normal.pattern, &mut |p, kind| {
                normal.map = match p.item()? {
                    Some(K::Normal) => {
                        Some(NormalMap::Normals(map::list(p, kind, K::Normal, self::normal, default(p))?.into()))
                    }
                    _ => None,
                };
                Ok(())
            });
        }
    }
    Ok(true)
}
