//! `spline { }` and its calls.

use crate::diagnostic::Result;
use crate::source::token::Token;
use crate::values::Value;
use crate::vm::Parser;
use crate::vm::expressions::calls::spline_kind;
use kinora_base::Shared;
use kinora_field::Spline;

/// Reads what follows the keyword `spline`.
pub fn spline(p: &mut Parser) -> Result<Shared<Spline>> {
    let span = p.span();
    p.braced(|p| {
        let base = p.identifier(|value| if let Value::Spline(spline) = value { Some(spline.clone()) } else { None })?;
        // A shorter entry keeps the other components of the one before it.
        let (mut spline, mut point) = (base.unwrap_or_default(), [0.0; 5]);
        loop {
            if let Some(kind) = spline_kind(p)? {
                spline.make_mut().kind = kind;
            } else if let Some(parameter) = p.optional_float()? {
                p.comma()?;
                let entry = if p.at_colour()? { p.colour()?.into() } else { p.numeric()? };
                match entry.size {
                    1 => point[..2].fill(entry.parts[0]),
                    size => point[..size].copy_from_slice(&entry.parts[..size]),
                }
                spline.make_mut().insert(parameter, point, entry.size);
            } else if spline.is_empty() && p.peek()? == Token::CloseBrace {
                return Err(p.error(span, "this spline has no points"));
            } else {
                return Ok(spline);
            }
            p.comma()?;
        }
    })
}
