//! Rigs and their poses, and what follows them.

mod files;
mod joints;
mod posing;
mod skin;
mod walk;

pub use posing::rig;
pub use skin::skin;

use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::output::recording::Outcome;
use crate::source::Span;
use crate::values::{BlockValue, Value};
use crate::vm::{Vm, record};
use kinora_base::{DAffine3, DVec3, Shared};
use kinora_motion::rig::{Pose, Rig};

fn value(pose: impl Into<Shared<Pose>>) -> Value {
    Value::Block(BlockValue::Rig(pose.into()))
}

/// Reads a name, a `rig` or an `inbetween`.
pub fn pose(vm: &mut Vm) -> Result<Shared<Pose>> {
    let span = vm.next_span()?;
    match vm.any_value()? {
        Value::Block(BlockValue::Rig(pose)) => Ok(pose),
        other => Err(vm.error(span, format_args!("expected a rig, found {}", other.kind()))),
    }
}

/// Reads a joint's name or number, and returns its number.
fn joint(vm: &mut Vm, rig: &Rig) -> Result<usize> {
    let span = vm.then()?.next_span()?;
    if vm.at_number()? {
        let (number, count) = (vm.float()?, rig.joints().len());
        if !(0.0..count as f64).contains(&number) {
            return Err(vm.error(span, format_args!("joint {number}, but the joints are numbered 0 to {}", count - 1)));
        }
        return Ok(number as usize);
    }
    let name = vm.string()?;
    let names = rig.joints().iter().map(|joint| &*joint.name);
    rig.find(&name).ok_or_else(|| joints::unknown(vm, span, &name, names))
}

/// Reads `{ "a", "b", .. }`.
fn joint_list(vm: &mut Vm, rig: &Rig) -> Result<Vec<usize>> {
    vm.braced(|vm| {
        let mut joints = vec![joint(vm, rig)?];
        while vm.then()?.at_string()? {
            joints.push(joint(vm, rig)?);
        }
        Ok(joints)
    })
}

fn finite_vector(vm: &mut Vm) -> Result<DVec3> {
    let (span, vector) = (vm.then()?.next_span()?, vm.vector()?);
    finite(vm, span, vector)
}

fn finite_float(vm: &mut Vm) -> Result<f64> {
    let (span, float) = (vm.then()?.next_span()?, vm.float()?);
    Ok(finite(vm, span, DVec3::splat(float))?.x)
}

fn finite(vm: &Vm, span: Span, vector: DVec3) -> Result<DVec3> {
    if vector.is_finite() { Ok(vector) } else { Err(vm.error(span, "this number is infinite or undefined")) }
}

fn of_joint<T>(vm: &mut Vm, measure: fn(&Pose, usize) -> T) -> Result<T> {
    let pose = pose(vm)?;
    Ok(measure(&pose, joint(vm, pose.rig())?))
}

pub fn joint_position(vm: &mut Vm, _: Span) -> Result<Numeric> {
    of_joint(vm, Pose::position).map(Numeric::from)
}

pub fn joint_direction(vm: &mut Vm, _: Span) -> Result<Numeric> {
    of_joint(vm, Pose::direction).map(Numeric::from)
}

pub fn joint_angle(vm: &mut Vm, _: Span) -> Result<Numeric> {
    of_joint(vm, Pose::angle).map(Numeric::float)
}

pub fn joint_count(vm: &mut Vm, _: Span) -> Result<Numeric> {
    Ok(Numeric::float(pose(vm)?.rig().joints().len() as f64))
}

pub fn joint_index(vm: &mut Vm, _: Span) -> Result<Numeric> {
    of_joint(vm, |_, joint| Numeric::float(joint as f64))
}

/// A root counts as its own parent, so that a loop over the bones needs no test for it.
pub fn joint_parent(vm: &mut Vm, _: Span) -> Result<Numeric> {
    of_joint(vm, |pose, joint| Numeric::float(pose.rig().joints()[joint].parent.unwrap_or(joint) as f64))
}

/// Reads `follow Pose, "joint"`, if that comes next.
#[inline]
pub fn follow(vm: &mut Vm) -> Result<Option<DAffine3>> {
    if vm.free_word()? != Some("follow") {
        return Ok(None);
    }
    let begun = record::begin_construct(vm);
    let matrix = of_joint(vm.past(), Pose::matrix)?;
    record::end_construct(vm, begun, |_| Outcome::Transform(matrix))?;
    Ok(Some(matrix))
}

/// Reads the rest of an `inbetween` of poses.
pub fn inbetween(vm: &mut Vm, first: &Pose) -> Result<Value> {
    let (span, second) = (vm.next_span()?, pose(vm)?);
    let between = first.inbetween(&second, finite_float(vm)?);
    between.map(value).ok_or_else(|| vm.error(span, "this is a pose of another rig than the first"))
}
