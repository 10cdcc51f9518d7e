//! Colour expressions.

use super::Reach;
use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::source::token::Token;
use crate::values::Value;
use crate::vm::{Parser, record};
use kinora_base::{Gamma, Rgb, Rgbft};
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

impl Parser {
    /// Whether `color`, `rgb`.., `red`.. or a colour identifier comes next.
    #[inline]
    pub fn at_colour(&mut self) -> Result<bool> {
        Ok(starts_colour(self.peek()?) || matches!(self.peek_value()?, Some(Value::Colour(_))))
    }

    /// A whole colour, with or without keywords. A component that is no number becomes 0.
    pub fn colour(&mut self) -> Result<Rgbft> {
        self.peek()?;
        let span = self.span;
        let parts = self.colour_within(Reach::SUM)?.parts;
        if parts.iter().any(|part| part.is_nan()) {
            self.warn_unless_explained(span, "part of this colour is not a number, and was taken as 0");
        }
        Ok(Rgbft::from_array(parts.map(|part| if part.is_nan() { 0.0 } else { part as f32 })))
    }

    /// A colour where only red, green and blue count, as in a finish.
    pub fn rgb(&mut self) -> Result<Rgb> {
        Ok(self.colour()?.rgb)
    }

    /// A colour if it has a colour keyword, and otherwise an expression of whatever size it has.
    pub fn numeric_or_colour(&mut self, reach: Reach) -> Result<Numeric> {
        let mut value = Numeric::ZERO;
        self.peek()?;
        self.read_numeric_or_colour(&mut value, reach)?;
        Ok(value)
    }

    /// The next token has been peeked, or is a number's name.
    #[inline(always)]
    pub fn read_numeric_or_colour(&mut self, value: &mut Numeric, reach: Reach) -> Result<()> {
        if starts_colour(self.token) {
            return self.colour_within(reach).map(|colour| *value = colour);
        }
        self.expression(value, reach)?;
        self.colour_components(value, reach)
    }

    /// The rest of `numeric_or_colour`, when its first operand has been read.
    pub fn continue_value(&mut self, value: &mut Numeric, reach: Reach) -> Result<()> {
        self.selectors(value, reach)?;
        self.operators(value, reach)?;
        self.colour_components(value, reach)
    }

    #[inline(always)]
    pub fn colour_components(&mut self, value: &mut Numeric, reach: Reach) -> Result<()> {
        if value.size == 5 { self.named_components(value, reach) } else { Ok(()) }
    }

    fn colour_within(&mut self, reach: Reach) -> Result<Numeric> {
        if reach.held || reach.is_outermost {
            record::colour_keyword(self, reach.held);
        }
        let mut has_keyword = false;
        while self.accept_keyword(Keyword::Color)? {
            has_keyword = true;
        }
        let mut colour = Numeric::ZERO;
        match self.peek()? {
            Token::Keyword(keyword) if let Some(size) = vector_size(keyword) => {
                self.colour_vector(&mut colour, keyword, size, reach)?
            }
            token if starts_colour(token) => {}
            _ if self.at_number()? => self.expression(&mut colour, reach.with_comparisons())?,
            Token::Keyword(_) | Token::CloseBrace | Token::Semicolon if has_keyword => {}
            _ => return Err(self.expected("a colour")),
        }
        colour = colour.widened(5);
        self.named_components(&mut colour, reach)?;
        Ok(colour)
    }

    /// `rgb <..>` and its kin.
    fn colour_vector(&mut self, colour: &mut Numeric, keyword: Keyword, size: usize, reach: Reach) -> Result<()> {
        let span = self.span;
        self.skip();
        self.expression(colour, reach.with_comparisons())?;
        if (size, colour.size) == (3, 4) {
            self.warn(span, format_args!("`{keyword}` takes three components, so the fourth was taken as filter"));
        }
        *colour = colour.widened(size);
        if let Keyword::Rgbt | Keyword::Srgbt = keyword {
            colour.parts[4] = std::mem::take(&mut colour.parts[3]);
        }
        if let Keyword::Srgb | Keyword::Srgbf | Keyword::Srgbt | Keyword::Srgbft = keyword {
            let working = self.gamma().ok_or_else(|| {
                self.error(span, format_args!("`{keyword}` needs to know the scene's gamma"))
                    .with_help("put `global_settings { assumed_gamma 1 }` before it")
            })?;
            colour.parts[..3].iter_mut().for_each(|part| *part = Gamma::Srgb.convert(working, *part as f32).into());
        }
        Ok(())
    }

    /// `red 1 filter 0.5` and the like.
    fn named_components(&mut self, colour: &mut Numeric, reach: Reach) -> Result<()> {
        while let Token::Keyword(keyword) = self.peek_within(reach)?
            && let Some(index) = component(keyword)
        {
            if reach.is_outermost {
                record::colour_keyword(self, false);
            }
            self.skip();
            let plain = if reach.is_outermost { Reach::ARGUMENT } else { Reach::SUM };
            colour.parts[index] = self.float_within(if reach.held { Reach::HELD } else { plain })?;
        }
        Ok(())
    }
}
