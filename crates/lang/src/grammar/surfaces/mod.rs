//! `bspline` blocks, blends of them, and the functions that ask about them.

mod colours;
mod definition;
mod look;
mod steps;

pub use colours::own_texture;
pub use colours::paint;

use super::{function, words};
use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::source::token::{Span, Token};
use crate::values::Value;
use crate::vm::Parser;
use kinora_base::{DAffine3, DVec2, Shared};
use kinora_scene::{Body, Object};
use kinora_shape::Primitive;
use kinora_shape::bspline::{BSpline, Field, Look};
use kinora_surface::{Net, SurfaceError};
use kinora_syntax::keyword::Keyword as K;

type Made<T> = std::result::Result<T, SurfaceError>;

/// A surface that is being worked on.
struct Surface {
    net: Net,
    look: Look,
    /// The object that it started from, whose texture and flags it keeps.
    source: Option<Shared<Object>>,
}

/// Points a fault in the numbers at the word that gave them.
fn at<T>(p: &Parser, span: Span, result: Made<T>) -> Result<T> {
    result.map_err(|fault| p.error(span, fault))
}

/// A declared or literal surface.
struct Given(Shared<Object>);

impl Given {
    fn of(value: &Value) -> Option<Self> {
        let Value::Object(object) = value else { return None };
        object.as_bspline().map(|_| Self(object.clone()))
    }

    fn read(p: &mut Parser) -> Result<Self> {
        let (span, value) = (p.next_span()?, p.any_value()?);
        let kind = if matches!(value, Value::Object(_)) { "another kind of object" } else { value.kind() };
        Self::of(&value).ok_or_else(|| p.error(span, format_args!("expected a B-spline surface, but this is {kind}")))
    }

    fn spline(&self) -> &BSpline {
        self.0.as_bspline().expect("checked when it was read")
    }

    fn placement(&self) -> DAffine3 {
        self.0.placement.as_deref().copied().unwrap_or_default()
    }

    /// With its transforms worked into its control points.
    fn surface(self, p: &Parser, span: Span) -> Result<Surface> {
        let (placement, mut look) = (self.placement(), self.spline().look().clone());
        look.transform(&placement);
        let net = at(p, span, self.spline().net().moved(|_, point| placement.transform_point3(point)))?;
        Ok(Surface { net, look, source: Some(self.0) })
    }

    fn parameters(&self, p: &mut Parser) -> Result<DVec2> {
        let mut parameters = DVec2::ZERO;
        for (way, axis) in self.spline().net().axes().iter().enumerate() {
            let (span, value) = (p.then()?.next_span()?, p.float()?);
            parameters[way] = at(p, span, axis.checked(value))?;
        }
        Ok(parameters)
    }
}

impl Surface {
    fn into_object(self, p: &mut Parser, span: Span) -> Result<Object> {
        let pigment = colours::pigment(&self.net);
        let primitive = Primitive::bspline(self.net, self.look).map_err(|fault| p.error(span, fault))?;
        let mut object = Object::new(Body::Primitive(primitive));
        if let Some(source) = self.source {
            (object.texture, object.flags) = (source.texture.clone(), source.flags);
            *object.extras_mut() = source.extras().clone();
        }
        if let Some(pigment) = pigment {
            colours::paint(
                object.texture.get_or_insert_with(|| p.frame.defaults().texture.clone().into()).edit(),
                pigment,
            );
        }
        Ok(object)
    }
}

pub fn bspline(p: &mut Parser, span: Span) -> Result<Object> {
    let starts_from_another = !definition::starts_item(&p.word()?)
        && (p.peek_value()?.is_some() || words::at_value(p)? || p.peek_keyword()? == Some(K::Object));
    let mut surface = match starts_from_another {
        true => Given::read(p)?.surface(p, span)?,
        false => Surface { net: definition::read(p, span)?, look: Look::Solid, source: None },
    };
    while steps::step(p, &mut surface)? {}
    surface.into_object(p, span)
}

/// Reads what follows A in `inbetween { A, B, T }`, if A is a surface.
pub fn inbetween(p: &mut Parser, first: &Value) -> Result<Option<Value>> {
    let (Some(first), span) = (Given::of(first), p.next_span()?) else { return Ok(None) };
    let (mut surface, other) = (first.surface(p, span)?, Given::read(p)?.surface(p, span)?);
    let [from, to] = at(p, span, surface.net.compatible(&other.net))?;
    let span = p.then()?.next_span()?;
    let shares = match p.peek_keyword()? {
        Some(K::Function | K::UvMapping) => at_control_points(&field(p)?, &to),
        _ => vec![p.float()?; to.points().len()],
    };
    surface.net = at(p, span, from.blended(&to, |number| shares[number]))?;
    Ok(Some(Value::Object(surface.into_object(p, span)?.into())))
}

/// `function { }` of x, y and z, or `uv_mapping function { }` of u and v.
fn field(p: &mut Parser) -> Result<Field> {
    let over_uv = p.then()?.accept_keyword(K::UvMapping)?;
    p.expect_keyword(K::Function)?;
    Ok(Field {
        function: function::of_point(p)?,
        to_function: (!over_uv).then_some(DAffine3::IDENTITY),
        noise: p.frame.noise(),
    })
}

fn at_control_points(field: &Field, net: &Net) -> Vec<f64> {
    field.values(net.points().len(), |number| net.points()[number], |number| net.share_of(net.place(number)))
}

/// Entries up to the closing brace, with or without commas.
fn list<T>(p: &mut Parser, mut read: impl FnMut(&mut Parser) -> Result<T>) -> Result<Vec<T>> {
    p.braced(|p| {
        let mut entries = Vec::new();
        while p.then()?.peek()? != Token::CloseBrace {
            if entries.len() > 2 * kinora_surface::MAX_POINTS {
                return at(p, p.span(), Err(SurfaceError::TooLarge(entries.len())));
            }
            entries.push(read(p)?);
        }
        Ok(entries)
    })
}

fn whole(p: &mut Parser) -> Result<usize> {
    let (span, number) = (p.next_span()?, p.int()?);
    usize::try_from(number).map_err(|_| p.error(span, format_args!("this is {number}, but it cannot be negative")))
}

/// A number for u and one for v, or one for both.
fn pair(p: &mut Parser) -> Result<[usize; 2]> {
    let first = whole(p)?;
    Ok([first, if p.comma()? && p.at_number()? { whole(p)? } else { first }])
}

/// The number of a control point, from its column and row.
fn control(p: &mut Parser, net: &Net) -> Result<usize> {
    let mut place = [0; 2];
    for (index, axis) in place.iter_mut().zip(net.axes()) {
        let (span, last) = (p.then()?.next_span()?, axis.count() - 1);
        *index = whole(p)?;
        if *index > last {
            let way = axis.direction();
            return Err(
                p.error(span, format_args!("there is no control point {index} in {way}: they run from 0 to {last}"))
            );
        }
    }
    Ok(place[0] + place[1] * net.size()[0])
}

pub fn surface_point(p: &mut Parser, _: Span) -> Result<Numeric> {
    let given = Given::read(p)?;
    Ok(given.placement().transform_point3(given.spline().net().point(given.parameters(p)?)).into())
}

pub fn surface_normal(p: &mut Parser, _: Span) -> Result<Numeric> {
    let given = Given::read(p)?;
    let normal = given.spline().net().normal(given.parameters(p)?) * given.spline().enclosure().side;
    Ok(kinora_base::Transform::new(given.placement()).normal_to_outer(normal).normalize_or_zero().into())
}

pub fn control_point(p: &mut Parser, _: Span) -> Result<Numeric> {
    let given = Given::read(p)?;
    let net = given.spline().net();
    Ok(given.placement().transform_point3(net.points()[control(p, net)?]).into())
}

pub fn surface_size(p: &mut Parser, _: Span) -> Result<Numeric> {
    Ok(Numeric::new(&Given::read(p)?.spline().net().size().map(|count| count as f64)))
}
