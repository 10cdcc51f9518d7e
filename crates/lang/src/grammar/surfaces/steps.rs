//! The steps that change a surface, each acting on what those before have left.

use super::definition::direction;
use super::{Made, Surface, at, at_control_points, colours, control, field, list, look, pair, whole};
use crate::diagnostic::Result;
use crate::grammar::function;
use crate::source::token::Token;
use crate::vm::Parser;
use kinora_base::{DVec3, Vec3s};
use kinora_surface::{Direction, Net, low_pass};
use kinora_syntax::keyword::Keyword as K;

/// True if it read one.
pub fn step(p: &mut Parser, surface: &mut Surface) -> Result<bool> {
    let (word, span, net) = (p.word()?, p.span(), &surface.net);
    let changed = match &*word {
        "look" => {
            surface.look = look::read(p.past(), net)?;
            return Ok(true);
        }
        "refine" => refine(p.past(), net)?,
        "raise" => {
            let [u, v] = pair(p.past())?;
            net.raised(Direction::U, u).and_then(|net| net.raised(Direction::V, v))
        }
        "move" => {
            let (chosen, offset) = (control(p.past(), net)?, p.then()?.vector()?);
            return at(p, span, surface.net.move_point(chosen, offset)).map(|()| true);
        }
        "pull" => pull(p.past(), net)?,
        "modulate" => modulate(p.past(), net)?,
        "low_pass" | "high_pass" | "band" | "filter" => filter(p.past(), &word, net)?,
        "weights" => net.clone().with_weights(list(p.past(), Parser::float)?),
        "colours" | "colors" => net.clone().with_colours(colours::read(p.past(), net)?),
        _ => return Ok(false),
    };
    surface.net = at(p, span, changed)?;
    Ok(true)
}

/// `u { knots }` or `u PARTS`, for one direction or both.
fn refine(p: &mut Parser, net: &Net) -> Result<Made<Net>> {
    let direction = direction(p)?;
    let refined = match p.then()?.peek()? {
        Token::OpenBrace => net.refined(direction, &list(p, Parser::float)?),
        _ => net.subdivided(direction, whole(p)?),
    };
    match refined {
        Ok(net) if direction == Direction::U && &*p.word()? == "v" => refine(p, &net),
        refined => Ok(refined),
    }
}

/// `centre, radius, offset`: the offset fades smoothly to nothing at the radius.
fn pull(p: &mut Parser, net: &Net) -> Result<Made<Net>> {
    let (centre, radius, offset) = (p.vector()?, p.then()?.float()?, p.then()?.vector()?);
    Ok(net.moved(|_, point| {
        let nearness = (1.0 - point.distance_squared(centre) / (radius * radius)).max(0.0);
        point + offset * nearness * nearness * nearness
    }))
}

/// A vector or `normal`, and the function that scales it at each control point.
fn modulate(p: &mut Parser, net: &Net) -> Result<Made<Net>> {
    let ways = match p.accept_keyword(K::Normal)? {
        true => net.control_normals(),
        false => vec![p.vector()?; net.points().len()],
    };
    let amounts = at_control_points(&field(p)?, net);
    Ok(net.moved(|number, point| point + ways[number] * amounts[number]))
}

fn filter(p: &mut Parser, word: &str, net: &Net) -> Result<Made<Net>> {
    let frequencies = net.frequencies();
    let by_size = |gain: &dyn Fn(f64) -> f64| frequencies.iter().map(|frequency| gain(frequency.length())).collect();
    let mut gains: Vec<f64> = match word {
        "filter" => {
            p.expect_keyword(K::Function)?;
            let waves = Vec3s::from_fn(frequencies.len(), |wave| DVec3::from((frequencies[wave], 0.0)));
            function::of_point(p)?.values(&waves, p.frame.noise()).to_vec()
        }
        "band" => {
            let [low, high, gain] = p.several(Parser::float)?;
            by_size(&|size| 1.0 + (gain - 1.0) * (low_pass(high, size) - low_pass(low, size)).max(0.0))
        }
        _ => {
            let (cutoff, is_low) = (p.float()?, word == "low_pass");
            by_size(&|size| if is_low { low_pass(cutoff, size) } else { 1.0 - low_pass(cutoff, size) })
        }
    };
    if p.comma()? && p.at_number()? {
        let amount = p.float()?;
        gains.iter_mut().for_each(|gain| *gain = 1.0 + (*gain - 1.0) * amount);
    }
    Ok(net.filtered(&gains))
}
