//! The parameters of the shapes that are lists of numbers, text or an image.

use super::counts::capped;
use super::{image, object, reading};
use crate::diagnostic::Result;
use crate::output::recording::{Extension, Purpose};
use crate::source::token::{Span, Token};
use crate::vm::load::{self, FileName};
use crate::vm::{Parser, record};
use kinora_base::{Aabb, Content, DVec3, Shared};
use kinora_cel::sources::{Charset, type_line};
use kinora_scene::{Body, Movement, Object};
use kinora_shape::curved::{self, Arguments, BuiltShape, Signature, SplineKind, Sweep};
use kinora_shape::{BicubicPatch, Primitive};
use kinora_syntax::keyword::Keyword as K;
use std::fmt::Display;

#[inline]
pub(super) fn bare(shape: Primitive) -> Object {
    Object::new(Body::Primitive(shape))
}

/// The object for a constructor's result, or its complaint at the shape's keyword.
#[inline]
pub(super) fn built(p: &Parser, span: Span, shape: std::result::Result<Primitive, impl Display>) -> Result<Object> {
    shape.map(bare).map_err(|error| p.error(span, error))
}

pub(super) fn made(p: &mut Parser, span: Span, made: std::result::Result<BuiltShape, impl Display>) -> Result<Object> {
    let BuiltShape { primitive, placement, warning } = made.map_err(|error| p.error(span, error))?;
    warning.into_iter().for_each(|warning| p.warn(span, warning));
    let mut object = bare(primitive);
    placement.into_iter().for_each(|placement| object.transform(&Movement::matrix(placement)));
    Ok(object)
}

/// Builds the shape only if all its numbers are finite.
#[inline]
fn finite(
    p: &mut Parser,
    span: Span,
    points: &[DVec3],
    lengths: &[f64],
    build: impl FnOnce() -> std::result::Result<Primitive, kinora_shape::ShapeError>,
) -> Result<Object> {
    if points.iter().all(|point| point.is_finite()) && lengths.iter().all(|length| length.is_finite()) {
        built(p, span, build())
    } else {
        Ok(object::dropped(p, span))
    }
}

/// Whether `open` is among the words that follow a shape's numbers.
fn is_open(p: &mut Parser) -> Result<bool> {
    let mut open = false;
    loop {
        match p.item()? {
            Some(K::Open) => open = p.past().switch()?,
            Some(K::Sturm) => _ = p.past().switch()?,
            _ => return Ok(open),
        }
    }
}

pub(super) fn sphere(p: &mut Parser, _: Span) -> Result<Object> {
    Ok(bare(Primitive::Sphere { centre: p.vector()?, radius: p.then()?.float()? }))
}

pub(super) fn cuboid(p: &mut Parser, span: Span) -> Result<Object> {
    let corners: [_; 2] = p.several(Parser::vector)?;
    finite(p, span, &corners, &[], || Ok(Primitive::Box(Aabb::new(corners[0], corners[1]))))
}

pub(super) fn plane(p: &mut Parser, span: Span) -> Result<Object> {
    let (normal, distance) = (p.vector()?, p.then()?.float()?);
    finite(p, span, &[normal], &[distance], || Primitive::plane(normal, distance))
}

pub(super) fn cylinder(p: &mut Parser, span: Span) -> Result<Object> {
    let (ends, radius, open) = (p.several(Parser::vector)?, p.then()?.float()?, is_open(p)?);
    finite(p, span, &ends, &[radius], || Primitive::cone(ends, [radius; 2], open))
}

pub(super) fn cone(p: &mut Parser, span: Span) -> Result<Object> {
    let [base, cap] = p.several(point_and_radius)?;
    let (ends, mut radii, open) = ([base.0, cap.0], [base.1, cap.1], is_open(p)?);
    // As in POV-Ray, two negative radii make a cylinder of the narrower.
    if radii[0] < 0.0 && radii[1] < 0.0 {
        radii = [radii[0].max(radii[1]); 2];
    }
    finite(p, span, &ends, &radii, || Primitive::cone(ends, radii, open))
}

#[inline]
fn point_and_radius(p: &mut Parser) -> Result<(DVec3, f64)> {
    Ok((p.vector()?, p.then()?.float()?))
}

pub(super) fn disc(p: &mut Parser, span: Span) -> Result<Object> {
    let ([centre, normal], radius, hole) = (p.several(Parser::vector)?, p.then()?.float()?, p.float_or(0.0)?);
    // A normal of no length gives no direction.
    finite(p, span, &[centre, normal.normalize()], &[radius, hole], || Primitive::disc(centre, normal, radius, hole))
}

pub(super) fn quadric(p: &mut Parser, span: Span) -> Result<Object> {
    let (terms, constant): ([_; 3], _) = (p.several(Parser::vector)?, p.then()?.float()?);
    finite(p, span, &terms, &[constant], || Ok(Primitive::quadric(terms[0], terms[1], terms[2], constant)))
}

pub(super) fn triangle(p: &mut Parser, span: Span) -> Result<Object> {
    let corners = p.several(Parser::vector)?;
    finite(p, span, &corners, &[], || Ok(Primitive::triangle(corners)))
}

pub(super) fn smooth_triangle(p: &mut Parser, span: Span) -> Result<Object> {
    let (corners, normals) = corners_and_normals(p)?;
    finite(p, span, &corners, &[], || Ok(Primitive::smooth_triangle(corners, normals)))
}

#[inline]
pub(super) fn corners_and_normals(p: &mut Parser) -> Result<([DVec3; 3], [DVec3; 3])> {
    let [a, a_normal, b, b_normal, c, c_normal] = p.several(Parser::vector)?;
    Ok(([a, b, c], [a_normal, b_normal, c_normal]))
}

pub(super) fn bicubic_patch(p: &mut Parser, span: Span) -> Result<Object> {
    let mut patch = BicubicPatch { points: [DVec3::ZERO; 16], u_steps: 0, v_steps: 0, flatness: 0.0, uvs: None };
    while let Some(keyword) = p.item()? {
        match keyword {
            K::USteps => patch.u_steps = capped(p.past(), keyword, 0..=BicubicPatch::MOST_STEPS)?,
            K::VSteps => patch.v_steps = capped(p.past(), keyword, 0..=BicubicPatch::MOST_STEPS)?,
            K::Flatness => patch.flatness = p.past().float()?,
            K::UvVectors => patch.uvs = Some(p.past().several(Parser::uv)?),
            // The types differ only in how POV-Ray stores the triangles.
            K::Type | K::Accuracy => _ = p.past().float()?,
            _ => break,
        }
    }
    patch.points = p.several(Parser::vector)?;
    finite(p, span, &patch.points, &[], || Primitive::bicubic_patch(&patch))
}

pub(super) fn height_field(p: &mut Parser, span: Span) -> Result<Object> {
    let image = image::source(p, image::Purpose::Data)?;
    let (mut smooth, mut water_level) = (false, 0.0);
    while let Some(keyword) = p.item()? {
        match keyword {
            K::Smooth => smooth = p.past().switch()?,
            K::WaterLevel => water_level = p.past().float()? / if p.frame.version() < 200 { 256.0 } else { 1.0 },
            K::Hierarchy => _ = p.past().switch()?,
            _ => break,
        }
    }
    load::cached(p, ("height_field", &image, smooth, water_level).digest(), |p| {
        built(p, span, Primitive::height_field(image.width(), image.height(), image.heights(), smooth, water_level))
    })
}

/// A shape of the table in `kinora_shape`.
pub(super) fn by_recipe(p: &mut Parser, span: Span, recipe: &Signature) -> Result<Object> {
    let mut given = Arguments::default();
    for size in recipe.numbers {
        match (size, p.then()?) {
            (1, p) => given.numbers.push(p.float()?),
            (2, p) => given.numbers.extend(p.uv()?.to_array()),
            (_, p) => given.numbers.extend(p.vector()?.to_array()),
        }
    }
    loop {
        p.item()?;
        let word = p.spelling_ahead()?;
        let among = |words: &[&'static str]| words.iter().copied().find(|&known| known == word);
        match (among(recipe.flags), among(recipe.options)) {
            (Some(flag), _) => given.words.extend(p.past().switch()?.then_some((flag, 1.0))),
            (_, Some(option)) => given.words.push((option, p.past().float()?)),
            _ if word == "sturm" => _ = p.past().switch()?,
            _ => return made(p, span, (recipe.make)(&given)),
        }
    }
}

pub(super) fn polygon(p: &mut Parser, span: Span) -> Result<Object> {
    let points = p.counted(Parser::vector)?;
    made(p, span, curved::polygon(&points))
}

/// The words before the numbers of a lathe, prism or sphere sweep.
fn spline_and_sweep(p: &mut Parser) -> Result<(SplineKind, Sweep)> {
    let (mut spline, mut sweep) = Default::default();
    loop {
        match p.item()? {
            Some(K::LinearSpline) => spline = SplineKind::Linear,
            Some(K::QuadraticSpline) => spline = SplineKind::Quadratic,
            Some(K::CubicSpline) => spline = SplineKind::Cubic,
            Some(K::BezierSpline) => spline = SplineKind::Bezier,
            Some(K::BSpline) => spline = SplineKind::BSpline,
            Some(K::LinearSweep) => sweep = Sweep::Linear,
            Some(K::ConicSweep) => sweep = Sweep::Conic,
            _ => return Ok((spline, sweep)),
        }
        p.skip();
    }
}

pub(super) fn lathe(p: &mut Parser, span: Span) -> Result<Object> {
    let ((spline, _), points) = (spline_and_sweep(p)?, p.counted(Parser::uv)?);
    made(p, span, curved::lathe(spline, &points))
}

pub(super) fn sor(p: &mut Parser, span: Span) -> Result<Object> {
    let (points, open) = (p.counted(Parser::uv)?, is_open(p)?);
    made(p, span, curved::sor(&points, open))
}

pub(super) fn prism(p: &mut Parser, span: Span) -> Result<Object> {
    let (spline, sweep) = spline_and_sweep(p)?;
    let (heights, points, open) = (p.several(Parser::float)?, p.then()?.counted(Parser::uv)?, is_open(p)?);
    made(p, span, curved::prism(spline, sweep, heights, &points, open))
}

pub(super) fn sphere_sweep(p: &mut Parser, span: Span) -> Result<Object> {
    let ((spline, _), spheres) = (spline_and_sweep(p)?, p.counted(point_and_radius)?);
    let tolerance = if p.accept_keyword(K::Tolerance)? { p.float()? } else { 1e-6 };
    made(p, span, curved::sphere_sweep(spline, &spheres, tolerance))
}

pub(super) fn poly(p: &mut Parser, span: Span) -> Result<Object> {
    let order = p.int()?;
    poly_of_order(p.then()?, span, order.into())
}

pub(super) fn poly_of_order(p: &mut Parser, span: Span, order: i64) -> Result<Object> {
    let mut coefficients = vec![0.0; curved::poly_term_count(order).map_err(|error| p.error(span, error))?];
    reading::long_vector(p, &mut coefficients)?;
    made(p, span, curved::poly(order, &coefficients))
}

pub(super) fn polynomial(p: &mut Parser, span: Span) -> Result<Object> {
    let (order, mut terms) = (p.int()?, Vec::new());
    while p.then()?.accept_keyword(K::Xyz)? {
        p.expect(Token::OpenParen)?;
        let powers = p.several(Parser::int)?.map(i64::from);
        p.expect(Token::CloseParen)?;
        p.expect(Token::Colon)?;
        terms.push((powers, p.float()?));
    }
    made(p, span, curved::polynomial(order.into(), &terms))
}

pub(super) fn text(p: &mut Parser, span: Span) -> Result<Object> {
    let (start, is_typed) = (p.next_span()?, p.peek_keyword()? == Some(K::Ttf));
    let file = if p.accept_keyword(K::Internal)? {
        let name = match p.int()? {
            1 => "timrom.ttf",
            2 => "cyrvetic.ttf",
            3 => "crystal.ttf",
            _ => "povlogo.ttf",
        };
        let file = FileName { name: name.into(), span: start };
        record::file_name(p, &file);
        file
    } else {
        p.accept_keyword(K::Ttf)?;
        p.file_name()?
    };
    record::file_purpose(p, Purpose::Font { is_typed });
    let font = load::asset(p, &file, &["ttf"], &"font", |bytes| Ok(Shared::new(bytes.to_vec())))?;
    let chosen = if p.then()?.accept_word("cmap")? { Some(p.braced(character_map)?) } else { None };
    let is_typed = matches!(p.then()?.peek()?, Token::Text(_));
    let (string, thickness, offset) = (p.string()?, p.then()?.float()?, p.then()?.vector()?);
    // Letters that were typed are Unicode, whereas the numbers given to `chr` may be those of a font's oldest map.
    let charset = chosen.unwrap_or(if is_typed && !string.is_ascii() { Charset::Utf8 } else { p.frame.charset() });
    let (glyphs, boxes) =
        type_line(&font, &string, charset, offset.truncate()).map_err(|fault| p.error(span, fault))?;
    if record::is_on(p) && !string.is_ascii() {
        let is_unicode = type_line(&font, &string, Charset::Utf8, offset.truncate())
            .is_ok_and(|line| line.0.digest() == glyphs.digest());
        record::extension(p, span, if is_unicode { Extension::UnicodeText } else { Extension::LegacyText });
        if string.chars().any(|letter| letter > '\u{ffff}') {
            record::unsupported(p, span, "letters beyond U+FFFF in a `text`");
        }
    }
    let edges = glyphs.iter().map(|glyph| glyph.iter().flat_map(|outline| outline.edges()));
    made(p, span, curved::text(edges, [boxes.min, boxes.max], thickness))
}

/// The contents of `cmap`.
fn character_map(p: &mut Parser) -> Result<Charset> {
    let number = |p: &mut Parser| Ok(p.clamped(0..=u16::MAX.into())? as u16);
    let pair = p.several(number)?.into();
    let is_numbered =
        p.then()?.accept_keyword(K::Charset)? && !p.accept_keyword(K::Utf8)? && !p.accept_keyword(K::Ascii)?;
    Ok(Charset::Map { pair, code_page: if is_numbered { number(p)? } else { 0 } })
}
