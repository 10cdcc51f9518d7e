//! `normal` blocks.

use super::depth::Part;
use super::reading::start_from_named;
use super::{image, map, pattern};
use crate::diagnostic::Result;
use crate::source::Keyword as K;
use crate::vm::Vm;
use kinora_field::{BlendMap, Normal, NormalMap, PatternKind};

pub(super) fn normal(vm: &mut Vm) -> Result<Normal> {
    vm.braced(body)
}

pub(super) fn body(vm: &mut Vm) -> Result<Normal> {
    let mut normal = default(vm);
    edit(vm, &mut normal)?;
    Ok(normal)
}

pub(super) fn default(vm: &Vm) -> Normal {
    vm.frame.defaults().layer().normal.as_deref().cloned().unwrap_or_default()
}

/// Reads a block's contents into a normal, which keeps what they do not mention.
pub(super) fn edit(vm: &mut Vm, normal: &mut Normal) -> Result<()> {
    let span = vm.span();
    start_from_named!(vm, Normal, *normal);
    if vm.accept_keyword(K::UvMapping)? {
        normal.map = Some(NormalMap::Normals(BlendMap::list([vm.nested(body)?]).into()));
        normal.pattern.set_kind(PatternKind::UvMapping);
    }
    while item(vm, normal)? {}
    if matches!(normal.pattern.kind, PatternKind::Average) && !matches!(normal.map, Some(NormalMap::Normals(_))) {
        return Err(vm.error(span, "an average needs a normal_map"));
    }
    if normal.pattern.no_bump_scale {
        normal.set_no_bump_scale();
    }
    Part::Normal(normal).check(vm, span)?;
    pattern::check(vm, span, &normal.pattern)
}

/// Reads the next item, if it is one of a normal.
pub(super) fn item(vm: &mut Vm, normal: &mut Normal) -> Result<bool> {
    let keyword = vm.item()?;
    if let Some(amount) = vm.optional_float()? {
        normal.amount = amount as f32;
        return Ok(true);
    }
    match keyword {
        Some(K::BumpSize) => normal.amount = vm.past().single()?,
        Some(K::Accuracy) => normal.accuracy = vm.past().single()?,
        Some(K::NoBumpScale) => normal.pattern.no_bump_scale = vm.past().switch()?,
        Some(K::SlopeMap) => normal.map = Some(NormalMap::Slopes(map::slopes(vm.past())?)),
        Some(K::NormalMap) => normal.map = Some(NormalMap::Normals(map::normals(vm.past())?)),
        Some(K::BumpMap) => {
            let image = vm.past().braced(|vm| image::map(vm, image::Purpose::Data, Some(&mut normal.amount)))?;
            normal.pattern.set_kind(PatternKind::Image(image));
        }
        _ => {
            return pattern::item(vm, &mut normal.pattern, &mut |vm, kind| {
                normal.map = match vm.item()? {
                    Some(K::Normal) => {
                        Some(NormalMap::Normals(map::list(vm, kind, K::Normal, self::normal, default(vm))?.into()))
                    }
                    _ => None,
                };
                Ok(())
            });
        }
    }
    Ok(true)
}
