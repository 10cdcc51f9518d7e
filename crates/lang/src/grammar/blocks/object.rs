//! Objects: which keyword starts which, and the ones that hold other objects.

use super::{blob, light, mesh, modifiers, shapes};
use crate::diagnostic::Result;
use crate::grammar::{function, words};
use crate::source::token::Span;
use crate::values::Value;
use crate::vm::{Parser, list};
use kinora_scene::{Body, Combination, Csg, Object, Origin};
use kinora_shape::Primitive;
use kinora_shape::curved::Signature;
use kinora_syntax::keyword::Keyword as K;

/// Reads what an object's block holds before its modifiers. The span is that of the object's keyword.
type Reader = fn(&mut Parser, Span) -> Result<Object>;

fn reader(keyword: K) -> Option<Reader> {
    Some(match keyword {
        K::Object => |p, _| required(p),
        K::Union | K::Composite => |p, _| combined(p, Combination::Union),
        K::Merge => |p, _| combined(p, Combination::Merge),
        K::Intersection => |p, _| combined(p, Combination::Intersection),
        K::Difference => |p, _| combined(p, Combination::Difference),
        K::LightGroup => |p, _| light_group(p),
        K::LightSource => |p, _| light::light_source(p),
        K::BicubicPatch => shapes::bicubic_patch,
        K::Blob => blob::blob,
        K::Box => shapes::cuboid,
        K::Cone => shapes::cone,
        K::Cubic => |p, span| shapes::poly_of_order(p, span, 3),
        K::Cylinder => shapes::cylinder,
        K::Disc => shapes::disc,
        K::HeightField => shapes::height_field,
        K::Isosurface => |p, _| function::isosurface(p).map(shapes::bare),
        K::JuliaFractal => |p, _| function::julia_fractal(p).map(shapes::bare),
        K::Lathe => shapes::lathe,
        K::Mesh => mesh::mesh,
        K::Mesh2 => mesh::mesh2,
        K::Parametric => |p, _| function::parametric(p).map(shapes::bare),
        K::Plane => shapes::plane,
        K::Poly => shapes::poly,
        K::Polygon => shapes::polygon,
        K::Polynomial => shapes::polynomial,
        K::Prism => shapes::prism,
        K::Quadric => shapes::quadric,
        K::Quartic => |p, span| shapes::poly_of_order(p, span, 4),
        K::SmoothTriangle => shapes::smooth_triangle,
        K::Sor => shapes::sor,
        K::Sphere => shapes::sphere,
        K::SphereSweep => shapes::sphere_sweep,
        K::Text => shapes::text,
        K::Triangle => shapes::triangle,
        _ => return None,
    })
}

/// Reads an object if one comes next: a block, or a bare identifier.
pub(super) fn optional(p: &mut Parser) -> Result<Option<Object>> {
    let Some(keyword) = p.peek_keyword()? else {
        return named(p)?.map_or_else(|| words::object(p), |object| Ok(Some(object)));
    };
    let Some(read) = reader(keyword) else {
        return Signature::named(keyword.text()).map(|recipe| by_recipe(p, recipe)).transpose();
    };
    let reads_names_itself = matches!(
        keyword,
        K::Union | K::Composite | K::Merge | K::Intersection | K::Difference | K::LightGroup | K::LightSource
    );
    block(p, reads_names_itself, read).map(Some)
}

/// The same for an object that joins the scene or a CSG, and so takes no more modifiers.
#[inline]
pub(super) fn member(p: &mut Parser) -> Result<Option<Object>> {
    let mut object = optional(p)?;
    object.iter_mut().for_each(Object::settle);
    Ok(object)
}

/// The cursor is on the recipe's name.
pub fn by_recipe(p: &mut Parser, recipe: &Signature) -> Result<Object> {
    block(p, false, |p, span| shapes::by_recipe(p, span, recipe))
}

/// The cursor is on the object's keyword.
#[inline(always)]
fn block(
    p: &mut Parser,
    reads_names_itself: bool,
    read: impl FnOnce(&mut Parser, Span) -> Result<Object>,
) -> Result<Object> {
    let span = p.span();
    let origin = p.origin(span);
    let object = p.past().braced(|p| {
        // Any shape's keyword takes any object's name in place of its parameters.
        let mut object = match if reads_names_itself { None } else { named(p)? } {
            Some(object) => object,
            None => read(p, span)?,
        };
        modifiers::read(p, &mut object)?;
        Ok(object)
    })?;
    Ok(finished(p, span, origin, object))
}

/// Reads the modifiers of an object that the new word at `span` has made.
pub fn modified(p: &mut Parser, span: Span, mut object: Object) -> Result<Object> {
    modifiers::read(p, &mut object)?;
    let origin = p.origin(span);
    Ok(finished(p, span, origin, object))
}

#[inline(always)]
fn finished(p: &mut Parser, span: Span, origin: Origin, mut object: Object) -> Object {
    if !is_finite(&object) {
        object = dropped(p, span);
    }
    object.origin = origin;
    object
}

pub fn required(p: &mut Parser) -> Result<Object> {
    optional(p)?.ok_or_else(|| p.expected("an object"))
}

#[inline]
pub(super) fn named(p: &mut Parser) -> Result<Option<Object>> {
    p.identifier(|value| match value {
        Value::Object(object) => Some((**object).clone()),
        _ => None,
    })
}

fn csg(combination: Combination, children: Vec<Object>) -> Object {
    Object::new(Body::Csg(Csg { combination, children }.into()))
}

fn combined(p: &mut Parser, combination: Combination) -> Result<Object> {
    Ok(csg(combination, list::objects(p, member)?))
}

fn light_group(p: &mut Parser) -> Result<Object> {
    let (mut children, mut global_lights) = (list::objects(p, member)?, false);
    while p.accept_keyword(K::GlobalLights)? {
        global_lights = p.switch()?;
        children.append(&mut list::objects(p, member)?);
    }
    Ok(csg(Combination::LightGroup { global_lights }, children))
}

/// Covers what transforms can change. A shape's own numbers are checked as it is made.
fn is_finite(object: &Object) -> bool {
    object.placement.as_ref().is_none_or(|placement| placement.is_finite())
        && match &object.body {
            Body::Primitive(Primitive::Sphere { centre, radius }) => centre.is_finite() && radius.is_finite(),
            Body::Light(light) => {
                let axes = light.area.map(|area| area.axes).unwrap_or_default();
                light.colour.is_finite() && (light.location + light.point_at + axes[0] + axes[1]).is_finite()
            }
            _ => true,
        }
}

/// Stands in for an object with infinite or undefined numbers. It has no surface and no inside.
#[cold]
pub(super) fn dropped(p: &mut Parser, span: Span) -> Object {
    p.warn_unless_explained(span, "this object is left out, because one of its numbers is infinite or undefined");
    csg(Combination::Union, Vec::new())
}
