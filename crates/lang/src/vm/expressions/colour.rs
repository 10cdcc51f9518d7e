//! Colour expressions.

use super::Mode;
use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::output::recording::Extension;
use crate::source::{Keyword, Span, Token};
use crate::values::Value;
use crate::vm::{Vm, expressions, record};
use kinora_base::Gamma;

/// Returns the component that a keyword such as `red` sets.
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

/// Returns how many components a keyword such as `rgb` takes.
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

/// Reads a colour if it has a colour keyword, and otherwise an expression of whatever size it has.
pub fn read_any_numeric(vm: &mut Vm, mode: Mode) -> Result<Numeric> {
    let mut value = Numeric::ZERO;
    vm.peek()?;
    read_peeked_numeric(vm, &mut value, mode)?;
    Ok(value)
}

/// Does as [`read_any_numeric`] when the next token has been peeked, or is a number's name.
#[inline(always)]
pub fn read_peeked_numeric(vm: &mut Vm, value: &mut Numeric, mode: Mode) -> Result<()> {
    if starts_colour(vm.cursor.token) {
        return colour_within(vm, mode).map(|colour| *value = colour);
    }
    expressions::read_expression(vm, value, mode)?;
    colour_components(vm, value, mode)
}

/// Reads the rest of a number or colour whose first operand has been read.
pub fn continue_value(vm: &mut Vm, value: &mut Numeric, mode: Mode) -> Result<()> {
    expressions::selectors(vm, value, mode)?;
    expressions::operators(vm, value, mode)?;
    colour_components(vm, value, mode)
}

#[inline(always)]
pub fn colour_components(vm: &mut Vm, value: &mut Numeric, mode: Mode) -> Result<()> {
    if value.size == 5 { named_components(vm, value, mode) } else { Ok(()) }
}

pub fn colour_within(vm: &mut Vm, mode: Mode) -> Result<Numeric> {
    if mode.is_raw || mode.is_outermost {
        record::colour_keyword(vm, mode.is_raw);
    }
    let mut has_keyword = false;
    while vm.accept_keyword(Keyword::Color)? {
        has_keyword = true;
    }
    let mut colour = Numeric::ZERO;
    match vm.peek()? {
        Token::Keyword(keyword) if let Some(size) = vector_size(keyword) => {
            colour_vector(vm, &mut colour, keyword, size, mode)?
        }
        token if starts_colour(token) => {}
        _ if at_hex(vm)? => {
            if !has_keyword {
                record::extension(vm, vm.cursor.span, Extension::BareColour);
            }
            expressions::read_expression(vm, &mut colour, mode)?
        }
        _ if vm.at_number()? => expressions::read_expression(vm, &mut colour, mode.with_comparisons())?,
        Token::Keyword(_) | Token::CloseBrace | Token::Semicolon if has_keyword => {}
        _ => return Err(vm.expected("a colour")),
    }
    colour = colour.widened(5);
    named_components(vm, &mut colour, mode)?;
    Ok(colour)
}

/// Reads `rgb <..>` and its kin.
fn colour_vector(vm: &mut Vm, colour: &mut Numeric, keyword: Keyword, size: usize, mode: Mode) -> Result<()> {
    let span = vm.cursor.span;
    vm.skip();
    if at_hex(vm)? {
        // A hex colour is sRGB and has its own alpha, whatever word stands before it.
        record::extension(vm, span, Extension::Respelled("color".into()));
        return expressions::read_expression(vm, colour, mode);
    }
    expressions::read_expression(vm, colour, mode.with_comparisons())?;
    if (size, colour.size) == (3, 4) {
        vm.warn(span, format_args!("`{keyword}` takes three components, so the fourth was taken as filter"));
    }
    *colour = colour.widened(size);
    if let Keyword::Rgbt | Keyword::Srgbt = keyword {
        colour.parts[4] = std::mem::take(&mut colour.parts[3]);
    }
    if let Keyword::Srgb | Keyword::Srgbf | Keyword::Srgbt | Keyword::Srgbft = keyword {
        let working = vm.frame.gamma().ok_or_else(|| {
            vm.error(span, format_args!("`{keyword}` needs to know the scene's gamma"))
                .with_help("put `global_settings { assumed_gamma 1 }` before it")
        })?;
        colour.parts[..3].iter_mut().for_each(|part| *part = Gamma::Srgb.convert(working, *part as f32).into());
    }
    Ok(())
}

/// Whether a string comes next that starts as a hex colour does.
#[inline]
pub fn at_hex(vm: &mut Vm) -> Result<bool> {
    Ok(match vm.peek()? {
        Token::Text(index) => vm.job.sources.texts[index as usize].written.starts_with('#'),
        Token::Name(_) | Token::Element => matches!(vm.value_ahead(), Value::Text(text) if text.starts_with('#')),
        _ => false,
    })
}

/// Converts a string such as "#ff8800", which has been read at `span`, to the scene's working space.
#[cold]
pub fn from_hex(vm: &mut Vm, span: Span, text: &str) -> Result<Numeric> {
    let colour = kinora_cel::sources::css_colour(text).ok_or_else(|| {
        vm.error(span, format_args!("\"{text}\" is no colour"))
            .with_help("write #rgb, #rrggbb or #rrggbbaa in hex digits")
    })?;
    let colour = colour.converted(Gamma::Srgb, vm.frame.working_space());
    let parts = [colour.rgb.x, colour.rgb.y, colour.rgb.z, 0.0, 1.0 - colour.alpha];
    if matches!(vm.job.sources.token(span.0), Token::Text(_)) {
        record::extension(
            vm,
            span,
            Extension::Respelled(format!("<{}>", parts.map(|part| part.to_string()).join(", "))),
        );
    } else {
        record::unsupported(vm, span, "a hex colour that is not written where it is used: declare it after `color`");
    }
    Ok(Numeric { parts: parts.map(f64::from), size: 5 })
}

/// Reads `red 1 filter 0.5` and the like.
fn named_components(vm: &mut Vm, colour: &mut Numeric, mode: Mode) -> Result<()> {
    while let Token::Keyword(keyword) = expressions::peek_within(vm, mode)?
        && let Some(index) = component(keyword)
    {
        if mode.is_outermost {
            record::colour_keyword(vm, false);
        }
        vm.skip();
        let plain = if mode.is_outermost { Mode::ARGUMENT } else { Mode::SUM };
        colour.parts[index] = expressions::float_within(vm, if mode.is_raw { Mode::RAW } else { plain })?;
    }
    Ok(())
}
