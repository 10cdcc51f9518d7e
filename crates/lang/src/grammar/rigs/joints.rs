//! The `joint` blocks that make a rig.

use super::posing;
use crate::diagnostic::{Diagnostic, Result, spelling};
use crate::source::token::Span;
use crate::vm::Parser;
use kinora_motion::rig::{Freedom, Joint, Rig};
use std::collections::HashMap;
use std::sync::Arc;

/// A joint whose parent may be yet to come.
struct Written {
    joint: Joint,
    span: Span,
    parent: Option<(Span, Arc<str>)>,
}

/// The cursor is on the first `joint`.
pub fn read(p: &mut Parser) -> Result<Rig> {
    let mut written = Vec::new();
    while &*p.word()? == "joint" && written.len() <= Rig::MOST_JOINTS {
        written.push(joint(p.past())?);
    }
    let names = || written.iter().map(|written| &*written.joint.name);
    let numbers: HashMap<_, _> = names().zip(0..written.len()).rev().collect();
    let mut joints = Vec::new();
    for Written { joint, parent, .. } in &written {
        let find = |(span, name): &(Span, Arc<str>)| {
            numbers.get(&**name).copied().ok_or_else(|| unknown(p, *span, name, names()))
        };
        // With too many joints the rest have not been read, and it is their number that is wrong.
        let parent = parent.as_ref().filter(|_| written.len() <= Rig::MOST_JOINTS).map(find).transpose()?;
        joints.push(Joint { parent, ..joint.clone() });
    }
    Rig::new(joints).map_err(|error| p.error(written[error.joint].span, &error))
}

fn joint(p: &mut Parser) -> Result<Written> {
    let (span, name) = (p.next_span()?, p.string()?.to_string());
    p.braced(|p| {
        let (rest, mut parent, mut freedom) = (p.vector()?, None, Freedom::BALL);
        loop {
            let (word, span) = (p.word()?, p.span());
            let (swing, twist) = match freedom {
                Freedom::Ball { swing, twist } => (swing, twist),
                _ => (f64::INFINITY, Freedom::UNLIMITED),
            };
            match &*word {
                "parent" => parent = Some((p.past().next_span()?, p.string()?)),
                "hinge" => {
                    freedom = Freedom::Hinge { axis: p.past().vector()?, limits: limits(p)?.map(f64::to_radians) }
                }
                "slide" => freedom = Freedom::Slide { axis: p.past().vector()?, limits: limits(p)? },
                "swing" => freedom = Freedom::Ball { swing: p.past().float()?.to_radians(), twist },
                "twist" => {
                    let twist = [p.past().float()?, p.then()?.float()?].map(f64::to_radians);
                    freedom = Freedom::Ball { swing, twist };
                }
                "ball" | "free" | "fixed" => {
                    p.skip();
                    freedom = match &*word {
                        "ball" => Freedom::Ball { swing, twist },
                        "free" => Freedom::Free,
                        _ => Freedom::Fixed,
                    };
                }
                "" => return Ok((rest, parent, freedom)),
                _ => return Err(posing::stray(p, &kinora_syntax::schema::JOINT.list_words())),
            }
            freedom.check().map_err(|problem| p.error(span, format_args!("the joint \"{name}\" {problem}")))?;
        }
    })
    .map(|(rest, parent, freedom)| Written { joint: Joint { name, rest, parent: None, freedom }, span, parent })
}

fn limits(p: &mut Parser) -> Result<[f64; 2]> {
    Ok(if p.then()?.at_number()? { [p.float()?, p.then()?.float()?] } else { Freedom::UNLIMITED })
}

pub fn unknown<'a>(p: &Parser, span: Span, name: &str, names: impl Iterator<Item = &'a str>) -> Box<Diagnostic> {
    const MOST_SHOWN: usize = 12;
    let mut names: Vec<_> = names.collect();
    names.sort_by_cached_key(|other| spelling::distance(name, other));
    let shown: Vec<_> = names.iter().take(MOST_SHOWN).map(|name| format!("\"{name}\"")).collect();
    let more = if names.len() > MOST_SHOWN { " and more" } else { "" };
    p.error(span, format_args!("the rig has no joint \"{name}\""))
        .with_help(format_args!("the nearest names are {}{more}", shown.join(", ")))
}
