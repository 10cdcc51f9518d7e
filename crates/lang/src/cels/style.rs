//! Fills and strokes.

use super::{keyed, number, one_of, place};
use crate::diagnostic::Result;
use crate::parser::Parser;
use crate::token::Token;
use kinora_cel::{Cap, Ink, Join, Style};
use kinora_motion::Track;

/// Reads the item that starts with `word`, if it is one of a style's.
pub(super) fn item(p: &mut Parser, word: &str, style: &mut Option<Style>) -> Result<bool> {
    if !matches!(word, "fill" | "stroke" | "width" | "cap" | "join" | "hatch") {
        return Ok(false);
    }
    let (p, style) = (p.past(), style.get_or_insert_default());
    match word {
        "fill" => style.fill = Some(ink(p)?),
        "stroke" => {
            style.stroke = Some(ink(p)?);
            if p.comma()? && p.at_number()? {
                style.width = Some(number(p)?);
            }
        }
        "width" => style.width = Some(number(p)?),
        "cap" => style.cap = Some(one_of(p, &[("round", Cap::Round), ("butt", Cap::Butt), ("square", Cap::Square)])?),
        "join" => {
            let mitre = Join::Mitre(4.0);
            style.join =
                Some(one_of(p, &[("round", Join::Round), ("bevel", Join::Bevel), ("mitre", mitre), ("miter", mitre)])?);
        }
        _ => style.hatch = Some([number(p)?, if p.comma()? && p.at_number()? { number(p)? } else { 90.0.into() }]),
    }
    Ok(true)
}

fn ink(p: &mut Parser) -> Result<Ink> {
    let word = if p.peek_value()?.is_some() { Default::default() } else { p.word()? };
    let is_radial = match &*word {
        "none" => {
            p.skip();
            return Ok(Ink::None);
        }
        "linear" => false,
        "radial" => true,
        _ => return Ok(Ink::Colour(colour(p)?)),
    };
    p.past().braced(|p| {
        let (from, to, mut stops) =
            (place(p)?, if is_radial { number(p.then()?)? } else { place(p.then()?)? }, Vec::new());
        while p.then()?.accept(Token::OpenBracket)? {
            stops.push([number(p)?, colour(p.then()?)?]);
            p.expect(Token::CloseBracket)?;
        }
        if stops.is_empty() {
            Err(p.expected("a stop such as `[0 rgb 1]`"))
        } else {
            Ok(Ink::Gradient { is_radial, from, to, stops })
        }
    })
}

fn colour(p: &mut Parser) -> Result<Track> {
    if !p.at_colour()? && !p.at_number()? {
        return Err(p.expected("a colour, `none`, `linear` or `radial`"));
    }
    Ok(keyed(p, "a colour, such as `rgb 1`", &[3, 4, 5])?.0)
}
