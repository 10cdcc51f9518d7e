//! The built-in constants, variables and functions that give numbers.

use super::{Reach, strings};
use crate::diagnostic::Result;
use crate::numeric::format::{leading_hexadecimal, leading_number};
use crate::numeric::{Numeric, is_true};
use crate::source::token::{Span, Token};
use crate::values::Value;
use crate::values::container::Array;
use crate::values::maths::{self, truncated};
use crate::vm::directives::declare;
use crate::vm::{Parser, expressions, load, places, record};
use kinora_base::{DVec3, Shared, Vec3s, rotation};
use kinora_field::Inside as _;
use kinora_syntax::keyword::Keyword::{self, *};

#[inline(always)]
#[rustfmt::skip]
pub fn is_numeric(keyword: Keyword) -> bool {
    matches!(keyword,
        X | Y | Z | T | U | V | Pi | True | Yes | On | False | No | Off | Version | Now
        | Clock | ClockDelta | ClockOn | FrameNumber | InitialClock | FinalClock | InitialFrame | FinalFrame
        | Abs | Acos | Acosh | Asin | Asinh | Atan | Atanh | Ceil | Cos | Cosh | Degrees | Exp | Floor | Int | Ln | Log
        | Radians | Sin | Sinh | Sqrt | Tan | Tanh | Atan2 | Div | Mod | Pow | Min | Max | Select
        | BitwiseAnd | BitwiseOr | BitwiseXor | Rand | Seed | Asc | Val | Strlen | Strcmp | FileExists | Defined
        | Dimensions | DimensionSize | Vdot | Vlength | Vcross | Vnormalize | Vrotate | VaxisRotate | Vturbulence
        | MinExtent | MaxExtent | Trace | Inside
    )
}

/// The cursor is on `keyword`.
#[inline]
pub fn read_builtin(p: &mut Parser, keyword: Keyword, value: &mut Numeric) -> Result<()> {
    let span = p.cursor.span;
    p.skip();
    *value = match keyword {
        _ if let Some(constant) = maths::constant(keyword) => constant,
        _ if let Some(symbol) = maths::frame_symbol(keyword) => p.frame.built_in(symbol),
        Version => Numeric::float(f64::from(p.frame.version()) / 100.0),
        Now => Numeric::float(p.frame.now()),
        _ => {
            p.expect(Token::OpenParen)?;
            p.nested(|p| call_function(p, keyword, span, value))?;
            return p.expect(Token::CloseParen);
        }
    };
    Ok(())
}

/// Reads the arguments, without their parentheses.
#[inline]
fn call_function(p: &mut Parser, name: Keyword, span: Span, value: &mut Numeric) -> Result<()> {
    *value = Numeric::float(match name {
        Vcross | Vnormalize | Vrotate | VaxisRotate | Vturbulence | MinExtent | MaxExtent | Trace => {
            *value = vector_function(p, name, span)?.into();
            return Ok(());
        }
        _ if let Some(function) = maths::of_two_floats(name) => {
            let (a, b) = (p.then_comma(Parser::float)?, p.float()?);
            match function(a, b) {
                result if result.is_nan() => explain_nan(p, name, span, a, b).map(|()| result)?,
                result => result,
            }
        }
        Min | Max if let Some(fold) = maths::fold(name) => folded(p, fold)?,
        _ if let Some(fold) = maths::fold(name) => truncated(folded(p, fold)?).into(),
        Select => select(p)?,
        Vdot => p.then_comma(Parser::vector)?.dot(p.vector()?),
        Vlength => p.vector()?.length(),
        Asc => p.string()?.chars().next().map_or(0.0, |first| u32::from(first).into()),
        Val => p.string().map(|text| leading_hexadecimal(&text).or(leading_number(&text)))?.unwrap_or(0.0),
        Strlen => p.string().map(|text| p.cursor.character_count(&text))? as f64,
        Strcmp => strings::difference(&p.then_comma(Parser::string)?, &p.string()?),
        FileExists => load::file_exists(p)?.into(),
        Defined => declare::is_defined(p)?.into(),
        Dimensions => array_name(p)?.dimensions.max(1) as f64,
        DimensionSize => {
            let array = p.then_comma(array_name)?;
            (p.float()? as usize).checked_sub(1).map_or(0, |dimension| array.size(dimension)) as f64
        }
        Inside => {
            let (object, point) = (p.then_comma(object_name)?, p.vector()?);
            if record::is_on(p) && has_patch(&object) {
                record::unsupported(p, span, "`inside` of a triangle, a mesh or another patch");
            }
            load::volume_of(p, &object).contains(&Vec3s::filled(1, point))[0].into()
        }
        _ => {
            let argument = expressions::float_within(p, Reach::FULL)?;
            unary_function(p, name, span, argument)?
        }
    });
    Ok(())
}

#[inline]
fn unary_function(p: &mut Parser, name: Keyword, span: Span, a: f64) -> Result<f64> {
    let result = match name {
        Rand => return draw(p, span, a),
        Seed => p.frame.variables.push_stream(Value::Float((truncated(a) as u32).into())) as f64,
        Sqrt if a < 0.0 => return Err(p.error(span, format_args!("`sqrt` of a negative number ({a})"))),
        Ln | Log if a <= 0.0 => {
            return Err(p.error(span, format_args!("`{name}` needs a positive number, not {a}")));
        }
        Acos | Asin if a.abs() > 1.0 => {
            p.warn(span, format_args!("`{name}` of {a} was taken as `{name}` of {}", a.signum()));
            return unary_function(p, name, span, a.signum());
        }
        _ => maths::of_one_float(name).map_or(a, |function| function(a)),
    };
    if result.is_nan() && !a.is_nan() {
        p.warn_of_non_number(span, format_args!("`{name}({a})` gives no number"));
    }
    Ok(result)
}

/// For a result that is no number.
#[cold]
fn explain_nan(p: &mut Parser, name: Keyword, span: Span, a: f64, b: f64) -> Result<()> {
    if (name == Atan2 && !is_true(a) && !is_true(b)) || (name, a, b) == (Pow, 0.0, 0.0) {
        return Err(p.error(span, format_args!("`{name}(0, 0)` has no value")));
    }
    if !a.is_nan() && !b.is_nan() {
        p.warn_of_non_number(span, format_args!("`{name}({a}, {b})` gives no number"));
    }
    Ok(())
}

#[inline]
fn folded(p: &mut Parser, fold: fn(f64, f64) -> f64) -> Result<f64> {
    let mut result = p.float()?;
    while p.comma()? {
        result = fold(result, p.float()?);
    }
    Ok(result)
}

fn select(p: &mut Parser) -> Result<f64> {
    let (test, negative, zero) = (p.then_comma(Parser::float)?, p.then_comma(Parser::float)?, p.float()?);
    let positive = if p.comma()? { p.float()? } else { zero };
    Ok(maths::select(test, [negative, zero, positive]))
}

#[inline]
fn draw(p: &mut Parser, span: Span, stream: f64) -> Result<f64> {
    let Some(drawn) = p.frame.variables.stream(stream).map(maths::draw) else {
        return Err(p.error(span, format_args!("`rand` needs a number that `seed` gave, not {stream}")));
    };
    record::draw(p, stream as usize);
    Ok(drawn)
}

fn vector_function(p: &mut Parser, name: Keyword, span: Span) -> Result<DVec3> {
    Ok(match name {
        Vcross => p.then_comma(Parser::vector)?.cross(p.vector()?),
        Vnormalize => {
            let vector = p.vector()?;
            normalised(p, vector, span)
        }
        Vrotate => {
            let point = p.then_comma(Parser::vector)?;
            rotation(p.vector()?) * point
        }
        VaxisRotate => {
            let (point, axis) = (p.then_comma(Parser::vector)?, p.then_comma(Parser::vector)?);
            maths::turned_about(point, normalised(p, axis, span), p.float()?)
        }
        Vturbulence => {
            let (lambda, omega) = (p.then_comma(Parser::float)? as f32, p.then_comma(Parser::float)? as f32);
            let octaves = p.then_comma(Parser::int)?.clamp(1, 10);
            let turbulence = kinora_field::Turbulence { amount: DVec3::ONE, octaves, lambda, omega };
            let shift = turbulence.vector(&Vec3s::filled(1, p.vector()?));
            DVec3::new(shift.x[0].into(), shift.y[0].into(), shift.z[0].into())
        }
        MaxExtent if let Some([width, height]) = p.identifier(image_size)? => {
            DVec3::new(width.into(), height.into(), 0.0)
        }
        MaxExtent => object_name(p)?.extent().max,
        MinExtent => object_name(p)?.extent().min,
        _ => trace(p)?,
    })
}

fn normalised(p: &mut Parser, vector: DVec3, span: Span) -> DVec3 {
    maths::normalised(vector).unwrap_or_else(|| {
        p.warn(span, "a zero-length vector has no direction, and stays <0, 0, 0>");
        DVec3::ZERO
    })
}

fn trace(p: &mut Parser) -> Result<DVec3> {
    let object = p.then_comma(object_name)?;
    let (origin, direction) = (p.then_comma(Parser::vector)?, p.then_comma(Parser::vector)?);
    let (point, normal) = load::volume_of(p, &object).trace(origin, direction).unwrap_or_default();
    if p.cursor.token != Token::CloseParen {
        if !matches!(p.peek_value()?, Some(Value::Vector(3, _))) {
            return Err(p.expected("the name of a vector, to receive the normal"));
        }
        let place = p.cursor.place.clone();
        p.skip();
        places::store(p, &place, Numeric::from(normal).into(), p.cursor.span)?;
    }
    Ok(point)
}

fn object_name(p: &mut Parser) -> Result<Shared<kinora_scene::Object>> {
    let object = p.identifier(|value| if let Value::Object(object) = value { Some(object.clone()) } else { None })?;
    object.ok_or_else(|| p.expected("the name of an object"))
}

fn array_name(p: &mut Parser) -> Result<std::sync::Arc<Array>> {
    let array = p.identifier(|value| if let Value::Array(array) = value { Some(array.clone()) } else { None })?;
    array.ok_or_else(|| p.expected("the name of an array"))
}

/// Whether an object or a part of it has no inside.
fn has_patch(object: &kinora_scene::Object) -> bool {
    match &object.body {
        kinora_scene::Body::Primitive(shape) => !shape.has_inside(),
        kinora_scene::Body::Csg(csg) => kinora_base::with_stack(|| csg.children.iter().any(has_patch)),
        kinora_scene::Body::Light(_) => false,
    }
}

fn image_size(value: &Value) -> Option<[u32; 2]> {
    if let Value::Block(block) = value { block.image_size() } else { None }
}
