//! The `rig` block: what it starts from, and the turns, movements and goals that pose it.

use super::{finite, finite_float, finite_vector, joint, joints, walk};
use crate::diagnostic::{Diagnostic, Result};
use crate::grammar::{blocks, words};
use crate::output::Posed;
use crate::source::token::Span;
use crate::values::Value;
use crate::vm::{Parser, load};
use kinora_base::{DVec3, Shared};
use kinora_motion::rig::{Capture, Freedom, Goal, Placement, Pole, Pose, Posing, Rig};

pub fn rig(p: &mut Parser, span: Span) -> Result<Value> {
    let mut pose = start(p)?;
    let (rig, mut goals, mut planted) = (pose.rig().clone(), Vec::new(), Vec::new());
    loop {
        let (word, span) = (p.word()?, p.span());
        match &*word {
            "turn" | "slide" => settings(p, &rig, &mut pose.posing())?,
            "reach" => {
                let goal = Goal::at(joint(p.past(), &rig)?, finite_vector(p)?);
                goals.push(with_options(p, &rig, goal)?);
            }
            "aim" => {
                let joint = joint(p.past(), &rig)?;
                let direction =
                    finite_vector(p)?.try_normalize().ok_or_else(|| p.error(span, "this aim has no direction"))?;
                goals.push(with_options(p, &rig, Goal::along(joint, rig.bone(joint), direction))?);
            }
            "pin" => {
                let joint = joint(p.past(), &rig)?;
                goals.push(with_options(p, &rig, Goal::at(joint, pose.position(joint)))?);
            }
            "walk" => {
                for footing in p.past().braced(|p| walk::read(p, span, &mut pose))? {
                    planted.extend(footing.is_planted.then_some((span, footing.goals[0])));
                    goals.extend(footing.goals);
                }
            }
            "joint" => return Err(p.error(span, "joints come first, in a rig that starts from no other")),
            "" => break,
            _ => place(p, span, &mut pose)?,
        }
    }
    if goals.len() > Goal::MOST {
        return Err(p.error(span, format_args!("this pose has {} goals, and the limit is {}", goals.len(), Goal::MOST)));
    }
    pose.reach(&goals);
    for (span, foot) in planted {
        if pose.position(foot.joint).distance(foot.target)
            > 1e-6 * pose.position(foot.from.unwrap_or(0)).distance(foot.target)
        {
            let name = &rig.joints()[foot.joint].name;
            p.warn(
                span,
                format_args!(
                    "\"{name}\" cannot reach its foothold, so it slides: shorten the stride or widen the limits"
                ),
            );
        }
    }
    let (origin, pose) = (p.origin(span), Shared::new(pose));
    p.frame.note_pose(Posed { origin, pose: pose.clone(), goals: goals.into() });
    Ok(super::value(pose))
}

/// For a word that is none of a block's own.
pub fn stray(p: &Parser, words: &str) -> Box<Diagnostic> {
    p.error(p.span(), format_args!("expected {words}, found `{}`", p.job.spelling(p.span())))
}

fn start(p: &mut Parser) -> Result<Pose> {
    let names_a_rig = matches!(p.peek_value()?, Some(Value::Block(_)));
    if !names_a_rig && &*p.word()? == "joint" {
        Ok(Pose::rest(joints::read(p)?.into()))
    } else if p.at_string()? {
        captured(p)
    } else if p.peek_value()?.is_some() || words::at_value(p)? {
        Ok((*super::pose(p)?).clone())
    } else {
        Err(p.expected("`joint`, a rig or the name of a BVH file"))
    }
}

/// `"file.bvh" [time SECONDS [loop]]`.
fn captured(p: &mut Parser) -> Result<Pose> {
    let file = p.file_name()?;
    let capture = load::asset(p, &file, &["bvh"], &0_u8, |bytes| {
        Capture::read(&encoding_rs::UTF_8.decode(bytes).0).map(Shared::new).map_err(|error| error.to_string())
    })?;
    if &*p.word()? != "time" {
        return Ok(Pose::rest(capture.rig().clone()));
    }
    let mut seconds = finite_float(p.past())?;
    if &*p.word()? == "loop" {
        p.skip();
        seconds = seconds.rem_euclid(capture.seconds());
    }
    Ok(capture.pose(seconds))
}

/// A vector, or a float that is taken along the joint's axis.
fn amount(p: &mut Parser, axis: Option<DVec3>) -> Result<DVec3> {
    let (span, number) = (p.then()?.next_span()?, p.numeric()?);
    let [x, y, z, ..] = number.parts;
    match (number.size, axis) {
        (1, Some(axis)) => finite(p, span, axis.normalize() * x),
        (1, None) if x == 0.0 => Ok(DVec3::ZERO),
        (3, _) => finite(p, span, DVec3::new(x, y, z)),
        (_, Some(_)) => Err(p.error(span, "expected a float")),
        _ => Err(p.error(span, "this joint has no axis of its own, so it needs a vector, such as `30 * x`")),
    }
}

/// A run of `turn` and `slide`.
fn settings(p: &mut Parser, rig: &Rig, posing: &mut Posing) -> Result<()> {
    loop {
        match &*p.word()? {
            "turn" => turn(p.past(), rig, posing)?,
            "slide" => slide(p.past(), rig, posing)?,
            _ => return Ok(()),
        }
    }
}

fn turn(p: &mut Parser, rig: &Rig, posing: &mut Posing) -> Result<()> {
    let (span, joint) = (p.next_span()?, joint(p, rig)?);
    let degrees = match rig.joints()[joint].freedom {
        Freedom::Hinge { axis, .. } => amount(p, Some(axis))?,
        Freedom::Ball { .. } | Freedom::Free => amount(p, None)?,
        Freedom::Slide { .. } | Freedom::Fixed => {
            return Err(p.error(span, "this joint is of a kind that does not turn"));
        }
    };
    posing.turn(joint, degrees);
    Ok(())
}

fn slide(p: &mut Parser, rig: &Rig, posing: &mut Posing) -> Result<()> {
    let (span, joint) = (p.next_span()?, joint(p, rig)?);
    let shift = match rig.joints()[joint].freedom {
        Freedom::Slide { axis, .. } => amount(p, Some(axis))?,
        Freedom::Free => amount(p, None)?,
        _ => return Err(p.error(span, "only a `slide` or `free` joint can slide")),
    };
    posing.shift(joint, shift);
    Ok(())
}

fn place(p: &mut Parser, span: Span, pose: &mut Pose) -> Result<()> {
    let movement = match p.peek_keyword()? {
        Some(keyword) => blocks::movement(p, keyword)?.map(|movement| movement.matrix),
        None => super::follow(p)?,
    };
    let matrix =
        movement.ok_or_else(|| stray(p, &format!("a transform, {}", kinora_syntax::schema::RIG.list_words())))?;
    pose.placement = Placement::of(&(matrix * pose.placement.matrix()))
        .ok_or_else(|| p.error(span, "a rig can be moved, turned and scaled evenly, but not stretched or mirrored"))?;
    Ok(())
}

/// Reads any `from "joint"` and `pole "joint", point`.
fn with_options(p: &mut Parser, rig: &Rig, mut goal: Goal) -> Result<Goal> {
    let name = |joint: usize| &rig.joints()[joint].name;
    loop {
        let (word, span) = (p.word()?, p.span());
        match &*word {
            "from" => goal.from = Some(joint(p.past(), rig)?),
            "pole" => goal.pole = Some(Pole { joint: joint(p.past(), rig)?, point: finite_vector(p)? }),
            _ => return Ok(goal),
        }
        let lineage: Vec<_> = rig.lineage(goal.joint).collect();
        let top = goal.from.unwrap_or(lineage[lineage.len() - 1]);
        let Some(height) = lineage.iter().position(|&joint| joint == top) else {
            return Err(p.error(span, format_args!("\"{}\" is not above \"{}\"", name(top), name(goal.joint))));
        };
        if let Some(pole) = goal.pole.filter(|pole| !lineage[..height].iter().skip(1).any(|&joint| joint == pole.joint))
        {
            let [pole, top, end] = [pole.joint, top, goal.joint].map(name);
            return Err(
                p.error(span, format_args!("the pole's joint \"{pole}\" is not between \"{top}\" and \"{end}\""))
            );
        }
    }
}
