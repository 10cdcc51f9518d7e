//! `bspline` blocks, blends of them, and the functions that ask about them.

mod colours;
mod definition;
mod look;
mod steps;

pub use colours::{own_texture, paint};

use super::{blocks, function, words};
use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::source::{Keyword as K, Span};
use crate::values::Value;
use crate::vm::Vm;
use kinora_base::{DAffine3, DVec2, Shared};
use kinora_scene::{Body, Object};
use kinora_shape::Primitive;
use kinora_shape::bspline::{BSpline, Field, Look};
use kinora_surface::{Net, SurfaceError};

type SurfaceResult<T> = std::result::Result<T, SurfaceError>;

/// A surface that is being worked on.
struct Surface {
    net: Net,
    look: Look,
    /// The object that it started from, whose texture and flags it keeps.
    source: Option<Shared<Object>>,
}

/// Points a fault in the numbers at the word that gave them.
fn at<T>(vm: &Vm, span: Span, result: SurfaceResult<T>) -> Result<T> {
    result.map_err(|fault| vm.error(span, fault))
}

/// A declared or literal surface.
struct SurfaceOperand(Shared<Object>);

impl SurfaceOperand {
    fn of(value: &Value) -> Option<Self> {
        let Value::Object(object) = value else { return None };
        object.as_bspline().map(|_| Self(object.clone()))
    }

    fn read(vm: &mut Vm) -> Result<Self> {
        let (span, value) = (vm.next_span()?, vm.any_value()?);
        let kind = if matches!(value, Value::Object(_)) { "another kind of object" } else { value.kind() };
        Self::of(&value).ok_or_else(|| vm.error(span, format_args!("expected a B-spline surface, but this is {kind}")))
    }

    fn spline(&self) -> &BSpline {
        self.0.as_bspline().expect("checked when it was read")
    }

    fn placement(&self) -> DAffine3 {
        self.0.placement.as_deref().copied().unwrap_or_default()
    }

    /// Returns the surface with its transforms worked into its control points.
    fn surface(self, vm: &Vm, span: Span) -> Result<Surface> {
        let (placement, mut look) = (self.placement(), self.spline().look().clone());
        look.transform(&placement);
        let net = at(vm, span, self.spline().net().moved(|_, point| placement.transform_point3(point)))?;
        Ok(Surface { net, look, source: Some(self.0) })
    }

    fn parameters(&self, vm: &mut Vm) -> Result<DVec2> {
        let mut parameters = DVec2::ZERO;
        for (index, axis) in self.spline().net().axes().iter().enumerate() {
            let (span, value) = (vm.then()?.next_span()?, vm.float()?);
            parameters[index] = at(vm, span, axis.checked(value))?;
        }
        Ok(parameters)
    }
}

impl Surface {
    fn into_object(self, vm: &mut Vm, span: Span) -> Result<Object> {
        let pigment = colours::pigment(&self.net);
        let primitive = Primitive::bspline(self.net, self.look).map_err(|fault| vm.error(span, fault))?;
        let mut object = Object::new(Body::Primitive(primitive));
        if let Some(source) = self.source {
            blocks::copy_modifiers(&source, &mut object);
        }
        if let Some(pigment) = pigment {
            colours::paint(
                object.texture.get_or_insert_with(|| vm.frame.defaults().texture.clone().into()).edit(),
                pigment,
            );
        }
        Ok(object)
    }
}

pub fn bspline(vm: &mut Vm, span: Span) -> Result<Object> {
    let starts_from_another = !definition::starts_item(&vm.word()?)
        && (vm.peek_value()?.is_some() || words::at_value(vm)? || vm.peek_keyword()? == Some(K::Object));
    let mut surface = match starts_from_another {
        true => SurfaceOperand::read(vm)?.surface(vm, span)?,
        false => Surface { net: definition::read(vm, span)?, look: Look::Solid, source: None },
    };
    while steps::step(vm, &mut surface)? {}
    surface.into_object(vm, span)
}

/// Reads what follows A in `inbetween { A, B, T }`, if A is a surface.
pub fn inbetween(vm: &mut Vm, first: &Value) -> Result<Option<Value>> {
    let (Some(first), span) = (SurfaceOperand::of(first), vm.next_span()?) else { return Ok(None) };
    let (mut surface, other) = (first.surface(vm, span)?, SurfaceOperand::read(vm)?.surface(vm, span)?);
    let [from, to] = at(vm, span, surface.net.compatible(&other.net))?;
    let span = vm.then()?.next_span()?;
    let shares = match vm.peek_keyword()? {
        Some(K::Function | K::UvMapping) => at_control_points(&field(vm)?, &to),
        _ => vec![vm.float()?; to.points().len()],
    };
    surface.net = at(vm, span, from.blended(&to, |number| shares[number]))?;
    Ok(Some(Value::Object(surface.into_object(vm, span)?.into())))
}

/// Reads `function { }` of x, y and z, or `uv_mapping function { }` of u and v.
fn field(vm: &mut Vm) -> Result<Field> {
    let over_uv = vm.then()?.accept_keyword(K::UvMapping)?;
    Ok(Field {
        function: function::required(vm)?,
        to_function: (!over_uv).then_some(DAffine3::IDENTITY),
        noise: vm.frame.noise(),
    })
}

fn at_control_points(field: &Field, net: &Net) -> Vec<f64> {
    field.values(net.points().len(), |number| net.points()[number], |number| net.share_of(net.place(number)))
}

/// Reads entries up to the closing brace, with or without commas.
fn list<T>(vm: &mut Vm, mut read: impl FnMut(&mut Vm) -> Result<T>) -> Result<Vec<T>> {
    let mut counts = 0..;
    vm.braced_list(|vm| match counts.next() {
        Some(count) if count > 2 * kinora_surface::MAX_POINTS => at(vm, vm.span(), Err(SurfaceError::TooLarge(count))),
        _ => read(vm),
    })
}

fn whole(vm: &mut Vm) -> Result<usize> {
    let (span, number) = (vm.next_span()?, vm.int()?);
    usize::try_from(number).map_err(|_| vm.error(span, format_args!("this is {number}, but it cannot be negative")))
}

/// Reads a number for u and one for v, or one for both.
fn pair(vm: &mut Vm) -> Result<[usize; 2]> {
    let first = whole(vm)?;
    Ok([first, if vm.comma()? && vm.at_number()? { whole(vm)? } else { first }])
}

/// Reads the number of a control point, from its column and row.
fn control(vm: &mut Vm, net: &Net) -> Result<usize> {
    let mut place = [0; 2];
    for (index, axis) in place.iter_mut().zip(net.axes()) {
        let (span, last) = (vm.then()?.next_span()?, axis.count() - 1);
        *index = whole(vm)?;
        if *index > last {
            let direction = axis.direction();
            return Err(vm.error(
                span,
                format_args!("there is no control point {index} in {direction}: they run from 0 to {last}"),
            ));
        }
    }
    Ok(place[0] + place[1] * net.size()[0])
}

pub fn surface_point(vm: &mut Vm, _: Span) -> Result<Numeric> {
    let given = SurfaceOperand::read(vm)?;
    Ok(given.placement().transform_point3(given.spline().net().point(given.parameters(vm)?)).into())
}

pub fn surface_normal(vm: &mut Vm, _: Span) -> Result<Numeric> {
    let given = SurfaceOperand::read(vm)?;
    let normal = given.spline().net().normal(given.parameters(vm)?) * given.spline().enclosure().side;
    Ok(kinora_base::Transform::new(given.placement()).normal_to_outer(normal).normalize_or_zero().into())
}

pub fn control_point(vm: &mut Vm, _: Span) -> Result<Numeric> {
    let given = SurfaceOperand::read(vm)?;
    let net = given.spline().net();
    Ok(given.placement().transform_point3(net.points()[control(vm, net)?]).into())
}

pub fn surface_size(vm: &mut Vm, _: Span) -> Result<Numeric> {
    Ok(Numeric::new(&SurfaceOperand::read(vm)?.spline().net().size().map(|count| count as f64)))
}
