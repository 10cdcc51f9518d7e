//! Colour expressions.

use super::Reach;
use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::source::token::Token;
use crate::vm::{Parser, expressions, record};
use kinora_base::Gamma;
use kinora_syntax::keyword::Keyword;

/// The component that a keyword such as `red` sets.
#[inline]
pub fn component(keyword: Keyword) -> Option<usize> {
    match keyword {
        Keyword::Red => Some(0),
        Keyword::Green => Some(1),
        Keyword::Blue => Some(2),
        Keyword::Filter | Keyword::Alpha => Some(3),
        Keyword::Transmit => Some(4),
        _ => None,
    }
}

/// How many components a keyword such as `rgb` takes.
#[inline]
fn vector_size(keyword: Keyword) -> Option<usize> {
    match keyword {
        Keyword::Rgb | Keyword::Srgb => Some(3),
        Keyword::Rgbf | Keyword::Rgbt | Keyword::Srgbf | Keyword::Srgbt => Some(4),
        Keyword::Rgbft | Keyword::Srgbft => Some(5),
        _ => None,
    }
}

#[inline]
pub fn starts_colour(token: Token) -> bool {
    matches!(token, Token::Keyword(keyword) if keyword == Keyword::Color || vector_size(keyword).or(component(keyword)).is_some())
}

/// A colour if it has a colour keyword, and otherwise an expression of whatever size it has.
pub fn read_any_numeric(p: &mut Parser, reach: Reach) -> Result<Numeric> {
    let mut value = Numeric::ZERO;
    p.peek()?;
    read_peeked_numeric(p, &mut value, reach)?;
    Ok(value)
}

/// The next token has been peeked, or is a number's name.
#[inline(always)]
pub fn read_peeked_numeric(p: &mut Parser, value: &mut Numeric, reach: Reach) -> Result<()> {
    if starts_colour(p.cursor.token) {
        return colour_within(p, reach).map(|colour| *value = colour);
    }
    expressions::read_expression(p, value, reach)?;
    colour_components(p, value, reach)
}

/// The rest of `numeric_or_colour`, when its first operand has been read.
pub fn continue_value(p: &mut Parser, value: &mut Numeric, reach: Reach) -> Result<()> {
    expressions::selectors(p, value, reach)?;
    expressions::operators(p, value, reach)?;
    colour_components(p, value, reach)
}

#[inline(always)]
pub fn colour_components(p: &mut Parser, value: &mut Numeric, reach: Reach) -> Result<()> {
    if value.size == 5 { named_components(p, value, reach) } else { Ok(()) }
}

pub fn colour_within(p: &mut Parser, reach: Reach) -> Result<Numeric> {
    if reach.held || reach.is_outermost {
        record::colour_keyword(p, reach.held);
    }
    let mut has_keyword = false;
    while p.accept_keyword(Keyword::Color)? {
        has_keyword = true;
    }
    let mut colour = Numeric::ZERO;
    match p.peek()? {
        Token::Keyword(keyword) if let Some(size) = vector_size(keyword) => {
            colour_vector(p, &mut colour, keyword, size, reach)?
        }
        token if starts_colour(token) => {}
        _ if p.at_number()? => expressions::read_expression(p, &mut colour, reach.with_comparisons())?,
        Token::Keyword(_) | Token::CloseBrace | Token::Semicolon if has_keyword => {}
        _ => return Err(p.expected("a colour")),
    }
    colour = colour.widened(5);
    named_components(p, &mut colour, reach)?;
    Ok(colour)
}

/// `rgb <..>` and its kin.
fn colour_vector(p: &mut Parser, colour: &mut Numeric, keyword: Keyword, size: usize, reach: Reach) -> Result<()> {
    let span = p.cursor.span;
    p.skip();
    expressions::read_expression(p, colour, reach.with_comparisons())?;
    if (size, colour.size) == (3, 4) {
        p.warn(span, format_args!("`{keyword}` takes three components, so the fourth was taken as filter"));
    }
    *colour = colour.widened(size);
    if let Keyword::Rgbt | Keyword::Srgbt = keyword {
        colour.parts[4] = std::mem::take(&mut colour.parts[3]);
    }
    if let Keyword::Srgb | Keyword::Srgbf | Keyword::Srgbt | Keyword::Srgbft = keyword {
        let working = p.frame.gamma().ok_or_else(|| {
            p.error(span, format_args!("`{keyword}` needs to know the scene's gamma"))
                .with_help("put `global_settings { assumed_gamma 1 }` before it")
        })?;
        colour.parts[..3].iter_mut().for_each(|part| *part = Gamma::Srgb.convert(working, *part as f32).into());
    }
    Ok(())
}

/// `red 1 filter 0.5` and the like.
fn named_components(p: &mut Parser, colour: &mut Numeric, reach: Reach) -> Result<()> {
    while let Token::Keyword(keyword) = expressions::peek_within(p, reach)?
        && let Some(index) = component(keyword)
    {
        if reach.is_outermost {
            record::colour_keyword(p, false);
        }
        p.skip();
        let plain = if reach.is_outermost { Reach::ARGUMENT } else { Reach::SUM };
        colour.parts[index] = expressions::float_within(p, if reach.held { Reach::HELD } else { plain })?;
    }
    Ok(())
}
