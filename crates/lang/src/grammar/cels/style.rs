//! Fills and strokes.

use super::{keyed, number, one_of, place};
use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::source::token::Token;
use crate::values::Value;
use crate::values::block::BlockValue;
use crate::vm::Parser;
use kinora_cel::{Cap, Ink, Join, Style};
use kinora_motion::Track;
use kinora_syntax::keyword::Keyword;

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
        let is_map = matches!(p.peek_value()?, Some(Value::Block(BlockValue::ColourMap(_))));
        if (is_map || p.peek_keyword()? == Some(Keyword::ColorMap))
            && let Value::Block(BlockValue::ColourMap(map)) = p.any_value()?
        {
            for (way, colour) in &map.entries {
                stops.push([f64::from(*way).into(), Track::constant(Numeric::from(*colour).parts)]);
            }
        }
        if stops.is_empty() {
            Err(p.expected("a stop such as `[0 rgb 1]`, or a color_map"))
        } else {
            Ok(Ink::Gradient { is_radial, from, to, stops })
        }
    })
}

fn colour(p: &mut Parser) -> Result<Track> {
    if !p.at_colour()? && !p.at_number()? {
        let error = p.expected("a colour, `none`, `linear` or `radial`");
        let is_pattern =
            matches!(p.peek_value()?, Some(Value::Block(BlockValue::ColourMap(_) | BlockValue::Pigment(_))))
                || matches!(p.peek_keyword()?, Some(Keyword::ColorMap | Keyword::Pigment | Keyword::Gradient));
        let help = "a drawing takes no pigments, but a color_map makes a gradient: `linear { <0, 0>, <0, 1> MAP }`";
        return Err(if is_pattern { error.with_help(help) } else { error });
    }
    Ok(keyed(p, "a colour, such as `rgb 1`", &[3, 4, 5])?.0)
}
