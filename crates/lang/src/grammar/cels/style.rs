//! Fills, strokes and opacity.

use super::{keyed, number, one_of, place};
use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::source::{Keyword, Token};
use crate::values::{BlockValue, Value};
use crate::vm::Vm;
use kinora_cel::{Cap, Ink, Join, Style};
use kinora_motion::Track;

/// A number from this on, where 1 is full, was probably meant as a percentage or out of 255. Smaller ones may
/// come from a quick fade, such as `4 * clock`, or a bright colour.
const MIN_MISTAKEN: f64 = 10.0;

/// Reads the item that starts with `word`, if it is one of a style's.
pub(super) fn item(vm: &mut Vm, word: &str, style: &mut Option<Style>) -> Result<bool> {
    if !matches!(word, "fill" | "stroke" | "width" | "cap" | "join" | "hatch") {
        return Ok(false);
    }
    let (vm, style) = (vm.past(), style.get_or_insert_default());
    match word {
        "fill" => style.fill = Some(ink(vm)?),
        "stroke" => {
            style.stroke = Some(ink(vm)?);
            if vm.comma()? && vm.at_number()? {
                style.width = Some(number(vm)?);
            }
        }
        "width" => style.width = Some(number(vm)?),
        "cap" => style.cap = Some(one_of(vm, &[("round", Cap::Round), ("butt", Cap::Butt), ("square", Cap::Square)])?),
        "join" => {
            let mitre = Join::Mitre(4.0);
            style.join = Some(one_of(
                vm,
                &[("round", Join::Round), ("bevel", Join::Bevel), ("mitre", mitre), ("miter", mitre)],
            )?);
        }
        _ => style.hatch = Some([number(vm)?, if vm.comma()? && vm.at_number()? { number(vm)? } else { 90.0.into() }]),
    }
    Ok(true)
}

pub(super) fn opacity(vm: &mut Vm) -> Result<Track> {
    let (span, track) = (vm.next_span()?, number(vm)?);
    if let Some([value, ..]) = track.keys().find(|[value, ..]| *value >= MIN_MISTAKEN && value.fract() == 0.0) {
        let message = format!("`opacity` runs from 0 to 1, so {value} is fully opaque");
        vm.warn_with_help(span, &message, "for 50%, write `opacity 0.5`");
    }
    Ok(track)
}

fn ink(vm: &mut Vm) -> Result<Ink> {
    let word = if vm.peek_value()?.is_some() { Default::default() } else { vm.word()? };
    let is_radial = match &*word {
        "none" => {
            vm.skip();
            return Ok(Ink::None);
        }
        "linear" => false,
        "radial" => true,
        _ => return Ok(Ink::Colour(colour(vm)?)),
    };
    vm.past().braced(|vm| {
        let (from, to, mut stops) =
            (place(vm)?, if is_radial { number(vm.then()?)? } else { place(vm.then()?)? }, Vec::new());
        while vm.then()?.accept(Token::OpenBracket)? {
            stops.push([number(vm)?, colour(vm.then()?)?]);
            vm.expect(Token::CloseBracket)?;
        }
        let is_map = matches!(vm.peek_value()?, Some(Value::Block(BlockValue::ColourMap(_))));
        if (is_map || vm.peek_keyword()? == Some(Keyword::ColorMap))
            && let Value::Block(BlockValue::ColourMap(map)) = vm.any_value()?
        {
            for (way, colour) in &map.entries {
                stops.push([f64::from(*way).into(), Track::constant(Numeric::from(*colour).parts)]);
            }
        }
        if stops.is_empty() {
            Err(vm.expected("a stop such as `[0 rgb 1]`, or a color_map"))
        } else {
            Ok(Ink::Gradient { is_radial, from, to, stops })
        }
    })
}

fn colour(vm: &mut Vm) -> Result<Track> {
    if !vm.at_colour()? && !vm.at_number()? {
        let error = vm.expected("a colour, `none`, `linear` or `radial`");
        let is_pattern =
            matches!(vm.peek_value()?, Some(Value::Block(BlockValue::ColourMap(_) | BlockValue::Pigment(_))))
                || matches!(vm.peek_keyword()?, Some(Keyword::ColorMap | Keyword::Pigment | Keyword::Gradient));
        let help = "a drawing takes no pigments, but a color_map makes a gradient: `linear { <0, 0>, <0, 1> MAP }`";
        return Err(if is_pattern { error.with_help(help) } else { error });
    }
    let (span, track) = (vm.next_span()?, keyed(vm, "a colour, such as `rgb 1`", &[3, 4, 5])?.0);
    if track.keys().any(|[red, green, blue, ..]| red.max(green).max(blue) >= MIN_MISTAKEN) {
        let help = "divide by 255, as in `rgb <255, 128, 0> / 255`, or write a hex colour such as \"#ff8000\"";
        vm.warn_with_help(span, "a colour's red, green and blue run from 0 to 1, not to 255", help);
    }
    Ok(track)
}
