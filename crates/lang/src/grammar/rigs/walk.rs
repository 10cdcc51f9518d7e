//! The `walk` block of a pose.

use super::{finite_float, finite_vector, joint_list, posing};
use crate::diagnostic::Result;
use crate::grammar::paths;
use crate::source::token::Span;
use crate::values::Value;
use crate::vm::{Parser, load};
use kinora_base::{DVec3, Shared, Vec3s};
use kinora_field::Inside;
use kinora_motion::Path;
use kinora_motion::rig::{Footing, Gait, Pose, Walk, WalkError};
use kinora_scene::Volume;

pub fn read(p: &mut Parser, span: Span, pose: &mut Pose) -> Result<Vec<Footing>> {
    let (mut feet, mut route, mut gait, mut ground, mut facing) = (None, None, None, None, DVec3::Z);
    let [mut stride, mut lift, mut duty, mut distance, mut progress] = [None; 5];
    loop {
        match &*p.word()? {
            "feet" => feet = Some(joint_list(p.past(), pose.rig())?),
            "path" => route = Some(path(p.past())?),
            "gait" => gait = Some(named_gait(p.past())?),
            "ground" => ground = Some(volume(p.past())?),
            "facing" => facing = finite_vector(p.past())?,
            "stride" => stride = Some(finite_float(p.past())?),
            "lift" => lift = Some(finite_float(p.past())?),
            "duty" => duty = Some(finite_float(p.past())?),
            "distance" => distance = Some(finite_float(p.past())?),
            "progress" => progress = Some(finite_float(p.past())?),
            "" => break,
            _ => return Err(posing::stray(p, &kinora_syntax::schema::WALK.list_words())),
        }
    }
    let (Some(feet), Some(path)) = (feet, route) else {
        return Err(p.error(span, "a walk needs `feet { .. }` and `path { .. }`"));
    };
    let facing =
        facing.with_y(0.0).try_normalize().ok_or_else(|| p.error(span, "a walker cannot face straight up or down"))?;
    // Given both, the distance is a head start.
    let progress = progress.unwrap_or_else(|| if distance.is_some() { 0.0 } else { p.frame.clock() });
    let distance = distance.unwrap_or(0.0) + progress * path.length();
    let walk = Walk { gait: gait.unwrap_or(Gait::usual_for(feet.len())), feet, path, facing, stride, lift, duty };
    let height = ground.map(|ground| move |point| height(&ground, point));
    walk.place(pose, distance, height.as_ref().map(|height| height as _)).map_err(|error| match error {
        WalkError::Setup(problem) => p.error(span, problem),
        WalkError::NoGround(DVec3 { x, z, .. }) => {
            p.error(span, format_args!("a foot finds no ground above or below x = {x:.3}, z = {z:.3}"))
        }
    })
}

fn path(p: &mut Parser) -> Result<Path> {
    let span = p.span();
    let (path, size) = p.braced(|p| paths::path(p, span))?;
    let is_usable = size == 3 && path.length().is_finite();
    if is_usable {
        Ok((*path).clone())
    } else {
        Err(p.error(span, "a walk's path needs finite points with three components"))
    }
}

fn named_gait(p: &mut Parser) -> Result<Gait> {
    let (span, name) = (p.next_span()?, if p.at_string()? { p.string()? } else { (p.word()?, p.skip()).0 });
    let known = Gait::NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name));
    known.map(|&(_, gait)| gait).ok_or_else(|| {
        p.error(
            span,
            format_args!("expected a gait: {}", Gait::NAMES.map(|(name, _)| format!("\"{name}\"")).join(", ")),
        )
    })
}

fn volume(p: &mut Parser) -> Result<Shared<Volume>> {
    let span = p.next_span()?;
    match p.any_value()? {
        Value::Object(object) => Ok(load::volume_of(p, &object)),
        other => Err(p.error(span, format_args!("the ground has to be an object, not {}", other.kind()))),
    }
}

/// Of the surface below a point, or above it if the point is buried or has nothing below.
fn height(ground: &Volume, point: DVec3) -> Option<f64> {
    let first = if ground.contains(&Vec3s::filled(1, point))[0] { DVec3::Y } else { -DVec3::Y };
    // A trace ignores what is very near its start.
    [first, -first]
        .into_iter()
        .find_map(|direction| ground.trace(point - direction * 2e-4, direction))
        .map(|(hit, _)| hit.y)
}
