//! The built-in constants, variables and functions that give numbers.

use super::Parser;
use super::expression::Reach;
use crate::diagnostic::Result;
use crate::format::leading_number;
use crate::keyword::Keyword::{self, *};
use crate::memory::Slot;
use crate::numeric::{Numeric, is_true};
use crate::token::{Span, Symbol, Token};
use crate::value::Value;
use kinora_base::{DVec3, Shared, Vec3s, axis_rotation, math, rotation};
use kinora_field::Inside as _;
use std::time::SystemTime;

/// Seconds from 1970 to 2000, where `now` and `datetime` count from.
pub(super) const MILLENNIUM: f64 = 946_684_800.0;
pub(super) const SECONDS_A_DAY: f64 = 86_400.0;

#[inline(always)]
#[rustfmt::skip]
pub(super) fn is_numeric(keyword: Keyword) -> bool {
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

/// C's conversion to `int` on x86, which scenes rely on to truncate.
fn truncated(value: f64) -> i32 {
    if value.abs() < 2_147_483_648.0 { value as i32 } else { i32::MIN }
}

impl Parser {
    /// The cursor is on `keyword`.
    #[inline]
    pub(super) fn builtin(&mut self, keyword: Keyword, value: &mut Numeric) -> Result<()> {
        let span = self.span;
        self.skip();
        *value = match keyword {
            X => DVec3::X.into(),
            Y => DVec3::Y.into(),
            Z => DVec3::Z.into(),
            T => Numeric::new(&[0.0, 0.0, 0.0, 1.0]),
            U => Numeric::new(&[1.0, 0.0]),
            V => Numeric::new(&[0.0, 1.0]),
            Pi => Numeric::float(std::f64::consts::PI),
            True | Yes | On => Numeric::float(1.0),
            False | No | Off => Numeric::ZERO,
            Version => Numeric::float(f64::from(self.version()) / 100.0),
            Now => Numeric::float(self.now()),
            Clock => self.frame_variable(Symbol::CLOCK),
            ClockDelta => self.frame_variable(Symbol::CLOCK_DELTA),
            ClockOn => self.frame_variable(Symbol::CLOCK_ON),
            FrameNumber => self.frame_variable(Symbol::FRAME_NUMBER),
            InitialClock => self.frame_variable(Symbol::INITIAL_CLOCK),
            FinalClock => self.frame_variable(Symbol::FINAL_CLOCK),
            InitialFrame => self.frame_variable(Symbol::INITIAL_FRAME),
            FinalFrame => self.frame_variable(Symbol::FINAL_FRAME),
            _ => {
                self.expect(Token::OpenParen)?;
                self.nested(|p| p.function(keyword, span, value))?;
                return self.expect(Token::CloseParen);
            }
        };
        Ok(())
    }

    pub(super) fn frame_variable(&mut self, symbol: Symbol) -> Numeric {
        self.read_clock |= matches!(symbol, Symbol::CLOCK | Symbol::FRAME_NUMBER);
        self.clock_reads += u64::from(symbol == Symbol::CLOCK);
        self.memory.read(Slot::global(symbol)).numeric().unwrap_or(Numeric::ZERO)
    }

    fn now(&mut self) -> f64 {
        self.read_clock = true;
        self.reuse.spoil();
        (SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64() - MILLENNIUM) / SECONDS_A_DAY
    }

    /// An argument, and the comma after it if there is one.
    #[inline(always)]
    pub(super) fn then_comma<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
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
            Atan2 | Div | Mod | Pow => {
                let (a, b) = (self.then_comma(Self::float)?, self.float()?);
                self.of_two_floats(name, span, a, b)?
            }
            Min => self.folded(f64::min)?,
            Max => self.folded(f64::max)?,
            BitwiseAnd => f64::from(truncated(self.folded(|a, b| (truncated(a) & truncated(b)).into())?)),
            BitwiseOr => f64::from(truncated(self.folded(|a, b| (truncated(a) | truncated(b)).into())?)),
            BitwiseXor => f64::from(truncated(self.folded(|a, b| (truncated(a) ^ truncated(b)).into())?)),
            Select => self.select()?,
            Vdot => self.then_comma(Self::vector)?.dot(self.vector()?),
            Vlength => self.vector()?.length(),
            Asc => self.string()?.chars().next().map_or(0.0, |first| u32::from(first).into()),
            Val => leading_number(&self.string()?).unwrap_or(0.0),
            Strlen => self.string()?.chars().count() as f64,
            Strcmp => super::strings::difference(&self.then_comma(Self::string)?, &self.string()?),
            FileExists => self.file_exists()?.into(),
            Defined => self.is_defined()?.into(),
            Dimensions => self.array_name()?.dimensions.max(1) as f64,
            DimensionSize => {
                let array = self.then_comma(Self::array_name)?;
                (self.float()? as usize).checked_sub(1).map_or(0, |dimension| array.size(dimension)) as f64
            }
            Inside => {
                let (object, point) = (self.then_comma(Self::object_name)?, self.vector()?);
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
            Abs => a.abs(),
            Acos => math::acos(a),
            Acosh => math::acosh(a),
            Asin => math::asin(a),
            Asinh => math::asinh(a),
            Atan => math::atan(a),
            Atanh => math::atanh(a),
            Ceil => a.ceil(),
            Cos => math::cos(a),
            Cosh => math::cosh(a),
            Degrees => a / std::f64::consts::PI * 180.0,
            Exp => math::exp(a),
            Floor => a.floor(),
            Int => truncated(a).into(),
            Ln => math::ln(a),
            Log => math::log10(a),
            Radians => a * std::f64::consts::PI / 180.0,
            Sin => math::sin(a),
            Sinh => math::sinh(a),
            Sqrt => a.sqrt(),
            Tan => math::tan(a),
            _ => math::tanh(a),
        };
        if result.is_nan() && !a.is_nan() {
            self.warn_of_non_number(span, format_args!("`{name}({a})` gives no number"));
        }
        Ok(result)
    }

    fn of_two_floats(&mut self, name: Keyword, span: Span, a: f64, b: f64) -> Result<f64> {
        let result = match name {
            Atan2 if is_true(a) || is_true(b) => math::atan2(a, b),
            Pow if b == 2.0 => a * a,
            Pow if a != 0.0 || b != 0.0 => math::pow(a, b),
            Div => truncated(a / b).into(),
            Mod => remainder(a, b),
            _ => return Err(self.error(span, format_args!("`{name}(0, 0)` has no value"))),
        };
        if result.is_nan() && !a.is_nan() && !b.is_nan() {
            self.warn_of_non_number(span, format_args!("`{name}({a}, {b})` gives no number"));
        }
        Ok(result)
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
        Ok(match test {
            ..0.0 => negative,
            0.0 => zero,
            _ => positive,
        })
    }

    #[inline]
    fn draw(&mut self, span: Span, stream: f64) -> Result<f64> {
        let slot = (stream > -1.0 && stream < 1e9).then(|| Slot::stream(stream as usize));
        let Some(Value::Float(state)) = slot.and_then(|slot| self.memory.edit(slot)) else {
            return Err(self.error(span, format_args!("`rand` needs a number that `seed` gave, not {stream}")));
        };
        *state = (*state as u32).wrapping_mul(1_812_433_253).wrapping_add(12_345).into();
        let drawn = *state / f64::from(u32::MAX);
        self.note_draw(stream as usize);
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
                let (axis, angle) = (self.normalised(axis, span), self.float()?.to_radians());
                if axis == DVec3::ZERO { point } else { axis_rotation(axis, angle) * point }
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
        let length = vector.length();
        if length == 0.0 {
            self.warn(span, "a zero-length vector has no direction, and stays <0, 0, 0>");
            return DVec3::ZERO;
        }
        vector / length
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

    fn array_name(&mut self) -> Result<std::sync::Arc<crate::container::Array>> {
        let array =
            self.identifier(|value| if let Value::Array(array) = value { Some(array.clone()) } else { None })?;
        array.ok_or_else(|| self.expected("the name of an array"))
    }
}

fn image_size(value: &Value) -> Option<[u32; 2]> {
    if let Value::Block(block) = value { block.image_size() } else { None }
}

/// C's `fmod`, with a quick way for the whole numbers that loops count with.
fn remainder(a: f64, b: f64) -> f64 {
    let (whole_a, whole_b) = (a as u32, b as u32);
    if f64::from(whole_a) == a && f64::from(whole_b) == b && whole_b != 0 { (whole_a % whole_b).into() } else { a % b }
}
