//! Recognises a comparison that stands as an argument without parentheses of its own, for the errors that it causes.

use super::{SourceMap, Span, Token};

/// Whether a token is an operator that counts as one only within parentheses.
pub fn needs_parentheses(token: Token) -> bool {
    matches!(token, Token::Less | Token::LessOrEqual | Token::Greater | Token::GreaterOrEqual)
        || matches!(token, Token::Equal | Token::NotEqual | Token::And | Token::Or | Token::Question)
}

/// Whether a fault at a token comes of such an operator in a list of arguments.
pub fn is_bare_argument(sources: &SourceMap, span: Span) -> bool {
    let before = |at: u32| sources.token(at.wrapping_sub(1));
    let Some(earlier) = earlier_in_list(sources, span) else { return false };
    match sources.token(span.0) {
        // Commas are optional, so the `<` in `pow(A < B, 2)` opens a vector, and the fault shows only at the `)`.
        Token::CloseParen => earlier
            .into_iter()
            .find(|&at| matches!(sources.token(at), Token::Less | Token::Greater))
            .is_some_and(|at| sources.token(at) == Token::Less && ends_operand(before(at))),
        token => needs_parentheses(token) && !matches!(before(span.0), Token::Comma | Token::OpenParen),
    }
}

/// Lists the tokens from a token back to the `(` that is open there, without those in inner parentheses.
fn earlier_in_list(sources: &SourceMap, span: Span) -> Option<Vec<u32>> {
    let (mut earlier, mut depth) = (Vec::new(), 0_u32);
    for at in (sources.source(span).tokens.start..span.0).rev() {
        match sources.token(at) {
            Token::OpenParen if depth == 0 => return Some(earlier),
            Token::OpenParen => depth -= 1,
            Token::CloseParen => depth += 1,
            Token::OpenBrace | Token::CloseBrace | Token::Semicolon | Token::Directive(..) => return None,
            _ if depth == 0 => earlier.push(at),
            _ => {}
        }
    }
    None
}

/// Most keywords do not count, since a vector may follow one such as `rgb`.
fn ends_operand(token: Token) -> bool {
    matches!(token, Token::Number(_) | Token::Word(_) | Token::CloseParen | Token::CloseBracket)
        || matches!(token, Token::Keyword(keyword) if keyword.may_be_compared())
}
