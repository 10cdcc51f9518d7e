//! The `joint` blocks that make a rig.

use super::posing;
use crate::diagnostic::{Diagnostic, Result};
use crate::grammar::models;
use crate::source::Span;
use crate::vm::Vm;
use kinora_motion::rig::{Freedom, Joint, Rig};
use std::collections::HashMap;
use std::sync::Arc;

/// A joint whose parent may be yet to come.
struct Written {
    joint: Joint,
    span: Span,
    parent: Option<(Span, Arc<str>)>,
}

/// Reads the joints of a rig. The cursor is on the first `joint`.
pub fn read(vm: &mut Vm) -> Result<Rig> {
    let mut written = Vec::new();
    while &*vm.word()? == "joint" && written.len() <= Rig::MAX_JOINTS {
        written.push(joint(vm.past())?);
    }
    let names = || written.iter().map(|written| &*written.joint.name);
    let numbers: HashMap<_, _> = names().zip(0..written.len()).rev().collect();
    let mut joints = Vec::new();
    for Written { joint, parent, .. } in &written {
        let find = |(span, name): &(Span, Arc<str>)| {
            numbers.get(&**name).copied().ok_or_else(|| unknown(vm, *span, name, names()))
        };
        // With too many joints the rest have not been read, and it is their number that is wrong.
        let parent = parent.as_ref().filter(|_| written.len() <= Rig::MAX_JOINTS).map(find).transpose()?;
        joints.push(Joint { parent, ..joint.clone() });
    }
    Rig::new(joints).map_err(|error| vm.error(written[error.joint].span, &error))
}

fn joint(vm: &mut Vm) -> Result<Written> {
    let (span, name) = (vm.next_span()?, vm.string()?.to_string());
    vm.braced(|vm| {
        let (rest, mut parent, mut freedom) = (vm.vector()?, None, Freedom::BALL);
        loop {
            let (word, span) = (vm.word()?, vm.span());
            let (swing, twist) = match freedom {
                Freedom::Ball { swing, twist } => (swing, twist),
                _ => (f64::INFINITY, Freedom::UNLIMITED),
            };
            match &*word {
                "parent" => parent = Some((vm.past().next_span()?, vm.string()?)),
                "hinge" => {
                    freedom = Freedom::Hinge { axis: vm.past().vector()?, limits: limits(vm)?.map(f64::to_radians) }
                }
                "slide" => freedom = Freedom::Slide { axis: vm.past().vector()?, limits: limits(vm)? },
                "swing" => freedom = Freedom::Ball { swing: vm.past().float()?.to_radians(), twist },
                "twist" => {
                    let twist = [vm.past().float()?, vm.then()?.float()?].map(f64::to_radians);
                    freedom = Freedom::Ball { swing, twist };
                }
                "ball" | "free" | "fixed" => {
                    vm.skip();
                    freedom = match &*word {
                        "ball" => Freedom::Ball { swing, twist },
                        "free" => Freedom::Free,
                        _ => Freedom::Fixed,
                    };
                }
                "" => return Ok((rest, parent, freedom)),
                _ => return Err(posing::stray(vm, &kinora_syntax::schema::JOINT.list_words())),
            }
            freedom.check().map_err(|problem| vm.error(span, format_args!("the joint \"{name}\" {problem}")))?;
        }
    })
    .map(|(rest, parent, freedom)| Written { joint: Joint { name, rest, parent: None, freedom }, span, parent })
}

fn limits(vm: &mut Vm) -> Result<[f64; 2]> {
    Ok(if vm.then()?.at_number()? { [vm.float()?, vm.then()?.float()?] } else { Freedom::UNLIMITED })
}

pub fn unknown<'a>(vm: &Vm, span: Span, name: &str, names: impl Iterator<Item = &'a str>) -> Box<Diagnostic> {
    models::unknown(vm, span, "the rig has no joint", name, names)
}
