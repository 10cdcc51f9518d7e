//! Stick figures that go along with what has been done to the drawing that they lie over.

use super::Result;
use super::context::EffectContext;
use crate::point_map::{carried_dots, dots, rest};
use crate::{DVec2, Drawing, Figure, Moment};
use kinora_base::{Content, Digest, Shared};

/// Draws the figures of a parameter, and takes their joints through the effects and keyed moves that came before this
/// effect. A move that stays the same only places the drawing, as it does the box at rest.
pub(super) fn carried(fx: &EffectContext, name: &str) -> Result<Vec<Drawing>> {
    let mut drawings = fx.drawings(name)?;
    let Some(subject) = fx.subject else { return Ok(drawings) };
    let moment = fx.repeated(drawings.len() + 1)?;
    for (drawing, figure) in drawings.iter_mut().zip(fx.figures(name)) {
        let joints =
            drawing.outlines().flat_map(|outline| &outline.points).map(|&joint| fx.to_plane.transform_point2(joint));
        let (joints, own) = (joints.collect::<Vec<_>>(), steps(figure).collect::<Vec<_>>());
        if steps(subject).all(|step| own.contains(&step)) {
            continue;
        }
        let moved = carried_dots(&in_place_of(subject, &joints, &own, &moment).draw(&moment)?, joints.len());
        let to_effect = fx.to_plane.inverse();
        for (joint, moved) in
            drawing.outlines_mut().flat_map(|outline| &mut outline.points).zip(moved.into_iter().flatten())
        {
            *joint = to_effect.transform_point2(moved);
        }
    }
    Ok(drawings)
}

/// What a figure paints, moves or changes, and the digest of that step if it carries joints.
fn unwrapped(figure: &Figure) -> Option<(&Figure, Option<Digest>)> {
    Some(match figure {
        Figure::Varying(varying) => (&varying.present, None),
        Figure::Painted(inner, _) | Figure::Faded(inner, _) | Figure::OnClock(inner, _) => (inner, None),
        Figure::Moved(inner, movement, amount) => (inner, (!amount.is_constant()).then(|| (movement, amount).digest())),
        Figure::Effect(inner, effect) => {
            let retimes = effect.is_in(&["time"]) && !effect.kind.moves_pieces;
            (inner, (effect.carries_points() || retimes || effect.kind.name == "skeleton").then(|| effect.digest()))
        }
        Figure::Still(_)
        | Figure::Text(_)
        | Figure::Sketch(_)
        | Figure::Group(_)
        | Figure::Anchored(..)
        | Figure::Inbetween(..) => {
            return None;
        }
    })
}

fn steps(figure: &Figure) -> impl Iterator<Item = Digest> {
    std::iter::successors(unwrapped(figure), |(inner, _)| unwrapped(inner)).filter_map(|(_, step)| step)
}

/// A figure's steps, done to some joints. The joints have been through the steps in `own` already.
fn in_place_of(figure: &Figure, joints: &[DVec2], own: &[Digest], moment: &Moment) -> Figure {
    let Some((inner, step)) = unwrapped(figure) else { return dots(joints, rest(figure, moment)) };
    let within = |joints: &[DVec2]| Shared::new(kinora_base::with_stack(|| in_place_of(inner, joints, own, moment)));
    match (figure, step.is_some_and(|step| !own.contains(&step))) {
        (Figure::Effect(_, effect), true) => Figure::Effect(within(joints), effect.clone()),
        (Figure::Moved(_, movement, amount), true) => Figure::Moved(within(joints), *movement, amount.clone()),
        (Figure::Moved(_, movement, amount), false) => {
            let back = movement.affine(amount, moment).inverse();
            let joints: Vec<_> = joints.iter().map(|&joint| back.transform_point2(joint)).collect();
            Figure::Moved(within(&joints), *movement, amount.clone())
        }
        (Figure::OnClock(_, clock), _) => {
            let inner = kinora_base::with_stack(|| in_place_of(inner, joints, own, &moment.on(clock)));
            Figure::OnClock(inner.into(), *clock)
        }
        _ => (*within(joints)).clone(),
    }
}
