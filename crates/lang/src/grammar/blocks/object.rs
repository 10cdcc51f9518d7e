//! Objects: which keyword starts which, and the ones that hold other objects.

use super::{blob, light, mesh, model, modifiers, shapes};
use crate::diagnostic::Result;
use crate::grammar::{function, words};
use crate::source::{Keyword as K, Span};
use crate::values::Value;
use crate::vm::{Vm, list, record};
use kinora_field::PatternKind;
use kinora_scene::{Body, Combination, Csg, Object, Origin};
use kinora_shape::Primitive;
use kinora_shape::curved::Signature;

/// Reads what an object's block holds before its modifiers. The span is that of the object's keyword.
type Reader = fn(&mut Vm, Span) -> Result<Object>;

fn reader(keyword: K) -> Option<Reader> {
    Some(match keyword {
        K::Object => |vm, _| required(vm),
        K::Union | K::Composite => |vm, _| combined(vm, Combination::Union),
        K::Merge => |vm, _| combined(vm, Combination::Merge),
        K::Intersection => |vm, span| of_solids(vm, span, Combination::Intersection),
        K::Difference => |vm, span| of_solids(vm, span, Combination::Difference),
        K::LightGroup => |vm, _| light_group(vm),
        K::LightSource => |vm, _| light::light_source(vm),
        K::BicubicPatch => shapes::bicubic_patch,
        K::Blob => blob::blob,
        K::Box => shapes::cuboid,
        K::Cone => shapes::cone,
        K::Cubic => |vm, span| shapes::poly_of_order(vm, span, 3),
        K::Cylinder => shapes::cylinder,
        K::Disc => shapes::disc,
        K::HeightField => shapes::height_field,
        K::Isosurface => |vm, _| function::isosurface(vm).map(shapes::bare),
        K::JuliaFractal => |vm, _| function::julia_fractal(vm).map(shapes::bare),
        K::Lathe => shapes::lathe,
        K::Mesh => mesh::mesh,
        K::Mesh2 => mesh::mesh2,
        K::Parametric => |vm, _| function::parametric(vm).map(shapes::bare),
        K::Plane => shapes::plane,
        K::Poly => shapes::poly,
        K::Polygon => shapes::polygon,
        K::Polynomial => shapes::polynomial,
        K::Prism => shapes::prism,
        K::Quadric => shapes::quadric,
        K::Quartic => |vm, span| shapes::poly_of_order(vm, span, 4),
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
pub(super) fn optional(vm: &mut Vm) -> Result<Option<Object>> {
    let Some(keyword) = vm.peek_keyword()? else {
        return named(vm)?.map_or_else(|| words::object(vm), |object| Ok(Some(object)));
    };
    let Some(read) = reader(keyword) else {
        return Signature::named(keyword.text()).map(|signature| by_signature(vm, signature)).transpose();
    };
    let reads_names_itself = matches!(
        keyword,
        K::Union | K::Composite | K::Merge | K::Intersection | K::Difference | K::LightGroup | K::LightSource
    );
    block(vm, reads_names_itself, read).map(Some)
}

/// Reads an object that joins the scene or a CSG, and so takes no more modifiers.
#[inline]
pub(super) fn member(vm: &mut Vm) -> Result<Option<Object>> {
    let mut object = optional(vm)?;
    if let Some(object) = &mut object {
        // A `finish` or `normal` alone has given it a texture, so no pigment can reach it from further out.
        if object.has_bare_model && object.texture.is_some() {
            model::finish_bare(vm, vm.span(), object);
        }
        if record::is_on(vm) && has_plain_normal(object) {
            record::unsupported(vm, vm.span(), "an object whose normal is without a pattern");
        }
        object.settle();
    }
    Ok(object)
}

fn has_plain_normal(object: &Object) -> bool {
    let normal = object.texture.as_ref().and_then(|texture| texture.value.top_layer()?.normal.as_ref());
    normal.is_some_and(|normal| matches!(normal.pattern.kind, PatternKind::Plain))
}

/// Reads a shape of the table in `kinora_shape`. The cursor is on its name.
pub fn by_signature(vm: &mut Vm, signature: &Signature) -> Result<Object> {
    block(vm, false, |vm, span| shapes::by_signature(vm, span, signature))
}

/// Reads an object's block with its modifiers. The cursor is on the object's keyword.
#[inline(always)]
fn block(vm: &mut Vm, reads_names_itself: bool, read: impl FnOnce(&mut Vm, Span) -> Result<Object>) -> Result<Object> {
    let span = vm.span();
    let origin = vm.origin(span);
    let object = vm.past().braced(|vm| {
        // Any shape's keyword takes any object's name in place of its parameters.
        let mut object = match if reads_names_itself { None } else { named(vm)? } {
            Some(object) => object,
            None => read(vm, span)?,
        };
        modifiers::read(vm, &mut object)?;
        Ok(object)
    })?;
    Ok(finished(vm, span, origin, object))
}

/// Reads the modifiers of an object that one of kinora's own words, at `span`, has made.
pub fn modified(vm: &mut Vm, span: Span, mut object: Object) -> Result<Object> {
    modifiers::read(vm, &mut object)?;
    let origin = vm.origin(span);
    Ok(finished(vm, span, origin, object))
}

#[inline(always)]
pub(super) fn finished(vm: &mut Vm, span: Span, origin: Origin, mut object: Object) -> Object {
    if !is_finite(&object) {
        object = dropped(vm, span);
    }
    object.origin = origin;
    object
}

pub fn required(vm: &mut Vm) -> Result<Object> {
    optional(vm)?.ok_or_else(|| vm.expected("an object"))
}

#[inline]
pub(super) fn named(vm: &mut Vm) -> Result<Option<Object>> {
    vm.identifier(|value| match value {
        Value::Object(object) => Some((**object).clone()),
        _ => None,
    })
}

fn csg(combination: Combination, children: Vec<Object>) -> Object {
    Object::new(Body::Csg(Csg { combination, children }.into()))
}

fn combined(vm: &mut Vm, combination: Combination) -> Result<Object> {
    Ok(csg(combination, list::objects(vm, member)?))
}

/// Reads a CSG whose children need an inside.
fn of_solids(vm: &mut Vm, span: Span, combination: Combination) -> Result<Object> {
    let children = list::objects(vm, member)?;
    if children.len() > 1 && children.iter().any(has_open_mesh) {
        let message = "a mesh here has no inside, so it cuts nothing away and is hollow where it is cut";
        let help = "close the holes of a model or of `triangles`; a `mesh` or `mesh2` also needs an `inside_vector`";
        vm.warn_with_help(span, message, help);
    }
    Ok(csg(combination, children))
}

/// Whether an object holds a mesh with no inside, other than in a CSG that [`of_solids`] has checked.
fn has_open_mesh(object: &Object) -> bool {
    match &object.body {
        Body::Primitive(shape) => !shape.has_inside() && (shape.as_mesh().is_some() || shape.as_coloured().is_some()),
        Body::Csg(csg) if !matches!(csg.combination, Combination::Intersection | Combination::Difference) => {
            kinora_base::with_stack(|| csg.children.iter().any(has_open_mesh))
        }
        _ => false,
    }
}

fn light_group(vm: &mut Vm) -> Result<Object> {
    let (mut children, mut global_lights) = (list::objects(vm, member)?, false);
    while vm.accept_keyword(K::GlobalLights)? {
        global_lights = vm.switch()?;
        children.append(&mut list::objects(vm, member)?);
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
pub(super) fn dropped(vm: &mut Vm, span: Span) -> Object {
    vm.warn_unless_explained(span, "this object is left out, because one of its numbers is infinite or undefined");
    csg(Combination::Union, Vec::new())
}
