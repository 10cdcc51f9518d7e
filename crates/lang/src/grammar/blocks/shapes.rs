//! The parameters of the shapes that are lists of numbers, text or an image.

use super::counts::capped;
use super::{image, object, reading};
use crate::diagnostic::Result;
use crate::output::recording::{Extension, Purpose};
use crate::source::{Keyword as K, Span, Token};
use crate::vm::load::{self, FileName};
use crate::vm::{Vm, record};
use kinora_base::{Aabb, Content, DVec2, DVec3, Shared};
use kinora_cel::sources::{Charset, type_line};
use kinora_scene::{Body, Movement, Object};
use kinora_shape::curved::{self, Arguments, BuiltShape, Glyph, Signature, SplineKind, Sweep};
use kinora_shape::{BicubicPatch, Primitive};
use std::fmt::Display;

#[inline]
pub(super) fn bare(shape: Primitive) -> Object {
    Object::new(Body::Primitive(shape))
}

/// Returns the object for a constructor's result, or its error at the shape's keyword.
#[inline]
pub(super) fn built(vm: &Vm, span: Span, shape: std::result::Result<Primitive, impl Display>) -> Result<Object> {
    shape.map(bare).map_err(|error| vm.error(span, error))
}

/// Does as [`built`] for a shape that may come with a placement and a warning.
pub(super) fn made(vm: &mut Vm, span: Span, made: std::result::Result<BuiltShape, impl Display>) -> Result<Object> {
    let BuiltShape { primitive, placement, warning } = made.map_err(|error| vm.error(span, error))?;
    if let Some(warning) = warning {
        vm.warn(span, warning);
    }
    let mut object = bare(primitive);
    if let Some(placement) = placement {
        object.transform(&Movement::matrix(placement));
    }
    Ok(object)
}

/// Builds the shape only if all its numbers are finite.
#[inline]
fn finite(
    vm: &mut Vm,
    span: Span,
    points: &[DVec3],
    lengths: &[f64],
    build: impl FnOnce() -> std::result::Result<Primitive, kinora_shape::ShapeError>,
) -> Result<Object> {
    if points.iter().all(|point| point.is_finite()) && lengths.iter().all(|length| length.is_finite()) {
        built(vm, span, build())
    } else {
        Ok(object::dropped(vm, span))
    }
}

/// Whether `open` is among the words that follow a shape's numbers.
fn is_open(vm: &mut Vm) -> Result<bool> {
    let mut open = false;
    loop {
        match vm.item()? {
            Some(K::Open) => open = vm.past().switch()?,
            Some(K::Sturm) => _ = vm.past().switch()?,
            _ => return Ok(open),
        }
    }
}

pub(super) fn sphere(vm: &mut Vm, _: Span) -> Result<Object> {
    Ok(bare(Primitive::Sphere { centre: vm.vector()?, radius: vm.then()?.float()? }))
}

pub(super) fn cuboid(vm: &mut Vm, span: Span) -> Result<Object> {
    let corners: [_; 2] = vm.several(Vm::vector)?;
    finite(vm, span, &corners, &[], || Ok(Primitive::Box(Aabb::new(corners[0], corners[1]))))
}

pub(super) fn plane(vm: &mut Vm, span: Span) -> Result<Object> {
    let (normal, distance) = (vm.vector()?, vm.then()?.float()?);
    finite(vm, span, &[normal], &[distance], || Primitive::plane(normal, distance))
}

pub(super) fn cylinder(vm: &mut Vm, span: Span) -> Result<Object> {
    let (ends, radius, open) = (vm.several(Vm::vector)?, vm.then()?.float()?, is_open(vm)?);
    finite(vm, span, &ends, &[radius], || Primitive::cone(ends, [radius; 2], open))
}

pub(super) fn cone(vm: &mut Vm, span: Span) -> Result<Object> {
    let [base, cap] = vm.several(point_and_radius)?;
    let (ends, mut radii, open) = ([base.0, cap.0], [base.1, cap.1], is_open(vm)?);
    // As in POV-Ray, two negative radii make a cylinder of the narrower.
    if radii[0] < 0.0 && radii[1] < 0.0 {
        radii = [radii[0].max(radii[1]); 2];
    }
    finite(vm, span, &ends, &radii, || Primitive::cone(ends, radii, open))
}

#[inline]
fn point_and_radius(vm: &mut Vm) -> Result<(DVec3, f64)> {
    Ok((vm.vector()?, vm.then()?.float()?))
}

pub(super) fn disc(vm: &mut Vm, span: Span) -> Result<Object> {
    let ([centre, normal], radius, hole) = (vm.several(Vm::vector)?, vm.then()?.float()?, vm.float_or(0.0)?);
    // A normal of no length gives no direction.
    finite(vm, span, &[centre, normal.normalize()], &[radius, hole], || Primitive::disc(centre, normal, radius, hole))
}

pub(super) fn quadric(vm: &mut Vm, span: Span) -> Result<Object> {
    let (terms, constant): ([_; 3], _) = (vm.several(Vm::vector)?, vm.then()?.float()?);
    finite(vm, span, &terms, &[constant], || Ok(Primitive::quadric(terms[0], terms[1], terms[2], constant)))
}

pub(super) fn triangle(vm: &mut Vm, span: Span) -> Result<Object> {
    let corners = vm.several(Vm::vector)?;
    finite(vm, span, &corners, &[], || Ok(Primitive::triangle(corners)))
}

pub(super) fn smooth_triangle(vm: &mut Vm, span: Span) -> Result<Object> {
    let (corners, normals) = corners_and_normals(vm)?;
    finite(vm, span, &corners, &[], || Ok(Primitive::smooth_triangle(corners, normals)))
}

#[inline]
pub(super) fn corners_and_normals(vm: &mut Vm) -> Result<([DVec3; 3], [DVec3; 3])> {
    let [a, a_normal, b, b_normal, c, c_normal] = vm.several(Vm::vector)?;
    Ok(([a, b, c], [a_normal, b_normal, c_normal]))
}

pub(super) fn bicubic_patch(vm: &mut Vm, span: Span) -> Result<Object> {
    let mut patch = BicubicPatch { points: [DVec3::ZERO; 16], u_steps: 0, v_steps: 0, flatness: 0.0, uvs: None };
    while let Some(keyword) = vm.item()? {
        match keyword {
            K::USteps => patch.u_steps = capped(vm.past(), keyword, 0..=BicubicPatch::MAX_STEPS)?,
            K::VSteps => patch.v_steps = capped(vm.past(), keyword, 0..=BicubicPatch::MAX_STEPS)?,
            K::Flatness => patch.flatness = vm.past().float()?,
            K::UvVectors => patch.uvs = Some(vm.past().several(Vm::uv)?),
            // The types differ only in how POV-Ray stores the triangles.
            K::Type | K::Accuracy => _ = vm.past().float()?,
            _ => break,
        }
    }
    patch.points = vm.several(Vm::vector)?;
    finite(vm, span, &patch.points, &[], || Primitive::bicubic_patch(&patch))
}

pub(super) fn height_field(vm: &mut Vm, span: Span) -> Result<Object> {
    let image = image::source(vm, image::Purpose::Heights)?;
    let (mut smooth, mut water_level) = (false, 0.0);
    while let Some(keyword) = vm.item()? {
        match keyword {
            K::Smooth => smooth = vm.past().switch()?,
            K::WaterLevel => water_level = vm.past().float()? / if vm.frame.version() < 200 { 256.0 } else { 1.0 },
            K::Hierarchy => _ = vm.past().switch()?,
            _ => break,
        }
    }
    load::cached(vm, ("height_field", &image, smooth, water_level).digest(), |vm| {
        built(vm, span, Primitive::height_field(image.width(), image.height(), image.heights(), smooth, water_level))
    })
}

/// Reads a shape of the table in `kinora_shape`.
pub(super) fn by_signature(vm: &mut Vm, span: Span, signature: &Signature) -> Result<Object> {
    let mut given = Arguments::default();
    for size in signature.sizes {
        match (size, vm.then()?) {
            (1, vm) => given.components.push(vm.float()?),
            (2, vm) => given.components.extend(vm.uv()?.to_array()),
            (_, vm) => given.components.extend(vm.vector()?.to_array()),
        }
    }
    loop {
        vm.item()?;
        let word = vm.spelling_ahead()?;
        let among = |words: &[&'static str]| words.iter().copied().find(|&known| known == word);
        match (among(signature.flags), among(signature.options)) {
            (Some(flag), _) => {
                if vm.past().switch()? {
                    given.words.push((flag, 1.0));
                }
            }
            (_, Some(option)) => given.words.push((option, vm.past().float()?)),
            _ if word == "sturm" => _ = vm.past().switch()?,
            _ => return made(vm, span, (signature.make)(&given)),
        }
    }
}

pub(super) fn polygon(vm: &mut Vm, span: Span) -> Result<Object> {
    let points = vm.counted(Vm::vector)?;
    made(vm, span, curved::polygon(&points))
}

/// Reads the words before the numbers of a lathe, prism or sphere sweep.
fn spline_and_sweep(vm: &mut Vm) -> Result<(SplineKind, Sweep)> {
    let (mut spline, mut sweep) = Default::default();
    loop {
        match vm.item()? {
            Some(K::LinearSpline) => spline = SplineKind::Linear,
            Some(K::QuadraticSpline) => spline = SplineKind::Quadratic,
            Some(K::CubicSpline) => spline = SplineKind::Cubic,
            Some(K::BezierSpline) => spline = SplineKind::Bezier,
            Some(K::BSpline) => spline = SplineKind::BSpline,
            Some(K::LinearSweep) => sweep = Sweep::Linear,
            Some(K::ConicSweep) => sweep = Sweep::Conic,
            _ => return Ok((spline, sweep)),
        }
        vm.skip();
    }
}

pub(super) fn lathe(vm: &mut Vm, span: Span) -> Result<Object> {
    let ((spline, _), points) = (spline_and_sweep(vm)?, vm.counted(Vm::uv)?);
    made(vm, span, curved::lathe(spline, &points))
}

pub(super) fn sor(vm: &mut Vm, span: Span) -> Result<Object> {
    let (points, open) = (vm.counted(Vm::uv)?, is_open(vm)?);
    made(vm, span, curved::sor(&points, open))
}

pub(super) fn prism(vm: &mut Vm, span: Span) -> Result<Object> {
    let (spline, sweep) = spline_and_sweep(vm)?;
    let (heights, points, open) = (vm.several(Vm::float)?, vm.then()?.counted(Vm::uv)?, is_open(vm)?);
    if record::is_on(vm) && !pov_ray_takes_outline(spline, &points) {
        record::unsupported(vm, span, "a curved prism that is not closed: repeat its second point to close it");
    }
    made(vm, span, curved::prism(spline, sweep, heights, &points, open))
}

/// Whether POV-Ray parses a prism with these points. It closes an open linear outline and leaves out an open Bézier
/// one, as we do. Of the other kinds it wants closed loops, after which it forgives one spare point.
fn pov_ray_takes_outline(spline: SplineKind, mut points: &[DVec2]) -> bool {
    const SAME_POINT: f64 = 1e-10;
    let controls_after_loop = match spline {
        SplineKind::Quadratic => 0,
        SplineKind::Cubic => 1,
        SplineKind::Linear | SplineKind::Bezier | SplineKind::BSpline => return true,
    };
    while let [_, start, rest @ ..] = points {
        let end = rest.iter().position(|point| point.abs_diff_eq(*start, SAME_POINT));
        let Some(later) = end.and_then(|end| rest.get(end + 1 + controls_after_loop..)) else { return false };
        points = later;
    }
    true
}

pub(super) fn sphere_sweep(vm: &mut Vm, span: Span) -> Result<Object> {
    let ((spline, _), spheres) = (spline_and_sweep(vm)?, vm.counted(point_and_radius)?);
    let tolerance = if vm.accept_keyword(K::Tolerance)? { vm.float()? } else { 1e-6 };
    made(vm, span, curved::sphere_sweep(spline, &spheres, tolerance))
}

pub(super) fn poly(vm: &mut Vm, span: Span) -> Result<Object> {
    let order = vm.int()?;
    poly_of_order(vm.then()?, span, order.into())
}

pub(super) fn poly_of_order(vm: &mut Vm, span: Span, order: i64) -> Result<Object> {
    let mut coefficients = vec![0.0; curved::poly_term_count(order).map_err(|error| vm.error(span, error))?];
    reading::long_vector(vm, &mut coefficients)?;
    made(vm, span, curved::poly(order, &coefficients))
}

pub(super) fn polynomial(vm: &mut Vm, span: Span) -> Result<Object> {
    let (order, mut terms) = (vm.int()?, Vec::new());
    while vm.then()?.accept_keyword(K::Xyz)? {
        vm.expect(Token::OpenParen)?;
        let powers = vm.several(Vm::int)?.map(i64::from);
        vm.expect(Token::CloseParen)?;
        vm.expect(Token::Colon)?;
        terms.push((powers, vm.float()?));
    }
    made(vm, span, curved::polynomial(order.into(), &terms))
}

pub(super) fn text(vm: &mut Vm, span: Span) -> Result<Object> {
    let (start, is_typed) = (vm.next_span()?, vm.peek_keyword()? == Some(K::Ttf));
    let file = if vm.accept_keyword(K::Internal)? {
        let name = match vm.int()? {
            1 => "timrom.ttf",
            2 => "cyrvetic.ttf",
            3 => "crystal.ttf",
            _ => "povlogo.ttf",
        };
        let file = FileName { name: name.into(), span: start };
        record::file_name(vm, &file);
        file
    } else {
        vm.accept_keyword(K::Ttf)?;
        vm.file_name()?
    };
    record::file_purpose(vm, Purpose::Font { is_typed });
    let font = load::asset(vm, &file, &["ttf"], &"font", |bytes| Ok(Shared::new(bytes.to_vec())))?;
    let chosen = if vm.then()?.accept_word("cmap")? { Some(vm.braced(character_map)?) } else { None };
    let is_typed = matches!(vm.then()?.peek()?, Token::Text(_));
    let (string, thickness, offset) = (vm.string()?, vm.then()?.float()?, vm.then()?.vector()?);
    // Letters that were typed are Unicode, whereas the numbers given to `chr` may be those of a font's oldest map.
    let charset = chosen.unwrap_or(if is_typed && !string.is_ascii() { Charset::Utf8 } else { vm.frame.charset() });
    let (glyphs, boxes) =
        type_line(&font, &string, charset, offset.truncate()).map_err(|fault| vm.error(span, fault))?;
    if record::is_on(vm) && !string.is_ascii() {
        let is_unicode = type_line(&font, &string, Charset::Utf8, offset.truncate())
            .is_ok_and(|line| line.0.digest() == glyphs.digest());
        record::extension(vm, span, if is_unicode { Extension::UnicodeText } else { Extension::LegacyText });
        if string.chars().any(|letter| letter > '\u{ffff}') {
            record::unsupported(vm, span, "letters beyond U+FFFF in a `text`");
        }
    }
    let glyphs: Vec<_> = glyphs.iter().map(|outlines| shared_glyph(vm, span, outlines)).collect::<Result<_>>()?;
    made(vm, span, curved::text(&glyphs, [boxes.min, boxes.max], thickness))
}

/// Returns the glyph with these outlines. It takes kilobytes, so it is cached while any text holds it.
fn shared_glyph(vm: &mut Vm, span: Span, outlines: &[kinora_cel::Outline]) -> Result<Glyph> {
    let key = ("glyph", outlines).digest();
    if let Some(glyph) = vm.job.assets.cached(key) {
        return Ok(glyph);
    }
    let edges = outlines.iter().flat_map(|outline| outline.edges());
    let glyph = Glyph::new(edges).map_err(|error| vm.error(span, error))?;
    vm.job.assets.keep(key, glyph.clone(), glyph.sharing_test());
    Ok(glyph)
}

/// Reads the contents of `cmap`.
fn character_map(vm: &mut Vm) -> Result<Charset> {
    let number = |vm: &mut Vm| Ok(vm.clamped(0..=u16::MAX.into())? as u16);
    let pair = vm.several(number)?.into();
    let is_numbered =
        vm.then()?.accept_keyword(K::Charset)? && !vm.accept_keyword(K::Utf8)? && !vm.accept_keyword(K::Ascii)?;
    Ok(Charset::Map { pair, code_page: if is_numbered { number(vm)? } else { 0 } })
}
