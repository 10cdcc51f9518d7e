//! The steps that change a surface, each acting on what those before have left.

use super::definition::direction;
use super::{Surface, SurfaceResult, at, at_control_points, colours, control, field, list, look, pair, whole};
use crate::diagnostic::Result;
use crate::grammar::function;
use crate::source::{Keyword as K, Token};
use crate::vm::Vm;
use kinora_base::{DVec3, Vec3s};
use kinora_surface::{Direction, Net, low_pass};

/// Reads and applies the next step. Returns false if none comes.
pub fn step(vm: &mut Vm, surface: &mut Surface) -> Result<bool> {
    let (word, span, net) = (vm.word()?, vm.span(), &surface.net);
    let changed = match &*word {
        "look" => {
            surface.look = look::read(vm.past(), net)?;
            return Ok(true);
        }
        "refine" => refine(vm.past(), net)?,
        "raise" => {
            let [u, v] = pair(vm.past())?;
            net.raised(Direction::U, u).and_then(|net| net.raised(Direction::V, v))
        }
        "move" => {
            let (chosen, offset) = (control(vm.past(), net)?, vm.then()?.vector()?);
            return at(vm, span, surface.net.move_point(chosen, offset)).map(|()| true);
        }
        "pull" => pull(vm.past(), net)?,
        "modulate" => modulate(vm.past(), net)?,
        "low_pass" | "high_pass" | "band" | "filter" => filter(vm.past(), &word, net)?,
        "weights" => net.clone().with_weights(list(vm.past(), Vm::float)?),
        "colours" | "colors" => net.clone().with_colours(colours::read(vm.past(), net)?),
        _ => return Ok(false),
    };
    surface.net = at(vm, span, changed)?;
    Ok(true)
}

/// Reads `u { knots }` or `u PARTS`, for one direction or both.
fn refine(vm: &mut Vm, net: &Net) -> Result<SurfaceResult<Net>> {
    let direction = direction(vm)?;
    let refined = match vm.then()?.peek()? {
        Token::OpenBrace => net.refined(direction, &list(vm, Vm::float)?),
        _ => net.subdivided(direction, whole(vm)?),
    };
    match refined {
        Ok(net) if direction == Direction::U && &*vm.word()? == "v" => refine(vm, &net),
        refined => Ok(refined),
    }
}

/// Reads `centre, radius, offset`. The offset fades smoothly to nothing at the radius.
fn pull(vm: &mut Vm, net: &Net) -> Result<SurfaceResult<Net>> {
    let (centre, radius, offset) = (vm.vector()?, vm.then()?.float()?, vm.then()?.vector()?);
    Ok(net.moved(|_, point| {
        let nearness = (1.0 - point.distance_squared(centre) / (radius * radius)).max(0.0);
        point + offset * nearness * nearness * nearness
    }))
}

/// Reads a vector or `normal`, and the function that scales it at each control point.
fn modulate(vm: &mut Vm, net: &Net) -> Result<SurfaceResult<Net>> {
    let directions = match vm.accept_keyword(K::Normal)? {
        true => net.control_normals(),
        false => vec![vm.vector()?; net.points().len()],
    };
    let amounts = at_control_points(&field(vm)?, net);
    Ok(net.moved(|number, point| point + directions[number] * amounts[number]))
}

fn filter(vm: &mut Vm, word: &str, net: &Net) -> Result<SurfaceResult<Net>> {
    let frequencies = net.frequencies();
    let by_size = |gain: &dyn Fn(f64) -> f64| frequencies.iter().map(|frequency| gain(frequency.length())).collect();
    let mut gains: Vec<f64> = match word {
        "filter" => {
            let points = Vec3s::from_fn(frequencies.len(), |wave| DVec3::from((frequencies[wave], 0.0)));
            function::required(vm)?.values(&points, vm.frame.noise()).to_vec()
        }
        "band" => {
            let [low, high, gain] = vm.several(Vm::float)?;
            by_size(&|size| 1.0 + (gain - 1.0) * (low_pass(high, size) - low_pass(low, size)).max(0.0))
        }
        _ => {
            let (cutoff, is_low) = (vm.float()?, word == "low_pass");
            by_size(&|size| if is_low { low_pass(cutoff, size) } else { 1.0 - low_pass(cutoff, size) })
        }
    };
    if vm.comma()? && vm.at_number()? {
        let amount = vm.float()?;
        gains.iter_mut().for_each(|gain| *gain = 1.0 + (*gain - 1.0) * amount);
    }
    Ok(net.filtered(&gains))
}
