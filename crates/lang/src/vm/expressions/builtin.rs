//! The built-in constants, variables and functions that give numbers.

use super::{Reach, strings};
use crate::diagnostic::Result;
use crate::numeric::format::{leading_hexadecimal, leading_number};
use crate::numeric::{Numeric, is_true};
use crate::source::token::{Span, Symbol, Token};
use crate::values::Value;
use crate::values::container::Array;
use crate::values::maths::{self, truncated};
use crate::values::variables::Slot;
use crate::vm::{Parser, record};
use kinora_base::{DVec3, Shared, Vec3s, rotation};
use kinora_field::Inside as _;
use kinora_syntax::keyword::Keyword::{self, *};
use std::time::SystemTime;

/// Seconds from 1970 to 2000, where `now` and `datetime` count from.
pub const MILLENNIUM: f64 = 946_684_800.0;
pub const SECONDS_A_DAY: f64 = 86_400.0;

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

impl Parser {
    /// The cursor is on `keyword`.
    #[inline]
    pub fn builtin(&mut self, keyword: Keyword, value: &mut Numeric) -> Result<()> {
        let span = self.span;
        self.skip();
        *value = match keyword {
            _ if let Some(constant) = maths::constant(keyword) => constant,
            _ if let Some(symbol) = maths::frame_symbol(keyword) => self.frame_variable(symbol),
            Version => Numeric::float(f64::from(self.version()) / 100.0),
            Now => Numeric::float(self.now()),
            _ => {
                self.expect(Token::OpenParen)?;
                self.nested(|p| p.function(keyword, span, value))?;
                return self.expect(Token::CloseParen);
            }
        };
        Ok(())
    }

    pub fn frame_variable(&mut self, symbol: Symbol) -> Numeric {
        self.note_time(symbol);
        self.memory.read(Slot::global(symbol)).numeric().unwrap_or(Numeric::ZERO)
    }

    #[inline]
    pub fn note_time(&mut self, symbol: Symbol) {
        self.read_clock |= matches!(symbol, Symbol::CLOCK | Symbol::FRAME_NUMBER);
    }

    fn now(&mut self) -> f64 {
        self.read_clock = true;
        self.reuse.spoil();
        (SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64() - MILLENNIUM) / SECONDS_A_DAY
    }

    /// An argument, and the comma after it if there is one.
    #[inline(always)]
    pub fn then_comma<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let argument = read(self)?;
        self.comma()?;
        Ok(argument)
    }

    /// Reads the arguments, without their parentheses.
    #[inline]
    fn function(&mut self, name: Keyword, span: Span, value: &mut Numeric) -> Result<()> {
        *value = Numeric::float(match name {
            Vcross | Vnormalize | Vrotate | VaxisRotate | Vturbulence | MinExtent | MaxExtent | Trace => {
                *value = self.vector_function(name, span)?.into();
                return Ok(());
            }
            _ if let Some(function) = maths::of_two_floats(name) => {
                let (a, b) = (self.then_comma(Self::float)?, self.float()?);
                match function(a, b) {
                    result if result.is_nan() => self.explain_two(name, span, a, b).map(|()| result)?,
                    result => result,
                }
            }
            Min | Max if let Some(fold) = maths::fold(name) => self.folded(fold)?,
            _ if let Some(fold) = maths::fold(name) => truncated(self.folded(fold)?).into(),
            Select => self.select()?,
            Vdot => self.then_comma(Self::vector)?.dot(self.vector()?),
            Vlength => self.vector()?.length(),
            Asc => self.string()?.chars().next().map_or(0.0, |first| u32::from(first).into()),
            Val => self.string().map(|text| leading_hexadecimal(&text).or(leading_number(&text)))?.unwrap_or(0.0),
            Strlen => self.string().map(|text| self.character_count(&text))? as f64,
            Strcmp => strings::difference(&self.then_comma(Self::string)?, &self.string()?),
            FileExists => self.file_exists()?.into(),
            Defined => self.is_defined()?.into(),
            Dimensions => self.array_name()?.dimensions.max(1) as f64,
            DimensionSize => {
                let array = self.then_comma(Self::array_name)?;
                (self.float()? as usize).checked_sub(1).map_or(0, |dimension| array.size(dimension)) as f64
            }
            Inside => {
                let (object, point) = (self.then_comma(Self::object_name)?, self.vector()?);
                if record::is_on(self) && has_patch(&object) {
                    record::unsupported(self, span, "`inside` of a triangle, a mesh or another patch");
                }
                self.volume(&object).contains(&Vec3s::filled(1, point))[0].into()
            }
            _ => {
                let argument = self.float_within(Reach::FULL)?;
                self.of_one_float(name, span, argument)?
            }
        });
        Ok(())
    }

    #[inline]
    fn of_one_float(&mut self, name: Keyword, span: Span, a: f64) -> Result<f64> {
        let result = match name {
            Rand => return self.draw(span, a),
            Seed => self.memory.push_stream(Value::Float((truncated(a) as u32).into())) as f64,
            Sqrt if a < 0.0 => return Err(self.error(span, format_args!("`sqrt` of a negative number ({a})"))),
            Ln | Log if a <= 0.0 => {
                return Err(self.error(span, format_args!("`{name}` needs a positive number, not {a}")));
            }
            Acos | Asin if a.abs() > 1.0 => {
                self.warn(span, format_args!("`{name}` of {a} was taken as `{name}` of {}", a.signum()));
                return self.of_one_float(name, span, a.signum());
            }
            _ => maths::of_one_float(name).map_or(a, |function| function(a)),
        };
        if result.is_nan() && !a.is_nan() {
            self.warn_of_non_number(span, format_args!("`{name}({a})` gives no number"));
        }
        Ok(result)
    }

    /// For a result that is no number.
    #[cold]
    fn explain_two(&mut self, name: Keyword, span: Span, a: f64, b: f64) -> Result<()> {
        if (name == Atan2 && !is_true(a) && !is_true(b)) || (name, a, b) == (Pow, 0.0, 0.0) {
            return Err(self.error(span, format_args!("`{name}(0, 0)` has no value")));
        }
        if !a.is_nan() && !b.is_nan() {
            self.warn_of_non_number(span, format_args!("`{name}({a}, {b})` gives no number"));
        }
        Ok(())
    }

    #[inline]
    fn folded(&mut self, fold: fn(f64, f64) -> f64) -> Result<f64> {
        let mut result = self.float()?;
        while self.comma()? {
            result = fold(result, self.float()?);
        }
        Ok(result)
    }

    fn select(&mut self) -> Result<f64> {
        let (test, negative, zero) = (self.then_comma(Self::float)?, self.then_comma(Self::float)?, self.float()?);
        let positive = if self.comma()? { self.float()? } else { zero };
        Ok(maths::select(test, [negative, zero, positive]))
    }

    #[inline]
    fn draw(&mut self, span: Span, stream: f64) -> Result<f64> {
        let Some(drawn) = self.memory.stream(stream).map(maths::draw) else {
            return Err(self.error(span, format_args!("`rand` needs a number that `seed` gave, not {stream}")));
        };
        record::draw(self, stream as usize);
        Ok(drawn)
    }

    fn vector_function(&mut self, name: Keyword, span: Span) -> Result<DVec3> {
        Ok(match name {
            Vcross => self.then_comma(Self::vector)?.cross(self.vector()?),
            Vnormalize => {
                let vector = self.vector()?;
                self.normalised(vector, span)
            }
            Vrotate => {
                let point = self.then_comma(Self::vector)?;
                rotation(self.vector()?) * point
            }
            VaxisRotate => {
                let (point, axis) = (self.then_comma(Self::vector)?, self.then_comma(Self::vector)?);
                maths::turned_about(point, self.normalised(axis, span), self.float()?)
            }
            Vturbulence => {
                let (lambda, omega) = (self.then_comma(Self::float)? as f32, self.then_comma(Self::float)? as f32);
                let octaves = self.then_comma(Self::int)?.clamp(1, 10);
                let turbulence = kinora_field::Turbulence { amount: DVec3::ONE, octaves, lambda, omega };
                let shift = turbulence.vector(&Vec3s::filled(1, self.vector()?));
                DVec3::new(shift.x[0].into(), shift.y[0].into(), shift.z[0].into())
            }
            MaxExtent if let Some([width, height]) = self.identifier(image_size)? => {
                DVec3::new(width.into(), height.into(), 0.0)
            }
            MaxExtent => self.object_name()?.extent().max,
            MinExtent => self.object_name()?.extent().min,
            _ => self.trace()?,
        })
    }

    fn normalised(&mut self, vector: DVec3, span: Span) -> DVec3 {
        maths::normalised(vector).unwrap_or_else(|| {
            self.warn(span, "a zero-length vector has no direction, and stays <0, 0, 0>");
            DVec3::ZERO
        })
    }

    fn trace(&mut self) -> Result<DVec3> {
        let object = self.then_comma(Self::object_name)?;
        let (origin, direction) = (self.then_comma(Self::vector)?, self.then_comma(Self::vector)?);
        let (point, normal) = self.volume(&object).trace(origin, direction).unwrap_or_default();
        if self.token != Token::CloseParen {
            if !matches!(self.peek_value()?, Some(Value::Vector(3, _))) {
                return Err(self.expected("the name of a vector, to receive the normal"));
            }
            let place = self.place.clone();
            self.skip();
            self.store(&place, Numeric::from(normal).into(), self.span)?;
        }
        Ok(point)
    }

    fn object_name(&mut self) -> Result<Shared<kinora_scene::Object>> {
        let object =
            self.identifier(|value| if let Value::Object(object) = value { Some(object.clone()) } else { None })?;
        object.ok_or_else(|| self.expected("the name of an object"))
    }

    fn array_name(&mut self) -> Result<std::sync::Arc<Array>> {
        let array =
            self.identifier(|value| if let Value::Array(array) = value { Some(array.clone()) } else { None })?;
        array.ok_or_else(|| self.expected("the name of an array"))
    }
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
