//! The built-in constants, variables and functions that give numbers.

use super::{Mode, strings};
use crate::diagnostic::Result;
use crate::numeric::format::{leading_number, leading_special};
use crate::numeric::{Numeric, is_true};
use crate::output::recording::Outcome;
use crate::source::{Span, Token};
use crate::values::maths::{self, truncated};
use crate::values::{Array, BlockValue, Value};
use crate::vm::directives::declare;
use crate::vm::{Grammar, Vm, expressions, load, places, record};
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

/// Reads a built-in constant, variable or call. The cursor is on `keyword`.
#[inline]
pub fn read_builtin(vm: &mut Vm, keyword: Keyword, value: &mut Numeric) -> Result<()> {
    debug_assert_eq!(vm.cursor.token, Token::Keyword(keyword));
    let span = vm.cursor.span;
    vm.skip();
    *value = match keyword {
        _ if let Some(constant) = maths::constant(keyword) => constant,
        _ if let Some(symbol) = maths::frame_symbol(keyword) => vm.frame.built_in(symbol),
        Version => Numeric::float(f64::from(vm.frame.version()) / 100.0),
        Now => Numeric::float(vm.frame.now()),
        _ => {
            vm.expect(Token::OpenParen)?;
            if matches!(keyword, MinExtent | MaxExtent) && drawing_extent(vm, keyword, span, value)? {
                return Ok(());
            }
            vm.nested(|vm| call_function(vm, keyword, span, value))?;
            return vm.expect(Token::CloseParen);
        }
    };
    Ok(())
}

/// Reads the rest of `min_extent` or `max_extent` if it asks about a drawing, which POV-Ray's cannot.
#[cold]
fn drawing_extent(vm: &mut Vm, name: Keyword, span: Span, value: &mut Numeric) -> Result<bool> {
    if !matches!(vm.nested(|vm| Ok(vm.peek_value()?.cloned()))?, Some(Value::Block(BlockValue::Drawing(_)))) {
        return Ok(false);
    }
    let begun = record::begin_construct_at(vm, span);
    let corner = vm.drawing_extent(span)?[usize::from(name == MaxExtent)];
    vm.expect(Token::CloseParen)?;
    record::end_construct(vm, begun, |_| Outcome::Number(corner.to_array().into()))?;
    *value = corner.into();
    Ok(true)
}

/// Reads the arguments, without their parentheses.
#[inline]
fn call_function(vm: &mut Vm, name: Keyword, span: Span, value: &mut Numeric) -> Result<()> {
    *value = Numeric::float(match name {
        Vcross | Vnormalize | Vrotate | VaxisRotate | Vturbulence | MinExtent | MaxExtent | Trace => {
            *value = vector_function(vm, name, span)?.into();
            return Ok(());
        }
        _ if let Some(function) = maths::of_two_floats(name) => {
            let (a, b) = (vm.then_comma(Vm::float)?, vm.float()?);
            match function(a, b) {
                result if result.is_nan() => explain_nan(vm, name, span, a, b).map(|()| result)?,
                result => result,
            }
        }
        Min | Max if let Some(fold) = maths::fold(name) => folded(vm, fold)?,
        _ if let Some(fold) = maths::fold(name) => truncated(folded(vm, fold)?).into(),
        Select => select(vm)?,
        Vdot => vm.then_comma(Vm::vector)?.dot(vm.vector()?),
        Vlength => vm.vector()?.length(),
        Asc => vm.text()?.chars().next().map_or(0.0, |first| u32::from(first).into()),
        Val => vm.text().map(|text| leading_special(&text).or(leading_number(&text)))?.unwrap_or(0.0),
        Strlen => vm.text()?.character_count() as f64,
        Strcmp => strings::difference(&vm.then_comma(Vm::text)?, &vm.text()?),
        FileExists => load::file_exists(vm)?.into(),
        Defined => declare::is_defined(vm)?.into(),
        Dimensions => array_name(vm)?.dimensions.max(1) as f64,
        DimensionSize => {
            let array = vm.then_comma(array_name)?;
            (vm.float()? as usize).checked_sub(1).map_or(0, |dimension| array.size(dimension)) as f64
        }
        Inside => {
            let (object, point) = (vm.then_comma(object_name)?, vm.vector()?);
            if record::is_on(vm) && has_patch(&object) {
                record::unsupported(vm, span, "`inside` of a triangle, a mesh or another patch");
            }
            load::volume_of(vm, &object).contains(&Vec3s::filled(1, point))[0].into()
        }
        _ => {
            let argument = expressions::float_within(vm, Mode::FULL)?;
            unary_function(vm, name, span, argument)?
        }
    });
    Ok(())
}

#[inline]
fn unary_function(vm: &mut Vm, name: Keyword, span: Span, a: f64) -> Result<f64> {
    let result = match name {
        Rand => return draw(vm, span, a),
        Seed => vm.frame.variables.push_stream(Value::Float((truncated(a) as u32).into())) as f64,
        Sqrt if a < 0.0 => return Err(vm.error(span, format_args!("`sqrt` of a negative number ({a})"))),
        Ln | Log if a <= 0.0 => {
            return Err(vm.error(span, format_args!("`{name}` needs a positive number, not {a}")));
        }
        Acos | Asin if a.abs() > 1.0 => {
            vm.warn(span, format_args!("`{name}` of {a} was taken as `{name}` of {}", a.signum()));
            return unary_function(vm, name, span, a.signum());
        }
        _ => maths::of_one_float(name).map_or(a, |function| function(a)),
    };
    if result.is_nan() && !a.is_nan() {
        vm.warn_of_non_number(span, format_args!("`{name}({a})` gives no number"));
    }
    Ok(result)
}

/// Reports a function of two floats whose result is no number.
#[cold]
fn explain_nan(vm: &mut Vm, name: Keyword, span: Span, a: f64, b: f64) -> Result<()> {
    if (name == Atan2 && !is_true(a) && !is_true(b)) || (name, a, b) == (Pow, 0.0, 0.0) {
        return Err(vm.error(span, format_args!("`{name}(0, 0)` has no value")));
    }
    if !a.is_nan() && !b.is_nan() {
        vm.warn_of_non_number(span, format_args!("`{name}({a}, {b})` gives no number"));
    }
    Ok(())
}

#[inline]
fn folded(vm: &mut Vm, fold: fn(f64, f64) -> f64) -> Result<f64> {
    let mut result = vm.float()?;
    while vm.comma()? {
        result = fold(result, vm.float()?);
    }
    Ok(result)
}

fn select(vm: &mut Vm) -> Result<f64> {
    let (test, negative, zero) = (vm.then_comma(Vm::float)?, vm.then_comma(Vm::float)?, vm.float()?);
    let positive = if vm.comma()? { vm.float()? } else { zero };
    Ok(maths::select(test, [negative, zero, positive]))
}

#[inline]
fn draw(vm: &mut Vm, span: Span, stream: f64) -> Result<f64> {
    let Some(drawn) = vm.frame.variables.stream(stream).map(maths::draw) else {
        return Err(vm.error(span, format_args!("`rand` needs a number that `seed` gave, not {stream}")));
    };
    record::draw(vm, stream as usize);
    Ok(drawn)
}

fn vector_function(vm: &mut Vm, name: Keyword, span: Span) -> Result<DVec3> {
    Ok(match name {
        Vcross => vm.then_comma(Vm::vector)?.cross(vm.vector()?),
        Vnormalize => {
            let vector = vm.vector()?;
            normalised(vm, vector, span)
        }
        Vrotate => {
            let point = vm.then_comma(Vm::vector)?;
            rotation(vm.vector()?) * point
        }
        VaxisRotate => {
            let (point, axis) = (vm.then_comma(Vm::vector)?, vm.then_comma(Vm::vector)?);
            maths::turned_about(point, normalised(vm, axis, span), vm.float()?)
        }
        Vturbulence => {
            let (lambda, omega) = (vm.then_comma(Vm::float)? as f32, vm.then_comma(Vm::float)? as f32);
            let octaves = vm.then_comma(Vm::int)?.clamp(1, kinora_field::Turbulence::MAX_OCTAVES as i32);
            let turbulence = kinora_field::Turbulence { amount: DVec3::ONE, octaves, lambda, omega };
            let shift = turbulence.vector(&Vec3s::filled(1, vm.vector()?));
            DVec3::new(shift.x[0].into(), shift.y[0].into(), shift.z[0].into())
        }
        MaxExtent if let Some([width, height]) = vm.identifier(image_size)? => {
            DVec3::new(width.into(), height.into(), 0.0)
        }
        MaxExtent => object_name(vm)?.extent().max,
        MinExtent => object_name(vm)?.extent().min,
        _ => trace(vm)?,
    })
}

fn normalised(vm: &mut Vm, vector: DVec3, span: Span) -> DVec3 {
    maths::normalised(vector).unwrap_or_else(|| {
        vm.warn(span, "a zero-length vector has no direction, and stays <0, 0, 0>");
        DVec3::ZERO
    })
}

fn trace(vm: &mut Vm) -> Result<DVec3> {
    let object = vm.then_comma(object_name)?;
    let (origin, direction) = (vm.then_comma(Vm::vector)?, vm.then_comma(Vm::vector)?);
    let (point, normal) = load::volume_of(vm, &object).trace(origin, direction).unwrap_or_default();
    if vm.cursor.token != Token::CloseParen {
        if !matches!(vm.peek_value()?, Some(Value::Vector(3, _))) {
            return Err(vm.expected("the name of a vector, to receive the normal"));
        }
        let place = vm.cursor.place.clone();
        vm.skip();
        places::store(vm, &place, Numeric::from(normal).into(), vm.cursor.span)?;
    }
    Ok(point)
}

fn object_name(vm: &mut Vm) -> Result<Shared<kinora_scene::Object>> {
    let object = vm.identifier(|value| if let Value::Object(object) = value { Some(object.clone()) } else { None })?;
    object.ok_or_else(|| vm.expected("the name of an object"))
}

fn array_name(vm: &mut Vm) -> Result<std::sync::Arc<Array>> {
    let array = vm.identifier(|value| if let Value::Array(array) = value { Some(array.clone()) } else { None })?;
    if let Some(elements) = array.as_ref().and_then(|array| array.data()) {
        elements.note_look();
    }
    array.ok_or_else(|| vm.expected("the name of an array"))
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
