//! Effects that take a drawing toward other drawings.

use super::Result;
use super::context::EffectContext;
use super::table::{Kind, Parameter, Sort, amount, figure, number, switch};
use crate::inbetween::{Equalise, Match, Matching, between};
use crate::{Drawing, EffectError, Figure, Outline};
use glam::DVec2;
use kinora_base::Content;
use kinora_motion::{Parts, Track};

pub(super) const CHANGE: Kind = Kind::drawing(
    "change",
    "Inbetweens to another drawing. With keys for `progress`, moving drawings are matched as they lie half way.",
    &[
        amount("progress", 0.0, "1 gives the target").shown("1"),
        figure("target", "any drawing").required().shown("Other"),
        Parameter::new(
            "match",
            Sort::Choice(&["best", "pad", "split", "even"]),
            "how point counts are made equal: by repeating points, halving long edges or respacing",
        ),
        Parameter::new(
            "pins",
            Sort::Numbers,
            "pairs of points on the plane: one on this drawing, and where it has to go",
        ),
        switch("arc", "turn through an angle, so that a turning shape does not shrink"),
    ],
    change,
)
.historical();

pub(super) const POSES: Kind = Kind::drawing(
    "poses",
    "Adds weighted differences between other drawings and this one: a smile plus a blink.",
    &[
        Parameter::new("weights", Sort::Numbers, "one for each drawing")
            .required()
            .shown("{ From (0, 0) To (0.3, 1) To (0.6, 0), From (0.2, 0) To (0.6, 1) To (1, 0) }"),
        Parameter::new("drawings", Sort::Figures, "each with the same outlines and points as this one")
            .required()
            .shown("{ drawing { Sample fx shear { 0.5 } }, drawing { Sample fx scaley { 1.6 } } }"),
    ],
    poses,
);

pub(super) const SWAP: Kind = Kind::drawing(
    "swap",
    "Shows one of several drawings, as an exposure sheet says: mouths, or a walk cycle.",
    &[
        Parameter::new(
            "sheet",
            Sort::Numbers,
            "which to show in turn, over and over: 0 is this drawing, 1 the first of the others",
        )
        .at_least(0.0)
        .required()
        .shown("{ 0, 1, 0, 2 }"),
        Parameter::new("drawings", Sort::Figures, "the others").required().shown("{ Other, Moon }"),
        number("hold", 2.0, "frames for each entry").at_least(1.0).shown("6"),
    ],
    swap,
)
.self_animated();

fn change(fx: &EffectContext, figure: &Figure) -> Result<Drawing> {
    let ends = |fx: &EffectContext| Result::Ok([figure.draw(&fx.moment)?, fx.drawing("target")?]);
    let ([from, to], t, target) = (ends(fx)?, fx.number("progress"), fx.figures("target"));
    let moves = || figure.moves() || target.iter().any(|target| target.moves());
    let span = fx.track("progress").and_then(Track::span).filter(|_| t != 0.0 && t != 1.0 && moves());
    let Some([start, end]) = span else { return Ok(between(&from, &to, t, &matching(fx)?, fx.moment.tolerance)) };
    // One match has to serve all the way, or parts would jump from one partner to another.
    let mut middle = *fx;
    middle.moment = fx.moment.for_matching(start.midpoint(end));
    let matching = Matching { arc: fx.is_on("arc"), ..matching(&middle)? };
    let found = Match::kept((figure, target, &matching, middle.moment).digest(), || {
        Result::Ok(Match::new(ends(&middle)?.each_ref(), &matching, false))
    })?;
    Ok(found.blend([&from, &to], t, fx.moment.tolerance))
}

fn matching(fx: &EffectContext) -> Result<Matching> {
    let equalise = match fx.choice("match") {
        "pad" => Equalise::Pad,
        "split" => Equalise::Split,
        "even" => Equalise::Even,
        _ => Equalise::Best,
    };
    let points: Vec<DVec2> = fx.list("pins").iter().map(|pin| DVec2::from_slice(pin)).collect();
    let (pins, []) = points.as_chunks() else { return Err(fx.error(EffectError::UnpairedPin)) };
    Ok(Matching { equalise, pins: pins.into(), arc: fx.is_on("arc"), ..Matching::default() })
}

fn poses(fx: &EffectContext, figure: &Figure) -> Result<Drawing> {
    let (weights, poses, base) = (fx.list("weights"), fx.drawings("drawings")?, figure.draw(&fx.moment)?);
    if weights.len() != poses.len() {
        return Err(fx.error(EffectError::WeightCount { weights: weights.len(), drawings: poses.len() }));
    }
    if let Some(index) = poses.iter().position(|pose| !same_points(&base, pose)) {
        return Err(fx.error(EffectError::UnlikeDrawing(index + 1)));
    }
    posed(fx, &base, &poses, &weights)
}

/// A matte whose points differ in some pose takes no share of that pose.
fn posed(fx: &EffectContext, base: &Drawing, poses: &[Drawing], weights: &[Parts]) -> Result<Drawing> {
    let mut drawing = base.clone();
    fx.afford_bending_paints(base)?;
    drawing.blend_paints(poses, &|now, places| {
        places.iter().zip(weights).fold(now, |sum, (&place, [weight, ..])| sum + (place - now) * *weight)
    });
    drawing.blend_mattes(poses, |matte, poses| posed(fx, &matte, poses, weights))?;
    for (pose, &[weight, ..]) in poses.iter().zip(weights).filter(|(pose, _)| same_points(base, pose)) {
        for (outline, (from, to)) in drawing.outlines_mut().zip(base.outlines().zip(pose.outlines())) {
            if !outline.handles.is_empty() || !to.handles.is_empty() {
                let changes = from.all_handles().zip(to.all_handles());
                let moved = |(now, (from, to)): ([DVec2; 2], ([DVec2; 2], [DVec2; 2]))| {
                    Some([0, 1].map(|i| now[i] + (to[i] - from[i]) * weight))
                };
                outline.handles = outline.all_handles().zip(changes).map(moved).collect();
            }
            for (point, (from, to)) in outline.points.iter_mut().zip(from.points.iter().zip(&to.points)) {
                *point += (to - from) * weight;
            }
        }
    }
    Ok(drawing)
}

pub(super) fn same_points(a: &Drawing, b: &Drawing) -> bool {
    let counts = |outline: &Outline| (outline.points.len(), outline.closed);
    a.outlines().map(counts).eq(b.outlines().map(counts))
}

fn swap(fx: &EffectContext, figure: &Figure) -> Result<Drawing> {
    let (sheet, others) = (fx.list("sheet"), fx.figures("drawings"));
    let entry = fx.beat(fx.number("hold")).checked_rem_euclid(sheet.len() as i64);
    match entry.map_or(0, |entry| sheet[entry as usize][0].round() as usize) {
        0 => figure.draw(&fx.moment),
        number if number <= others.len() => others[number - 1].draw(&fx.moment),
        number => Err(fx.error(EffectError::NoSuchDrawing { number, count: others.len() })),
    }
}
