//! The `rig` block: what it starts from, and the turns, movements and goals that pose it.

use super::{files, finite, finite_float, finite_vector, joint, joints, walk};
use crate::diagnostic::{Diagnostic, Result};
use crate::grammar::{blocks, models, words};
use crate::output::Posed;
use crate::source::Span;
use crate::values::Value;
use crate::vm::Vm;
use kinora_base::{DVec3, Shared};
use kinora_motion::rig::{Freedom, Goal, Placement, Pole, Pose, Posing, Rig};

/// How far a planted foot may miss its foothold without a warning, as a share of the leg's reach.
const FOOTHOLD_TOLERANCE: f64 = 1e-6;

/// A goal as it is written.
struct WrittenGoal {
    goal: Goal,
    weight: Option<f64>,
    /// Whether its points are given around the rig at rest.
    is_relative: bool,
}

impl From<Goal> for WrittenGoal {
    fn from(goal: Goal) -> Self {
        Self { goal, weight: None, is_relative: false }
    }
}

pub fn rig(vm: &mut Vm, span: Span) -> Result<Value> {
    let mut pose = start(vm)?;
    let (rig, mut goals, mut planted) = (pose.rig().clone(), Vec::new(), Vec::new());
    loop {
        let (word, span) = (vm.word()?, vm.span());
        match &*word {
            "turn" | "slide" => settings(vm, &rig, &mut pose.posing())?,
            "morph" => morph(vm.past(), &rig, &mut pose.morph_weights)?,
            "reach" => {
                let goal = Goal::at(joint(vm.past(), &rig)?, finite_vector(vm)?);
                goals.push(with_options(vm, &rig, goal)?);
            }
            "aim" => {
                let joint = joint(vm.past(), &rig)?;
                let direction =
                    finite_vector(vm)?.try_normalize().ok_or_else(|| vm.error(span, "this aim has no direction"))?;
                goals.push(with_options(vm, &rig, Goal::along(joint, rig.bone(joint), direction))?);
            }
            "pin" => {
                let joint = joint(vm.past(), &rig)?;
                goals.push(with_options(vm, &rig, Goal::at(joint, pose.position(joint)))?);
            }
            "walk" => {
                for footing in vm.past().braced(|vm| walk::read(vm, span, &mut pose))? {
                    if footing.is_planted {
                        planted.push((span, footing.goals[0]));
                    }
                    goals.extend(footing.goals.into_iter().map(WrittenGoal::from));
                }
            }
            "joint" => return Err(vm.error(span, "joints come first, in a rig that starts from no other")),
            "" => break,
            _ => place(vm, span, &mut pose)?,
        }
    }
    if goals.len() > Goal::MAX_COUNT {
        return Err(
            vm.error(span, format_args!("this pose has {} goals, and the limit is {}", goals.len(), Goal::MAX_COUNT))
        );
    }
    let (layers, plain): (Vec<_>, Vec<_>) = goals.into_iter().partition(|it| it.is_relative || it.weight.is_some());
    let mut goals = Vec::from_iter(plain.iter().map(|written| written.goal));
    pose.reach(&goals);
    for (span, foot) in planted {
        if pose.position(foot.joint).distance(foot.target)
            > FOOTHOLD_TOLERANCE * pose.position(foot.from.unwrap_or(0)).distance(foot.target)
        {
            let name = &rig.joints()[foot.joint].name;
            vm.warn(
                span,
                format_args!(
                    "\"{name}\" cannot reach its foothold, so it slides: shorten the stride or widen the limits"
                ),
            );
        }
    }
    for WrittenGoal { goal, weight, is_relative } in layers {
        let goal = if is_relative { pose.carried(goal) } else { goal };
        pose.reach_partly(goal, weight.unwrap_or(1.0));
        goals.push(goal);
    }
    let (origin, pose) = (vm.origin(span), Shared::new(pose));
    vm.frame.note_pose(Posed { origin, pose: pose.clone(), goals: goals.into() });
    Ok(super::value(pose))
}

/// Makes the error for a word that is none of a block's own.
pub fn stray(vm: &Vm, words: &str) -> Box<Diagnostic> {
    vm.error(vm.span(), format_args!("expected {words}, found `{}`", vm.job.spelling(vm.span())))
}

fn start(vm: &mut Vm) -> Result<Pose> {
    let names_a_rig = matches!(vm.peek_value()?, Some(Value::Block(_)));
    if !names_a_rig && &*vm.word()? == "joint" {
        Ok(Pose::rest(joints::read(vm)?.into()))
    } else if vm.at_string()? {
        files::pose(vm)
    } else if vm.peek_value()?.is_some() || words::at_value(vm)? {
        Ok((*super::pose(vm)?).clone())
    } else {
        Err(vm.expected("`joint`, a rig or the name of a BVH, glTF or GLB file"))
    }
}

/// Reads `"target", WEIGHT`. All the targets of that name get the weight.
fn morph(vm: &mut Vm, rig: &Rig, weights: &mut [f64]) -> Result<()> {
    let (span, name, weight) = (vm.next_span()?, vm.string()?, finite_float(vm)?);
    let names = || rig.morphs().iter().map(String::as_str);
    if !names().any(|known| *known == *name) {
        return Err(models::unknown(vm, span, "the rig has no morph target", &name, names()));
    }
    weights.iter_mut().zip(names()).filter(|(_, known)| **known == *name).for_each(|(own, _)| *own = weight);
    Ok(())
}

/// Reads a vector, or a float that is taken along the joint's axis.
fn amount(vm: &mut Vm, axis: Option<DVec3>) -> Result<DVec3> {
    let (span, number) = (vm.then()?.next_span()?, vm.numeric()?);
    let [x, y, z, ..] = number.parts;
    match (number.size, axis) {
        (1, Some(axis)) => finite(vm, span, axis.normalize() * x),
        (1, None) if x == 0.0 => Ok(DVec3::ZERO),
        (3, _) => finite(vm, span, DVec3::new(x, y, z)),
        (_, Some(_)) => Err(vm.error(span, "expected a float")),
        _ => Err(vm.error(span, "this joint has no axis of its own, so it needs a vector, such as `30 * x`")),
    }
}

/// Reads a run of `turn` and `slide`.
fn settings(vm: &mut Vm, rig: &Rig, posing: &mut Posing) -> Result<()> {
    loop {
        match &*vm.word()? {
            "turn" => turn(vm.past(), rig, posing)?,
            "slide" => slide(vm.past(), rig, posing)?,
            _ => return Ok(()),
        }
    }
}

fn turn(vm: &mut Vm, rig: &Rig, posing: &mut Posing) -> Result<()> {
    let (span, joint) = (vm.next_span()?, joint(vm, rig)?);
    let degrees = match rig.joints()[joint].freedom {
        Freedom::Hinge { axis, .. } => amount(vm, Some(axis))?,
        Freedom::Ball { .. } | Freedom::Free => amount(vm, None)?,
        Freedom::Slide { .. } | Freedom::Fixed => {
            return Err(vm.error(span, "this joint is of a kind that does not turn"));
        }
    };
    posing.turn(joint, degrees);
    Ok(())
}

fn slide(vm: &mut Vm, rig: &Rig, posing: &mut Posing) -> Result<()> {
    let (span, joint) = (vm.next_span()?, joint(vm, rig)?);
    let shift = match rig.joints()[joint].freedom {
        Freedom::Slide { axis, .. } => amount(vm, Some(axis))?,
        Freedom::Free => amount(vm, None)?,
        _ => return Err(vm.error(span, "only a `slide` or `free` joint can slide")),
    };
    posing.shift(joint, shift);
    Ok(())
}

fn place(vm: &mut Vm, span: Span, pose: &mut Pose) -> Result<()> {
    let movement = match vm.peek_keyword()? {
        Some(keyword) => blocks::movement(vm, keyword)?.map(|movement| movement.matrix),
        None => super::follow(vm)?,
    };
    let matrix =
        movement.ok_or_else(|| stray(vm, &format!("a transform, {}", kinora_syntax::schema::RIG.list_words())))?;
    pose.placement = Placement::of(&(matrix * pose.placement.matrix()))
        .ok_or_else(|| vm.error(span, "a rig can be moved, turned and scaled evenly, but not stretched or mirrored"))?;
    Ok(())
}

/// Reads any `from "joint"`, `pole "joint", point`, `weight share` and `relative`.
fn with_options(vm: &mut Vm, rig: &Rig, mut goal: Goal) -> Result<WrittenGoal> {
    let (mut weight, mut is_relative) = (None, false);
    let name = |joint: usize| &rig.joints()[joint].name;
    loop {
        let (word, span) = (vm.word()?, vm.span());
        match &*word {
            "from" => goal.from = Some(joint(vm.past(), rig)?),
            "pole" => goal.pole = Some(Pole { joint: joint(vm.past(), rig)?, point: finite_vector(vm)? }),
            "weight" => weight = Some(finite_float(vm.past())?),
            "relative" => {
                vm.skip();
                is_relative = true;
            }
            _ => return Ok(WrittenGoal { goal, weight, is_relative }),
        }
        let lineage: Vec<_> = rig.lineage(goal.joint).collect();
        let top = goal.from.unwrap_or(lineage[lineage.len() - 1]);
        let Some(height) = lineage.iter().position(|&joint| joint == top) else {
            return Err(vm.error(span, format_args!("\"{}\" is not above \"{}\"", name(top), name(goal.joint))));
        };
        if let Some(pole) = goal.pole.filter(|pole| !lineage[..height].iter().skip(1).any(|&joint| joint == pole.joint))
        {
            let [pole, top, end] = [pole.joint, top, goal.joint].map(name);
            return Err(
                vm.error(span, format_args!("the pole's joint \"{pole}\" is not between \"{top}\" and \"{end}\""))
            );
        }
    }
}
