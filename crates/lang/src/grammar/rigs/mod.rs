//! Rigs and their poses, and what follows them.

mod joints;
mod posing;
mod skin;
mod walk;

pub use posing::rig;
pub use skin::skin;

use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::output::recording::Outcome;
use crate::source::token::Span;
use crate::values::Value;
use crate::values::block::BlockValue;
use crate::vm::{Parser, record};
use kinora_base::{DAffine3, DVec3, Shared};
use kinora_motion::rig::{Pose, Rig};

fn value(pose: impl Into<Shared<Pose>>) -> Value {
    Value::Block(BlockValue::Rig(pose.into()))
}

/// A name, a `rig` or an `inbetween`.
fn pose(p: &mut Parser) -> Result<Shared<Pose>> {
    let span = p.next_span()?;
    match p.any_value()? {
        Value::Block(BlockValue::Rig(pose)) => Ok(pose),
        other => Err(p.error(span, format_args!("expected a rig, found {}", other.kind()))),
    }
}

/// A joint's name, as its number.
fn joint(p: &mut Parser, rig: &Rig) -> Result<usize> {
    let (span, name) = (p.then()?.next_span()?, p.string()?);
    let names = rig.joints().iter().map(|joint| &*joint.name);
    rig.find(&name).ok_or_else(|| joints::unknown(p, span, &name, names))
}

/// `{ "a", "b", .. }`.
fn joint_list(p: &mut Parser, rig: &Rig) -> Result<Vec<usize>> {
    p.braced(|p| {
        let mut joints = vec![joint(p, rig)?];
        while p.then()?.at_string()? {
            joints.push(joint(p, rig)?);
        }
        Ok(joints)
    })
}

fn finite_vector(p: &mut Parser) -> Result<DVec3> {
    let (span, vector) = (p.then()?.next_span()?, p.vector()?);
    finite(p, span, vector)
}

fn finite_float(p: &mut Parser) -> Result<f64> {
    let (span, float) = (p.then()?.next_span()?, p.float()?);
    Ok(finite(p, span, DVec3::splat(float))?.x)
}

fn finite(p: &Parser, span: Span, vector: DVec3) -> Result<DVec3> {
    if vector.is_finite() { Ok(vector) } else { Err(p.error(span, "this number is infinite or undefined")) }
}

fn of_joint<T>(p: &mut Parser, measure: fn(&Pose, usize) -> T) -> Result<T> {
    let pose = pose(p)?;
    Ok(measure(&pose, joint(p, pose.rig())?))
}

pub fn joint_position(p: &mut Parser, _: Span) -> Result<Numeric> {
    of_joint(p, Pose::position).map(Numeric::from)
}

pub fn joint_direction(p: &mut Parser, _: Span) -> Result<Numeric> {
    of_joint(p, Pose::direction).map(Numeric::from)
}

pub fn joint_angle(p: &mut Parser, _: Span) -> Result<Numeric> {
    of_joint(p, Pose::angle).map(Numeric::float)
}

/// `follow Pose, "joint"`, if that comes next.
#[inline]
pub fn follow(p: &mut Parser) -> Result<Option<DAffine3>> {
    if p.free_word()? != Some("follow") {
        return Ok(None);
    }
    let begun = record::begin_construct(p);
    let matrix = of_joint(p.past(), Pose::matrix)?;
    record::end_construct(p, begun, |_| Outcome::Transform(matrix))?;
    Ok(Some(matrix))
}

/// The rest of an `inbetween` of poses.
pub fn inbetween(p: &mut Parser, first: &Pose) -> Result<Value> {
    let (span, second) = (p.next_span()?, pose(p)?);
    let between = first.inbetween(&second, finite_float(p)?);
    between.map(value).ok_or_else(|| p.error(span, "this is a pose of another rig than the first"))
}
