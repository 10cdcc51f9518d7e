//! The `walk` block of a pose.

use super::{finite_float, finite_vector, joint_list, posing};
use crate::diagnostic::Result;
use crate::grammar::paths;
use crate::source::Span;
use crate::values::Value;
use crate::vm::{Vm, load};
use kinora_base::{DVec3, Shared, Vec3s};
use kinora_field::Inside;
use kinora_motion::Path;
use kinora_motion::rig::{Footing, Gait, Pose, Walk, WalkError};
use kinora_scene::Volume;

/// How far behind a point a trace starts, since it ignores what is very near its start.
const TRACE_MARGIN: f64 = 2e-4;

pub fn read(vm: &mut Vm, span: Span, pose: &mut Pose) -> Result<Vec<Footing>> {
    let (mut feet, mut route, mut gait, mut ground, mut facing) = (None, None, None, None, DVec3::Z);
    let [mut stride, mut lift, mut duty, mut distance, mut progress] = [None; 5];
    let (mut arms, mut halts) = (Vec::new(), false);
    loop {
        match &*vm.word()? {
            "feet" => feet = Some(joint_list(vm.past(), pose.rig())?),
            "arms" => arms = joint_list(vm.past(), pose.rig())?,
            "halt" => {
                vm.skip();
                halts = true;
            }
            "path" => route = Some(path(vm.past())?),
            "gait" => gait = Some(named_gait(vm.past())?),
            "ground" => ground = Some(volume(vm.past())?),
            "facing" => facing = finite_vector(vm.past())?,
            "stride" => stride = Some(finite_float(vm.past())?),
            "lift" => lift = Some(finite_float(vm.past())?),
            "duty" => duty = Some(finite_float(vm.past())?),
            "distance" => distance = Some(finite_float(vm.past())?),
            "progress" => progress = Some(finite_float(vm.past())?),
            "" => break,
            _ => return Err(posing::stray(vm, &kinora_syntax::schema::WALK.list_words())),
        }
    }
    let (Some(feet), Some(path)) = (feet, route) else {
        return Err(vm.error(span, "a walk needs `feet { .. }` and `path { .. }`"));
    };
    let facing =
        facing.with_y(0.0).try_normalize().ok_or_else(|| vm.error(span, "a walker cannot face straight up or down"))?;
    // Given both, the distance is a head start.
    let progress =
        progress.unwrap_or_else(|| if distance.is_some() { 0.0 } else { vm.frame.frames().share(vm.frame.clock()) });
    let distance = distance.unwrap_or(0.0) + progress * path.length();
    let gait = gait.unwrap_or(Gait::usual_for(feet.len()));
    let walk = Walk { gait, feet, path, facing, stride, lift, duty, arms, halts };
    let height = ground.map(|ground| move |point| height(&ground, point));
    walk.place(pose, distance, height.as_ref().map(|height| height as _)).map_err(|error| match error {
        WalkError::Setup(problem) => vm.error(span, problem),
        WalkError::NoGround(DVec3 { x, z, .. }) => {
            vm.error(span, format_args!("a foot finds no ground above or below x = {x:.3}, z = {z:.3}"))
        }
    })
}

fn path(vm: &mut Vm) -> Result<Path> {
    let span = vm.span();
    let (path, size) = vm.braced(|vm| paths::path(vm, span))?;
    let is_usable = size == 3 && path.length().is_finite();
    if is_usable {
        Ok((*path).clone())
    } else {
        Err(vm.error(span, "a walk's path needs finite points with three components"))
    }
}

fn named_gait(vm: &mut Vm) -> Result<Gait> {
    let span = vm.next_span()?;
    let name = if vm.at_string()? {
        vm.string()?
    } else {
        let word = vm.word()?;
        vm.skip();
        word
    };
    let known = Gait::NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name));
    known.map(|&(_, gait)| gait).ok_or_else(|| {
        vm.error(
            span,
            format_args!("expected a gait: {}", Gait::NAMES.map(|(name, _)| format!("\"{name}\"")).join(", ")),
        )
    })
}

fn volume(vm: &mut Vm) -> Result<Shared<Volume>> {
    let span = vm.next_span()?;
    match vm.any_value()? {
        Value::Object(object) => Ok(load::volume_of(vm, &object)),
        other => Err(vm.error(span, format_args!("the ground has to be an object, not {}", other.kind()))),
    }
}

/// Returns the height of the ground below a point, or above it if the point is buried or has nothing below.
fn height(ground: &Volume, point: DVec3) -> Option<f64> {
    let first = if ground.contains(&Vec3s::filled(1, point))[0] { DVec3::Y } else { -DVec3::Y };

    [first, -first]
        .into_iter()
        .find_map(|direction| ground.trace(point - direction * TRACE_MARGIN, direction))
        .map(|(hit, _)| hit.y)
}
