//! What stands between the opening brace and the modifiers of `isosurface`, `parametric` and `julia_fractal`.

use super::of_point;
use crate::diagnostic::Result;
use crate::grammar::blocks;
use crate::source::token::{Span, Token};
use crate::vm::{Parser, load};
use glam::DVec4;
use kinora_base::{Aabb, Content, DAffine3, DVec2, Triple};
use kinora_field::Function;
use kinora_field::function::Graph;
use kinora_scene::Body;
use kinora_shape::Primitive;
use kinora_shape::implicit::{Container, Isosurface, JuliaFormula, JuliaFractal, Parametric};
use kinora_syntax::keyword::Keyword;

/// What `all_intersections` means, and the most that `max_trace` can be.
const MOST_TRACES: u8 = 10;
const MOST_ITERATIONS: i32 = 100_000;
const MOST_PRECISION: f64 = 1e6;

pub fn isosurface(p: &mut Parser) -> Result<Primitive> {
    let (span, mut shape, mut is_solid_above) = (p.span(), Isosurface::new(function(p)?), false);
    let mut stated_at = None;
    loop {
        if p.accept_keyword(Keyword::ContainedBy)? {
            shape.container = container(p)?;
        } else if p.accept_keyword(Keyword::Threshold)? {
            shape.threshold = p.float()?;
        } else if p.accept_keyword(Keyword::Accuracy)? {
            shape.accuracy = positive(p, "accuracy", 0.001)?;
        } else if p.accept_keyword(Keyword::MaxGradient)? {
            stated_at = Some(p.span());
            shape.max_gradient = positive(p, "max_gradient", 1.1)?;
        } else if p.accept_keyword(Keyword::Evaluate)? {
            shape.least_gradient = Some(p.float()?);
            // The other two steer POV-Ray's guesses while it renders.
            for _ in 0..2 {
                p.comma()?;
                p.float()?;
            }
        } else if p.accept_keyword(Keyword::Open)? {
            shape.open = true;
        } else if p.accept_keyword(Keyword::MaxTrace)? {
            shape.max_trace = blocks::capped(p, Keyword::MaxTrace, 1..=MOST_TRACES.into())? as u8;
        } else if p.accept_keyword(Keyword::AllIntersections)? {
            shape.max_trace = MOST_TRACES;
        } else if p.accept_word("polarity")? {
            is_solid_above = p.float_or(1.0)? > 0.0;
        } else {
            if is_solid_above {
                shape = shape.negated().map_err(|fault| p.error(span, fault))?;
            }
            return load::cached(p, ("isosurface", &shape).digest(), |p| {
                check_gradient(p, stated_at.unwrap_or(span), &shape);
                Ok(shape.build())
            });
        }
    }
}

/// Warns of holes. The numbers stand in the help, so that all frames of a film give the same message.
fn check_gradient(p: &mut Parser, span: Span, shape: &Isosurface) {
    if !p.job.warnings.is_trial_due(span) {
        return;
    }
    let Some(needed) = shape.needed_gradient(p.frame.noise()) else { return };
    let needed = if needed < 10.0 { (needed * 10.0).ceil() / 10.0 } else { needed.ceil() };
    let message = "this isosurface has holes or dark bands, because its max_gradient is too low";
    p.warn_with_help(span, message, format_args!("it needs `max_gradient {needed}`, and has {}", shape.max_gradient));
}

/// What follows the pattern `potential`: the field of a blob or isosurface, less its threshold if that is asked for.
pub fn potential(p: &mut Parser) -> Result<Function> {
    let (span, graph) = (p.span(), Graph::default());
    let object = p.braced(blocks::object)?;
    let to_own = object.placement.as_deref().map_or(DAffine3::IDENTITY, DAffine3::inverse);
    let point = Triple::new(0, 1, 2).map(|axis| graph.parameter(axis)).times_affine(&to_own);
    let found = match &object.body {
        Body::Primitive(Primitive::Shape(form)) => form.0.potential(&graph, point),
        _ => None,
    };
    let (field, threshold) = found.ok_or_else(|| p.error(span, "`potential` needs a blob or an isosurface"))?;
    let level = if p.accept_keyword(Keyword::Threshold)? && p.switch()? { threshold } else { 0.0 };
    graph.finish(3, &[field - level]).map_err(|fault| p.error(span, fault))
}

pub fn parametric(p: &mut Parser) -> Result<Primitive> {
    let (graph, span, mut coordinates) = (Graph::default(), p.span(), Vec::new());
    for _ in 0..3 {
        coordinates.extend(graph.call(&function(p)?, &graph.parameters(2)));
        p.comma()?;
    }
    let function = graph.finish(2, &coordinates).map_err(|fault| p.error(span, fault))?;
    let first = p.uv()?;
    p.comma()?;
    let mut shape =
        Parametric { function, corners: [first, p.uv()?], container: Container::default(), accuracy: 0.001 };
    loop {
        if p.accept_keyword(Keyword::ContainedBy)? {
            shape.container = container(p)?;
        } else if p.accept_keyword(Keyword::Accuracy)? {
            shape.accuracy = positive(p, "accuracy", 0.001)?;
        } else if p.accept_keyword(Keyword::MaxGradient)? {
            p.float()?;
        } else if p.accept_keyword(Keyword::Precompute)? {
            p.float()?;
            while let Token::Comma | Token::Keyword(Keyword::X | Keyword::Y | Keyword::Z) = p.peek()? {
                p.skip();
            }
        } else {
            return load::cached(p, ("parametric", &shape).digest(), |_| Ok(shape.build()));
        }
    }
}

pub fn julia_fractal(p: &mut Parser) -> Result<Primitive> {
    let span = p.span();
    let mut shape = JuliaFractal::new(DVec4::from(p.vector4()?));
    loop {
        if let Some(formula) = formula(p)? {
            shape.formula = formula;
        } else if p.accept_keyword(Keyword::Quaternion)? {
            shape.hypercomplex = false;
        } else if p.accept_keyword(Keyword::Hypercomplex)? {
            shape.hypercomplex = true;
        } else if p.accept_keyword(Keyword::MaxIteration)? {
            shape.max_iteration = match p.int()? {
                count @ ..=MOST_ITERATIONS => count.max(1) as u32,
                _ => return Err(p.error(span, format_args!("max_iteration can be at most {MOST_ITERATIONS}"))),
            };
        } else if p.accept_keyword(Keyword::Precision)? {
            shape.precision = match p.float()?.max(1.0) {
                precision @ ..=MOST_PRECISION => precision,
                _ => return Err(p.error(span, format_args!("precision can be at most {MOST_PRECISION}"))),
            };
        } else if p.accept_keyword(Keyword::Slice)? {
            shape.slice = DVec4::from(p.vector4()?).normalize_or_zero();
            if shape.slice.w == 0.0 {
                return Err(p.error(span, "the fourth component of this fractal's slice cannot be 0"));
            }
            p.comma()?;
            shape.slice_distance = p.float()?;
        } else if shape.hypercomplex || shape.formula.works_on_quaternions() {
            return Ok(shape.build());
        } else {
            return Err(
                p.error(span, "a quaternion fractal can only use sqr or cube; add `hypercomplex` for the others")
            );
        }
    }
}

fn function(p: &mut Parser) -> Result<Function> {
    p.expect_keyword(Keyword::Function)?;
    of_point(p)
}

/// Like POV-Ray, takes the default in place of a number that is not positive.
fn positive(p: &mut Parser, name: &str, default: f64) -> Result<f64> {
    let (span, value) = (p.span(), p.float()?);
    if value > 0.0 {
        return Ok(value);
    }
    p.warn(span, format_args!("{name} must be positive, so {default} is used"));
    Ok(default)
}

fn container(p: &mut Parser) -> Result<Container> {
    p.braced(|p| {
        let is_box = p.accept_keyword(Keyword::Box)?;
        if !is_box && !p.accept_keyword(Keyword::Sphere)? {
            return Err(p.expected("box or sphere"));
        }
        p.braced(|p| {
            let first = p.vector()?;
            p.comma()?;
            Ok(match is_box {
                true => Container::Box(Aabb::new(first, p.vector()?)),
                false => Container::Sphere { centre: first, radius: p.float()?.abs() },
            })
        })
    })
}

fn formula(p: &mut Parser) -> Result<Option<JuliaFormula>> {
    let formula = match p.peek_keyword()? {
        Some(Keyword::Sqr) => JuliaFormula::Square,
        Some(Keyword::Cube) => JuliaFormula::Cube,
        Some(Keyword::Reciprocal) => JuliaFormula::Reciprocal,
        Some(Keyword::Exp) => JuliaFormula::Exp,
        Some(Keyword::Ln) => JuliaFormula::Ln,
        Some(Keyword::Sin) => JuliaFormula::Sin,
        Some(Keyword::Cos) => JuliaFormula::Cos,
        Some(Keyword::Tan) => JuliaFormula::Tan,
        Some(Keyword::Sinh) => JuliaFormula::Sinh,
        Some(Keyword::Cosh) => JuliaFormula::Cosh,
        Some(Keyword::Tanh) => JuliaFormula::Tanh,
        Some(Keyword::Asin) => JuliaFormula::Asin,
        Some(Keyword::Acos) => JuliaFormula::Acos,
        Some(Keyword::Atan) => JuliaFormula::Atan,
        Some(Keyword::Asinh) => JuliaFormula::Asinh,
        Some(Keyword::Acosh) => JuliaFormula::Acosh,
        Some(Keyword::Atanh) => JuliaFormula::Atanh,
        Some(Keyword::Pwr) => {
            p.skip();
            p.expect(Token::OpenParen)?;
            let real = p.float()?;
            p.comma()?;
            let exponent = DVec2::new(real, p.float()?);
            return p.expect(Token::CloseParen).map(|()| Some(JuliaFormula::Power(exponent)));
        }
        _ => return Ok(None),
    };
    p.skip();
    Ok(Some(formula))
}
