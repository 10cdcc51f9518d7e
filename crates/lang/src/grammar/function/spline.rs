//! `spline { }` and its calls.

use super::Spline;
use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::source::token::Token;
use crate::values::Value;
use crate::vm::Parser;
use kinora_base::Shared;
use kinora_field::SplineKind;
use kinora_syntax::keyword::Keyword;

/// Reads what follows the keyword `spline`.
pub fn spline(p: &mut Parser) -> Result<Shared<Spline>> {
    let span = p.span();
    p.braced(|p| {
        let base = p.identifier(|value| if let Value::Spline(spline) = value { Some(spline.clone()) } else { None })?;
        // A shorter entry keeps the other components of the one before it.
        let (mut spline, mut point) = (base.unwrap_or_default(), [0.0; 5]);
        loop {
            if let Some(kind) = kind(p)? {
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

/// Reads `(t)` or `(t, type)` after a spline's name.
pub fn call_spline(p: &mut Parser, spline: &Shared<Spline>) -> Result<Numeric> {
    p.expect(Token::OpenParen)?;
    let parameter = p.float()?;
    p.comma()?;
    let kind = kind(p)?.unwrap_or(spline.kind);
    p.expect(Token::CloseParen)?;
    Ok(Numeric::new(&spline.at(parameter, kind)[..spline.size()]))
}

fn kind(p: &mut Parser) -> Result<Option<SplineKind>> {
    let kind = match p.peek_keyword()? {
        Some(Keyword::LinearSpline) => SplineKind::Linear,
        Some(Keyword::QuadraticSpline) => SplineKind::Quadratic,
        Some(Keyword::CubicSpline) => SplineKind::Cubic,
        Some(Keyword::NaturalSpline) => SplineKind::Natural,
        _ => return Ok(None),
    };
    p.skip();
    Ok(Some(kind))
}
